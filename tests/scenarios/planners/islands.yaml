name: a spot that it can walk to goes before a nearer one that it cannot
level:
  rows: |
    .....#.........
    .....#.........
    .....#.........
    .....#.........
markers: {cot_1: [4, 0, 2], cot_2: [13, 0, 2]}
venues:
  bed: {at: cot_*, owned: true}
machines:
  sleeper: {do: {Stay: bed}}
archetypes:
  sleeper: {brain: sleeper}
actors:
  sleeper: {at: [7, 0, 2], radius: 0}
expect:
  - {within: 6s, that: distance('cot_2') < 1}
