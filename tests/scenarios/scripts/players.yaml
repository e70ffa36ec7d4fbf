# Each verb of a player's script does what the manual says.
level:
  rows: |
    ..........##....
    ..........##....
    ....##....##....
    ....##....##....
    ....##..........
    ....##..........
markers:
  goal: [14, 0, 1]
doors:
  gate: {at: [11, 0, 5], size: [0.5, 3, 2], state: closed}
archetypes:
  player: {speed: {walk: 2, run: 6}}
  statue: {stationary: true}
actors:
  statue: {at: [1, 0, 1]}
tick_rates: [10, 30, 240]
seeds: 3

scenarios:
  a player passes a locked door whose keys name the players' default faction:
    doors:
      gate: {state: locked, keys: [player]}
    players:
      ann: {at: [8, 0, 5], script: [run_to: goal]}
    expect:
      - {who: ann, within: 5s, that: distance('goal') < 0.3}

  a player walks round walls and through a door, and stops at the goal:
    players:
      ann: {at: [1, 0, 5], script: [walk_to: goal]}
    duration: 16s
    expect:
      - {who: ann, always: speed < 2.01}
      - {who: ann, from: 14s, always: distance('goal') < 0.3 && speed == 0}

  a player runs to one of the cast, and faces a point:
    players:
      ann:
        at: goal
        script:
          - {run_to: statue, arrive: 2}
          - face: [2, 0, 100]
    expect:
      - who: ann
        within: 6s
        that: speed > 3
        then:
          - {within: 10s, that: speed == 0 && abs(distance(statue) - 2) < 0.3}
          - {within: 200ms, that: "angle(point(2, 0, 100)) < 1"}

  players come and go, each at its own place, and wait for each other:
    players:
      ann:
        at: [8, 0, 1]
        script: [wait: 1s, leave, wait: 2s, join]
      bob:
        at: goal
        script:
          - wait_until: {who: ann, present: false}
          - join
    expect:
      - who: ann
        not_before: 1s
        within: 1.1s
        present: false
        then: {not_before: 1.9s, within: 2.1s, that: abs(x_of(self) - 8) < 0.1}
      - {who: bob, not_before: 1s, within: 1.2s, that: distance('goal') < 0.1}
