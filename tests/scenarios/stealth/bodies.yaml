level: {field: 40}
seeds: 2
factions: {watch: {enemies: player}}
blackboard: {found: integer}
machines:
  finder:
    states:
      watch: {to: [{watch: {on: found_body, then: found += 1}}]}
archetypes:
  guard:
    faction: watch
    brain: finder
    health: 10
    sight: {range: 20}
    meters: {alert_meter: {fill: 200, levels: {alert: 50}}}
  victim: {faction: watch, health: 10, body_lasts: 1min}
actors:
  guard: {at: [20, 0, 10], radius: 0, yaw: 0}

scenarios:
  none of a heap of bodies is found twice, and a new one is still found:
    actors:
      heap: {archetype: victim, count: 9, at: [20, 0, 16], radius: 2}
      latest: {archetype: victim, at: [20, 0, 13], radius: 0}
    steps: [{at: 1s, kill: heap}, {at: 6s, who: guard, set: {found: 0}}, {at: 8s, kill: latest}]
    duration: 12s
    expect:
      - {who: guard, from: 2s, until: 5.9s, always: found >= 1 && found <= 9}
      - {who: guard, from: 6.1s, until: 8s, always: found == 0}
      - {who: guard, from: 9s, always: found == 1}

  the dead have no target, meters or state:
    players: {thief: {at: [20, 0, 14]}}
    steps: [{at: 2s, kill: guard}]
    duration: 4s
    expect:
      - {who: guard, from: 1s, until: 1.9s, always: {state: watch, that: target == thief && alert}}
      - {who: guard, from: 2.1s, always: "!target && !sees_target && !stimulus && alert_meter == 0 && !alert"}
      - {who: guard, from: 2.1s, never: {state: watch}}

  a dozen bodies behind a wall do not hide a player in the open:
    obstacles: {screen: {at: [17, 0, 13], size: [4, 3, 0.5]}}
    actors: {heap: {archetype: victim, count: 14, at: [15, 0, 16], radius: 1}}
    players: {thief: {at: [20, 0, 24], script: [{wait: 2s}, join]}}
    steps: [{kill: heap}]
    expect:
      - {who: guard, within: 2.5s, not_before: 2s, that: sees_target && found == 0}

  nor do a dozen of the living:
    factions: {watch: {enemies: [player, rats]}}
    obstacles: {screen: {at: [17, 0, 13], size: [4, 3, 0.5]}}
    archetypes: {rat: {faction: rats, stationary: true}}
    actors: {rat: {count: 14, at: [15, 0, 16], radius: 1}}
    players: {thief: {at: [20, 0, 24]}}
    expect:
      - {who: guard, within: 3s, that: target == thief}
