# Two armies of 1,000, in squads of ten, meet among ruins. Whoever is left marches home.
level: ruins.map
settings: {max_players: 1}

triggers:
  west: {at: [18, 0, 55], size: [30, 2, 100]}
  east: {at: [162, 0, 55], size: [30, 2, 100]}

factions:
  red: {enemies: blue}
  blue:

weapons:
  sword: {damage: 20, range: 2.2, noise: 0}
  bow: {damage: 12, ranged: true, range: 22, accuracy: 0.5, cooldown: 2s, noise: 0}

blackboard:
  is_red: bool
  has_bow: bool
  has_crossed: {type: bool, scope: squad}
  side: position
  # When a leader of each army last drew breath, and when anyone was last away from home.
  red_at: {type: number, scope: world}
  blue_at: {type: number, scope: world}
  away_at: {type: number, scope: world}

influence:
  friendly: {from: allies, range: 8, cell: 2}
  threat: {from: enemies, range: 10, cell: 2}
  safe: friendly - threat

queries:
  firing_point:
    generator: cover
    radius: 10
    against: target
    tests: [{can_shoot: target}, {influence: safe, from: -3, to: 3}, {distance: self, from: 12, to: 0}]
  ring:
    generator: ring
    around: target
    radius: 4
    tests: [{distance: self, from: 10, to: 0}]
  flank:
    generator: ring
    around: target
    radius: 7
    tests: [{angle: target, min: 50, max: 130}, {influence: threat, from: 5, to: 0}]

tokens:
  melee: {count: 2, cooldown: 500ms}

squads:
  red: &squad
    sightings: {bark: []}
    roles:
      suppress: {when: has_bow}
      flank: {count: 2}
      hold:
  blue: *squad

machines:
  soldier:
    states:
      war:
        to: [{go_home: "time > (is_red ? blue_at : red_at) + 5"}]
        do: {Precondition: {if: is_leader, else: RUNNING, do: report}}
        states:
          march:
            do: {InFormation: {shape: wedge, do: advance}}
            to: [{fight: target}]
          fight:
            to: [{march: "!target"}, {search: last_known_age > 4}]
            states:
              suppress:
                while: has_role('suppress')
                do:
                  Fallback:
                    - [{GoToSpot: {query: firing_point, gait: run}}, {Repeat: {num_cycles: 3, do: {Peek: {target: {target}, do: {Attack: {target}}}}}}]
                    - Attack: {target}
                    - Timeout: {msec: 2s, do: {Follow: {target: {target}, gait: run}}}
              flank:
                when: has_role('flank') && distance(target) > 12
                do: [{FindSpot: {query: flank, spot: {side}}}, {GoTo: {goal: {side}, gait: run, arrive: 2, avoid: threat}}]
                to: [melee, {melee: distance(target) < 4}]
              melee:
                do:
                  WithTokenElse:
                    token: melee
                    do:
                      - Timeout: {msec: 6s, do: {Sequence: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]}}
                      - GoToSpot: {query: ring, gait: run, every: 2s, face: {target}}
          search:
            do: [{Timeout: {msec: 10s, do: {Search: {around: {last_known}, radius: 6, gait: run, do: {Scan: 1s}}}}}]
            to: [{fight: sees_target}, give_up]
          give_up: {do: Forget, to: [march]}
      go_home:
        update: away_at = time
        do: {GoTo: {goal: {home}, gait: run, arrive: 2}}
        to: [{at_home: {on: success}}, {go_home: {on: failure}}]
      at_home:
  report:
    do:
      - IfThenElse: [{ScriptCondition: is_red}, {Script: red_at = time}, {Script: blue_at = time}]
      - Sleep: 1s
  # Straight across, and then about the field for whoever is left.
  advance:
    do:
      - GoTo: {goal: "{point(180 - x_of(home), 0, z_of(home))}", gait: run, arrive: 55, _skipIf: has_crossed}
      - Script: has_crossed = true
      - Wander: {max_distance: 120, gait: run}

archetypes:
  red_sword:
    faction: red
    brain: soldier
    blackboard: {is_red: true}
    health: 60
    body_lasts: 2s
    weapon: sword
    sight: {range: 28, cone: 180}
    awareness: {rate: 5}
  red_bow: {extends: red_sword, weapon: bow, blackboard: {has_bow: true}}
  blue_sword: {extends: red_sword, faction: blue, blackboard: {is_red: false}}
  blue_bow: {extends: blue_sword, weapon: bow, blackboard: {has_bow: true}}
  umpire: {stationary: true}

spawns:
  - {archetype: red_sword, count: 700, squad: red, squad_size: 7, at: west, yaw: 90}
  - {archetype: red_bow, count: 300, squad: red, squad_size: 3, at: west, yaw: 90}
  - {archetype: blue_sword, count: 700, squad: blue, squad_size: 7, at: east, yaw: -90}
  - {archetype: blue_bow, count: 300, squad: blue, squad_size: 3, at: east, yaw: -90}
  - {archetype: umpire, at: [90, 10, 55]}
