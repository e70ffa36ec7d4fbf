-- Puts the world on the screen: a storey at a time, up to the avatar's, and each from north to south.
local camera = require("camera")
local figures = require("figures")
local lighting = require("lighting")
local paint = require("paint")
local scenery = require("scenery")

local scene = {}

local LINTEL_M = 2 -- what begins this far above its floor would hide a doorway

local function storey_of_box(box)
    if box.is_floor then
        return box.bottom > 0 and camera.storey_of(box.top) or 0
    end
    return math.floor(box.bottom / camera.STOREY_M)
end

-- Each has the z to sort by, a function that draws it, and that function's arguments.
local function standing_things(town, view, storey)
    local floor = storey * camera.STOREY_M
    local things = {}
    local function add(z, draw, ...)
        table.insert(things, {z = z, order = #things, draw = draw, ...})
    end
    local function add_each(list, draw)
        for _, thing in ipairs(list) do
            local is_there = draw ~= scenery.draw_item or thing.state > 0
            if is_there and camera.storey_of(thing.y) == storey then
                add(thing.z, draw, thing)
            end
        end
    end

    for _, box in ipairs(town.boxes) do
        local is_lintel = box.is_solid and box.bottom > floor + LINTEL_M
        if storey_of_box(box) == storey and not box.is_floor and not is_lintel then
            add(box.south, scenery.draw_box, box, view.avatar)
        end
    end
    for _, lamp in ipairs(view.lamps) do
        if lighting.storey_of(lamp) == storey then
            add(lamp.z + 1, scenery.draw_lamp, lamp, floor)
        end
    end
    add_each(view.doors, scenery.draw_door)
    add_each(view.items, scenery.draw_item)
    add_each(view.usables, scenery.draw_usable)
    add_each(view.figures, figures.draw)
    return things
end

local function is_behind(one, other)
    if one.z ~= other.z then
        return one.z < other.z
    end
    return one.order < other.order
end

local function draw_storey(town, view, storey)
    for _, box in ipairs(town.boxes) do
        if box.is_floor and storey_of_box(box) == storey then
            scenery.draw_box(box, view.avatar)
        end
    end
    lighting.draw(town, view, storey)
    for _, figure in ipairs(view.figures) do
        if camera.storey_of(figure.y) == storey then
            figures.draw_gaze(figure)
        end
    end

    local things = standing_things(town, view, storey)
    table.sort(things, is_behind)
    for _, thing in ipairs(things) do
        thing.draw(unpack(thing))
    end
end

function scene.draw(town, view)
    love.graphics.push("all")
    love.graphics.setLineStyle("rough")
    camera.apply()
    scenery.draw_ground(town.ground)
    for storey = 0, camera.storey do
        if storey > 0 then
            paint.colour(paint.INK, 0.5)
            love.graphics.rectangle("fill", camera.x - 100, camera.row - 100, 200, 200)
        end
        draw_storey(town, view, storey)
    end
    love.graphics.pop()
end

return scene
