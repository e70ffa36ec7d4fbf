# A player comes up to a lookout from behind. It faces +X.
level: {field: 40}
seeds: 2
tick_rates: [20, 60]
factions: {watch: {enemies: player}}
archetypes:
  player: {speed: {crouch: 1.5}}
  lookout: {faction: watch, health: 10, sight: {range: 15}}
actors:
  lookout: {at: [10, 0, 20], radius: 0, yaw: 90}
players:
  thief: {at: [5, 0, 20]}

scenarios:
  it does not edge away from a player whom it has not perceived:
    players: {thief: {script: [{crouch_to: lookout, arrive: 1.1}]}}
    duration: 5s
    expect:
      - {who: thief, within: 4s, that: distance(lookout) < 1.2}
      - {who: lookout, always: speed == 0 && !target}

  nor while it stares at another:
    players:
      thief: {script: [{crouch_to: lookout, arrive: 1.1}]}
      decoy: {at: [16, 0, 20]}
    duration: 5s
    expect:
      - {who: lookout, from: 500ms, always: speed == 0 && target == decoy}

  it makes way for one whom it sees:
    players: {thief: {at: [15, 0, 20], script: [{walk_to: [5, 0, 20]}]}}
    duration: 8s
    expect:
      - {who: thief, always: distance(lookout) > 0.8}

  it feels one who bumps into it, and is not walked through:
    players: {thief: {script: [{crouch_to: [14, 0, 20]}]}}
    duration: 6s
    expect:
      - {who: lookout, within: 3.2s, not_before: 2.5s, that: target == thief}
      - {who: thief, always: distance(lookout) > 0.6}

  a script catches up with one who is walking away:
    archetypes: {lookout: {brain: walker, speed: {walk: 1.2}}}
    machines: {walker: {states: {walk: {do: {GoTo: "38;0;20"}}}}}
    players: {thief: {at: [7, 0, 20], script: [{crouch_to: lookout}, {takedown: lookout}]}}
    expect:
      - {who: lookout, within: 7s, that: dead}
