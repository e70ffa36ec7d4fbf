# The demo: a small walled town. `npcd serve` runs it when it is given no world file.
level: town.map

archetypes:
  player:
    speed: {walk: 2, run: 5}
    acceleration: 20
  villager:
    speed: {walk: 1.4, run: 3.5}
    brain: trees/villager.xml
  courier:
    speed: {walk: 1.6, run: 4}
    brain: trees/courier.xml

spawns:
  - {archetype: villager, count: 120}
  - {archetype: courier, count: 4, at: [40, 0, 4], radius: 3}
  - {archetype: player, at: [40, 0, 40], radius: 8}
