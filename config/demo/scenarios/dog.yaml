# Several scenarios can share a file. What is outside `scenarios` belongs to all of them.
world: ../world.yaml

actors:
  watchman: {at: north_gate, squad: watch}
  dog: {at: north_gate, squad: watch}

scenarios:
  the dog keeps to the watchman's heel:
    duration: 60s
    expect:
      - {who: dog, always: {state: heel}}
      - {who: dog, from: 3s, always: distance(watchman) < 4}

  the dog tags along with a player until they leave:
    players:
      visitor:
        at: [40, 0, 30]
        script:
          - walk_to: dog
          - walk_to: north_gate
          - wait: 5s
          - leave
    expect:
      - who: dog
        within: 15s
        state: tag along
        then:
          - {within: 20s, that: distance(visitor) < 3 && distance(watchman) > 10}
          - {within: 20s, who: visitor, present: false}
          - {within: 1s, who: dog, state: heel}
