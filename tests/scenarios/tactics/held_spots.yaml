# There is one spot. The first to ask takes it, and the second keeps asking.
level: {field: 20}
markers:
  throne: [10, 0, 10]
blackboard:
  leaves: {type: bool, external: true}
queries:
  throne: {generator: markers, markers: throne}
machines:
  first:
    states:
      go: {do: {GoToSpot: throne}, to: [{sit: {on: success}}, {idle: leaves}]}
      sit: {to: {leave: leaves}}
      leave: {do: {GoTo: [2, 0, 10]}, to: idle}
      idle: {}
  second:
    states:
      wait: {to: {ask: {after: 500ms}}}
      ask: {do: {GoToSpot: throne}, to: [{sit: {on: success}}, {wait: {on: failure}}]}
      sit: {}
archetypes:
  first: {brain: first, health: 1}
  second: {brain: second}
actors:
  first: {at: [4, 0, 10], radius: 1}
  second: {at: [16, 0, 10], radius: 1}
seeds: 5

scenarios:
  it is kept for as long as its holder stays, and freed once that has walked off:
    steps: [{at: 10s, who: first, set: {leaves: true}}]
    expect:
      - {who: first, within: 6s, state: sit}
      - {who: second, until: 10.5s, never: spot}
      - {who: second, within: 14s, that: spot}

  it is freed by a halt on the way:
    steps: [{at: 2s, who: first, set: {leaves: true}}]
    expect: [{who: second, not_before: 2s, within: 3s, that: spot}]

  by death, though the body lies there:
    steps: [{at: 8s, kill: first}]
    expect: [{who: second, not_before: 8s, within: 9s, that: spot}]

  by despawning:
    steps: [{at: 8s, remove: first}]
    expect: [{who: second, not_before: 8s, within: 9s, that: spot}]

  HoldSpot holds it from afar, until its child ends:
    machines: {first: {states: {go: {do: [{HoldSpot: {query: throne, do: {Sleep: 3s}}}]}}}}
    expect: [{who: second, not_before: 3s, within: 4s, that: spot}]

  HoldSpot gives it back when it is halted:
    machines: {first: {states: {go: {do: [{HoldSpot: {query: throne, do: {Sequence: [{GoTo: {spot}}, {Sleep: 1min}]}}}]}}}}
    steps: [{at: 8s, who: first, set: {leaves: true}}]
    expect:
      - {who: first, within: 7s, that: "distance('throne') < 1"}
      - {who: second, not_before: 8s, within: 9s, that: spot}

  FindSpot reserves nothing:
    machines: {first: {states: {go: {do: [{FindSpot: {query: throne, spot: {there}}}, {Sleep: 1min}]}}}}
    expect: [{who: second, within: 1s, that: spot}]

  a Peek keeps it however far its child goes, and afterwards it is freed as ever:
    machines:
      first:
        states:
          sit:
            do: [{Peek: {target: [10, 0, 18], do: {GoTo: {goal: [10, 0, 2], gait: run}}}}]
            to: [{leave: {on: success}}]
    expect:
      - who: first
        within: 10s
        that: "distance('throne') > 7"
        then:
          - {within: 4s, state: leave, that: "spot && distance('throne') < 0.5"}
          - {who: second, not_before: 1s, within: 4s, that: spot}
