# Each verb of `steps` does what the manual says.
level:
  rows: |
    .....##.....
    .....##.....
    ............
    ............
    .....##.....
    .....##.....
doors:
  gate: {at: [6, 0, 3], size: [0.5, 3, 2], state: open}
obstacles:
  cart: {at: [8.5, 0, 3], size: [1, 3, 2], present: false}
blackboard:
  alarm: {type: bool, scope: world}
  rank: number
  mood: text
  post: position
  target: entity
archetypes:
  porter: {brain: brains/porter.xml}
actors:
  west: {archetype: porter, at: [2, 0, 3]}
  east: {archetype: porter, at: [10.5, 0, 3]}
seeds: 2

scenarios:
  set writes each type of key, for one or for the world:
    steps:
      - at: 1s
        who: west
        set: {rank: rank + 2, mood: très fâché, post: [1, 0, 2], target: east}
      - {when: {who: west, that: rank == 2}, after: 1s, set: {alarm: true}}
    duration: 3s
    expect:
      - who: west
        not_before: 1s
        within: 1.1s
        that: rank == 2 && mood == 'très fâché' && z_of(post) == 2 && target == east
      - {who: east, always: rank == 0 && target == nobody}
      - {who: porter, not_before: 2s, within: 2.1s, that: alarm}

  raise sends an event to one or to everyone:
    steps:
      - {at: 1s, who: east, raise: bell}
      - {at: 3s, raise: bell}
    expect:
      - {who: east, not_before: 1s, within: 1.1s, state: answer}
      - {who: west, not_before: 3s, within: 3.1s, state: answer}

  doors close, lock and open:
    steps:
      - {at: 1s, close: gate}
      - {at: 2s, lock: gate}
      - {at: 3s, open: gate}
    expect:
      - {who: west, not_before: 1s, within: 1.1s, that: door('gate') == 'closed'}
      - {who: west, not_before: 2s, within: 2.1s, that: door('gate') == 'locked'}
      - {who: west, from: 3.1s, for: 1s, always: door('gate') == 'open'}

  obstacles come and go:
    steps:
      - {at: 1s, place: cart}
      - {at: 2s, clear: cart}
    expect:
      - who: west
        not_before: 1s
        within: 1.1s
        that: "!line_of_sight(east)"
        then: {not_before: 0.9s, within: 1.1s, that: line_of_sight(east)}
