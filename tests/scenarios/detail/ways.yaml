# One who glides still needs doors and links, and heeds what changes on its way.
level:
  rows: |
    .....#.....#.....
    ...........#.....
    ...........#.....
    .....#.....#.....
doors:
  gate: {at: [5.5, 0, 2], size: [2, 2.4, 1], yaw: 90, state: closed}
links:
  hop: {kind: jump, from: [10, 0, 2], to: [13, 0, 2]}
machines:
  walker:
    states:
      walk: {do: {GoTo: [15, 0, 2]}, to: [{there: {on: success}}, {thwarted: {on: failure}}]}
      there:
      thwarted:
archetypes:
  walker: {brain: walker, health: 10, detail: {far_rate: 0}}
actors:
  walker: {archetype: walker, at: [1, 0, 2]}

scenarios:
  it opens a door and takes a link:
    expect:
      - {within: 12s, state: there, that: door('gate') == 'open' && detail == 'far'}

  a door that is locked before it stops it:
    steps: [{at: 1s, lock: gate}]
    duration: 8s
    expect:
      - {within: 3s, state: thwarted}
      - {always: x_of(here) < 5}

  a stun holds it still:
    steps: [{at: 1s, who: walker, stun: 2s}]
    expect:
      - {from: 1.1s, until: 2.9s, always: speed == 0 && x_of(here) < 2.7}
      - {within: 15s, state: there}
