# Two rooms with a doorway at one end of the wall between them. The source is put somewhere else in each run.
level:
  rows: |
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    ..........#..........
    .....................
    .....................
    .....................
markers:
  same_side: [4, 0, 2.5]
  behind_wall: [12, 0, 2.5]
  past_doorway: [12.5, 0, 15.5]
factions: {red: {enemies: blue}}
influence:
  threat: {from: enemies, range: 12}
  far_threat: {from: enemies, range: 40}
  exposed: {from: enemies, range: 40, spread: sight}
archetypes:
  reader: {faction: red}
  raider: {faction: blue}
actors:
  reader: {at: [18, 0, 2]}
  raider: {at: [8, 0, 2.5], radius: 1}
duration: 1s
seeds: 30

scenarios:
  influence does not pass through a wall:
    expect:
      - {who: reader, always: "influence('threat', 'same_side') > 0.5"}
      - {who: reader, always: "influence('threat', 'behind_wall') == 0"}
      - {who: reader, always: "influence('exposed', 'same_side') > 0.8 && influence('exposed', 'behind_wall') == 0"}

  it goes round by the doorway, and is weaker for the longer way:
    expect:
      - {who: reader, always: "0.25 < influence('far_threat', 'behind_wall') < 0.42"}
      - {who: reader, always: "influence('far_threat', 'past_doorway') > 0.55"}

  a shut door stops it:
    doors: {gate: {at: [10.5, 0, 15.5], size: [0.3, 3, 3.2], yaw: 0, state: open}}
    steps: [{at: 1s, close: gate}, {at: 2s, open: gate}]
    duration: 3s
    expect:
      - {who: reader, until: 1s, always: "influence('far_threat', 'past_doorway') > 0.55"}
      - {who: reader, from: 1.3s, until: 2s, always: "influence('far_threat', 'past_doorway') == 0"}
      - {who: reader, from: 2.3s, always: "influence('far_threat', 'past_doorway') > 0.55"}

  an obstacle stops it, and its own side never flickers:
    obstacles: {cart: {at: [10.5, 0, 15.5], size: [1, 2, 4], present: false}}
    steps: [{at: 500ms, place: cart}]
    duration: 1.5s
    seeds: 5
    expect:
      - {who: reader, until: 500ms, always: "influence('far_threat', 'past_doorway') > 0.55"}
      - {who: reader, from: 700ms, always: "influence('far_threat', 'past_doorway') == 0"}
      - {who: reader, always: "influence('far_threat', 'same_side') > 0.8"}
