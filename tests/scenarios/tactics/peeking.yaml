level: barricades.obj
weapons:
  bow: {damage: 10, ranged: true, range: 30}
factions:
  bandits: {enemies: player}
queries:
  firing_point:
    generator: cover
    radius: 20
    tests: [{hidden_from: threats}, {can_shoot: target}]
machines:
  archer:
    states:
      wait: {to: {take_cover: sees_target}}
      take_cover: {do: {GoToSpot: {query: firing_point, gait: run}}, to: {duck: {on: success}}}
      duck: {to: {shoot: {after: 2s}}}
      shoot: {do: {Peek: {target: {target}, do: {Attack: {target}}}}, to: {done: {on: success}}}
      done: {}
archetypes:
  player: {health: 100}
  archer: {faction: bandits, sight: {range: 30, cone: 360}, weapon: bow, brain: archer}
actors:
  archer: {at: [18, 0, 11], radius: 1}
players:
  hero: {at: [3, 0, 11]}
seeds: 10
duration: 10s
expect:
  - who: archer
    within: 4s
    state: duck
    then:
      - {from: 500ms, for: 1s, never: sees_target}
      - {within: 6s, state: done, that: distance(spot) < 0.4}
      - {from: 500ms, for: 1s, always: "spot && !sees_target"}
  - {who: hero, within: 10s, that: health == 90}

scenarios:
  at low cover it crouches, rises to shoot, and crouches again:
    queries: {firing_point: {height: low}}
    expect:
      - {who: archer, within: 4s, that: crouching && z_of(here) < 8}
      - {who: archer, from: 9s, always: crouching}

  at high cover it steps out to shoot, and steps back:
    queries: {firing_point: {height: high}}
    expect:
      - {who: archer, within: 8s, state: shoot, that: distance(spot) > 1 && z_of(spot) > 14}
      - {who: archer, never: crouching}
