level: {field: [60, 30]}
factions: {watch: {enemies: player}}
blackboard: {hurt: bool}

archetypes:
  player: {health: 100}
  guard: {faction: watch, health: 100, stationary: true, sight: {range: 10}}
  captain: {extends: guard}

squads: {watch: }

scenarios:
  a sighting reaches those in earshot, with a bark, and no further:
    actors: &in_a_row
      spotter: {archetype: guard, squad: watch, at: [10, 0, 10], yaw: 0}
      near: {archetype: guard, squad: watch, at: [22, 0, 10], yaw: 180}
      far: {archetype: guard, squad: watch, at: [34, 0, 10], yaw: 180}
      stranger: {archetype: guard, at: [14, 0, 10], yaw: 180}
    players: &one_thief {thief: {at: [10, 0, 15]}}
    duration: 6s
    expect:
      - {who: near, within: 500ms, that: target == thief && !sees_target && focus == thief}
      - {who: spotter, within: 500ms, that: said('Contact!')}
      - {who: spotter, from: 5s, always: silent_for > 4}
      - {who: far, never: target || focus}
      - {who: stranger, never: target}

  a squad can share at once, in silence:
    squads: {watch: {sightings: at_once}}
    actors: *in_a_row
    players: *one_thief
    duration: 2s
    expect:
      - {who: far, within: 500ms, that: target == thief}
      - {who: spotter, always: silent_for > 100}
      - {who: stranger, never: target}

  or not at all:
    squads: {watch: {sightings: never}}
    actors: *in_a_row
    players: *one_thief
    duration: 3s
    expect:
      - {who: spotter, within: 500ms, that: target == thief}
      - {who: near, never: target}

  a spotter who is killed before it is sure tells nobody:
    squads: {watch: {sightings: {when: alert}}}
    archetypes: {guard: {meters: {alarm: {fill: 50, levels: {alert: 100}}}}}
    actors: *in_a_row
    players: *one_thief
    steps: [{at: 1s, kill: spotter}]
    duration: 4s
    expect:
      - {who: spotter, within: 500ms, that: target == thief}
      - {who: near, never: target}

  one who lives to be sure does:
    squads: {watch: {sightings: {when: alert, bark: [There!, Intruder!]}}}
    archetypes: {guard: {meters: {alarm: {fill: 50, levels: {alert: 100}}}}}
    actors: *in_a_row
    players: *one_thief
    expect:
      - {who: near, within: 3s, not_before: 1.5s, that: target == thief}
      - {who: spotter, within: 3s, that: "said('There!') || said('Intruder!')"}

  the focus is the greatest threat to all, and passes on when they die:
    actors:
      first: {archetype: guard, squad: watch, at: [10, 0, 10], yaw: 0}
      second: {archetype: guard, squad: watch, at: [12, 0, 10], yaw: 0}
    players:
      meek: {at: [11, 0, 13]}
      brute: {at: [11, 0, 19]}
    steps:
      - {at: 1s, who: first, damage: 40, by: brute}
      - {at: 3s, kill: brute}
    expect:
      - all: guard
        within: 900ms
        that: focus == meek
        then:
          - {who: second, within: 1500ms, that: focus == brute && target == meek}
          - {all: guard, within: 2500ms, that: focus == meek}

  a brain can set the focus for a time:
    machines:
      captain:
        states:
          watch: {to: [{order: {on: damaged}}]}
          order: {do: [{SetFocus: {target: player, duration: 2s}}, {Sleep: 1min}]}
    archetypes: {captain: {brain: captain}}
    actors:
      captain: {squad: watch, at: [10, 0, 10], yaw: 0}
      guard: {squad: watch, at: [12, 0, 10], yaw: 0}
    players:
      meek: {at: [11, 0, 13]}
      brute: {at: [11, 0, 19]}
    steps:
      - {at: 1s, who: guard, damage: 60, by: brute}
      - {at: 2s, who: captain, damage: 1}
    expect:
      - who: guard
        within: 1500ms
        that: focus == brute
        then:
          - {within: 1s, that: focus == meek}
          - {within: 2100ms, not_before: 1900ms, that: focus == brute}

  the most senior leads, and is replaced on death:
    actors:
      first: {archetype: guard, squad: other, at: [10, 0, 10]}
      second: {archetype: guard, squad: other, at: [12, 0, 10]}
      third: {archetype: guard, squad: other, at: [14, 0, 10]}
    steps: [{at: 1s, kill: first}, {at: 2s, remove: second}]
    duration: 3s
    expect:
      - {who: third, for: 1s, always: leader == first && squad_size == 3 && is_squadmate(first)}
      - {who: third, from: 1.1s, until: 2s, always: leader == second && !is_squadmate(first)}
      - {who: third, from: 2.1s, always: is_leader && squad_size == 1}

  a captain who comes back takes the lead again:
    squads: {watch: {leader: "is_a(self, 'captain')"}}
    archetypes: {captain: {body_lasts: 0s}}
    actors:
      guard: {squad: watch, at: [10, 0, 10]}
      captain: {squad: watch, at: [12, 0, 10], respawn: 1s}
    steps: [{at: 1s, kill: captain}]
    expect:
      - who: guard
        within: 100ms
        that: leader == captain
        then:
          - {within: 1100ms, that: is_leader}
          - {within: 2s, not_before: 900ms, that: leader == captain}

  roles are handed out by score, and handed on when their holder dies:
    squads:
      watch:
        roles:
          flank: {count: 1, score: x_of(here), when: "!hurt"}
          suppress: {share: 0.4}
          hold:
    actors:
      rest: {archetype: guard, squad: watch, count: 4, at: [10, 0, 10], radius: 3}
      second: {archetype: guard, squad: watch, at: [20, 0, 10]}
      first: {archetype: guard, squad: watch, at: [30, 0, 10]}
    steps:
      - {at: 1s, kill: first}
      - {at: 2s, who: second, set: {hurt: true}}
    duration: 3s
    expect:
      - {who: first, for: 1s, always: has_role('flank')}
      - {who: second, for: 1s, always: role == 'hold' && with_role('flank') == first}
      - {who: second, from: 1.1s, until: 2s, always: has_role('flank')}
      - {who: second, from: 2.3s, always: "!has_role('flank') && role != ''"}
      - {count: guard, at_least: 1, at_most: 1, always: has_role('flank')}
      - {count: guard, at_least: 2, at_most: 2, always: has_role('suppress')}

  one spawn makes many squads, which another can give a captain each:
    squads: {watch: {leader: "is_a(self, 'captain')"}}
    actors:
      guard: {squad: watch, count: 30, squad_size: 6}
      captain: {squad: watch, count: 5, squad_size: 1}
    duration: 500ms
    expect:
      - {all: guard, always: "squad_size == 7 && is_a(leader, 'captain') && distance(leader) < 4"}
      - {all: captain, always: is_leader}
