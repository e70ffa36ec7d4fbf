"""The world that tests of the link play in: a yard 40 m by 20, with a wall and a door across it at x = 30."""

ROWS = ["." * 30 + ("." if 9 <= z <= 11 else "@") + "." * 9 for z in range(20)]

RULES = """
npcd.on_join(function(player) npcd.emit("joined", {actor = player}) end)
npcd.on_leave(function(player) npcd.emit("left", {actor = player}) end)
npcd.on_command("wave", function(player, command) npcd.emit("waved", {actor = player, text = command.text}) end)
npcd.on_damage(function(_, _, amount) return amount * (1 + npcd.random()) end)
"""

WORLD = """
settings: {max_mirrored: 4, max_spawned: 8, reconnect_grace: 2s}
doors:
  gate: {at: [30.5, 0, 10.5], size: [3, 2.4, 1], yaw: 90, state: locked}
lights:
  lamp: {at: [5, 2, 5], range: 5}
obstacles:
  cart: {at: [5, 0, 17], size: [2, 2, 2], present: false}
factions:
  guards: {enemies: player}
weapons:
  sword: {damage: 10, range: 2}
blackboard:
  mood: {type: text, replicated: true, external: true}
  debt: {type: integer, replicated: true, external: true}
  load: {type: number, replicated: true, external: true}
  is_wet: {type: bool, replicated: true, external: true}
  friend: {type: entity, replicated: true, external: true}
  errand: {type: position, replicated: true, external: true}
  weather: {type: text, scope: world, replicated: true, external: true}
machines:
  guard:
    states:
      watch: {to: [{fight: target}, {listen: {on: heard_noise}}]}
      listen: {to: [{fight: target}]}
      fight: {do: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}], to: [{watch: "!target"}]}
  mage:
    to: [{rest: {on: stop}}]
    states:
      rest: {to: [{cast: {on: go}}]}
      cast:
        do: {Remote: {action: fireball, target: {friend}, amount: 30, timeout: 1s}}
        to: [{succeeded: {on: success}}, {failed: {on: failure}}]
      succeeded: {to: [{cast: {on: go}}]}
      failed: {to: [{cast: {on: go}}]}
  porter:
    states:
      wait: {to: [{walk: errand}]}
      walk: {do: {GoTo: {errand}}, exit: errand = nowhere, to: [{wait: {on: success}}, {wait: {on: failure}}]}
  pet:
    states:
      sit: {to: [{come: {on: intent_come}}]}
      come: {do: {GoTo: {intent_to}}, to: [sit]}
  stroller:
    states:
      stroll: {do: Wander}
archetypes:
  player: {health: 100}
  guard:
    brain: guard
    faction: guards
    health: 50
    regeneration: {rate: 10, delay: 100ms}
    weapon: sword
    sight: {range: 10, cone: 360}
  mage: {brain: mage, health: 20}
  porter: {brain: porter, speed: {walk: 2}}
  stroller: {brain: stroller, observations: {here: here}}
  pet:
    brain: pet
    persona: {prompt: You are a parrot., range: 5, fallback_lines: [Squawk]}
    intents:
      come: {arguments: {to: {type: position, within: 10}}}
    observations: {x: x_of(here), mood: mood, friend: friend, errand: errand, is_wet: is_wet, is_dry: "!is_wet"}
"""
