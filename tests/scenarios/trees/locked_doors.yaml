# A cell at the west end of a yard, with a locked door in its wall at x = 8.
level:
  rows: |
    ........#...............
    ........#...............
    ........................
    ........................
    ........#...............
    ........#...............
doors:
  cell: {at: [8.5, 0, 3], size: [1, 3, 2], state: locked, keys: [jailers]}
machines:
  wanderer:
    states:
      wander: {do: {Wander: {gait: run}}, to: [{thwarted: {on: failure}}]}
      thwarted: {}
archetypes:
  wanderer: {brain: wanderer}
seeds: 5
duration: 1min
expect:
  - {who: wanderer, never: {state: thwarted}}

scenarios:
  a wanderer picks no goal in a room that is locked to it:
    actors: {wanderer: {at: [12, 0, 3]}}

  nor outside one that it is locked in:
    actors: {wanderer: {at: [4, 0, 3]}}

  with the key it goes in:
    archetypes: {wanderer: {faction: jailers}}
    actors: {wanderer: {at: [12, 0, 3]}}
    expect:
      - {who: wanderer, within: 1min, that: x_of(here) < 8}
