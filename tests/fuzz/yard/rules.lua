npcd.action("Count", {
  help = "Counts up to a number, one in each turn.",
  ports = {to = {type = "integer", default = 2}},
  memory = {count = "integer"},
  tick = function(me, node)
    node.count = node.count + 1
    me.debt = node.count
    return node.count < node.to and "running" or "success"
  end,
})

npcd.on_command("echo", function(player, command)
  npcd.emit("echoed", {actor = player, target = command.target, amount = command.amount, text = command.text})
end)

npcd.on_line(function(_, line)
  return (line:gsub("dollars", "gold pieces"))
end)
