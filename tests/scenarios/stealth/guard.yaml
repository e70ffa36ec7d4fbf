world: builtin:demo/world.yaml

# From the post, [18, 0, 11] is in view and [18, 0, 7] is round the corner. [30, 0, 2] is hidden from both.
level:
  rows: |
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...########################################
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
settings: {ambient_light: 1}
routes:
  hall: {points: [{at: [8, 0, 12], wait: 1h}, [9, 0, 12]]}
actors:
  guard: {at: [8, 0, 12], yaw: 90}

scenarios:
  he chases on sight, attacks, and goes back to his patrol when the player is dead:
    players: {thief: {at: [18, 0, 11]}}
    expect:
      - within: 1s
        not_before: 400ms
        state: chase
        then:
          - {within: 3s, state: attack, that: distance(thief) < 2}
          - {within: 7s, who: thief, that: dead}
          - {within: 300ms, who: guard, state: patrol}

  he starts to attack at 2 m, and stops at 2.5 m:
    archetypes:
      guard: {speed: {run: 0.01}}
      player: {health: 1000, speed: {walk: 0.2}}
    players:
      thief: {at: [10.8, 0, 12], script: [{walk_to: [9.5, 0, 12]}, {walk_to: [11.2, 0, 12]}]}
    expect:
      - within: 6s
        state: attack
        then:
          - {for: 100ms, always: 1.9 < distance(thief) < 2}
          - {within: 8s, state: chase}
          - {for: 100ms, always: 2.5 < distance(thief) < 2.6}

  he looks into a noise, and goes back:
    steps: [{at: 1s, noise: [8, 0, 4]}]
    expect:
      - within: 1.2s
        not_before: 1s
        state: investigate
        then:
          - {within: 7s, state: Scan, that: "distance(point(8, 0, 4)) < 2"}
          - {within: 4.2s, state: patrol}
          - {for: 5s, always: {state: patrol}}

  he answers the alarm, and goes back:
    markers: {treasury: [30, 0, 2]}
    steps: [{at: 1s, raise: alarm}]
    expect:
      - within: 1.2s
        state: answer_alarm
        then:
          - {within: 10s, that: distance('treasury') < 1}
          - {within: 9s, not_before: 7s, state: patrol}

  a hit from behind turns him round:
    players:
      thief: {at: [6.3, 0, 12], script: [{wait: 1s}, {attack: guard}]}
    expect:
      - {for: 1s, always: {state: patrol}}
      - {within: 1.5s, state: turn, then: [{within: 1.2s, state: attack, that: angle(thief) < 10}]}

  so does one in the middle of a fight:
    players:
      bait: {at: [9.8, 0, 12]}
      thief: {at: [6.3, 0, 12], script: [{wait: 2s}, {attack: guard}]}
    expect:
      - within: 1s
        state: attack
        then:
          - {within: 2s, state: turn}
          - {within: 1.5s, state: attack, that: target == thief && angle(thief) < 10}

  he takes up the chase again if his search finds them:
    players:
      thief: {at: [18, 0, 10], script: [{wait_until: {who: guard, state: chase}}, {run_to: [18, 0, 7]}]}
    archetypes: {guard: {speed: {run: 2}}}
    expect: [{within: 3s, state: search, then: [{within: 9s, state: chase}]}]

  he flees from a chase, and returns once he is healed:
    players: {thief: {at: [18, 0, 11], script: [{wait: 8s}, leave]}}
    steps: [{when: {state: chase}, who: guard, damage: 75, by: thief}]
    expect:
      - within: 1s
        state: flee
        then:
          - {within: 4s, that: distance(home) > 4}
          - {within: 13s, not_before: 9s, state: patrol, that: health == 100}
          - {within: 10s, that: distance(home) < 1}

  he flees from an attack:
    players: {thief: {at: [9.8, 0, 12], script: [{wait: 1s}, {attack: guard, times: 3}]}}
    expect: [{within: 1s, state: attack, then: [{for: 1.5s, always: {state: attack}}, {within: 1s, state: flee}]}]

  he flees from a search:
    players: {thief: {at: [18, 0, 10], script: [{wait_until: {who: guard, state: chase}}, {run_to: [18, 0, 7]}]}}
    steps: [{when: {state: search}, who: guard, after: 100ms, damage: 75}]
    expect: [{within: 3s, state: search, then: [{within: 300ms, state: flee}]}]

  he flees as he turns:
    players: {thief: {at: [6.3, 0, 12], script: [{attack: guard}]}}
    steps: [{when: {state: turn}, who: guard, after: 100ms, damage: 50}]
    expect: [{within: 1s, state: turn, then: [{within: 300ms, state: flee}]}]
