# Roles, a query and a layer together. The short way to the player's flank is in front of the wall, and the hidden way behind it.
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
    ........................................
    ........................................
    ........................................
    ........................................
    .......######################...........
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................
    ........................................

factions: {raiders: {enemies: player}}
weapons: {bow: {damage: 1, ranged: true, range: 35}}
blackboard: {flank: position}

influence:
  exposed: {from: enemies, spread: sight, range: 40, decay: none, combine: strongest}

queries:
  flank:
    generator: ring
    around: focus
    radius: 12
    step: 1
    tests:
      - {angle: focus, versus: with_role('suppress'), min: 80, max: 95}
      - {sees: focus}

squads:
  raiders:
    sightings: {range: 40}
    roles:
      flank: {count: 1, score: z_of(here)}
      suppress:

machines:
  raider:
    states:
      watch: {to: [{flanking: focus && has_role('flank')}, {suppressing: focus}]}
      suppressing: {do: {Attack: {focus}}, to: [{flanking: has_role('flank')}]}
      flanking:
        do:
          - FindSpot: {query: flank, spot: {flank}}
          - GoTo: {goal: {flank}, gait: run, avoid: exposed}
        to: [{on_the_flank: {on: success}}]
      on_the_flank: {do: {Attack: {focus}}}

archetypes:
  player: {health: 1000}
  raider: {faction: raiders, weapon: bow, health: 10, brain: raider, sight: {range: 40, cone: 360}, speed: {run: 4}}

actors:
  gunner: {archetype: raider, squad: raiders, at: [6, 0, 3], radius: 1}
  runner: {archetype: raider, squad: raiders, at: [7, 0, 5.5], radius: 1}
players: {hero: {at: [32, 0, 3]}}

seeds: 20

scenarios:
  a flanker takes the longer and hidden way while a squad-mate suppresses:
    expect:
      - {who: runner, for: 7s, never: 12 < x_of(here) < 24 && line_of_sight(hero)}
      - {who: runner, within: 11s, not_before: 7.6s, state: on_the_flank, that: x_of(here) > 29 && line_of_sight(hero)}
      - {who: gunner, from: 1s, for: 8s, always: {state: suppressing, that: distance(home) < 1}}
      - {who: hero, within: 7s, that: health <= 995}
      - {who: runner, from: 5s, for: 2s, always: last_known_age < 2.5}

  without the layer it is there sooner, and is seen all the way:
    machines:
      raider:
        states:
          flanking:
            do: [{FindSpot: {query: flank, spot: {flank}}}, {GoTo: {goal: {flank}, gait: run}}]
    expect:
      - {who: runner, for: 6s, always: line_of_sight(hero)}
      - {who: runner, within: 7.6s, state: on_the_flank}

  when the flanker is killed on the way, another takes its role and goes round:
    actors:
      second: {archetype: raider, squad: raiders, at: [5, 0, 4.2]}
      gunner: {at: [6, 0, 2]}
      runner: {at: [7, 0, 6]}
    steps: [{at: 3s, kill: runner}]
    expect:
      - {who: second, from: 1s, until: 3s, always: {state: suppressing}}
      - {who: second, for: 11s, never: 12 < x_of(here) < 24 && line_of_sight(hero)}
      - {who: second, within: 16s, state: on_the_flank, that: x_of(here) > 29}
      - {who: gunner, from: 1s, for: 10s, always: {state: suppressing}}
