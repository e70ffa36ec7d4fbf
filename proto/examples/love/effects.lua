-- Shows events for a moment: barks, speech, blows, noises, thrown stones and refusals.
local camera = require("camera")
local npcd = require("npcd")
local paint = require("paint")

local effects = {}

local playing = {}

local function draw_bark(event, progress, view)
    local speaker = view.by_id[event.actor] or event
    if not camera.shows(speaker) then
        return
    end
    local x, y = camera.to_screen(speaker.x, speaker.y, speaker.z)
    local width = love.graphics.getFont():getWidth(event.text) + 16
    local top = math.floor(y - camera.scale() * 1.5 - 64)
    local alpha = math.min(1, (1 - progress) * 6)
    paint.panel(x - width / 2, top, width, 24, paint.PAPER, alpha)
    love.graphics.polygon("fill", x - 5, top + 24, x + 5, top + 24, x, top + 30)
    paint.colour(paint.INK, alpha)
    love.graphics.print(event.text, math.floor(x - width / 2 + 8), top + 4)
end

local function draw_blow(event, progress)
    if camera.shows(event) then
        local x, y = camera.to_screen(event.x, event.y, event.z)
        local text = event.kind == npcd.HIT and ("-%.0f"):format(event.amount) or "miss"
        paint.text(text, x + 26, y - 30 - 30 * progress, paint.GOLD, 1 - progress ^ 2)
    end
end

local function draw_noise(event, progress)
    local x, y = camera.to_screen(event.x, event.y, event.z)
    paint.colour(paint.PAPER, 0.35 * (1 - progress))
    love.graphics.circle("line", x, y, event.amount * camera.scale() * math.sqrt(progress))
end

local function draw_stone(event, progress, view)
    event.from = event.from or view.by_id[event.actor] or event
    local function part_way(axis)
        return event.from[axis] + (event[axis] - event.from[axis]) * progress
    end
    local x, y = camera.to_screen(part_way("x"), part_way("y") + 1 + 12 * progress * (1 - progress), part_way("z"))
    paint.colour(paint.STEEL)
    paint.oval(x, y, 4)
end

local function draw_refusal(event, progress)
    local width, height = love.graphics.getDimensions()
    paint.text(event.text, width / 2, height / 2 + 40, paint.RED, 1 - progress ^ 4)
end

-- With no `seconds` it lasts for the event's `amount`.
local KINDS = {
    [npcd.BARK] = {draw = draw_bark, seconds = 3},
    [npcd.SPEECH] = {draw = draw_bark, seconds = 6},
    [npcd.HIT] = {draw = draw_blow, seconds = 1},
    [npcd.MISS] = {draw = draw_blow, seconds = 1},
    [npcd.NOISE] = {draw = draw_noise, seconds = 0.7},
    [npcd.THROWN] = {draw = draw_stone},
    [npcd.REFUSAL] = {draw = draw_refusal, seconds = 1.2},
}

-- It takes the place of any other of its kind by the same actor.
function effects.add(event)
    local kind = KINDS[event.kind]
    if kind then
        local name = event.kind .. " " .. (event.actor or "")
        playing[name] = {event = event, draw = kind.draw, seconds = kind.seconds or event.amount, age_s = 0}
    end
end

function effects.update(elapsed_s)
    for name, effect in pairs(playing) do
        effect.age_s = effect.age_s + elapsed_s
        if effect.age_s >= effect.seconds then
            playing[name] = nil
        end
    end
end

function effects.draw(view)
    for _, effect in pairs(playing) do
        effect.draw(effect.event, effect.age_s / effect.seconds, view)
    end
end

return effects
