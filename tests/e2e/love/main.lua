-- Plays the LÖVE game, whose own main.lua has been renamed, and checks what it shows.
require("game_main")
local player = require("player")

local function view()
    return player.game.view
end

local function find(list, member, value)
    for _, thing in ipairs(list) do
        if thing[member] == value then
            return thing
        end
    end
    error("nothing has the " .. member .. " " .. value)
end

local function pick_up_the_bandage()
    player.go_to(40, 42.5)
    player.wait_to_read("E: pick up bandage")
    player.press("e")
    player.wait_to_read("2   bandage")
end

-- The server would put the avatar back too, so this also watches the game's own collisions.
local function walk_into_the_well()
    local level = require("level")
    local slide, was_stopped = level.slide, false
    function level.slide(town, x, y, z, radius)
        local new_x, new_y, new_z = slide(town, x, y, z, radius)
        was_stopped = was_stopped or new_z > z
        return new_x, new_y, new_z
    end

    player.wait_for("the well to stop the predicted avatar", function()
        player.steer(40, 40)
        assert(view().avatar.z > 41, "the avatar was drawn inside the well")
        return was_stopped
    end)
end

local function switch_the_lamp()
    player.go_to(43.5, 44)
    player.go_to(43.5, 52)
    player.go_to(44.8, 52.5)
    player.wait_to_read("E: use yard switch")
    player.press("e")
    player.wait_for("the lamp to go out", function()
        return find(view().lamps, "name", "yard_lamp").state == 0
    end)
end

local function fight_the_sentry()
    local function sentry()
        return find(view().figures, "archetype", "sentry")
    end
    player.wait_to_read("sentry: %a+")
    player.go_to(45, 53.5)
    player.wait_for("a blow to land", function()
        player.steer(sentry().x, sentry().z)
        player.point_at(sentry())
        player.click(1)
        player.wait(0.1)
        return sentry().health < sentry().max_health
    end)
    player.held = {}

    player.wait_for("a bark", function()
        local words = table.concat(player.written, "\n")
        return words:find("Intruder!") or words:find("To arms!")
    end)
    player.wait_to_read("sentry: combat")
    player.wait_for("a meter", function()
        return #sentry().meters > 0
    end)
    player.wait_for("a wound", function()
        return view().avatar.health < 100
    end)
end

player.play(function()
    player.wait_to_read("Steal the gold")
    pick_up_the_bandage()
    walk_into_the_well()
    switch_the_lamp()
    fight_the_sentry()
    print("played")
    return true
end)
