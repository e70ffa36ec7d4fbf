level:
  rows: |
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ####################################....
    ........................................
    ........................................
    ........................................
    ........................................
markers:
  middle: [15.5, 0, 4.5]
  their_rear: [25.5, 0, 4.5]
  our_rear: [5.5, 0, 4.5]
factions: {red: {enemies: [blue, player]}}
items: {salve: {heals: 10}, gold: {}}
influence:
  friendly: {from: allies, range: 10}
  threat: {from: enemies, range: 10, weights: {ogre: 3}}
  watched: {from: enemies, spread: sight, cone: 120, range: 20, decay: none}
  trail: {from: enemies, range: 10, fade: 2s}
  dread: {from: enemies, range: 10, strength: -2, combine: strongest, decay: quadratic}
  resources: {from: [salve, gold, our_rear], range: 10, weights: {gold: 4}}
  game: {from: deer, range: 10}
  safe: friendly - threat
  front_line: min(friendly, threat)
  flank: threat * (1 - influence('watched'))
  odds: threat / max(safe, 0)
archetypes:
  knower: {faction: red}
  scout: {faction: red, sight: {range: 30}, awareness: {memory: 4s}}
  sleeper: {faction: red, sight: {range: 0}}
  raider: {faction: blue, health: 10}
  ogre: {faction: blue}
  deer: {}
  looter: {brain: looter}
machines:
  looter: {states: {loot: {do: [{Wait: {min: 1s, max: 1s}}, {PickUp: gold}]}}}
duration: 1s

scenarios:
  safe, front line and flank are where a commander would put them:
    actors:
      knower: {at: [10.5, 0, 4.5]}
      raider: {at: [20.5, 0, 4.5], yaw: -90}
    expect:
      - {who: knower, always: "influence('safe', 'our_rear') > 0.45 && influence('safe', 'their_rear') < -0.45"}
      - {who: knower, always: "influence('front_line', 'middle') > 0.45 && influence('front_line') < 0.01"}
      - {who: knower, always: "influence('flank', 'their_rear') > 0.45 && influence('flank', 'middle') == 0"}
      - {who: knower, always: "influence('odds', 'their_rear') == 0 && influence('safe', nowhere) == 0"}
      - {who: raider, always: "influence('safe', 'their_rear') > 0.45 && influence('safe', 'our_rear') < -0.45"}

  sources add up by their weights, or the strongest wins:
    actors:
      knower: {at: middle}
      raider: {at: [20.5, 0, 4.5]}
      ogre: {at: [7.5, 0, 4.5]}
    expect:
      - {who: knower, always: "abs(influence('threat') - (0.5 + 3 * 0.2)) < 0.02"}
      - {who: knower, always: "abs(influence('dread') + 2 * 0.25) < 0.02"}

  a faction knows only what its members have perceived:
    actors:
      knower: {at: [2, 0, 11]}
      scout: {at: [10, 0, 11], yaw: 90}
      raider: {at: middle}
    expect:
      - {who: knower, always: "influence('threat', 'middle') > 0.9"}
      - {who: scout, always: "influence('threat', 'middle') == 0 && influence('watched', 'middle') == 0"}

  what one member sees they all know, and count once:
    actors:
      sleeper: {at: [2, 0, 11]}
      scout: {at: [5, 0, 4], radius: 2, count: 3, yaw: 90}
      raider: {at: middle}
    expect:
      - {who: sleeper, from: 400ms, always: "0.9 < influence('threat', 'middle') <= 1"}

  someone who has hidden stays where they were last seen, until they are forgotten:
    actors: {scout: {at: [20, 0, 6.5], yaw: 90}}
    players: {thief: {at: [30, 0, 4], script: [{wait: 1s}, {run_to: [10, 0, 11]}]}}
    duration: 12s
    expect:
      - who: scout
        within: 1s
        that: sees_target
        then:
          - {within: 5s, that: "!sees_target"}
          - {for: 500ms, always: "influence('threat', last_known) > 0.8 && influence('trail', last_known) > 0.55"}
          - {from: 2s, for: 500ms, always: "influence('threat', last_known) > 0.8 && influence('trail', last_known) == 0"}
          - {from: 1.5s, for: 1s, always: "influence('threat', '37;0;8') == 0"}

  the dead have no influence:
    actors:
      knower: {at: [10, 0, 4]}
      raider: {at: middle}
    steps: [{at: 500ms, kill: raider}]
    expect:
      - {who: knower, until: 500ms, always: "influence('threat', 'middle') > 0.9"}
      - {who: knower, from: 800ms, always: "influence('threat', 'middle') == 0"}

  resources are markers, and items while they lie on the ground:
    pickups: {hoard: {at: their_rear, item: gold}}
    actors: {looter: {at: their_rear}}
    duration: 4s
    expect:
      - {until: 1s, always: "influence('resources') > 3.6"}
      - {always: "abs(influence('resources', 'our_rear') - 1) < 0.01"}
      - {from: 3s, always: "influence('resources') == 0"}

  with senses, items and neutrals count only if a member can see them or they are known to all:
    pickups:
      in_view: {at: their_rear, item: gold}
      hidden: {at: [25.5, 0, 11.5], item: gold}
      famous: {at: [5.5, 0, 11.5], item: gold, known: true}
    actors:
      scout: {at: [15, 0, 2]}
      sleeper: {at: [15, 0, 11]}
      near_deer: {archetype: deer, at: middle}
      far_deer: {archetype: deer, at: [30.5, 0, 11.5]}
      knower: {at: [2, 0, 2]}
    expect:
      - {who: sleeper, always: "influence('resources', 'their_rear') > 3.9 && influence('game', 'middle') > 0.9"}
      - {who: sleeper, always: "influence('resources', '25.5;0;11.5') == 0 && influence('game', '30.5;0;11.5') == 0"}
      - {who: sleeper, always: "influence('resources', '5.5;0;11.5') > 3.9"}
      - {who: knower, always: "influence('resources', '25.5;0;11.5') > 3.9 && influence('game', '30.5;0;11.5') > 0.9"}

  an enemy is on the map in the very turn in which they are first seen:
    settings: {influence_rate: 0.2}
    archetypes: {scout: {brain: quick}}
    machines:
      quick:
        states:
          watch: {to: [{warned: "target && influence('threat', target) > 0.8"}, {surprised: target}]}
          warned:
          surprised:
    actors: {scout: {at: [5, 0, 4], yaw: 90}}
    players: {thief: {at: middle, script: [{wait: 500ms}, join]}}
    expect:
      - {who: scout, within: 1s, state: warned}
