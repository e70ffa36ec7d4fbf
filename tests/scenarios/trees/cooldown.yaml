# The crier shouts for a second, and must then wait five. The slow one has a regular turn only every 2 s.
level: {field: 10}
tick_rates: [20, 30, 60]
seeds: 1
blackboard:
  busy: bool
archetypes:
  crier: {brain: brains/crier.xml}
  slow_crier: {extends: crier, think_rate: 0.5}

scenarios:
  a cooldown ends after its time:
    actors: &quick
      crier: {count: 3}
    expect: &five_seconds
      - within: 2.1s
        that: in_state('shout')
        then:
          - {within: 1.1s, that: "!in_state('shout')"}
          - {within: 5.1s, not_before: 4.9s, that: in_state('shout')}

  a cooldown ends after its time at a slow think rate:
    actors: &slow
      crier: {archetype: slow_crier, count: 3}
    expect: *five_seconds

  a cooldown is ready after 10 s in another branch:
    actors: *quick
    steps: &long_job
      - {when: {all: crier, state: stand}, set: {busy: true}}
      - {when: {all: crier, state: work}, after: 10s, set: {busy: false}}
    expect:
      - within: 2s
        state: work
        then:
          - {for: 9.9s, always: {state: work}}
          - {within: 300ms, state: shout}

  a cooldown is ready after 10 s in another branch at a slow think rate:
    actors: *slow
    steps: *long_job
    expect:
      - within: 8s
        state: work
        then:
          - {for: 9.9s, always: {state: work}}
          - {within: 2.2s, state: shout}

  a short time in another branch neither ends a cooldown nor prolongs it:
    actors: *quick
    steps:
      - {at: 2s, set: {busy: true}}
      - {at: 5s, set: {busy: false}}
    expect:
      - {from: 2.2s, until: 5s, always: {state: work}}
      - {from: 2s, not_before: 3.9s, within: 4.3s, state: shout}
