-- Draws the ground, the level's boxes and the fixtures.
local camera = require("camera")
local npcd = require("npcd")
local paint = require("paint")

local scenery = {}

local GRASS = {0.10, 0.18, 0.17}
local COBBLES = {0.17, 0.19, 0.26}
local PLASTER = {0.50, 0.44, 0.44}
local STONE = {0.38, 0.42, 0.52}
local FLAGSTONE = {0.24, 0.26, 0.34}
local LEAVES = {0.15, 0.33, 0.25}

-- By a word in the name of the level's object. The rest are houses.
local MATERIALS = {
    {"table", paint.WOOD}, {"crates", paint.WOOD}, {"trunks", paint.WOOD}, {"sheds", {0.46, 0.29, 0.27}},
    {"stairs", paint.WOOD}, {"floor", FLAGSTONE},
    {"keep", STONE}, {"treasury", STONE}, {"wall", STONE}, {"well", STONE},
}
local NOSING_M = 0.1
local TILE_M, TILE_PIXELS, STONES_ACROSS = 8, 512, 12

-- Rows of stones, each a little lighter or darker, that repeat every TILE_M.
local function make_paving()
    local canvas = love.graphics.newCanvas(TILE_PIXELS, TILE_PIXELS)
    local random = love.math.newRandomGenerator(1)
    local size = TILE_PIXELS / STONES_ACROSS
    canvas:setWrap("repeat")
    canvas:renderTo(function()
        love.graphics.clear(0.80, 0.80, 0.80)
        for row = 0, STONES_ACROSS - 1 do
            for column = 0, STONES_ACROSS - 1 do
                local x = (column + row % 2 / 2) * size
                paint.colour({1, 1, 1}, 1, 0.87 + 0.13 * random:random())
                love.graphics.rectangle("fill", x + 1, row * size + 1, size - 3, size - 3, 8)
                love.graphics.rectangle("fill", x + 1 - TILE_PIXELS, row * size + 1, size - 3, size - 3, 8)
            end
        end
    end)
    return canvas
end

local paving = make_paving()
local paving_part = love.graphics.newQuad(0, 0, TILE_M, TILE_M, TILE_M, TILE_M)

local function pave(west, north, east, south, y)
    paving_part:setViewport(west, north, east - west, south - north, TILE_M, TILE_M)
    love.graphics.draw(paving, paving_part, west, camera.row_of(y, north))
end

local function material_of(box)
    for _, material in ipairs(MATERIALS) do
        if box.object:find(material[1], 1, true) then
            return material[2]
        end
    end
    return PLASTER
end

-- The town is south of z = 0, and the woods north of it.
function scenery.draw_ground(ground)
    paint.colour(GRASS)
    love.graphics.rectangle("fill", ground.west, ground.north, ground.east - ground.west, -ground.north)
    paint.colour(COBBLES)
    pave(ground.west, 0, ground.east, ground.south, 0)
end

local function draw_foliage(box)
    local x, row = (box.west + box.east) / 2, camera.row_of((box.bottom + box.top) / 2, (box.north + box.south) / 2)
    local radius = (box.east - box.west) / 2
    for i = 1, 7 do
        paint.colour(LEAVES, 0.75, 1 - 0.25 * math.cos(i))
        paint.oval(x + math.sin(i) * radius * 0.55, row + math.cos(i) * radius * 0.5, radius * 0.6)
    end
end

local function hides(box, figure)
    local row = camera.row_of(figure.y, figure.z)
    return figure.x > box.west and figure.x < box.east and figure.z < box.north
        and row > camera.row_of(box.top, box.north) and box.top > figure.y + 2
end

function scenery.draw_box(box, avatar)
    if not box.is_solid then
        draw_foliage(box)
        return
    end
    local colour = material_of(box)
    local alpha = not box.is_floor and hides(box, avatar) and 0.45 or 1
    local width, eaves = box.east - box.west, camera.row_of(box.top, box.south)

    paint.colour(colour, alpha, 0.55)
    love.graphics.rectangle("fill", box.west, eaves, width, (box.top - box.bottom) * camera.RISE)
    paint.colour(colour, alpha)
    pave(box.west, box.north, box.east, box.south, box.top)
    if box.object:find("stairs") then
        paint.colour(paint.INK, 0.5)
        love.graphics.rectangle("fill", box.east - NOSING_M, eaves, NOSING_M, box.north - box.south)
    end
end

-- Two leaves that meet in the middle, and draw back to the posts.
function scenery.draw_door(door)
    local leaf_m = door.state == npcd.DOOR_OPEN and 0.2 or door.width / 2
    local along_x, along_z = math.cos(door.yaw), -math.sin(door.yaw)
    local foot, height = camera.row_of(door.y, door.z), door.height * camera.RISE
    love.graphics.setLineWidth(0.3)
    for side = -1, 1, 2 do
        local post, edge = side * door.width / 2, side * (door.width / 2 - leaf_m)
        local x1, row1 = door.x + along_x * post, foot + along_z * post
        local x2, row2 = door.x + along_x * edge, foot + along_z * edge
        paint.colour(paint.WOOD, 1, 0.75)
        love.graphics.polygon("fill", x1, row1, x2, row2, x2, row2 - height, x1, row1 - height)
        love.graphics.line(x1, row1, x2, row2)
        paint.colour(paint.WOOD, 1, 1.15)
        love.graphics.line(x1, row1 - height, x2, row2 - height)
    end
    if door.state == npcd.DOOR_LOCKED then
        paint.colour(paint.GOLD)
        paint.oval(door.x, foot - height / 2, 0.14)
    end
end

function scenery.draw_lamp(lamp, floor)
    local row = camera.row_of(lamp.y, lamp.z)
    paint.colour(paint.INK)
    love.graphics.setLineWidth(0.1)
    love.graphics.line(lamp.x, camera.row_of(floor, lamp.z), lamp.x, row)
    paint.oval(lamp.x, row, 0.24)
    if lamp.state == 1 then
        paint.colour(paint.GOLD, 0.25)
        paint.oval(lamp.x, row, 0.5)
    end
    paint.colour(lamp.state == 1 and {1, 0.95, 0.7} or STONE)
    paint.oval(lamp.x, row, 0.17)
end

function scenery.draw_item(item)
    local row = camera.row_of(item.y, item.z) - 0.3 - 0.08 * math.sin(love.timer.getTime() * 3)
    local colour = item.item == "gold" and paint.GOLD or paint.STEEL
    paint.colour(colour, 0.2)
    paint.oval(item.x, row, 0.45)
    paint.colour(colour)
    love.graphics.circle("fill", item.x, row, 0.26, 4)
end

function scenery.draw_usable(usable)
    local row = camera.row_of(usable.y, usable.z)
    paint.colour(paint.WOOD)
    love.graphics.rectangle("fill", usable.x - 0.25, row - 0.3, 0.5, 0.3)
    love.graphics.setLineWidth(0.08)
    love.graphics.line(usable.x, row - 0.2, usable.x + 0.2, row - 0.7)
    paint.colour(usable.state == 1 and paint.GREEN or paint.RED)
    paint.oval(usable.x + 0.2, row - 0.7, 0.12)
end

return scenery
