# Each time is right to within one look, which is 0.1 s.
level: {field: 40}
tick_rates: [20, 30, 60]
factions: {watch: {enemies: player}}
obstacles:
  screen: {at: [20, 0, 12], size: [6, 3, 0.5], present: false}
archetypes:
  watcher:
    faction: watch
    stationary: true
    meters:
      alert_meter: {fill: 60, drain: 15, levels: {suspicious: 30, alert: {at: 100, until: 0}}}
      combat_meter: {fill: 50, drain: 100, after: alert_meter}
actors:
  watcher: {at: [20, 0, 10], yaw: 0}

scenarios:
  in full view it is suspicious at 0.5 s and alert at 1.67 s, and the second meter fills only then:
    players: {thief: {at: [20, 0, 14]}}
    expect:
      - {within: 0.6s, not_before: 0.4s, that: suspicious}
      - {within: 1.76s, not_before: 1.57s, that: alert}
      - {for: 1.55s, always: combat_meter == 0}
      - {within: 3.87s, not_before: 3.57s, that: combat_meter == 100}

  it stays alert until the meter empties 6.67 s after it lost sight:
    players: {thief: {at: [20, 0, 14]}}
    steps: [{at: 3s, place: screen}]
    expect:
      - {from: 3s, within: 0.11s, that: "!sees_target"}
      - {from: 3s, within: 6.76s, not_before: 6.57s, that: "!alert"}
      - {from: 3s, within: 6.76s, not_before: 6.57s, that: alert_meter == 0}
      - {from: 3s, within: 4.77s, not_before: 4.57s, that: "!suspicious"}

  from far off it fills more slowly:
    players: {thief: {at: [20, 0, 25]}}
    expect:
      - {within: 3.45s, not_before: 3.2s, that: alert}

  at the edge of the cone it fills more slowly:
    players: {thief: {at: [23.064, 0, 12.571]}}
    expect:
      - {within: 4.3s, not_before: 3.6s, that: alert}

  a glimpse shorter than the reaction time is never told to the brain:
    archetypes: {watcher: {awareness: {reaction_time: 500ms}}}
    players: {thief: {at: [20, 0, 14]}}
    steps: [{at: 300ms, place: screen}, {at: 2s, clear: screen}]
    expect:
      - {within: 2.75s, not_before: 2.4s, that: target == thief}

  it forgets someone of whom it has had no news:
    archetypes: {watcher: {awareness: {memory: 4s}}}
    players: {thief: {at: [20, 0, 14]}}
    steps: [{at: 1s, place: screen}]
    expect:
      - {from: 3s, for: 100ms, always: "target == thief && abs(last_known_age - 2.1) < 0.2 && z_of(last_known) > 13.9"}
      - {from: 1s, within: 4.2s, not_before: 3.8s, that: "!target && !last_known && !stimulus"}
