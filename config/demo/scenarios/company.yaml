# The captain's company: a squad with roles, a formation, tokens, position queries and influence.
world: ../world.yaml
archetypes:
  player: {health: 100000}
actors:
  captain: {at: [62, 0, -12], yaw: -90, squad: company}
  soldier: {count: 4, at: [66, 0, -13], yaw: -90, radius: 2, squad: company}
  bowman: {count: 2, at: [68, 0, -14], yaw: -90, radius: 2, squad: company}

scenarios:
  they march in a wedge, and a soldier leads when the captain falls:
    steps: [{who: captain, when: time > 20, kill: captain}]
    expect:
      - {who: captain, within: 20s, that: is_leader && formed}
      - {any: soldier, from: 21s, within: 20s, that: is_leader && formed}

  the bowmen shoot from cover, one soldier goes round, and no more than two strike at once:
    players:
      raider: {at: [49, 0, -12], yaw: 90}
    duration: 40s
    expect:
      - {who: bowman, within: 20s, state: suppress, that: "doing('attack') && distance(spot) < 2.5"}
      - {any: soldier, within: 12s, state: flank}
      - {who: soldier, within: 40s, that: "doing('attack')"}
      - {count: soldier, at_most: 2, always: "doing('attack')"}

  a wounded soldier gets out of the player's sight:
    players:
      raider: {at: [50, 0, -12], yaw: 90}
    actors:
      hurt: {archetype: soldier, at: [58, 0, -12], yaw: -90, squad: company}
    steps: [{at: 2s, who: hurt, damage: 55, by: raider}]
    expect:
      - {who: hurt, from: 2s, within: 9s, state: take_cover, that: "distance(spot) < 0.5 && !line_of_sight(raider)"}
