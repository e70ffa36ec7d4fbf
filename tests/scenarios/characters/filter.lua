npcd.on_line(function(_, line)
  if line:find("password") then
    return false
  elseif line:find("crash") then
    error("the filter broke")
  end
  return (line:gsub("dollars", "gold pieces"))
end)

npcd.on_command("echo", function(player, command)
  npcd.emit(command.text, {actor = player, target = command.target, amount = command.amount, text = "héhé"})
end)
