-- Draws words and bars: states, meters and health over heads, what the player has, and the controls.
local camera = require("camera")
local controls = require("controls")
local paint = require("paint")

local hud = {}

local NEAR_M = 5 -- the harmless are labelled only this close
local MARGIN = 12
local HELP_HEIGHT = 32

local small = love.graphics.newFont(11)
local normal = love.graphics.newFont(13)
local large = love.graphics.newFont(20)

local function is_near(thing, avatar)
    return (thing.x - avatar.x) ^ 2 + (thing.z - avatar.z) ^ 2 < NEAR_M ^ 2
end

local function label_figure(figure)
    local x, y = camera.to_screen(figure.x, figure.y, figure.z)
    y = y - camera.scale() * 1.5
    if figure.max_health == 0 then
        paint.text(figure.state, x, y - 12, paint.PAPER, 0.55)
        return
    end

    paint.bar(x - 20, y - 3, 40, 3, figure.health / figure.max_health, paint.GREEN)
    for _, meter in ipairs(figure.meters) do
        y = y - 7
        paint.bar(x - 20, y - 4, 40, 4, meter.share, meter.name == "alert_meter" and paint.GOLD or paint.RED)
    end
    paint.text(figure.archetype .. ": " .. figure.state, x, y - 19, paint.PAPER)
end

local function label_fixture(fixture, text, avatar)
    if text and camera.shows(fixture) and is_near(fixture, avatar) then
        local x, y = camera.to_screen(fixture.x, fixture.y, fixture.z)
        paint.text(text, x, y + 4, paint.GOLD, 0.9)
    end
end

function hud.draw_labels(view)
    love.graphics.setFont(small)
    for _, figure in ipairs(view.figures) do
        local matters = figure.max_health > 0 or is_near(figure, view.avatar)
        if matters and camera.shows(figure) and not figure.is_avatar and not figure.is_dead then
            label_figure(figure)
        end
    end
    for _, item in ipairs(view.items) do
        label_fixture(item, item.state > 0 and item.item, view.avatar)
    end
    for _, usable in ipairs(view.usables) do
        label_fixture(usable, usable.name, view.avatar)
    end
    love.graphics.setFont(normal)
end

local function draw_belongings(view)
    local avatar = view.avatar
    paint.panel(MARGIN, MARGIN, 190, 40 + 20 * #view.inventory)
    paint.bar(MARGIN + 10, MARGIN + 12, 135, 10, avatar.health / math.max(avatar.max_health, 1), paint.GREEN)
    paint.text(tostring(avatar.health), MARGIN + 167, MARGIN + 9, paint.PAPER)
    for i, stack in ipairs(view.inventory) do
        local text = i .. "   " .. stack.name
        if stack.magazine > 0 then
            text = ("%s  %d/%d"):format(text, stack.loaded, stack.magazine)
        elseif stack.count > 1 then
            text = ("%s  ×%d"):format(text, stack.count)
        end
        paint.colour(stack.name == avatar.wielded and paint.GOLD or paint.PAPER)
        love.graphics.print(text, MARGIN + 10, MARGIN + 13 + 20 * i)
    end
end

local function goal(view)
    for _, stack in ipairs(view.inventory) do
        if stack.name == "gold" then
            return "You have the gold. Now get away!"
        end
    end
    return "Steal the gold upstairs in the keep, in the south-east"
end

local function draw_goal(view)
    local text = ("%02d:%02d    %s"):format(math.floor(view.hour), math.floor(view.hour % 1 * 60), goal(view))
    local width = normal:getWidth(text) + 24
    local left = love.graphics.getWidth() - MARGIN - width
    paint.panel(left, MARGIN, width, 30)
    paint.text(text, left + width / 2, MARGIN + 7, paint.PAPER)
end

local function draw_help()
    local parts = {}
    for _, control in ipairs(controls.HELP) do
        for _, part in ipairs({paint.GOLD, control[1] .. " ", paint.PAPER, control[2] .. "     "}) do
            table.insert(parts, part)
        end
    end
    local width, height = love.graphics.getDimensions()
    paint.colour(paint.INK, 0.85)
    love.graphics.rectangle("fill", 0, height - HELP_HEIGHT, width, HELP_HEIGHT)
    love.graphics.setColor(1, 1, 1)
    love.graphics.printf(parts, small, 0, height - HELP_HEIGHT + 10, width, "center")
end

function hud.draw_panels(view)
    draw_belongings(view)
    draw_goal(view)
    draw_help()
    local deed, words = controls.use(view)
    if deed then
        paint.text("E: " .. words, love.graphics.getWidth() / 2, love.graphics.getHeight() - 64, paint.GOLD)
    end
end

function hud.draw_notice(text)
    local width, height = love.graphics.getDimensions()
    paint.panel(-MARGIN, height / 4, width + 2 * MARGIN, 64)
    paint.colour(paint.PAPER)
    love.graphics.printf(text, large, 0, height / 4 + 20, width, "center")
end

return hud
