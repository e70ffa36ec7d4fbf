# The world behind `npcd serve --level FILE --npcs N`, which replace the level and the count.
level: town.obj

archetypes:
  wanderer:
    speed: {walk: 1.5}
    brain: trees/wanderer.xml
    detail: {full_within: 25}

spawns:
  - {archetype: wanderer, count: 100}
