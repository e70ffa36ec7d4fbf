level: {field: 40}
settings: {max_players: 2}
factions: {watch: {enemies: player}}
archetypes:
  player: {health: 100, body_lasts: 1s}
  guard:
    faction: watch
    health: 1000
    stationary: true
    sight: {range: 12}
    awareness: {memory: 1min}
    meters: {alert_meter: {drain: 1, body: 70, levels: {alert: 50}}}
actors:
  guard: {at: [20, 0, 10], yaw: 0}

scenarios:
  when its only target disconnects it forgets them, and a newcomer in their slot inherits nothing:
    players:
      thief: {at: [20, 0, 15], script: [{wait: 3s}, leave]}
      newcomer: {at: [20, 0, 35], script: [{wait: 3s}, join]}
    steps: [{at: 1s, who: guard, damage: 50, by: thief}]
    duration: 6s
    expect:
      - {from: 2s, until: 2.9s, always: "target == thief && threat(thief) > 50 && alert"}
      - {from: 3.1s, always: "!target && !last_known && !stimulus && alert_meter == 0 && !alert"}
      - {from: 3.2s, always: "!remembers(newcomer) && threat(newcomer) == 0"}

  when its only target dies it forgets them, and knows nothing of their new avatar:
    players: {thief: {at: [20, 0, 35], script: [{run_to: [20, 0, 15]}]}}
    steps: [{at: 5s, who: guard, damage: 50, by: thief}, {at: 6s, kill: thief}]
    duration: 10s
    expect:
      - {from: 5.1s, until: 5.9s, always: "target == thief && threat(thief) > 50"}
      - {from: 6.1s, always: "!target && !last_known && !stimulus && alert_meter == 0"}
      - {who: thief, from: 8s, always: health == 100}

  damage outweighs being in sight, until it has decayed:
    archetypes: {guard: {awareness: {threat_decay: 10}, meters: {alert_meter: {damage: 0}}}}
    players:
      decoy: {at: [20, 0, 15]}
      sniper: {at: [20, 0, 2]}
    steps: [{at: 2s, who: guard, damage: 60, by: sniper}]
    expect:
      - {from: 200ms, until: 1.9s, always: target == decoy}
      - {from: 2s, within: 100ms, that: "target == sniper && !sees_target && z_of(last_known) < 3"}
      - {from: 2.1s, within: 4.8s, not_before: 4s, that: target == decoy}

  a blow from an ally makes no enemy, and one from a stranger does:
    settings: {friendly_fire: true}
    archetypes: {sheep: {}}
    actors:
      friend: {archetype: guard, at: [30, 0, 10]}
      sheep: {at: [10, 0, 10]}
    steps: [{at: 1s, who: guard, damage: 5, by: friend}, {at: 2s, who: guard, damage: 5, by: sheep}]
    expect:
      - {who: guard, within: 2.1s, not_before: 2s, that: target}
      - {who: guard, within: 2.1s, that: target == sheep}

  an ally's body is found once, and only when it is in view:
    machines:
      finder:
        states:
          calm: {to: [{shocked: {on: found_body}}]}
          shocked: {do: [{Sleep: 1s}, Forget], to: calm}
    archetypes:
      guard: {brain: finder}
      victim: {faction: watch, health: 10, body_lasts: 1min}
    actors:
      behind: {archetype: victim, at: [20, 0, 6]}
      ahead: {archetype: victim, at: [20, 0, 14]}
    steps: [{at: 1s, kill: behind}, {at: 3s, kill: ahead}]
    duration: 10s
    expect:
      - {who: guard, within: 3.2s, not_before: 3s, state: shocked, that: "alert && !target && z_of(stimulus) > 13"}
      - {who: guard, from: 4.5s, always: {state: calm}}

  a call about its own ally gives it a place to look at, and no target:
    factions: {watch: {allies: [farmers, millers]}}
    machines: {crier: {states: {calm: {to: {hurt: target}}, hurt: {do: Call}}}}
    archetypes:
      farmer: {faction: farmers, brain: crier, health: 100, sight: {range: 12}}
      miller: {faction: millers}
    actors:
      farmer: {at: [25, 0, 10]}
      miller: {at: [27, 0, 10]}
    steps: [{at: 1s, who: farmer, damage: 5, by: miller}]
    duration: 2s
    expect:
      - {who: guard, within: 1.5s, that: stimulus && x_of(stimulus) > 26}
      - {who: guard, never: target}
