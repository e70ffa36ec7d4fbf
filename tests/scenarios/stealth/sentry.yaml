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
  yard: {points: [{at: [8, 0, 12], wait: 1h}, [9, 0, 12]]}
actors:
  sentry: {at: [8, 0, 12], yaw: 90}

scenarios:
  he halts, is alerted, draws his sword, and strikes with 3 s between blows:
    players: {thief: {at: [18, 0, 11]}}
    expect:
      - within: 500ms
        state: halt
        that: silent_for < 0.1 && alert_meter < 50
        then:
          - {within: 2s, not_before: 1s, state: alert, that: alert_meter == 100 && speed == 0}
          - {within: 2.5s, not_before: 1.4s, state: combat, that: combat_meter == 100}
          - {within: 200ms, that: doing('draw_sword')}
          - {within: 4s, that: outcome == 'hit'}
          - {within: 500ms, that: doing('none')}
          - {within: 3.4s, not_before: 2.9s, that: doing('attack')}

  he is alerted sooner up close:
    players: {thief: {at: [11, 0, 12]}}
    expect: [{within: 1.3s, state: alert}]

  a glimpse halts him only until the meter has drained:
    archetypes: {sentry: {meters: {alert_meter: {drain: 30}}}}
    players:
      thief: {at: [18, 0, 10], script: [{wait: 300ms}, {run_to: [18, 0, 7]}]}
    duration: 5s
    expect:
      - {within: 1s, state: halt, then: [{within: 2s, state: patrol}]}
      - {never: {state: investigate}}

  if the player hides he goes to the last known place, scans, and gives up at zero:
    players:
      thief: {at: [18, 0, 11], script: [{wait_until: {who: sentry, state: alert}}, {run_to: [18, 0, 7]}, {crouch_to: [30, 0, 2]}]}
    expect:
      - within: 3s
        state: alert
        then:
          - {within: 2s, state: investigate}
          - {within: 10s, state: Scan, that: "distance(last_known) < 1.3 && distance(point(18, 0, 9.5)) < 2"}
          - {for: 4s, always: {state: investigate, that: alert_meter > 0}}
          - {within: 6s, state: patrol, that: alert_meter == 0 && !target}

  he goes straight to alert if he sees them while he investigates:
    players:
      thief: {at: [18, 0, 11], script: [{wait_until: {who: sentry, state: alert}}, {run_to: [18, 0, 7]}]}
    expect:
      - within: 5s
        state: investigate
        then:
          - {within: 12s, that: sees_target, state: alert}
          - {within: 3s, state: combat}

  a second stone turns him from the first:
    players:
      thief: {at: [2, 0, 12], script: [{throw: [8, 0, 4]}, {wait: 4s}, {throw: [2, 0, 2]}]}
    expect:
      - within: 4s
        state: investigate
        then:
          - {within: 4s, state: halt}
          - {within: 2s, state: investigate, that: "distance(stimulus, point(2, 0, 2)) < 1"}

  a body that he comes upon while he investigates stops him short:
    actors:
      fallen: {archetype: sentry, at: [18, 0, 6]}
    steps:
      - {kill: fallen}
      - {at: 1s, noise: [19, 0, 11.5], radius: 12}
    expect:
      - who: sentry
        within: 3s
        state: investigate
        then:
          - {within: 12s, state: halt, that: "alert_meter > 95 && distance(stimulus, point(18, 0, 6)) < 1"}

  he can be killed silently as he walks:
    routes: {yard: {points: [[8, 0, 12], [50, 0, 12]]}}
    players:
      thief: {at: [5, 0, 12], script: [{crouch_to: [12.5, 0, 12]}, {takedown: sentry}]}
    expect:
      - {for: 3s, always: {state: patrol}}
      - {within: 15s, that: dead && distance(home) > 4}

  he can be killed silently just after he halts:
    players:
      thief: {at: [4, 0, 12], script: [{walk_to: [6.6, 0, 12]}, {takedown: sentry}]}
    expect:
      - {within: 3s, state: halt, that: "!dead", then: [{within: 1s, that: dead}]}

  but not once he has stood there for a second:
    players:
      thief: {at: [6.5, 0, 12], script: [{wait_until: {who: sentry, state: halt}}, {wait: 1.1s}, {takedown: sentry, refused: on_guard}, leave]}
    steps: [{at: 500ms, noise: [12, 0, 12]}]
    expect:
      - {who: thief, within: 2s, present: false}
      - {for: 3s, always: "!dead"}

  nor when he is alert:
    players:
      thief: {at: [9.5, 0, 12], script: [{wait_until: {who: sentry, state: alert}}, {takedown: sentry, refused: on_guard}]}
    expect: [{within: 3s, state: combat, that: "!dead"}]

  a blow starts a fight at once, and he does not retreat however hurt he is:
    players:
      thief: {at: [6.5, 0, 12], script: [{attack: sentry, times: 2}]}
    steps: [{at: 2s, damage: 24, who: sentry, by: thief}]
    duration: 8s
    expect:
      - {within: 500ms, state: combat, then: [{always: {state: combat, that: distance(thief) < 2}}]}
      - {within: 3s, that: health == 1}

  hiding does not end a fight, and a disconnect does:
    players:
      thief: {at: [58, 0, 2], script: [{wait: 5min}, leave]}
    steps:
      - {at: 1s, damage: 1, who: sentry, by: thief}
    obstacles:
      barricade: {at: [30, 0, 2], size: [1, 3, 5]}
    expect:
      - {from: 1.2s, for: 298s, always: {state: combat, that: "!sees_target"}}
      - {from: 300s, within: 500ms, state: patrol, that: "!target && alert_meter == 0"}

  he hunts for a foe who has slipped away, and falls on them again:
    players:
      thief: {at: [18, 0, 11], script: [{wait_until: {who: sentry, state: combat}}, {run_to: [18, 0, 6]}]}
    expect:
      - within: 5s
        state: combat
        then:
          - {within: 2s, that: "!sees_target"}
          - {within: 20s, who: thief, that: health < 100}

  a blow from behind turns him from his hunt:
    players:
      thief: {at: [6.5, 0, 12], script: [{wait: 3s}, {attack: sentry}]}
      sniper: {at: [30, 0, 2]}
    obstacles:
      barricade: {at: [25, 0, 2], size: [1, 3, 5]}
    archetypes: {sentry: {sight: {cone: 30, near: 0}}}  # so that his Scan misses the thief
    steps: [{at: 500ms, damage: 1, who: sentry, by: sniper}]
    expect:
      - {from: 2s, for: 1s, always: {state: Scan, that: target == sniper}}
      - {from: 3s, within: 1.5s, that: target == thief && angle(thief) < 10}

  the player's death ends a fight:
    players: {thief: {at: [11, 0, 12]}}
    expect:
      - {who: thief, within: 25s, that: dead, then: [{who: sentry, within: 300ms, state: patrol}]}
      - {from: 3s, for: 12s, always: {state: combat}}

  one player's death does not end his fight with another:
    players:
      first: {at: [11, 0, 12]}
      second: {at: [13, 0, 12.5]}
    steps: [{at: 5s, kill: first}]
    duration: 8s
    expect: [{from: 4s, always: {state: combat}}]

  his own death ends it too:
    players:
      thief: {at: [6.5, 0, 12], script: [{attack: sentry, times: 3}]}
    expect: [{within: 1s, state: combat, then: [{within: 3s, that: dead}]}]
