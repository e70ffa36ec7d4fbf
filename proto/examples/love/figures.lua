-- Draws people and animals.
local camera = require("camera")
local npcd = require("npcd")
local paint = require("paint")

local figures = {}

local SKIN = {0.90, 0.74, 0.60}
local AVATAR = {0.25, 0.80, 0.85}
local GARRISON = {0.80, 0.22, 0.22}
local POACHER = {0.42, 0.58, 0.22}
local TOWNSFOLK = {{0.48, 0.43, 0.40}, {0.40, 0.44, 0.54}, {0.50, 0.42, 0.52}, {0.42, 0.50, 0.46}}
local COATS = {
    player = {0.35, 0.50, 0.95},
    sentry = GARRISON, rampart_sentry = GARRISON, guard = GARRISON, captain = GARRISON,
    hunter = POACHER, archer = POACHER,
}
local ANIMALS = {
    sheep = {size = 0.42, fur = {0.82, 0.82, 0.80}, face = {0.22, 0.20, 0.22}},
    dog = {size = 0.32, fur = {0.58, 0.42, 0.26}, face = {0.44, 0.30, 0.18}},
    goose = {size = 0.22, fur = {0.92, 0.92, 0.92}, face = {0.95, 0.62, 0.20}},
    cat = {size = 0.20, fur = {0.85, 0.52, 0.22}, face = {0.92, 0.66, 0.36}},
}
local WEAPON_LENGTHS_M = {dagger = 0.45, sword = 0.9, spear = 1.4}
local GAZE_M = 6 -- clients are not told how far anyone sees, so this shows only which way

local gaze = paint.fading_fan(math.rad(110))

local function bounce(figure)
    return math.min(figure.speed, 2) * 0.035 * math.abs(math.sin(love.timer.getTime() * 9 + figure.as_target[1]))
end

local function draw_animal(figure, animal)
    local size = animal.size
    paint.colour(animal.fur)
    paint.oval(0, -size - bounce(figure), size, size * 0.8)
    paint.colour(animal.face)
    paint.oval(math.sin(figure.yaw) * size, -size * 1.3 + math.cos(figure.yaw) * size * 0.6, size * 0.5)
end

local function draw_weapon(figure, hand_row)
    local is_striking = figure.action == "attack" or figure.action == "takedown"
    local yaw = figure.yaw + (is_striking and 2.4 * figure.progress - 1.4 or -0.3)
    local length = WEAPON_LENGTHS_M[figure.wielded]
    local x, row = math.sin(yaw - 0.6) * 0.35, hand_row + math.cos(yaw - 0.6) * 0.2
    paint.colour(length and paint.STEEL or paint.WOOD)
    love.graphics.setLineWidth(0.09)
    love.graphics.line(x, row, x + math.sin(yaw) * (length or 0.6), row + math.cos(yaw) * (length or 0.6))
end

local function draw_person(figure, coat)
    local height = (figure.gait == npcd.CROUCH and 0.5 or 0.9) + bounce(figure)
    paint.colour(paint.INK, 0.8)
    love.graphics.rectangle("fill", -0.34, -height - 0.04, 0.68, height + 0.12, 0.26, 0.26, 6)
    paint.oval(0, -height - 0.12, 0.28)
    paint.colour(coat)
    love.graphics.rectangle("fill", -0.3, -height, 0.6, height + 0.04, 0.24, 0.24, 6)
    paint.colour(coat, 1, 0.7)
    paint.oval(0, -height - 0.12, 0.24)
    if math.cos(figure.look_yaw) > -0.5 then
        paint.colour(SKIN)
        paint.oval(math.sin(figure.look_yaw) * 0.1, -height - 0.08, 0.15)
    end
    if figure.wielded then
        draw_weapon(figure, -height / 2)
    end
end

function figures.draw_gaze(figure)
    if figure.health > 0 and figure.archetype ~= "player" then
        paint.colour(#figure.meters > 0 and paint.RED or paint.PAPER, 0.3)
        love.graphics.draw(gaze, figure.x, camera.row_of(figure.y, figure.z), -figure.look_yaw, GAZE_M)
    end
end

function figures.draw(figure)
    love.graphics.push()
    love.graphics.translate(figure.x, camera.row_of(figure.y, figure.z))
    paint.colour(figure.is_dead and paint.RED or paint.INK, 0.35)
    paint.oval(0, 0, 0.45, 0.25)
    if figure.is_dead then
        love.graphics.rotate(math.pi / 2)
        love.graphics.translate(0, 0.5)
    end

    local animal = ANIMALS[figure.archetype]
    if animal then
        draw_animal(figure, animal)
    else
        local coat = COATS[figure.archetype] or TOWNSFOLK[figure.as_target[1] % #TOWNSFOLK + 1]
        draw_person(figure, figure.is_avatar and AVATAR or coat)
    end
    love.graphics.pop()
end

return figures
