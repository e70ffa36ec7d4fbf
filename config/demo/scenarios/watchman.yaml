# A scenario puts a few characters in the world, and says what they must do. Play it with `npcd test`.
name: the watchman watches a player who comes close, and then goes back to his beat
world: ../world.yaml

actors:
  watchman: {at: [40, 0, 19]}

players:
  visitor:
    at: [40, 0, 8]
    script:
      - run_to: watchman
      - wait: 3s
      - run_to: north_gate

expect:
  - within: 1s
    state: patrol
    then:
      - {within: 10s, state: watch}
      - {within: 2s, that: angle(visitor) < 10}
      - {within: 6s, not_before: 1s, state: patrol}
