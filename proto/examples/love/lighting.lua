-- Pools of lamplight on the floor, with the shadows of walls and shut doors.
local camera = require("camera")
local npcd = require("npcd")
local paint = require("paint")

local lighting = {}

local LAMPLIGHT = {1.00, 0.66, 0.28}
local FAR = 100 -- times as far from the lamp as the wall is
local EYES_M = 1.6

local glow = paint.fading_fan(2 * math.pi)

-- A lamp hangs well above its floor.
function lighting.storey_of(lamp)
    return math.floor(lamp.y / camera.STOREY_M)
end

local function corners_of(box)
    return {{box.west, box.north}, {box.east, box.north}, {box.east, box.south}, {box.west, box.south}}
end

local function posts_of(door)
    local x, z = math.cos(door.yaw) * door.width / 2, -math.sin(door.yaw) * door.width / 2
    return {{door.x - x, door.z - z}, {door.x + x, door.z + z}}
end

local function draw_shadow(lamp, corners)
    for i, one in ipairs(corners) do
        local other = corners[i % #corners + 1]
        love.graphics.polygon("fill",
            one[1], one[2],
            other[1], other[2],
            lamp.x + (other[1] - lamp.x) * FAR, lamp.z + (other[2] - lamp.z) * FAR,
            lamp.x + (one[1] - lamp.x) * FAR, lamp.z + (one[2] - lamp.z) * FAR)
    end
end

local function shades(box, lamp, eyes)
    return box.is_solid and not box.is_floor and box.bottom < eyes and box.top > eyes
        and box.east > lamp.x - lamp.radius and box.west < lamp.x + lamp.radius
        and box.south > lamp.z - lamp.radius and box.north < lamp.z + lamp.radius
end

local function draw_shadows(lamp, town, doors, storey)
    for _, box in ipairs(town.boxes) do
        if shades(box, lamp, storey * camera.STOREY_M + EYES_M) then
            draw_shadow(lamp, corners_of(box))
        end
    end
    for _, door in ipairs(doors) do
        if door.state ~= npcd.DOOR_OPEN and camera.storey_of(door.y) == storey then
            draw_shadow(lamp, posts_of(door))
        end
    end
end

function lighting.draw(town, view, storey)
    love.graphics.push("all")
    love.graphics.translate(0, camera.row_of(storey * camera.STOREY_M, 0))
    love.graphics.setBlendMode("add")
    love.graphics.setStencilTest("equal", 0)
    for number, lamp in ipairs(view.lamps) do
        if lamp.state == 1 and lighting.storey_of(lamp) == storey then
            love.graphics.stencil(function()
                draw_shadows(lamp, town, view.doors, storey)
            end)
            paint.colour(LAMPLIGHT, 0.48 + 0.07 * love.math.noise(love.timer.getTime() * 4, number))
            love.graphics.draw(glow, lamp.x, lamp.z, 0, lamp.radius)
        end
    end
    love.graphics.pop()
end

return lighting
