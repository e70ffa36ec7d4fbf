# A yard with three pillars. The archers start anywhere near its middle, in the open.
level:
  rows: |
    ..............................
    ..............................
    ..............................
    ..................###.........
    ..................###.........
    ..................###.........
    ..............................
    ..............................
    ..............................
    ........................###...
    ........................###...
    ........................###...
    ..............................
    ..............................
    ..............................
    ..................###.........
    ..................###.........
    ..................###.........
    ..............................
    ..............................
weapons:
  bow: {damage: 1, ranged: true, range: 30}
factions:
  bandits: {enemies: player}
queries:
  hiding_place:
    generator: cover
    radius: 20
    tests:
      - {hidden_from: threats}
      - {path_length: self, from: 30, to: 0}
machines:
  archer:
    states:
      fight: {do: {Attack: "{target}"}, to: [{hide: health < 30}, {fight: {after: 1s}}]}
      hide: {do: {GoToSpot: {query: hiding_place, gait: run}}, to: [{hidden: {on: success}}, {cornered: {on: failure}}]}
      hidden: {}
      cornered: {}
archetypes:
  player: {health: 1000}
  archer: {faction: bandits, sight: {range: 30, cone: 360}, health: 60, weapon: bow, brain: archer}
seeds: 40
duration: 12s
steps:
  - {at: 1s, who: archer, damage: 40, by: hero}

scenarios:
  a wounded archer goes to a place that the player cannot see:
    actors: {robin: {archetype: archer, at: [13, 0, 10], radius: 4}}
    players: {hero: {at: [2, 0, 10]}}
    expect:
      - {who: hero, until: 1s, always: line_of_sight(robin)}
      - {who: robin, within: 8s, state: hidden}
      - {who: hero, from: 8s, never: line_of_sight(robin)}

  from the other side, it takes the other side of a pillar:
    actors: {robin: {archetype: archer, at: [19, 0, 10], radius: 2}}
    players: {hero: {at: [19.5, 0, 13]}}
    expect:
      - {who: robin, within: 8s, state: hidden}
      - {who: hero, from: 8s, never: line_of_sight(robin)}

  two archers who are wounded at once, side by side, never pick the same one:
    actors:
      robin: {archetype: archer, at: [14, 0, 5], radius: 1}
      marian: {archetype: archer, at: [14, 0, 5], radius: 1}
    players: {hero: {at: [2, 0, 10]}}
    expect:
      - {all: archer, within: 8s, state: hidden}
      - {who: hero, from: 8s, never: line_of_sight(robin) || line_of_sight(marian)}
      - {who: hero, from: 8s, always: "distance(robin, marian) > 1"}

  with one place between two, one hides and the other finds none:
    queries: {hiding_place: {spacing: 30}}
    actors:
      archer: {count: 2, at: [14, 0, 5], radius: 1}
    players: {hero: {at: [2, 0, 10]}}
    expect:
      - {count: archer, at_most: 1, always: spot}
      - {count: archer, at_least: 1, within: 8s, state: hidden}
      - {count: archer, at_least: 1, within: 2s, state: cornered}

  it hides from where it last saw the player, and not from where they are:
    archetypes: {archer: {sight: {range: 8, lose_range: 8}}}
    actors: {robin: {archetype: archer, at: [15, 0, 4.5], radius: 0.5}}
    players:
      hero: {at: [10, 0, 4.5], script: [{wait: 1.1s}, {run_to: [2, 0, 18]}, {run_to: [29, 0, 19]}]}
    machines:
      archer:
        states:
          fight: {do: AlwaysSuccess, to: [{hide: "health < 30 && last_known_age > 12"}]}
    duration: 20s
    expect:
      - {who: robin, from: 13s, within: 6s, state: hidden, that: "!line_of_sight(last_known) && x_of(here) > 18"}
      - {who: hero, from: 13s, always: x_of(here) > 25}
