world: builtin:demo/world.yaml

actors:
  shepherd: {at: green, squad: flock}
  sheep: {count: 10, at: green, radius: 5, squad: flock}

scenarios:
  the sheep keep near their shepherd, and he to the green:
    duration: 90s
    expect:
      - {who: shepherd, always: distance('green') < 8}
      - {all: sheep, from: 15s, always: distance(shepherd) < 12}

  the sheep bolt from a player, and come back afterwards:
    players:
      rambler:
        at: [40, 0, 30]
        script:
          - wait: 10s
          - run_to: shepherd
          - leave
    expect:
      - all: sheep
        for: 10s
        always: speed < 1.5
        then:
          - {any: sheep, within: 10s, that: speed > 2}
          - {who: rambler, within: 30s, present: false}
          - {all: sheep, within: 30s, that: distance(shepherd) < 7}
