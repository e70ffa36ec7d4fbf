level:
  rows: |
    ............#...........
    ............#...........
    ............#...........
    ............#...........
    ............#...........
    ............#...........
    ............#...........
    ............#...........
    ........................
    ........................
factions: {watch: {enemies: player}}
machines:
  crier: {states: {cry: {do: [{Sleep: 1s}, {MakeNoise: 10}, {Sleep: 1h}]}}}
  listener: {states: {calm: {to: [{heard: {on: heard_noise}}]}, heard: {}}}
archetypes:
  watcher: {faction: watch, brain: listener, hearing: {through_walls: 0.4}}
  crier: {brain: crier}

scenarios:
  a player 2 m away behind a wall is not seen:
    actors: {watcher: {at: [11.5, 0, 3], yaw: 90}}
    players: {thief: {at: [13.5, 0, 3]}}
    duration: 2s
    expect: [{never: target}]

  a shut door hides a player until it opens:
    doors: {gate: {at: [12.5, 0, 9], size: [1, 3, 2], state: closed}}
    actors: {watcher: {at: [9, 0, 9], yaw: 90}}
    players: {thief: {at: [16, 0, 9]}}
    steps: [{at: 2s, open: gate}]
    expect: [{within: 2.2s, not_before: 2s, that: sees_target}]

  a noise carries its radius in the open, and less through a wall:
    actors:
      crier: {at: [10.5, 0, 3]}
      in_the_open: {archetype: watcher, at: [1, 0, 3]}
      too_far: {archetype: watcher, at: [1, 0, 8]}
      just_behind: {archetype: watcher, at: [14, 0, 3]}
      well_behind: {archetype: watcher, at: [15.5, 0, 3]}
    duration: 2s
    expect:
      - {who: in_the_open, within: 1.2s, not_before: 1s, state: heard, that: "distance(stimulus, '10.5;0;3') < 0.2 && !target"}
      - {who: just_behind, within: 1.2s, state: heard}
      - {who: too_far, never: stimulus}
      - {who: well_behind, never: stimulus}

  running is heard from behind where walking is not:
    actors: {watcher: {at: [1, 0, 4], yaw: -90}}
    players:
      thief: {at: [7, 0, 1], script: [{walk_to: [7, 0, 7]}, {run_to: [7, 0, 1]}]}
    expect:
      - {within: 5s, not_before: 3.8s, state: heard, that: "!target && distance(stimulus) > 5.9"}
