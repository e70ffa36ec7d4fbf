# All six kinds of brain, each inside the last. Each holds a venue with room for one, and the innermost runs a lap.
# When `cut` is its depth, it drops what it holds in its own way. The heir queues for every venue, and adds up in
# `freed` a digit for each that it gets.
level: {field: 30}
routes:
  lap: {points: [[5, 0, 5], [25, 0, 5], [25, 0, 25]]}
venues: {v1: &spot {at: [2, 0, 2]}, v2: *spot, v3: *spot, v4: *spot, v5: *spot, v6: *spot}
blackboard:
  cut: {type: integer, scope: world, external: true}
  halts: {type: integer, scope: world}
  freed: {type: integer, scope: world}

machines:
  in_machine:
    states:
      hold:
        do: {Reserve: {venue: v2, queue_for: 1h, _onHalted: halts += 1, do: in_utility}}
        to: [{cut_off: cut == 2}]
      cut_off: {to: [{hold: cut != 2}]}
  heir:
    do:
      - Sleep: 1s
      - Parallel:
          - Reserve: {venue: v1, queue_for: 1h, do: {Sequence: [{Script: freed += 100000}, &stay {Sleep: 5s}]}}
          - Reserve: {venue: v2, queue_for: 1h, do: {Sequence: [{Script: freed += 20000}, *stay]}}
          - Reserve: {venue: v3, queue_for: 1h, do: {Sequence: [{Script: freed += 3000}, *stay]}}
          - Reserve: {venue: v4, queue_for: 1h, do: {Sequence: [{Script: freed += 400}, *stay]}}
          - Reserve: {venue: v5, queue_for: 1h, do: {Sequence: [{Script: freed += 50}, *stay]}}
          - Reserve: {venue: v6, queue_for: 1h, do: {Sequence: [{Script: freed += 6}, *stay]}}
      - Sleep: 1h

utilities:
  in_utility:
    options:
      hold: {weight: 0.5, do: {Reserve: {venue: v3, queue_for: 1h, _onHalted: halts += 1, do: in_goap}}}
      cut_off: {consider: cut == 3, do: {Sleep: 1h}}

goap:
  in_goap:
    facts: {held: , rested: }
    actions:
      hold: {gives: held, do: {Reserve: {venue: v4, queue_for: 1h, _onHalted: halts += 1, do: in_htn}}}
      cut_off: {gives: rested, do: {Sleep: 1h}}
    goals:
      rest: {wants: rested, when: cut == 4}
      go_on: {wants: held}

htn:
  in_htn:
    actions:
      hold: {do: {Reserve: {venue: v5, queue_for: 1h, _onHalted: halts += 1, do: in_schedule}}}
      cut_off: {do: {Sleep: 1h}}
    tasks:
      root: {rest: {when: cut == 5, steps: cut_off}, go_on: hold}

schedules:
  in_schedule:
    emergencies:
      cut_off: {when: cut == 6, do: {Sleep: 1s}}
    blocks:
      lap: {do: {Reserve: {venue: v6, queue_for: 1h, _onHalted: halts += 1, do: {Patrol: {route: lap, gait: run}}}}}

archetypes:
  nest: {brain: brains/nest.xml, health: 10}
  heir: {brain: heir}
actors:
  nest: {at: [5, 0, 5]}
  heir: {at: [15, 0, 20]}

tick_rates: [20, 60]
seeds: 3
expect:
  - {who: nest, from: 1.5s, until: 1.9s, always: {state: lap, that: speed > 2 && freed == 0 && halts == 0}}

scenarios:
  the tree halts all that is below it:
    steps: [&at_2s {at: 2s, set: {cut: 1}}, &mend {at: 4s, set: {cut: 0}}]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 123456 && halts == 6}}
      - &resumes {who: nest, from: 7s, within: 2s, state: lap, that: speed > 2}
  the machine does:
    steps: [{<<: *at_2s, set: {cut: 2}}, *mend]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 23456 && halts == 5}}
      - *resumes
  the utility does:
    steps: [{<<: *at_2s, set: {cut: 3}}, *mend]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 3456 && halts == 4}}
      - *resumes
  the GOAP does:
    steps: [{<<: *at_2s, set: {cut: 4}}, *mend]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 456 && halts == 3}}
      - *resumes
  the HTN does:
    steps: [{<<: *at_2s, set: {cut: 5}}, *mend]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 56 && halts == 2}}
      - *resumes
  the schedule does:
    steps: [{<<: *at_2s, set: {cut: 6}}, *mend]
    expect:
      - {who: nest, from: 3s, for: 1s, always: {state: cut_off, that: speed == 0 && freed == 6 && halts == 1}}
      - *resumes
  death halts all six:
    steps: [{at: 2s, kill: nest}]
    expect: [{who: heir, from: 3s, for: 1s, always: freed == 123456 && halts == 6}]
  so does a death that leaves no body:
    archetypes: {nest: {body_lasts: 0s}}
    steps: [{at: 2s, kill: nest}]
    expect: [{who: heir, from: 3s, for: 1s, always: freed == 123456 && halts == 6}]
  so does being removed:
    steps: [{at: 2s, remove: nest}]
    expect: [{who: heir, from: 3s, for: 1s, always: freed == 123456 && halts == 6}]
