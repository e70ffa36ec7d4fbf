level: {field: 30}
markers:
  office: [27, 0, 15]
archetypes:
  turret: {stationary: true, turn_rate: 90, brain: brains/turret.xml}
  commuter: {brain: brains/commuter.xml}

actors:
  turret: {at: [15, 0, 15], yaw: 90}
duration: 25s
expect:
  - {who: turret, always: distance(home) == 0}

scenarios:
  a turret on a tower turns at its own rate, and tracks a player while they are in range:
    actors:
      turret: {at: [15, 4, 15]}
    players:
      scout:
        at: [1, 0, 15]
        script:
          - walk_to: [8, 0, 15]
          - wait: 2s
          - walk_to: [15, 0, 21]
          - run_to: [1, 0, 29]
    expect:
      - within: 5s
        not_before: 3s
        state: track
        then:
          - {within: 2.2s, not_before: 1.7s, that: angle(scout) < 8}
          - {for: 7s, always: angle(scout) < 12}
          - {within: 5s, state: rest, that: distance(scout) > 10}

  a crowd goes round a turret and does not push it:
    actors:
      commuter: {count: 12, at: [4, 0, 15], radius: 2}
    expect:
      - {any: commuter, within: 15s, that: distance(turret) < 1.2}
      - {any: commuter, never: distance(turret) < 0.7}
      - {who: commuter, within: 25s, state: work}

  a turret that is told to walk learns that it cannot:
    archetypes:
      turret: {brain: brains/commuter.xml}
    expect:
      - {within: 500ms, state: stranded}
