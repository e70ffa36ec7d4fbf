world: ../world.yaml
actors:
  captain: {at: [58, 0, -12], yaw: -90}

scenarios:
  the captain breaks off his rounds to rally his men and fight:
    players:
      raider: {at: [40, 0, -12], script: [{wait: 1s}, {walk_to: [50, 0, -12]}]}
    expect:
      - who: captain
        within: 1s
        state: march
        then:
          - {within: 6s, state: engage, that: silent_for < 1}
      - {who: raider, within: 12s, that: health < 100}

  when he is hurt he falls back, fetches a bandage and binds his wounds:
    archetypes:
      player: {health: 1000}
    players:
      raider: {at: [52, 0, -12]}
    steps:
      - {who: captain, when: distance(raider) < 2, damage: 80, by: raider}
    expect:
      - who: captain
        within: 10s
        state: fall_back
        then:
          - {within: 8s, state: fetch_bandage}
          - {within: 15s, state: bind_wounds}
          - {within: 3s, state: [engage, search], that: health == 90}
