world: ../world.yaml
actors:
  looter: {at: [40, 0, 50]}

scenarios:
  with no silver about, the looter fetches a crowbar and robs the poor box:
    actors:
      looter: {at: fence}
    expect:
      - within: 1s
        state: fetch_crowbar
        then:
          - {within: 60s, state: pry, that: has('crowbar')}
          - {within: 90s, state: sell, that: has('silver')}
          - {within: 90s, that: "!has('silver') && distance('fence') < 1"}

  he drops that plan for a dead sentry's silver:
    actors:
      looter: {at: fence}
      sentry: {at: [13, 0, 58]}
    archetypes:
      sentry: {speed: {walk: 0.01}}
    steps:
      - {who: looter, when: z_of(here) < 59, kill: sentry}
    expect:
      - who: looter
        within: 1s
        state: fetch_crowbar
        then:
          - {within: 20s, state: grab}
          - {within: 10s, state: sell, that: "has('silver') && !has('crowbar')"}

  with silver on him, he keeps clear of a player:
    steps:
      - {who: looter, give: silver}
    players:
      visitor: {at: [34, 0, 50], script: [{wait: 1s}, {run_to: [39, 0, 53]}]}
    expect:
      - who: looter
        within: 1s
        state: sell
        then:
          - {within: 5s, state: slink_off}
          - {within: 10s, state: sell}
