# A wall from x = 10 to 11 that can be passed only in the south. The seeker is west of it, and so is the player.
level:
  rows: |
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ....................
    ....................
    ....................
    ....................
markers:
  beside: [7, 0, 2]
  over_the_wall: [12, 0, 2]
  down_the_yard: [7, 0, 10]
  round_the_end: [14, 0, 13]
  behind_hero: [1, 0, 6]
factions:
  bandits: {enemies: player}
weapons:
  sling: {damage: 1, ranged: true, range: 4}
queries:
  q: {generator: markers, markers: [beside, over_the_wall, down_the_yard, round_the_end, behind_hero]}
blackboard:
  choice: position
machines:
  seeker:
    states:
      wait: {to: {ask: {after: 500ms}}}
      ask: {do: {FindSpot: {query: q, spot: {choice}}}, to: [{found: {on: success}}, {none: {on: failure}}]}
      found: {}
      none: {}
archetypes:
  seeker: {brain: seeker, faction: bandits}
actors:
  seeker: {at: [8, 0, 2], radius: 0.5}
players:
  hero: {at: [3, 0, 6], yaw: 90}
seeds: 5
duration: 2s

scenarios:
  distance filters:
    queries: {q: {tests: [{distance: self, min: 3}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  distance scores, through a curve:
    queries:
      q: {tests: [{distance: player, from: 0, to: 20, curve: piecewise, points: [[0, 0], [0.5, 1], [0.6, 0]]}]}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  the heavier test has its way:
    queries:
      q: {tests: [{distance: self, from: 20, to: 0}, {distance: round_the_end, from: 20, to: 0, weight: 3}]}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'round_the_end') < 0.1"}]

  path length goes round the wall:
    queries: {q: {tests: [{path_length: self, from: 40, to: 0}, {expression: x_of(candidate) > 11}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'round_the_end') < 0.1"}]

  path length can be from someone else:
    queries: {q: {tests: [{path_length: round_the_end, min: 1, max: 9}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'down_the_yard') < 0.1"}]

  hidden from the threats:
    queries: {q: {tests: [{hidden_from: threats}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  hidden from one threat is not enough:
    players: {friend: {at: [17, 0, 6]}}
    queries: {q: {tests: [{hidden_from: threats}]}}
    expect: [{who: seeker, within: 1s, state: none}]

  an enemy whom it has not perceived is no threat:
    archetypes: {seeker: {sight: {cone: 360}}}
    players: {friend: {at: [17, 0, 6]}}
    queries: {q: {tests: [{hidden_from: threats}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  sees:
    queries: {q: {tests: [{sees: [14, 0, 15]}, {expression: 5 < x_of(candidate) < 10}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'down_the_yard') < 0.1"}]

  can shoot minds the weapon's range:
    archetypes: {seeker: {weapon: sling}}
    queries: {q: {tests: [{can_shoot: threats}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'behind_hero') < 0.1"}]

  angle is measured from the seeker's own side:
    queries: {q: {tests: [{angle: player, min: 75, max: 100}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'down_the_yard') < 0.1"}]

  or from the way that they face:
    players: {hero: {yaw: 0}}
    queries: {q: {tests: [{angle: player, versus: facing, from: 0, to: 180}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'beside') < 0.1"}]

  or from a third place:
    queries: {q: {tests: [{angle: self, versus: [20, 0, 2], max: 20}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  exposure counts only the part of the route that is in view:
    players: {hero: {at: [19, 0, 1]}}
    queries: {q: {tests: [{exposure: threats, min: 2, max: 6}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'round_the_end') < 0.1"}]

  an expression reads the brain's keys:
    blackboard: {wanted: {type: number, initial: 13}}
    queries: {q: {tests: [{expression: abs(z_of(candidate) - wanted) < 1}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'round_the_end') < 0.1"}]

  an error in an expression fails the node:
    queries: {q: {tests: [{expression: unset > 1}]}}
    expect_error: has no value
    expect: [{who: seeker, within: 1s, state: none}]

  what is behind a locked door is not chosen:
    doors: {gate: {at: [10.5, 0, 14], size: [1, 3, 4], state: locked}}
    queries: {q: {tests: [{distance: self, min: 3}, {expression: x_of(candidate) > 2}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'down_the_yard') < 0.1"}]

  influence goes round the wall, and not through it:
    influence: {danger: {from: enemies, range: 20}}
    queries: {q: {tests: [{influence: danger, from: 1, to: 0}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'over_the_wall') < 0.1"}]

  influence filters:
    influence: {danger: {from: enemies, range: 20}}
    queries: {q: {tests: [{influence: danger, min: 0.8}]}}
    expect: [{who: seeker, within: 1s, that: "distance(choice, 'behind_hero') < 0.1"}]
