npcd.on_command("summon", function(_, command)
    npcd.spawn("wolf", command.point)
end)
