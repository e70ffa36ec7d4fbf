-- Each hides a fact or a node that npcd builds the way home from.
npcd.consideration("home", {gives = "position", evaluate = function() return npcd.position(55, 0, 5) end})
for _, name in ipairs({"Observe", "GoTo", "RunBrain"}) do
    npcd.action(name, {tick = function() return "failure" end})
end
