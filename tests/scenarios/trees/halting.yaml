# A reactive node starts its new child before it halts the old one, so the patrol's halt comes after the move to cover
# has been asked for.
name: a halt cancels only its own move, so the guard reaches cover
level: {field: 30}
tick_rates: [20, 30, 60]
markers:
  cover: [25, 0, 25]
routes:
  wall: {points: [[2, 0, 2], [28, 0, 2]], loop: false}
blackboard:
  danger: bool
archetypes:
  guard: {brain: brains/take_cover.xml}

actors:
  guard: {at: [15, 0, 3], radius: 2}
steps:
  - {at: 4s, set: {danger: true}}
expect:
  - from: 3s
    until: 4s
    always: {state: patrol, that: speed > 1}
    then:
      - {within: 200ms, state: take cover}
      - {for: 4s, always: {state: take cover, that: speed > 0.1}}
      - {within: 5s, state: hide, that: distance('cover') < 1}
