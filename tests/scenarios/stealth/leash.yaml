level: {field: [60, 10]}
factions: {watch: {enemies: player}}
machines:
  chaser:
    states:
      watch: {to: [{chase: sees_target}]}
      chase: {do: {Follow: {target: {target}, gait: run, keep_following: true}}, to: [{watch: "!target"}]}
archetypes:
  hound: {faction: watch, brain: chaser, awareness: {leash: 15}, meters: {anger: {}}}
actors:
  hound: {at: [5, 0, 5], yaw: 90}
players:
  thief: {at: [12, 0, 5], script: [{run_to: [28, 0, 5]}]}

scenarios:
  a broken leash clears target and threat and sends it home, blind to a player in plain sight:
    expect:
      - {within: 1s, state: chase}
      - within: 6s
        that: leashed
        then:
          - {within: 100ms, state: go_home, that: "distance(home) > 14.5 && threat(thief) == 0 && anger == 0"}
          - {for: 2s, always: "!target && !stimulus"}
          - {within: 3s, state: watch, that: "!leashed && distance(home) < 3.1"}

  a brain that reads the leash goes home in its own way:
    machines:
      chaser:
        to: [{slink: leashed}]
        states:
          slink: {do: {GoTo: {goal: {home}, gait: crouch}}, to: [{watch: "!leashed"}]}
    expect:
      - {within: 6s, state: slink, then: [{from: 2s, for: 5s, always: speed < 1.1}, {within: 15s, state: watch}]}

  it goes to where it spawned, though a key is called home:
    blackboard:
      home: {type: position, initial: [55, 0, 5]}
    expect: &gets_back
      - {within: 6s, state: go_home, then: [{within: 6s, that: "!leashed && distance(point(5, 0, 5)) < 3.1"}]}

  and though a script hides all that the way home is made of:
    scripts: [namesakes.lua]
    expect: *gets_back
