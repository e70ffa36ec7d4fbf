-- Looks down from the south. The world is drawn in metres: x across, and z down the screen, less a share of the height.
local camera = {x = 0, row = 0, storey = 0}

camera.RISE = 0.45 -- how far up the screen a metre of height goes
camera.STOREY_M = 4

local METRES_DOWN_THE_SCREEN = 24
local FOLLOW_PER_S = 8

function camera.row_of(y, z)
    return z - y * camera.RISE
end

-- Someone on the stairs is upstairs from two thirds of the way.
function camera.storey_of(y)
    return math.floor(y / camera.STOREY_M + 1 / 3)
end

function camera.scale()
    return love.graphics.getHeight() / METRES_DOWN_THE_SCREEN
end

function camera.follow(figure, elapsed_s)
    local share = camera.has_subject and 1 - math.exp(-FOLLOW_PER_S * elapsed_s) or 1
    camera.x = camera.x + (figure.x - camera.x) * share
    camera.row = camera.row + (camera.row_of(figure.y, figure.z) - camera.row) * share
    camera.storey = camera.storey_of(figure.y)
    camera.has_subject = true
end

function camera.apply()
    love.graphics.translate(love.graphics.getWidth() / 2, love.graphics.getHeight() / 2)
    love.graphics.scale(camera.scale())
    love.graphics.translate(-camera.x, -camera.row)
end

function camera.to_screen(x, y, z)
    return (x - camera.x) * camera.scale() + love.graphics.getWidth() / 2,
        (camera.row_of(y, z) - camera.row) * camera.scale() + love.graphics.getHeight() / 2
end

-- The x and z of the place at height y that a pixel shows.
function camera.to_world(screen_x, screen_y, y)
    return (screen_x - love.graphics.getWidth() / 2) / camera.scale() + camera.x,
        (screen_y - love.graphics.getHeight() / 2) / camera.scale() + camera.row + y * camera.RISE
end

-- Whether it is on the avatar's storey, and on the screen or near it.
function camera.shows(thing)
    local half_width = love.graphics.getWidth() / camera.scale() / 2
    return camera.storey_of(thing.y) == camera.storey
        and math.abs(thing.x - camera.x) < half_width + 3
        and math.abs(camera.row_of(thing.y, thing.z) - camera.row) < METRES_DOWN_THE_SCREEN / 2 + 3
end

return camera
