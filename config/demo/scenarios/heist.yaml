# The whole garrison, and a way past it.
world: ../world.yaml

actors:
  sentry: {at: [54, 0, 53.5], yaw: 90}
  rampart_sentry: {at: [62, 4, 68]}
  guard: {at: [72, 0, 67]}

scenarios:
  a patient thief gets from the square to the gold unseen:
    players:
      thief:
        at: [40, 0, 45]
        script:
          - walk_to: [44, 0, 65]
          - wait_until: {who: guard, that: z_of(here) < 60 && x_of(here) > 54}
          - crouch_to: [46.8, 0, 67]
          - use: hall_switch
          - crouch_to: [63, 0, 72.5]
          - crouch_to: [56, 3.25, 72.5]
          - wait_until: {who: rampart_sentry, that: z_of(here) < 60 && x_of(here) < 58}
          - crouch_to: treasury
          - pick_up: gold
    expect:
      - {who: thief, within: 90s, that: has('gold')}
      - {who: sentry, for: 75s, never: target}
      - {who: rampart_sentry, for: 75s, never: target}
      - {who: guard, for: 75s, never: target}

  the treasury's alarm brings the guard up the stairs:
    players:
      thief: {at: [66.5, 4, 65], script: [{wait: 1s}, {walk_to: treasury}]}
    expect:
      - who: guard
        within: 3s
        not_before: 1s
        state: answer_alarm
        then:
          - {within: 20s, state: attack, that: y_of(here) > 3.5}
