world: ../world.yaml
actors:
  cat: {at: [30, 0, 41]}

scenarios:
  the cat prowls until it is hungry, and then begs from the nearer villager:
    archetypes:
      villager: {speed: {walk: 0.01}}
    actors:
      near: {archetype: villager, at: [30, 0, 40]}
      far: {archetype: villager, at: [20, 0, 41]}
    steps:
      - {at: 2s, who: cat, set: {fed_at: -60}}
    expect:
      - who: cat
        within: 1s
        state: prowl
        then:
          - {within: 4s, not_before: 2s, state: beg, that: mark == near}
          - {within: 10s, that: "said('Miaow.') && distance(near) < 2"}
          - {within: 3s, state: prowl}

  it creeps up on a goose before it pounces:
    actors:
      cat: {blackboard: {played_at: -60}}
      goose: {at: [23, 0, 41]}
    expect:
      - who: cat
        within: 1s
        state: pounce
        then:
          - {from: 500ms, for: 1s, always: speed < 1}
          - {within: 20s, that: speed > 3}

  a dog ends its nap at once:
    archetypes:
      dog: {brain: visit, sight: {range: 20}}
    actors:
      dog: {at: [42, 0, 43]}
      cat: {blackboard: {rested_at: -200}}
    machines:
      visit: {do: [{Sleep: 3s}, {Follow: {target: cat, range: 50, gait: run}}]}
    expect:
      - who: cat
        within: 1s
        state: nap
        then:
          - {within: 8s, state: bolt}
