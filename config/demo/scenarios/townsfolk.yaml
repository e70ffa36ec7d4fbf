world: ../world.yaml

scenarios:
  a baker works until evening, sleeps at home, and is back at the ovens by morning:
    seeds: 4
    actors:
      baker: {at: [37, 0, 10]}
    expect:
      - within: 20s
        state: work
        that: "distance(point(27, 0, 10)) < 4 && speed == 0"
        then:
          - {within: 3min, state: [drink, streets], that: hour >= 19}
          - {within: 5min, state: sleep, that: hour >= 22}
          - {within: 2min, state: sleep, that: speed == 0}
          - {within: 10min, state: work, that: "day == 2 && distance(point(27, 0, 10)) < 4"}

  a woodcutter is out of the world until his day's work is done:
    seeds: 4
    actors:
      woodcutter: {at: north_gate}
    expect:
      - within: 40s
        that: offsite
        then:
          - {within: 2min, not_before: 1min, that: "!offsite && hour >= 19"}

  townsfolk scatter from a fight, and then go back to work:
    actors:
      baker: {count: 4, at: [27, 0, 10], radius: 2}
      sentry: {at: [31, 0, 10]}
    players:
      brawler: {at: [30, 0, 10], script: [{wait: 4s}, {attack: sentry, times: 1}, leave]}
    steps:
      - {at: 4.6s, remove: sentry}
    archetypes:
      sentry: {sight: {range: 0, near: 0}, speed: {walk: 0.01}}
    expect:
      - who: baker
        within: 5s
        not_before: 4s
        state: scatter
        then:
          - {within: 15s, that: "distance(point(30, 0, 10)) > 15"}
          - {within: 40s, state: work, that: "distance(point(27, 0, 10)) < 4"}
