# The sentry. Sight fills his alert meter and then his combat meter, and a blow fills both at once.
# The meters are in world.yaml, under his archetype.
initial: patrol
to:
  - combat: combat_meter >= 100  # from any state

states:
  patrol:
    do: [Forget, {Patrol: {route: {beat}}}]
    exit: startled_at = time  # his `off_guard` reads this
    to:
      - halt: alert_meter > 0

  # He has glimpsed someone, heard something or found a body.
  halt:
    do:
      - Say: Hm?|What was that?|Someone there?
      - Repeat: {num_cycles: -1, do: {Face: {stimulus}}}
    to:
      - alert: sees_target && alert_meter >= 100
      - patrol: alert_meter == 0
      - investigate: {when: "!sees_target", for: 1.5s}

  alert:
    do:
      - Say: You there! Stand still!|I see you!
      - Repeat: {num_cycles: -1, do: {Face: {target}}}
    to:
      - investigate: {when: "!sees_target", for: 500ms}

  # The stimulus is where he last saw his target, unless something has happened since.
  investigate:
    enter: lead = stimulus
    do:
      - Say: I'd better take a look.|Come out, whoever you are.
      - ForceSuccess: [{GoTo: {goal: {stimulus}, arrive: 1}}]
      - Scan: {arc: 240, period: 6s}
    to:
      - alert: sees_target
      - patrol: alert_meter == 0
      - halt: {on: heard_noise, when: "distance(stimulus, lead) > 3"}
      - halt: {on: found_body}

  # A key turns to nobody when the one in it dies or disconnects, and nothing else ends this.
  combat:
    enter: foe = target
    update: "foe = combat_meter >= 100 ? target : foe"
    do: ../trees/sentry_combat.xml
    to:
      - patrol: "!foe && combat_meter < 100"
