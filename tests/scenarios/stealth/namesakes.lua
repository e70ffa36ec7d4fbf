-- Each hides a node that npcd builds the way home from.
for _, name in ipairs({"Observe", "GoTo", "RunBrain"}) do
    npcd.action(name, {tick = function() return "failure" end})
end
