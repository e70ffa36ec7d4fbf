# The demo: a walled town at dusk, with a purse of gold at the top of its keep.
# `npcd serve` runs it when it is given no world file.
level: town.obj
settings:
  ambient_light: 0.4  # always dusk: away from the lamps, everyone sees less than half as far
  start_hour: 17

markers:
  post_office: [43, 0, 10]
  green: [37, 0, 54]
  camp: [20, 0, -17]
  treasury: [70, 4, 65]
  fence: [8, 0, 72]  # the back of the barn, where the looter sells
  outpost: [66, 0, -19]

spawn_points:
  north_gate: {at: [40, 0, 4], radius: 3}
  square: {at: [40, 0, 45], yaw: 60, radius: 3}  # looking at the keep, from beyond its sentries' sight

routes:
  beat:
    points:
      - {at: [40, 0, 19], wait: 3s}
      - [51, 0, 22]
      - [50, 0, 38]
      - [40, 0, 48]
      - [29, 0, 40]
      - [30, 0, 21]
  # The waits are a thief's chance: a sentry stands at each end with his back to the way that he came.
  yard: {loop: false, points: [{at: [54, 0, 53.5], wait: 4s}, [62, 0, 54.3], {at: [71, 0, 53.5], wait: 4s}]}
  ramparts: {points: [{at: [62, 4, 59], wait: 4s}, [49, 4, 59], {at: [48.5, 4, 68], wait: 4s}, [61, 4, 68]]}
  hall: {points: [{at: [49, 0, 59], wait: 2s}, [72, 0, 59], {at: [72, 0, 67], wait: 2s}, [49, 0, 67]]}
  trail: {points: [{at: [20, 0, -14], wait: 3s}, [29, 0, -17], {at: [21, 0, -23], wait: 3s}, [12, 0, -18]]}
  road: {points: [{at: [56, 0, -12], wait: 4s}, [72, 0, -14], {at: [73, 0, -22], wait: 4s}, [56, 0, -26]]}

doors:
  gate: {at: [40, 0, 0.5], size: [4, 3.5, 1], state: closed, closes_after: 4s}
  inn: {at: [11, 0, 13.5], size: [2, 2.4, 1], state: closed, closes_after: 4s}
  smithy: {at: [11, 0, 46.5], size: [2, 2.4, 1], state: closed, closes_after: 4s}
  # The keep's locks stop only the townsfolk.
  keep: &keep_door {at: [60, 0, 56.5], size: [2, 2.4, 1], state: locked, keys: [garrison, player], closes_after: 2s}
  postern: {<<: *keep_door, at: [45.5, 0, 65], yaw: 90}
  treasury: {<<: *keep_door, at: [64.5, 4, 65], yaw: 90}

lights:
  gate_lamp: {at: [43, 3, 2], range: 10}
  well_lamp: {at: [40, 3, 38], range: 7}
  yard_lamp: {at: [60, 3, 55.5], range: 10}
  hall_lamp: {at: [60, 3, 64.7], range: 12}
  brazier: {at: [62, 5.5, 62], range: 9}
  campfire: {at: [20, 1, -19], range: 9}

venues:
  homes: {at: [[31, 0, 64], [31, 0, 71], [9, 0, 23], [9, 0, 30], [70, 0, 28]], capacity: 8, owned: true}
  ovens: {at: [27, 0, 10], capacity: 10}
  looms: {at: [58, 0, 29], capacity: 10}
  stalls: {at: [[21, 0, 25], [25, 0, 25]], capacity: 5}
  forest: {at: [40, 0, -28], offsite: true}
  tables: {at: [[8, 0, 8], [11, 0, 8], [14, 0, 8]], capacity: 4}
  pews: {at: [66, 0, 12], capacity: 12}

areas:
  puddle: {type: mud, at: [22, 0, 41], size: [8, 1, 4]}

triggers:
  streets: {at: [40, 0, 28], size: [78, 2, 54]}  # only a place to spawn in
  strongroom: {at: [71, 4, 65], size: [5, 3, 8]}

trigger_events:
  strongroom: {enter: alarm}

weapons:
  dagger: {damage: 25, wind_up: 200ms, cooldown: 700ms, noise: 8}
  sword: {damage: 25, range: 2.6, wind_up: 600ms, cooldown: 1.5s}
  spear: {damage: 20, range: 2.8, wind_up: 500ms, cooldown: 1.5s}
  bow: {damage: 15, ranged: true, range: 12, accuracy: 0.5, aimed_accuracy: 0.9, magazine: 1, reload: 1s, noise: 5}
  crossbow: {damage: 40, ranged: true, ammo: bolt, magazine: 1, noise: 5}

items:
  bolt: {max_count: 12}
  bandage: {max_count: 3, heals: 50, duration: 2s}
  gold: {}
  silver: {noise: 3, duration: 2s}  # using it is selling it
  crowbar: {max_count: 1}

