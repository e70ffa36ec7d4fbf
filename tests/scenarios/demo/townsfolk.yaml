world: builtin:demo/world.yaml

scenarios:
  a villager strolls three times, and then fetches water and gossips:
    actors:
      villager: {at: square}
    expect:
      - within: 1s
        state: stroll
        then:
          - {within: 90s, state: linger}
          - {within: 5s, state: stroll}
          - {within: 90s, state: linger}
          - {within: 5s, state: stroll}
          - {within: 90s, state: linger}
          - {within: 5s, state: [fetch water, gossip]}
          - {within: 90s, state: gossip, that: "distance(point(40, 0, 37)) < 4.5"}
          - {within: 8.2s, not_before: 2.9s, state: stroll}

  each courier runs an errand, and rests at the post office:
    actors:
      courier: {count: 4, at: north_gate}
    expect:
      - within: 3s
        state: deliver
        that: speed > 3
        then:
          - {within: 30s, state: return}
          - {within: 90s, state: rest, that: distance('post_office') < 2.5}
          - {within: 3.2s, not_before: 2.8s, state: deliver}

  the watchman walks his whole beat:
    actors:
      watchman: {at: north_gate}
    expect:
      - within: 40s
        that: "distance(point(50, 0, 38)) < 1.5"
        then:
          - {within: 30s, that: "distance(point(29, 0, 40)) < 1.5"}
          - {within: 30s, that: "distance(point(40, 0, 19)) < 1 && speed < 0.1"}

  the watchman does not see a player through a wall:
    level:
      rows: |
        ............
        ............
        ############
        ............
        ............
    routes:
      beat: {loop: false, points: [[1, 0, 1.4], {at: [11, 0, 1.4]}]}
    actors:
      watchman: {at: [1, 0, 1]}
    players:
      lurker: {at: [6, 0, 3.6]}
    duration: 15s
    expect:
      - {within: 10s, that: "distance(point(6, 0, 3.6)) < 2.8"}
      - {never: {state: watch}}

  the whole town runs for a minute, and nobody is left idle:
    seeds: 2
    duration: 60s
    expect:
      - {all: villager, never: {state: idle}}
      - {count: villager, at_least: 30, from: 1s, always: speed > 0.5}
