# Reserving spots, queueing for them, owning them, and going off site.
level: {field: 30}
seeds: 3
tick_rates: [20, 60]
markers: {stool: {at: [10, 0, 10], yaw: 90}, cot_1: [5, 0, 20], cot_2: [25, 0, 20], gate: [15, 0, 5]}
blackboard: {called: bool, late: number, place: position, job: {type: text, initial: seat}}
venues:
  seat: {at: stool}
  bed: {at: cot_*, owned: true}
  hall: {at: [[20, 0, 10]], capacity: 3}
  mine: {at: gate, offsite: true}
archetypes:
  sitter: {brain: sitter, health: 10, body_lasts: 0s, speed: {walk: 5, run: 6}}
machines:
  sitter:
    states:
      idle: {do: {Sleep: 1h}, to: [{sit: time >= late && !called}]}
      sit: {do: {Visit: {venue: {job}, queue_for: 1min, do: {Sleep: {msec: 1h, name: seated}}}}, to: [{leave: called}]}
      leave: {do: {GoTo: {home}}, to: idle}

scenarios:
  a halt and a death each release a place, to the one who has waited longest:
    actors:
      third: {archetype: sitter, at: [10, 0, 14], radius: 0, blackboard: {late: 2}}
      second: {archetype: sitter, at: [14, 0, 10], radius: 0, blackboard: {late: 1}}
      first: {archetype: sitter, at: [6, 0, 10], radius: 0}
    steps:
      - {at: 4s, who: first, set: {called: true}}
      - {at: 8s, kill: second}
    duration: 12s
    expect:
      - {who: first, within: 2s, state: seated}
      - {who: second, until: 4s, always: speed == 0}
      - {who: second, within: 7s, not_before: 4s, state: seated}
      - {who: third, until: 8s, always: speed == 0}
      - {who: third, within: 11s, not_before: 8s, state: seated}

  removal releases a place:
    actors:
      first: {archetype: sitter, at: [6, 0, 10], radius: 0}
      second: {archetype: sitter, at: [14, 0, 10], radius: 0, blackboard: {late: 1}}
    steps: [{at: 3s, remove: first}]
    expect:
      - {who: second, within: 5s, not_before: 3s, state: seated}

  a spot holds no more than its capacity:
    actors:
      crowd: {archetype: sitter, count: 5, at: [15, 0, 15], radius: 3, blackboard: {job: hall}}
    duration: 8s
    expect:
      - {count: crowd, at_least: 3, within: 6s, state: seated}
      - {count: crowd, at_most: 3, always: {state: seated}}

  a bed stays with its owner until death:
    actors:
      west: {archetype: sitter, at: [6, 0, 18], radius: 0, blackboard: {job: bed}}
      east: {archetype: sitter, at: [24, 0, 18], radius: 0, blackboard: {job: bed}}
      lodger: {archetype: sitter, at: [20, 0, 18], radius: 0, blackboard: {job: bed, late: 1}}
    steps:
      - {at: 2s, who: west, set: {called: true}}
      - {at: 2s, who: east, set: {called: true}}
      - {at: 3s, who: east, set: {called: false}}
      - {at: 5s, kill: west}
    expect:
      - {who: east, from: 3.1s, within: 1s, state: seated, that: distance('cot_2') < 1}
      - {who: lodger, until: 5s, always: speed == 0}
      - {who: lodger, within: 10s, state: seated, that: distance('cot_1') < 1}

  Reserve gives the spot, shares it with the same NPC's Stay, and fails for another:
    archetypes: {booker: {brain: booker, speed: {walk: 5, run: 6}}}
    machines:
      booker:
        states:
          book:
            do: {Reserve: {venue: seat, spot: {place}, do: {Sequence: [{Sleep: 1s}, {Stay: {venue: seat, duration: 1s}}]}}}
            to: [{done: {on: success}}, {refused: {on: failure}}]
          done: {do: {Sleep: 1h}}
          refused: {do: {Sleep: 1h}}
    actors:
      booker: {count: 2, at: [6, 0, 10], radius: 1}
    expect:
      - {count: booker, at_least: 1, within: 0.6s, state: refused}
      - {any: booker, within: 0.6s, that: "distance(place, 'stool') == 0 && speed < 0.5"}
      - {any: booker, within: 5s, not_before: 2.4s, state: done, that: "distance('stool') < 1"}

  one who is off site is not known of, seen or bumped into, and comes back as it was:
    settings: {day_length: 48s, start_hour: 8}
    factions: {watch: {enemies: [miners]}}
    schedules:
      shift:
        spread: 0
        blocks:
          dig: {from: 8, to: 12, do: {Stay: mine}}
          rest: {do: {Sleep: 1h}}
        one_shots:
          snack: {at: 10, do: [{Script: called = true}]}
    archetypes:
      miner: {brain: shift, faction: miners, health: 10, speed: {walk: 5, run: 6}}
      guard: {faction: watch, sight: {range: 30, cone: 360}}
      idler: {}
    actors:
      miner: {at: [12, 0, 5], radius: 0, blackboard: {late: 7}}
      guard: {at: [15, 0, 9], radius: 0}
      idler: {at: [15, 0, 12], radius: 0}
    players:
      hero: {at: [20, 0, 5], script: [{wait: 2s}, {run_to: gate}, {run_to: [10, 0, 5]}]}
    steps: [{at: 3s, who: miner, damage: 5}]
    duration: 10s
    expect:
      - {who: miner, from: 2s, until: 7.9s, always: offsite && speed == 0 && distance('gate') < 0.6}
      - {who: idler, from: 2s, until: 7.9s, always: "nearest('miner') == nobody && distance(miner) > 1000"}
      - {who: guard, from: 2s, until: 7.9s, never: sees_target}
      - {who: miner, from: 8.2s, always: "!offsite && late == 7 && health == 10 && !called"}
      - {who: idler, from: 8.2s, always: nearest('miner') == miner}
      - {who: guard, from: 8s, within: 1.9s, that: sees_target}

  one who finds somebody standing on its spot settles beside them:
    actors:
      sitter: {at: [6, 0, 10], radius: 0}
    players:
      hero: {at: stool}
    expect:
      - {who: sitter, within: 7s, state: seated, that: distance('stool') < 1.5}

  one who is off site cannot speak, make a noise, dodge or walk, and can as soon as it is back:
    factions: {watch: {enemies: [miners]}}
    archetypes:
      miner: {brain: miner, faction: miners}
      guard: {faction: watch, health: 10, sight: {range: 1, cone: 10}}
    machines:
      miner:
        states:
          dig:
            do:
              Visit:
                venue: mine
                do:
                  Sequence:
                    - Say: Ho!
                    - Play: {cue: dig, duration: 1s}
                    - Say: Ho!
                    - MakeNoise: 20
                    - Inverter: [Dodge]
                    - Inverter: [{GoTo: stool}]
                    - Sleep: 1s
            to: [{leave: {on: success}}, {dig: {on: failure}}]
          leave: {do: [{Say: Phew.}, {GoTo: {goal: stool, gait: run}}, {Sleep: 1h}]}
    actors:
      miner: {at: gate, radius: 0}
      guard: {at: [15, 0, 9], radius: 0}
    duration: 8s
    expect:
      - {who: miner, never: "said('Ho!') || doing('dodge')"}
      - {who: guard, until: 2s, never: stimulus}
      - {who: miner, within: 3s, not_before: 2s, that: said('Phew.')}
      - {who: miner, within: 8s, that: distance('stool') < 1}
