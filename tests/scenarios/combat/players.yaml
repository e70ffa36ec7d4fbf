# What a player can do, against a lookout who faces away along +X.
level: {field: 30}
seeds: 3
factions: {watch: {enemies: player}}
items: {bolt: {}, potion: {heals: 30}}
weapons:
  sword: {damage: 40}
  crossbow: {damage: 10, ranged: true, ammo: bolt, magazine: 1, accuracy: 0}
archetypes:
  player: {health: 100, weapon: sword}
  lookout:
    health: 100
    faction: watch
    brain: lookout
    sight: {range: 20, near: 0}
    meters: {alarm: {fill: 200, noise: 50, levels: {alert: 40}}}
machines:
  lookout:
    states:
      idle: {to: [{hurt: {on: damaged}}, {listening: {on: heard_noise}}]}
      listening: {to: {hurt: {on: damaged}}}
      hurt: {}
actors:
  lookout: {at: [15, 0, 15], radius: 0, yaw: 90}
players:
  thief: {at: [10, 0, 15]}

scenarios:
  a takedown is not heard by an ally nearby:
    actors: {ally: {archetype: lookout, at: [18, 0, 18], radius: 0, yaw: 45}}
    players: {thief: {script: [{crouch_to: [13.5, 0, 15]}, {takedown: lookout}]}}
    duration: 7s
    expect:
      - {who: ally, always: {state: idle}}
      - {any: lookout, within: 6s, that: dead}

  a fight is heard:
    actors: {ally: {archetype: lookout, at: [18, 0, 18], radius: 0, yaw: 45}}
    players: {thief: {script: [{crouch_to: [13.5, 0, 15]}, {attack: lookout}]}}
    expect:
      - {who: ally, within: 6s, not_before: 3s, state: listening}

  one who has seen the player cannot be taken down:
    players: {thief: {at: [16.5, 0, 15], script: [{wait: 1s}, {takedown: lookout, refused: on_guard}, crouch, {dodge: [25, 0, 15]}]}}
    expect:
      - {who: thief, within: 2s, that: "doing('dodge')", then: [{who: lookout, for: 1s, never: dead}]}

  nor can one that resists it:
    archetypes: {lookout: {resists_takedown: true}}
    players: {thief: {at: [13.5, 0, 15], script: [{takedown: lookout, refused: no_target}, {dodge: [5, 0, 15]}]}}
    expect:
      - {who: thief, within: 1s, that: "doing('dodge')", then: [{who: lookout, for: 1s, never: dead}]}

  three blows kill, and the first is felt:
    players: {thief: {at: [13.5, 0, 15], script: [{attack: lookout, times: 9}, {walk_to: [10, 0, 15]}]}}
    expect:
      - {who: lookout, within: 600ms, state: hurt, that: health == 60, then: [{within: 2.1s, not_before: 1.8s, that: dead}]}
      - {who: thief, within: 4s, that: x_of(here) < 13}

  a stone draws attention to where it lands, and not to the thrower:
    players: {thief: {script: [{throw: [15, 0, 22]}]}}
    expect:
      - who: lookout
        within: 1.5s
        not_before: 900ms
        state: listening
        that: "distance(stimulus, '15;0;22') < 0.5 && target == nobody"

  a crossbow is picked up, taken in hand, aimed, shot, reloaded and dropped:
    pickups:
      rack: {at: [10, 0, 16], item: crossbow}
      quiver: {at: [10, 0, 14], item: bolt, count: 3}
    players:
      thief:
        script:
          - pick_up: crossbow
          - use: crossbow
          - aim: lookout
          - attack: lookout
          - {attack: lookout, refused: no_ammo}
          - {reload: true, refused: no_ammo}
          - pick_up: bolt
          - reload
          - drop: crossbow
    expect:
      - {who: lookout, within: 3s, that: health == 90}
      - {who: thief, within: 8s, that: "carried('bolt') == 2 && !has('crossbow') && weapon_range == 2"}

  putting a lamp out hides the player:
    settings: {ambient_light: 0}
    lights: {lamp: {at: [20, 3, 15], range: 10, intensity: 2}}
    usables: {switch: {at: [21, 1, 15], light: lamp, duration: 2s}}
    players: {thief: {at: [20, 0, 15], script: [{use: switch}]}}
    steps: [{at: 4s, switch_on: lamp}, {at: 5s, switch_off: lamp}]
    expect:
      - who: lookout
        within: 1s
        that: sees_target
        then:
          - {within: 2.5s, not_before: 1s, that: "!sees_target"}
          - {within: 2.5s, not_before: 1s, that: sees_target}
          - {within: 1.5s, not_before: 500ms, that: "!sees_target"}

  a door is opened and shut by hand:
    doors: {gate: {at: [10, 0, 16.2], size: [3, 3, 0.4]}}
    players: {thief: {script: [{use: gate}, {wait: 1s}, {use: gate}]}}
    expect:
      - {who: thief, within: 500ms, that: "door('gate') == 'open'", then: [{within: 2s, that: "door('gate') == 'closed'"}]}

  a step can make a noise:
    steps: [{at: 1s, noise: [15, 0, 25], radius: 5}, {at: 2s, noise: thief, radius: 6}]
    expect:
      - {who: lookout, within: 2.3s, not_before: 2s, state: listening, that: abs(x_of(stimulus) - 10) < 0.1}

  one with no senses is on its guard after it has attacked:
    archetypes: {brute: {health: 100, weapon: sword, brain: brute}}
    machines: {brute: {states: {fight: {do: {Attack: player}, to: rest}, rest: {}}}}
    actors: {brute: {at: [10, 0, 16.5], radius: 0}}
    players: {thief: {script: [{wait: 2s}, {takedown: brute, refused: on_guard}, {wait: 10s}, {takedown: brute}]}}
    expect:
      - {who: brute, within: 13s, not_before: 12s, that: dead}

  one with no senses is on its guard after a blow:
    archetypes: {brute: {health: 100}}
    actors: {brute: {at: [10, 0, 16.5], radius: 0}}
    players: {thief: {script: [{attack: brute}, {takedown: brute, refused: on_guard}, {wait: 10s}, {takedown: brute}]}}
    expect:
      - {who: brute, within: 12s, not_before: 10s, that: dead}
