level: {field: 60}
factions: {watch: {enemies: player}}
machines:
  scanner: {states: {scan: {do: {Scan: {arc: 240, period: 6s}}}}}
  stroller: {do: {LookAt: "30;0;59"}, states: {walk: {do: {GoTo: "55;0;10"}}}}
  lamplighter: {states: {wait: {to: [{light: {after: 2s}}]}, light: {do: {SetLight: {light: lamp, on: true}}}}}
lights:
  lamp: {at: [30, 3, 22], range: 12, intensity: 2, on: false}
archetypes:
  player: {footsteps: {walk: 0, run: 0}}
  watcher: {faction: watch, sight: {range: 20, lose_range: 26, cone: 100, near: 1.5}}
  sheep: {}
actors:
  watcher: {at: [30, 0, 10], yaw: 0}

scenarios:
  it notices someone within its range, and keeps them in sight until the longer one:
    players:
      thief: {at: [30, 0, 34], script: [{wait: 1s}, {walk_to: [30, 0, 29]}, {wait: 1s}, {walk_to: [30, 0, 40]}]}
    expect:
      - within: 6s
        that: sees_target
        then:
          - {who: thief, within: 100ms, that: distance(watcher) > 19.6 && distance(watcher) < 20}
          - {who: watcher, within: 10s, that: "!sees_target"}
          - {who: thief, within: 100ms, that: distance(watcher) > 26 && distance(watcher) < 26.4}

  it does not see behind it, except within the near radius:
    archetypes: {watcher: {stationary: true}}
    players:
      thief: {at: [30, 0, 3], script: [{walk_to: [30, 0, 8.2]}, {wait: 1s}, {walk_to: [30, 0, 8.9]}]}
    expect:
      - {within: 8s, not_before: 4.3s, that: sees_target}

  a scan finds someone outside the cone, while the body stays as it is:
    archetypes: {watcher: {brain: scanner}}
    players: {thief: {at: [22, 0, 8]}}
    duration: 7s
    expect:
      - {within: 4.5s, not_before: 3s, that: sees_target, then: [{within: 2.5s, that: "!sees_target"}]}
      - always: angle('30;0;59') < 1

  it looks one way while it walks another:
    archetypes: {watcher: {brain: stroller}}
    players:
      ahead: {at: [45, 0, 10]}
      aside: {at: [33, 0, 20]}
    duration: 4s
    expect:
      - {from: 1s, always: "visibility(aside) > 0 && visibility(ahead) == 0 && speed > 1"}

  darkness hides someone until a lamp is lit:
    settings: {ambient_light: 0.2}
    archetypes: {watcher: {brain: lamplighter}}
    players: {thief: {at: [30, 0, 22]}}
    expect:
      - {within: 2.3s, not_before: 2s, that: sees_target}

  a wall's shadow hides someone from a watcher who has a clear line to them:
    settings: {ambient_light: 0.2}
    lights: {lamp: {at: [34, 2, 22], on: true}}
    obstacles: {wall: {at: [32, 0, 22], size: [0.5, 4, 3]}}
    players: {thief: {at: [30, 0, 22], script: [{wait: 3s}, {walk_to: [30, 0, 17]}]}}
    expect:
      - {for: 3s, always: line_of_sight('30;0;22')}
      - {within: 6s, not_before: 3.5s, that: sees_target}

  night vision sees in the dark:
    settings: {ambient_light: 0}
    archetypes: {watcher: {sight: {night_vision: 1}}}
    players: {thief: {at: [30, 0, 22]}}
    expect:
      - {within: 200ms, that: sees_target}

  only enemies become targets, and an NPC can be one:
    factions: {bandits: {enemies: watch}}
    archetypes: {bandit: {faction: bandits, sight: {range: 20}}}
    actors:
      sheep: {at: [30, 0, 13]}
      bandit: {at: [31, 0, 20], yaw: 180}
    players: {thief: {at: [31, 0, 16]}}
    duration: 2s
    expect:
      - {who: watcher, from: 200ms, always: "remembers(bandit) && remembers(thief) && !remembers(sheep)"}
      - {who: bandit, from: 200ms, always: "target == watcher && !remembers(thief) && distance(thief) < 5"}

  it keeps its target against one who is only a little more threatening:
    players:
      first: {at: [30, 0, 19], script: [{wait: 5s}, {walk_to: [30, 0, 29]}]}
      second: {at: [31, 0, 17], script: [{wait: 1s}, join]}
    expect:
      - {from: 1.3s, until: 5s, always: "target == first && threat(second) > threat(first)"}
      - {from: 5s, within: 6s, that: target == second}