pickups:
  smiths_crossbow: {item: crossbow, at: [8, 0, 53], respawn: 30s}
  smiths_bolts: {item: bolt, count: 6, at: [9, 0, 53], respawn: 30s}
  well_bandage: {item: bandage, at: [40, 0, 42], respawn: 30s}
  smiths_crowbar: {item: crowbar, at: [14, 0, 53], respawn: 1min, known: true}
  stores: {item: bandage, at: outpost, respawn: 30s, known: true}
  purse: {item: gold, at: treasury, respawn: 1min}

usables:
  yard_switch: {at: [45.5, 0, 52], light: yard_lamp}
  hall_switch: {at: [46.6, 0, 67], light: hall_lamp}
  poor_box: {at: [73, 0, 8], needs: crowbar, gives: silver, duration: 3s, noise: 8, cooldown: 1min}  # in the chapel

factions:
  garrison: {enemies: player}
  poachers: {enemies: player}

influence:
  friendly: {from: allies}
  threat: {from: enemies, range: 20}
  watched: {from: enemies, spread: sight, range: 20, cone: 120, decay: none, combine: strongest}
  safe: friendly - threat

queries:
  firing_point:
    generator: cover
    radius: 15
    tests: [{can_shoot: target}, {distance: threats, min: 4}, {path_length: self, from: 25, to: 0}]
  hiding_place:
    generator: cover
    radius: 20
    tests: [{hidden_from: threats}, {influence: safe, from: -1, to: 2}, {path_length: self, from: 25, to: 0}]
  flank:
    generator: ring
    around: target
    radius: 6
    tests: [{angle: target, min: 70, max: 130}, {distance: self, from: 30, to: 0}]
  ring:
    generator: ring
    around: target
    radius: 4.5
    spacing: 2
    tests: [{sees: target}, {distance: reserved, from: 0, to: 5, weight: 3}, {distance: self, from: 10, to: 0}]

tokens:
  melee: {count: 2, cooldown: 1s}  # at most two of the company strike at one player

squads:
  company:
    leader: is_a(self, 'captain')
    sightings: {range: 20, bark: ["There!", "To arms!"]}
    roles:
      suppress: {when: has('bow')}
      flank: {count: 1, when: "!is_leader"}
      hold:

blackboard:
  intruder: {type: entity, scope: squad}  # whom the geese mob
  beat: text            # the route that it patrols
  job: text             # the venue where it works
  foe: entity           # whom a sentry fights
  lead: position        # what he is looking into
  startled_at: number   # when he last broke off his patrol
  rested_at: number     # when a hunter will chase again, and when the cat last slept
  fed_at: number
  played_at: number
  mark: entity          # whom the cat has its eye on

machines:
  sentry: brains/sentry.yaml
  guard: brains/guard.yaml
  soldier: brains/soldier.yaml
  goose: brains/goose.yaml
  shepherd: brains/shepherd.yaml
utilities:
  cat: brains/cat.yaml
goap:
  looter: brains/looter.yaml
htn:
  captain: brains/captain.yaml
schedules:
  townsfolk: brains/townsfolk.yaml

