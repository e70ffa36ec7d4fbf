# The guard, a nested machine. A parent's transitions hold in all of its substates, and win over theirs.
initial: duty
states:
  duty:
    initial: patrol
    to:
      - chase: sees_target
      - turn: {on: damaged}
      - answer_alarm: {on: alarm}  # from the treasury's trigger
    states:
      patrol:
        do: [Forget, {Patrol: {route: {beat}}}]
        to:
          - investigate: stimulus  # a noise, a body or a sentry's call
      investigate:
        do:
          - Say: Who goes there?|Something's amiss.
          - Follow: {target: {stimulus}}
          - Scan: {arc: 240, duration: 4s}
        to:
          - patrol
      answer_alarm:
        do:
          - Say: The treasury!
          - GoTo: {goal: treasury, gait: run}
          - Scan: {arc: 360, duration: 8s}
        to:
          - patrol

  combat:
    do: [{Say: Thief!|To me!}, Call, {Sleep: 12s}]  # and again, beside whatever the substate does
    to:
      - flee: health < 30
      - patrol: "!target"
      - turn: {on: damaged, when: "!sees_target"}
    states:
      # He goes in at 2 m and out at 2.5 m, so that someone at the edge of his reach does not make him dither.
      chase:
        do: {Follow: {target: {target}, gait: run, keep_following: true}}
        to:
          - attack: sees_target && distance(target) < 2
          - search: {when: "!sees_target", for: 1s}
          - taunt: {on: failure}
      attack:
        do: {Attack: {target}}
        to:
          - chase: "!sees_target || distance(target) > 2.5"
      search:
        do:
          - Say: Where did you go?|You can't hide for ever.
          - ForceSuccess: [{GoTo: {goal: {last_known}, gait: run}}]
          - Scan: {arc: 240}
        to:
          - chase: sees_target
          - patrol: {after: 10s}
      # A blow tells him where it came from.
      turn:
        do: [{Play: {cue: flinch, duration: 300ms}}, {Face: {target}}]
        to:
          - chase
      # No route leads to his target. He tries again in a while.
      taunt:
        do: [{Say: "Come here and fight, coward!"}, {Face: {target}}, {Sleep: 4s}]
        to:
          - chase

  flee:
    do:
      - Say: I'm hurt! Help!
      - Repeat: {num_cycles: -1, do: {Sequence: [{ForceSuccess: [{FleeFrom: {target}}]}, {Play: cower}]}}
    to:
      - patrol: health >= max_health
