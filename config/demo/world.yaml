# The demo: a small walled town. `npcd serve` runs it when it is given no world file.
level: town.map

markers:
  post_office: [43, 0, 10]
  green: [37, 0, 54]

spawn_points:
  north_gate: {at: [40, 0, 4], radius: 3}
  square: {at: [40, 0, 44], yaw: 180, radius: 6}

routes:
  beat:
    loop: true
    points:
      - {at: [40, 0, 19], wait: 3s}
      - [51, 0, 22]
      - [50, 0, 38]
      - [40, 0, 48]
      - [29, 0, 40]
      - [30, 0, 21]

doors:
  inn: {at: [11, 0, 13.5], size: [2, 3, 1], state: closed, closes_after: 4s}
  smithy: {at: [11, 0, 46.5], size: [2, 3, 1], state: closed, closes_after: 4s}

areas:
  puddle: {type: mud, at: [22, 0, 41], size: [8, 1, 4]}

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
  watchman:
    speed: {walk: 1.3}
    brain: trees/watchman.xml
  dog:
    radius: 0.25
    speed: {walk: 2, run: 6}
    opens_doors: false
    brain: trees/dog.xml
  goose:
    radius: 0.2
    speed: {walk: 0.7, run: 3}
    opens_doors: false
    brain: goose
  shepherd:
    speed: {walk: 0.8}
    brain: trees/shepherd.xml
  sheep:
    radius: 0.35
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
  - {archetype: villager, count: 120}
  - {archetype: courier, count: 4, at: north_gate}
  - {archetype: watchman, at: north_gate}
  - {archetype: dog, at: north_gate}
  - {archetype: shepherd, at: green}
  - {archetype: sheep, count: 10, at: green, radius: 5}
  - {archetype: goose, count: 5, at: puddle}
  - {archetype: player, at: square}
