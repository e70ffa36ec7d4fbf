# A utility's option is scored for each of several targets.
level: {field: 40}
blackboard:
  pick: entity
factions:
  watch: {enemies: player}
utilities:
  grazer:
    min_time: 1s
    options:
      visit:
        for_each: post
        as: pick
        consider: {input: distance(pick), from: 0, to: 40}
        do: {Sleep: 1h}
      rest: {weight: 0.01, do: {Sleep: 1h}}
  watcher:
    options:
      stare:
        for_each: contact
        as: pick
        consider: {input: distance(pick), from: 30, to: 0}
        do: {Sleep: 1h}
      rest: {weight: 0.01, do: {Sleep: 1h}}
archetypes:
  post: {}
  grazer: {brain: grazer}
  watcher: {brain: watcher, faction: watch, sight: {range: 30, cone: 90}}

scenarios:
  it takes the best target, and the next best when that one is gone:
    actors:
      grazer: {at: [5, 0, 5]}
      near: {archetype: post, at: [10, 0, 5]}
      far: {archetype: post, at: [25, 0, 5]}
      out_of_range: {archetype: post, at: [39, 0, 39]}
    steps:
      - {at: 2s, remove: far}
      - {at: 4s, remove: near}
    expect:
      - {who: grazer, from: 500ms, until: 1.9s, always: {state: visit, that: pick == far}}
      - {who: grazer, from: 2.3s, until: 3.9s, always: {state: visit, that: pick == near}}
      - {who: grazer, from: 4.3s, for: 1s, always: {state: rest}}

  among contacts, it scores only those whom it has seen:
    actors:
      watcher: {at: [20, 0, 20], yaw: 90}
    players:
      ahead: {at: [35, 0, 20]}
      behind: {at: [16, 0, 20]}
      latecomer: {at: [26, 0, 21], script: [{wait: 2s}, join]}
    expect:
      - {who: watcher, from: 500ms, until: 1.9s, always: {state: stare, that: pick == ahead}}
      - {who: watcher, from: 2.6s, for: 1s, always: {state: stare, that: pick == latecomer}}

  a target that others have come nearer than is kept:
    archetypes: {post: {brain: joiner}}
    blackboard: {joins: bool}
    machines:
      joiner:
        states:
          come: {when: joins, do: [{GoTo: {goal: "5;0;5", arrive: 5, gait: run}}, {Sleep: 1h}]}
          stand: {do: {Sleep: 1h}}
    actors:
      grazer: {at: [5, 0, 5]}
      far: {archetype: post, at: [5, 0, 33], radius: 0}
      crowd: {archetype: post, count: 14, at: [36, 0, 30], radius: 3, blackboard: {joins: true}}
    duration: 12s
    expect:
      - {who: grazer, within: 12s, that: "count_near('post', 25) == 12"}
      - {who: grazer, from: 500ms, always: pick == far || distance(pick) > 28}
