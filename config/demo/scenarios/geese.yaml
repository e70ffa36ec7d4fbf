name: one goose's honk brings the gaggle, and not the neighbours, and they all go home afterwards
world: ../world.yaml

actors:
  lookout: {archetype: goose, at: [28, 0, 41], squad: gaggle}
  others: {archetype: goose, count: 3, at: [19, 0, 41], radius: 1, squad: gaggle}
  neighbour: {archetype: goose, at: [8, 0, 41]}

players:
  visitor:
    at: [38, 0, 41]
    script:
      - run_to: lookout
      - wait: 1s
      - run_to: [55, 0, 41]

duration: 25s
expect:
  - who: others
    within: 6s
    state: mob
    then:
      - {within: 9s, state: go_home}
      - {within: 10s, state: graze, that: distance(home) < 3}
  - {who: neighbour, always: "in_state('graze')"}
