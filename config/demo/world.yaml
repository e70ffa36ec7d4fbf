# The demo: a small walled town. `npcd serve` runs it when it is given no world file.
level: town.obj
settings: {ambient_light: 0.4}  # dusk: away from the lamps, everyone sees less than half as far

markers:
  post_office: [43, 0, 10]
  green: [37, 0, 54]
  camp: [20, 0, -17]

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

areas:
  puddle: {type: mud, at: [22, 0, 41], size: [8, 1, 4]}

triggers:
  streets: {at: [40, 0, 28], size: [78, 2, 54]}  # only a place to spawn in

blackboard:
  intruder: {type: entity, scope: squad}

machines:
  # One goose that is disturbed brings the whole gaggle. They give up at a distance from home, and sulk on the way back.
  goose:
    initial: graze
    states:
      graze:
        do: [{Wander: {around: {home}, max_distance: 3}}, {Wait: 3s}]
        to:
          - mob: {on: honk}
          - honk: "nearest('player', 2.5)"
      honk:
        enter: "intruder = nearest('player', 5)"
        do: {Raise: {event: honk, to: squad}}
        to: [{mob: {after: 100ms}}]
      mob:
        min_time: 1s
        do: {Follow: {target: {intruder}, gait: run, keep_following: true}}
        to:
          - go_home: "distance(intruder, home) > 10"
          - go_home: {after: 8s}
      go_home:
        min_time: 3s
        do: {GoTo: {goal: {home}, arrive: 2}}
        to: graze

archetypes:
  player:
    speed: {walk: 2, run: 5}
    acceleration: 20
  villager:
    speed: {walk: 1.4, run: 3.5}
    costs: {mud: 4}
    brain: trees/villager.xml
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
  shepherd:
    speed: {walk: 0.8}
    brain: trees/shepherd.xml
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
  - {archetype: villager, count: 120, at: streets}
  - {archetype: courier, count: 4, at: north_gate}
  - {archetype: watchman, at: north_gate, squad: watch}
  - {archetype: dog, at: north_gate, squad: watch}
  - {archetype: shepherd, at: green, squad: flock}
  - {archetype: sheep, count: 10, at: green, radius: 5, squad: flock}
  - {archetype: goose, count: 5, at: puddle}
  - {archetype: player, at: square}
