level: {field: 40}
areas:
  pond: {at: [30, -0.5, 30], size: [6, 2, 6]}
blackboard:
  age: number
archetypes:
  rat: {}
  mayfly: {brain: brains/mayfly.xml}

scenarios:
  only those who were removed come back, after their time:
    tick_rates: [20, 30, 60]
    actors:
      rat: {count: 5, respawn: 3s}
    steps:
      - {at: 1s, remove: rat, count: 2}
    duration: 6s
    expect:
      - {count: rat, at_least: 3, always: {present: true}}
      - count: rat
        at_most: 3
        within: 1.1s
        then: {count: rat, at_least: 4, not_before: 2.95s, within: 3.1s}
      - {all: rat, from: 4.1s, always: {present: true}}

  without a respawn time nobody comes back:
    actors:
      rat: {count: 2}
    steps:
      - {at: 1s, remove: rat}
    duration: 60s
    expect:
      - {from: 1.1s, always: {present: false}}

  each comes back as often as it may, and no more:
    actors:
      mayfly: {count: 3, respawn: 1s, max_respawns: 2}
    duration: 20s
    expect:
      - within: 2.2s
        present: false
        then:
          - {within: 1.2s, state: live}
          - {within: 2.2s, present: false}
          - {within: 1.2s, state: live}
          - {within: 2.2s, present: false}
          - {always: {present: false}}

  one who comes back has a fresh blackboard and a place in its area:
    actors:
      mayfly: {count: 20, at: pond, respawn: 1s, blackboard: {age: 7}}
    expect:
      - within: 1s
        that: age == 7
        then:
          - {within: 3s, present: false}
          - {within: 1.2s, that: age == 0}
      - any: mayfly
        for: 10s
        never: abs(x_of(self) - 30) > 4.5 || abs(z_of(self) - 30) > 4.5
