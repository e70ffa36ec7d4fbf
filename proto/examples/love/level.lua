-- The level's boxes, and how a body slides among them. Clients are not sent the level, so this reads the server's file.
-- It knows only upright boxes that lie along the axes, which is all that the demo's town has but for its roofs.
local level = {}

local BOX_CORNERS = 8
local STEP_M = 0.8
local HEADROOM_M = 1.8

local function bounds(object, points)
    local box = {
        object = object,
        is_solid = not object:find("_nonav"),
        is_floor = not object:find("_nonav") and not object:find("_nowalk"),
        west = math.huge, east = -math.huge,
        bottom = math.huge, top = -math.huge,
        north = math.huge, south = -math.huge,
    }
    for _, point in ipairs(points) do
        box.west, box.east = math.min(box.west, point.x), math.max(box.east, point.x)
        box.bottom, box.top = math.min(box.bottom, point.y), math.max(box.top, point.y)
        box.north, box.south = math.min(box.north, point.z), math.max(box.south, point.z)
    end
    return box
end

-- Each piece of the file is some vertices and then their faces. Gives nil and a reason if it will not do.
function level.load(path)
    local file, reason = io.open(path)
    if not file then
        return nil, reason
    end

    local town = {boxes = {}}
    local object, points = "", {}
    for line in file:lines() do
        local x, y, z = line:match("^v (%S+) (%S+) (%S+)")
        object = line:match("^o (%S+)") or object
        if x then
            table.insert(points, {x = tonumber(x), y = tonumber(y), z = tonumber(z)})
        elseif line:find("^f ") and #points > 0 then
            if object == "ground" then
                town.ground = bounds(object, points)
            elseif #points == BOX_CORNERS then
                table.insert(town.boxes, bounds(object, points))
            end
            points = {}
        end
    end
    file:close()

    if not town.ground then
        return nil, path .. " has no object named ground"
    end
    return town
end

local function clamp(value, least, most)
    return math.max(least, math.min(value, most))
end

local function push_out(box, x, z, radius)
    local near_x, near_z = clamp(x, box.west, box.east), clamp(z, box.north, box.south)
    local distance = math.sqrt((x - near_x) ^ 2 + (z - near_z) ^ 2)
    if distance >= radius or distance == 0 then
        return x, z
    end
    return near_x + (x - near_x) * radius / distance, near_z + (z - near_z) * radius / distance
end

-- Where a body that steps to this place ends up. Doors are left out, as they open for whoever walks into them.
function level.slide(town, x, y, z, radius)
    local ground = town.ground
    x = clamp(x, ground.west + radius, ground.east - radius)
    z = clamp(z, ground.north + radius, ground.south - radius)

    local floor = ground.top
    for _, box in ipairs(town.boxes) do
        if box.is_floor and box.top <= y + STEP_M then
            if x >= box.west and x <= box.east and z >= box.north and z <= box.south then
                floor = math.max(floor, box.top)
            end
        elseif box.is_solid and box.top > y + STEP_M and box.bottom < y + HEADROOM_M then
            x, z = push_out(box, x, z, radius)
        end
    end
    return x, floor, z
end

return level
