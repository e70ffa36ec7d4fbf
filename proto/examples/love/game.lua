-- One player's game: the connection, and what happens in each frame.
local camera = require("camera")
local controls = require("controls")
local effects = require("effects")
local hud = require("hud")
local level = require("level")
local npcd = require("npcd")
local scene = require("scene")

local Game = {}
Game.__index = Game

function Game.join(town, host, port, options)
    local client = npcd.connect(host, port, options)
    client:predict(function(x, y, z, radius)
        return level.slide(town, x, y, z, radius)
    end)
    return setmetatable({town = town, client = client, view = client:view(), status = npcd.CONNECTING}, Game)
end

function Game:leave()
    self.client:close()
end

function Game:update(elapsed_s)
    self.status = self.client:poll()
    self.client:send_input(controls.input(self.view))
    self.view = self.client:view()
    if self.view.avatar then
        camera.follow(self.view.avatar, elapsed_s)
    end

    effects.update(elapsed_s)
    for event in self.client.next_event, self.client do
        effects.add(event)
    end
end

function Game:notice()
    if self.status == npcd.CLOSED then
        return "Not connected: " .. self.client:close_reason()
    elseif self.status == npcd.RECONNECTING then
        return "Reconnecting…"
    elseif not self.view.avatar then
        return "Joining…"
    elseif self.view.avatar.is_dead then
        return "You were killed"
    end
    return nil
end

function Game:draw()
    if self.view.avatar then
        scene.draw(self.town, self.view)
        hud.draw_labels(self.view)
        effects.draw(self.view)
        hud.draw_panels(self.view)
    end
    local notice = self:notice()
    if notice then
        hud.draw_notice(notice)
    end
end

function Game:press_key(scancode)
    local deed = self.view.avatar and controls.deed_for_key(self.view, scancode)
    if deed then
        self.client:act(deed)
    end
end

function Game:press_button(button)
    local deed = self.view.avatar and controls.deed_for_button(self.view, button)
    if deed then
        self.client:act(deed)
    end
end

return Game
