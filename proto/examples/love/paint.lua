-- Colours and shapes that the rest of the drawing shares.
local paint = {
    INK = {0.05, 0.06, 0.10},
    PAPER = {0.96, 0.94, 0.88},
    GOLD = {1.00, 0.80, 0.30},
    RED = {0.95, 0.30, 0.26},
    GREEN = {0.45, 0.82, 0.45},
    STEEL = {0.80, 0.86, 0.92},
    WOOD = {0.55, 0.36, 0.20},
}

local ROUND_SEGMENTS = 24

function paint.colour(colour, alpha, brightness)
    brightness = brightness or 1
    love.graphics.setColor(colour[1] * brightness, colour[2] * brightness, colour[3] * brightness, alpha or 1)
end

function paint.oval(x, y, half_width, half_height)
    love.graphics.ellipse("fill", x, y, half_width, half_height or half_width, ROUND_SEGMENTS)
end

-- A fan of this spread about a yaw, with a radius of 1, that fades from its point to its rim.
function paint.fading_fan(spread)
    local vertices = {{0, 0, 0, 0, 1, 1, 1, 1}}
    for i = 0, 2 * ROUND_SEGMENTS do
        local yaw = (i / (2 * ROUND_SEGMENTS) - 0.5) * spread
        table.insert(vertices, {math.sin(yaw), math.cos(yaw), 0, 0, 1, 1, 1, 0})
    end
    return love.graphics.newMesh(vertices, "fan", "static")
end

-- The rest are in pixels.

function paint.text(text, x, y, colour, alpha)
    text = text:gsub("_", " ")
    x, y = math.floor(x - love.graphics.getFont():getWidth(text) / 2), math.floor(y)
    paint.colour(paint.INK, alpha)
    love.graphics.print(text, x + 1, y + 1)
    paint.colour(colour, alpha)
    love.graphics.print(text, x, y)
end

function paint.panel(x, y, width, height, colour, alpha)
    paint.colour(colour or paint.INK, alpha or 0.8)
    love.graphics.rectangle("fill", x, y, width, height, 5)
end

function paint.bar(x, y, width, height, share, colour)
    paint.colour(paint.INK, 0.9)
    love.graphics.rectangle("fill", x - 1, y - 1, width + 2, height + 2)
    paint.colour(colour)
    love.graphics.rectangle("fill", x, y, width * share, height)
end

return paint
