-- Turns keys and the mouse into input and deeds.
local camera = require("camera")
local npcd = require("npcd")

local controls = {}

controls.HELP = {
    {"WASD", "move"}, {"Mouse", "face"}, {"Shift", "run"}, {"C", "crouch"}, {"Space", "dodge"}, {"Click", "attack"},
    {"Right click", "throw"}, {"F", "takedown"}, {"E", "use"}, {"R", "reload"}, {"1-8", "item"},
}

local REACH_M = 2
local POINTING_M = 1.5

local function axis(less, more)
    return (love.keyboard.isScancodeDown(more) and 1 or 0) - (love.keyboard.isScancodeDown(less) and 1 or 0)
end

local function pointed_place(avatar)
    local mouse_x, mouse_y = love.mouse.getPosition()
    local x, z = camera.to_world(mouse_x, mouse_y, avatar.y)
    return {x = x, y = avatar.y, z = z}
end

local function nearest(things, place, within_m, is_wanted)
    local best
    for _, thing in ipairs(things) do
        local distance = math.sqrt((thing.x - place.x) ^ 2 + (thing.y - place.y) ^ 2 + (thing.z - place.z) ^ 2)
        if distance < within_m and (not is_wanted or is_wanted(thing)) then
            best, within_m = thing, distance
        end
    end
    return best
end

local function can_be_hurt(figure)
    return figure.health > 0 and not figure.is_avatar
end

local function is_there(item)
    return item.state > 0
end

function controls.input(view)
    if not view.avatar then
        return {}
    end
    local gait = npcd.WALK
    if love.keyboard.isScancodeDown("c", "lctrl") then
        gait = npcd.CROUCH
    elseif love.keyboard.isScancodeDown("lshift", "rshift") then
        gait = npcd.RUN
    end
    local place = pointed_place(view.avatar)
    return {
        move_x = axis("a", "d"),
        move_z = axis("w", "s"),
        yaw = math.atan2(place.x - view.avatar.x, place.z - view.avatar.z),
        gait = gait,
    }
end

-- What E would do now, and words for that; or nil.
function controls.use(view)
    local item = nearest(view.items, view.avatar, REACH_M, is_there)
    if item then
        return {kind = npcd.PICK_UP}, "pick up " .. (item.item or "")
    end
    local usable = nearest(view.usables, view.avatar, REACH_M)
    if usable then
        return {kind = npcd.USE, number = usable.number}, "use " .. usable.name
    end
    local door = nearest(view.doors, view.avatar, REACH_M)
    if door then
        return {kind = npcd.USE_DOOR, number = door.number}, door.state == npcd.DOOR_OPEN and "shut" or "open"
    end
    return nil
end

function controls.deed_for_key(view, scancode)
    local stack = view.inventory[tonumber(scancode)]
    if stack then
        return {kind = npcd.USE_ITEM, item = stack.item}
    elseif scancode == "e" then
        return (controls.use(view))
    elseif scancode == "r" then
        return {kind = npcd.RELOAD}
    elseif scancode == "space" then
        return {kind = npcd.DODGE, point = {axis("a", "d"), 0, axis("w", "s")}}
    elseif scancode == "f" then
        local victim = nearest(view.figures, view.avatar, math.huge, can_be_hurt)
        return victim and {kind = npcd.TAKEDOWN, target = victim.as_target}
    end
    return nil
end

function controls.deed_for_button(view, button)
    local place = pointed_place(view.avatar)
    if button == 1 then
        local foe = nearest(view.figures, place, POINTING_M, can_be_hurt)
        return {kind = npcd.ATTACK, target = foe and foe.as_target}
    elseif button == 2 then
        return {kind = npcd.THROW, point = {place.x, place.y, place.z}}
    end
    return nil
end

return controls
