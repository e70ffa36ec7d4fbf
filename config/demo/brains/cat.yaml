# The cat, a utility: it does whatever scores most. Its needs are the times since it last met them.
min_time: 3s
options:
  bolt:
    weight: 2
    consider: {input: "distance(nearest('dog', 8))", from: 8, to: 3}
    do: {FleeFrom: {target: dog, distance: 12}}

  beg:
    for_each: villager
    as: mark
    range: 15
    consider:
      - {input: time - fed_at, to: 60, curve: polynomial, exponent: 2}
      - {input: distance(mark), from: 20, to: 0}
    do:
      - Follow: {target: {mark}, gait: run}
      - Say: Miaow.
      - Play: {cue: eat, duration: 2s}
      - Script: fed_at = time

  pounce:
    for_each: goose
    as: mark
    range: 15
    weight: 0.8
    consider:
      - {input: time - played_at, to: 40, curve: logistic}
      - {input: distance(mark), to: 15, curve: piecewise, points: [[0, 0.5], [0.3, 1], [1, 0.2]]}  # best from 4.5 m
    do:
      - Follow: {target: {mark}, gait: crouch, arrive: 3}
      - Follow: {target: {mark}, gait: run, arrive: 0.8}
      - Script: played_at = time

  nap:
    weight: 0.7
    consider: {input: time - rested_at, from: 45, to: 120}
    do:
      - GoTo: {goal: {home}}
      - Play: {cue: curl_up, duration: 12s}
      - Script: rested_at = time

  prowl:
    weight: 0.25
    do: {Wander: {around: {home}, max_distance: 12}}
