level: yard.map
scripts: [fireball.lua]

blackboard:
  mana: {type: number, initial: 50, replicated: true}

factions:
  coven: {enemies: [heroes]}
  heroes: {}

archetypes:
  player: {faction: heroes, health: 100}
  witch: {faction: coven, health: 60, sight: {range: 20, cone: 360}, brain: witch.xml}

spawns:
  - {archetype: witch, at: [12, 0, 6], radius: 0}
  - {archetype: player, at: [12, 0, 16]}
