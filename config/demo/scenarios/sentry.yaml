# Ways to deal with the sentry in the keep's yard. He starts at the west end of his beat, and sets off east after 4 s.
world: ../world.yaml

actors:
  sentry: {at: [54, 0, 53.5], yaw: 90}

scenarios:
  a thief who walks up to the keep's door is challenged and attacked:
    players:
      thief: {at: [70, 0, 54], script: [{walk_to: [62, 0, 54.5]}]}
    expect:
      - within: 6s
        state: halt
        then:
          - {within: 3s, state: alert}
          - {within: 3s, state: combat}
          - {within: 5s, who: thief, that: health < 100}

  a thief puts out the lamp, and creeps in behind his back:
    players:
      thief:
        at: square
        script:
          - walk_to: [44.6, 0, 52]
          - use: yard_switch
          - crouch_to: [60, 0, 58]
    duration: 25s
    expect:
      - {who: thief, within: 25s, that: "distance(point(60, 0, 58)) < 0.5"}
      - {always: {state: patrol}}

  a stone draws him away, and he gives up when he finds nobody:
    players:
      thief: {at: [50, 0, 50], script: [crouch, {wait: 1s}, {throw: [54, 0, 46]}]}
    expect:
      - within: 3s
        state: halt
        then:
          - {within: 2s, state: investigate}
          - {within: 8s, that: "distance(point(54, 0, 46)) < 1.5"}
          - {within: 10s, state: patrol}

  he is killed silently on his patrol, and the next man to pass finds the body:
    actors:
      relief: {archetype: sentry, at: [71, 0, 53.5], yaw: 90}
    players:
      thief: {at: [51, 0, 53.5], script: [{crouch_to: sentry}, {takedown: sentry}, {crouch_to: [43, 0, 58]}]}
    expect:
      - {who: sentry, within: 4s, that: dead}
      - who: relief
        from: 4s
        within: 25s
        not_before: 5s
        state: halt
        that: alert_meter > 95 && !target
        then:
          - {within: 2s, state: investigate}