archetypes:
  player:
    speed: {walk: 2, run: 5, crouch: 1.5}
    acceleration: 20
    health: 100
    regeneration: {rate: 2, delay: 8s}
    body_lasts: 4s
    weapon: dagger
    takedown: {range: 2}
    throw: {range: 20, noise: 10, cooldown: 3s}  # stones

  sentry:
    brain: sentry
    blackboard: {beat: yard}
    faction: garrison
    speed: {walk: 1.2, run: 4.5}
    turn_rate: 180
    health: 75
    body_lasts: 40s
    weapon: sword
    carries: {silver: 1}
    drops: silver
    sight: {range: 18, cone: 110}
    meters:
      alert_meter: {fill: 100, drain: 6, noise: 80, body: 100, call: 100, levels: {alerted: {at: 100, until: 0}}}
      combat_meter: {fill: 80, drain: 25, after: alerted}
    awareness:
      reaction_time: 200ms
      memory: 100h  # he never gives up on a foe, and his patrol forgets the rest
      off_guard: "in_state('patrol') || (in_state('halt') && time < startled_at + 1s)"
  rampart_sentry: {extends: sentry, blackboard: {beat: ramparts}}
  guard:
    brain: guard
    blackboard: {beat: hall}
    faction: garrison
    speed: {walk: 1.4, run: 4.2}
    health: 100
    regeneration: {rate: 8, delay: 4s}
    body_lasts: 40s
    weapon: sword
    sight: {range: 14, cone: 110}
    awareness: {reaction_time: 500ms}
  captain:
    brain: captain
    blackboard: {beat: road}
    faction: garrison
    speed: {walk: 1.2, run: 4.2}
    health: 120
    body_lasts: 40s
    weapon: sword
    sight: {range: 18, cone: 110, night_vision: 0.7}
    awareness: {reaction_time: 400ms, leash: 30}
  soldier: {extends: captain, brain: soldier, health: 60, regeneration: {rate: 3, delay: 5s}}
  bowman: {extends: soldier, weapon: bow, first_shots_miss: 1}
  hunter:
    brain: trees/hunter.xml
    blackboard: {beat: trail}
    faction: poachers
    speed: {walk: 1.3, run: 3.5}
    health: 70
    regeneration: {rate: 4, delay: 4s}
    weapon: spear
    sight: {range: 22, cone: 120, night_vision: 0.7}
    meters:
      anger: {fill: 0, drain: 10, damage: 100, levels: {enraged: {at: 100, until: 0}}}
    awareness: {reaction_time: 400ms, leash: 25, off_guard: "!target"}
  archer: {extends: hunter, brain: trees/archer.xml, weapon: bow, first_shots_miss: 1}

  villager:
    speed: {walk: 1.4, run: 3.5}
    costs: {mud: 4}
    sight: {range: 0}  # they have no enemies to look for, but they hear
    awareness: {rate: 1}
    brain: townsfolk
  baker: {extends: villager, blackboard: {job: ovens}}
  weaver: {extends: villager, blackboard: {job: looms}}
  trader: {extends: villager, blackboard: {job: stalls}}
  woodcutter: {extends: villager, blackboard: {job: forest}}
  courier:
    speed: {walk: 1.6, run: 4}
    brain: trees/courier.xml
  # With `sight`, these know only of those whom no wall hides, and of their own squad.
  watchman:
    sight: {range: 10}
    speed: {walk: 1.3}
    brain: trees/watchman.xml
  dog:
    radius: 0.25
    sight: {range: 10}
    speed: {walk: 2, run: 6}
    opens_doors: false
    brain: trees/dog.xml
  goose:
    radius: 0.2
    sight: {range: 20}
    speed: {walk: 0.7, run: 3}
    opens_doors: false
    brain: goose
  cat:
    radius: 0.2
    sight: {range: 15}
    speed: {walk: 1, run: 5, crouch: 0.8}
    opens_doors: false
    brain: cat
  looter:
    sight: {range: 30}
    speed: {walk: 1.8, run: 4}
    brain: looter
  shepherd:
    speed: {walk: 0.8}
    brain: shepherd
    persona:  # players can talk to him; with --model-url, a language model answers
      prompt: >
        You are Wat, an old shepherd who grazes ten sheep on the green of a walled town. You are slow, kind and fond of
        gossip. You have heard that the garrison keeps gold upstairs in the keep, and that its west door is never watched.
      fallback_lines: ["Eh? I was counting sheep.", "Mind the sheep, friend."]
    intents:
      follow: {description: Walk with someone for a while, arguments: {who: entity}}
      visit: {description: Take the herd somewhere, arguments: {place: {type: place, choices: [post_office, fence]}}}
      go_back: Return to the green
  sheep:
    radius: 0.35
    sight: {range: 10}
    speed: {walk: 1, run: 3.5}
    steering:
      blend: priority
      behaviours:
        - {flee: player, range: 5, gait: run}
        - {separation: 1.5, weight: 2}
        - {arrive: shepherd, within: 3, range: 100, weight: 0.7}
        - {cohesion: 10}
        - {alignment: 4, weight: 0.3}

spawns:
  - {archetype: villager, count: 90, at: streets}
  - {archetype: baker, count: 8, at: streets}
  - {archetype: weaver, count: 8, at: streets}
  - {archetype: trader, count: 8, at: streets}
  - {archetype: woodcutter, count: 6, at: streets}
  - {archetype: courier, count: 4, at: north_gate}
  - {archetype: watchman, at: north_gate, squad: watch}
  - {archetype: dog, at: north_gate, squad: watch}
  - {archetype: shepherd, at: green, squad: flock}
  - {archetype: sheep, count: 10, at: green, radius: 5, squad: flock}
  - {archetype: goose, count: 5, at: puddle}
  - {archetype: cat, at: [27, 0, 39]}
  - {archetype: looter, at: fence}
  - {archetype: sentry, at: [54, 0, 53.5], yaw: 90, respawn: 20s}
  - {archetype: rampart_sentry, at: [62, 4, 68], respawn: 20s}
  - {archetype: guard, at: [72, 0, 67], respawn: 20s}
  - {archetype: captain, at: outpost, squad: company, respawn: 30s}
  - {archetype: soldier, count: 4, at: outpost, radius: 3, squad: company, respawn: 30s}
  - {archetype: bowman, count: 2, at: outpost, radius: 3, squad: company, respawn: 30s}
  - {archetype: hunter, at: camp, respawn: 30s}
  - {archetype: archer, at: camp, radius: 4, respawn: 30s}
  - {archetype: player, at: square}
