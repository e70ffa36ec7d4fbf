local COST, DAMAGE, RADIUS, RANGE, MOST_MANA = 20, 30, 3, 20, 50

-- The action: what a caster does.
npcd.action("CastFireball", {
  help = "Winds up, and throws a fireball at where the target was. Fails without the mana.",
  ports = {
    at = {type = "position", help = "where to throw it"},
    wind_up = {type = "duration", default = "1s", max = 10},
  },
  memory = {aim = "position"},

  start = function(me, node)
    if me.mana < COST or not npcd.face(node.at) then
      return "failure"
    end
    node.aim = node.at
    npcd.say("Burn!")
    npcd.play("conjure", node.wind_up)
    npcd.sleep()
    return "running"
  end,

  tick = function(_, node)
    if npcd.cue_status() ~= "done" then
      return "failure"
    end
    npcd.raise("fireball", {point = node.aim})
    return "success"
  end,
})

-- The rule: what a fireball does, whoever throws it.
local function explode(caster, point)
  if caster.mana < COST then
    return "unable"
  elseif npcd.distance(caster, point) > RANGE then
    return "too_far"
  end
  caster.mana = caster.mana - COST
  npcd.emit("explosion", {actor = caster, point = point, amount = RADIUS})
  for _, victim in ipairs(npcd.near(point, RADIUS)) do
    if caster:is_enemy(victim) then
      npcd.damage(victim, DAMAGE, caster)
    end
  end
end

npcd.on_event("fireball", function(caster, event)
  explode(caster, event.point)
end)

npcd.on_command("fireball", function(player, command)
  return explode(player, command.point)
end)

npcd.every(1, function()
  for _, who in ipairs(npcd.all()) do
    who.mana = math.min(who.mana + 1, MOST_MANA)
  end
end)
