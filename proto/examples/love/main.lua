-- The demo as a game.
--
--   love proto/examples/love [HOST [PORT [SERVER_KEY]]]
--
-- Variables: NPCD_LIBRARY is the client library, if it is not installed; NPCD_TOWN is the level, if it is not the
-- repository's; and NPCD_TOKEN is a token.
local Game = require("game")
local level = require("level")
local paint = require("paint")

local game

function love.load(args)
    local path = os.getenv("NPCD_TOWN") or love.filesystem.getSource() .. "/../../../config/demo/town.obj"
    local town = assert(level.load(path))
    local port = assert(tonumber(args[2] or 7777), "the port must be a number")
    game = Game.join(town, args[1] or "127.0.0.1", port, {token = os.getenv("NPCD_TOKEN"), server_key = args[3]})
    love.graphics.setBackgroundColor(paint.INK)
    love.mouse.setCursor(love.mouse.getSystemCursor("crosshair"))
end

function love.update(elapsed_s)
    game:update(elapsed_s)
end

function love.draw()
    game:draw()
end

function love.keypressed(_, scancode)
    if scancode == "escape" then
        love.event.quit()
    else
        game:press_key(scancode)
    end
end

function love.mousepressed(_, _, button)
    game:press_button(button)
end

function love.quit()
    game:leave()
end
