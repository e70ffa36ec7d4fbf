# Ten guards stand in a row, 8 m apart, and each calls out to 10 m when it learns of an enemy.
level: {field: [90, 60]}
factions: {watch: {enemies: player}}
constants: {HOPS: 1}
machines:
  caller:
    states:
      calm: {to: [{roused: target}]}
      roused: {do: [{Call: {range: 10, hops: {HOPS}}}, {Sleep: 1s}]}
archetypes:
  guard: {faction: watch, brain: caller, health: 100, stationary: true, sight: {range: 5}}
  stranger: {extends: guard, faction: others}
actors:
  first: {archetype: guard, at: [4, 0, 5]}
  second: {archetype: guard, at: [12, 0, 5]}
  third: {archetype: guard, at: [20, 0, 5]}
  fourth: {archetype: guard, at: [28, 0, 5]}
  fifth: {archetype: guard, at: [36, 0, 5]}
  sixth: {archetype: guard, at: [44, 0, 5]}
  seventh: {archetype: guard, at: [52, 0, 5]}
  eighth: {archetype: guard, at: [60, 0, 5]}
  ninth: {archetype: guard, at: [68, 0, 5]}
  tenth: {archetype: guard, at: [76, 0, 5]}
  stranger: {at: [8, 0, 5]}
players:
  sniper: {at: [4, 0, 50]}
steps:
  - {at: 1s, who: first, damage: 10, by: sniper}
duration: 12s
expect:
  - {who: first, within: 1.2s, not_before: 1s, state: roused}
  - {who: second, within: 1.3s, state: roused, that: "target == sniper && !sees_target && z_of(last_known) > 49"}
  - {who: stranger, never: target}

scenarios:
  with one hop only the next guard responds, though it calls in its turn:
    expect:
      - {count: guard, at_most: 2, always: {state: roused}}

  with three hops three respond:
    constants: {HOPS: 3}
    expect:
      - {who: fourth, within: 1.3s, state: roused}
      - {count: guard, at_most: 4, always: {state: roused}}
