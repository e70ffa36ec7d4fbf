-- Stands in for someone at the keyboard. A script gives it orders, each of which lasts for some of the game's frames.
local Game = require("game")
local camera = require("camera")

local player = {held = {}, written = {}}

local PATIENCE_S = 40
local DRAW_EVERY_S = 0.25 -- with no graphics card, drawing every frame would make the steering too coarse
local CLOSE_ENOUGH_M = 0.3

local pointed = {x = 0, y = 0, z = 0}

function player.wait_for(what, condition)
    local deadline = love.timer.getTime() + PATIENCE_S
    while not condition() do
        assert(love.timer.getTime() < deadline, "gave up waiting for " .. what .. "; " .. (player.game:notice() or ""))
        coroutine.yield()
    end
end

function player.wait(seconds)
    local deadline = love.timer.getTime() + seconds
    player.wait_for("time to pass", function()
        return love.timer.getTime() > deadline
    end)
end

function player.point_at(place)
    pointed = place
end

function player.press(scancode)
    love.keypressed(scancode, scancode)
end

function player.click(button)
    love.mousepressed(0, 0, button)
end

-- Holds the keys that lead to a place. True once it is there.
function player.steer(x, z)
    local avatar = player.game.view.avatar
    local east, south = x - avatar.x, z - avatar.z
    player.held = {
        d = east > CLOSE_ENOUGH_M,
        a = east < -CLOSE_ENOUGH_M,
        s = south > CLOSE_ENOUGH_M,
        w = south < -CLOSE_ENOUGH_M,
        lshift = east ^ 2 + south ^ 2 > 4,
    }
    return math.max(math.abs(east), math.abs(south)) <= CLOSE_ENOUGH_M
end

function player.go_to(x, z)
    player.wait_for(("arrival at %g %g"):format(x, z), function()
        return player.steer(x, z)
    end)
end

function player.wait_to_read(pattern)
    player.wait_for("the words " .. pattern, function()
        return table.concat(player.written, "\n"):find(pattern)
    end)
end

local function take_over_devices()
    function love.keyboard.isScancodeDown(one, other)
        return player.held[one] or player.held[other] or false
    end

    function love.mouse.getPosition()
        return camera.to_screen(pointed.x, pointed.y, pointed.z)
    end

    local print_text = love.graphics.print
    function love.graphics.print(text, ...)
        table.insert(player.written, text)
        print_text(text, ...)
    end
end

local function draw()
    player.written = {}
    love.graphics.clear(love.graphics.getBackgroundColor())
    love.draw()
    love.graphics.present()
end

-- Takes the place of LÖVE's main loop, and exits with 1 at any error.
function player.play(script)
    local join = Game.join
    function Game.join(...)
        player.game = join(...)
        return player.game
    end

    function love.errorhandler(message)
        io.stderr:write(debug.traceback(message), "\n")
        os.exit(1)
    end

    function love.run()
        take_over_devices()
        love.load(love.arg.parseGameArguments(arg))
        local next_order, draw_at = coroutine.wrap(script), 0
        return function()
            love.event.pump()
            love.update(love.timer.step())
            if love.timer.getTime() > draw_at then
                draw()
                draw_at = love.timer.getTime() + DRAW_EVERY_S
            end
            love.timer.sleep(0.01)
            if next_order() then
                love.quit()
                return 0
            end
            return nil
        end
    end
end

return player
