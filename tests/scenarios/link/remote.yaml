# A scenario stands in for the game's own server.
level: {rows: "........\n........\n........\n"}
factions:
  guards: {enemies: player}
weapons:
  sword: {damage: 10, range: 3}
machines:
  mage:
    states:
      rest: {to: [{cast: {on: go}}]}
      cast:
        do: {Remote: {action: fireball, timeout: 2s}}
        to: [{succeeded: {on: success}}, {failed: {on: failure}}]
      succeeded:
      failed:
  guard:
    states:
      fight: {do: {Attack: {target}}}
archetypes:
  player: {health: 100}
  mage: {brain: mage}
  guard: {brain: guard, faction: guards, weapon: sword, sight: {cone: 360}}
actors:
  mage: {archetype: mage, at: [1, 0, 1]}

scenarios:
  with no game it fails at once:
    steps: [{at: 1s, raise: go}]
    expect: [{who: mage, within: 1.2s, state: failed}]

  an event that comes before a brain's first turn is not lost:
    steps: [{raise: go}]
    expect: [{who: mage, within: 0.3s, state: failed}]

  the game's answer decides it:
    steps: [link_game, {raise: go}, {at: 1s, answer: mage}]
    expect: [{who: mage, not_before: 1s, within: 1.1s, state: succeeded}]

  the game can say no:
    steps: [link_game, {raise: go}, {when: {who: mage, that: doing('fireball')}, answer: mage, success: false}]
    expect: [{who: mage, within: 1s, state: failed}]

  with no answer it times out:
    steps: [link_game, {raise: go}]
    expect: [{who: mage, not_before: 2s, within: 2.3s, state: failed}]

  an attack does no harm while the game has combat:
    actors:
      guard: {archetype: guard, at: [4, 0, 1]}
    players:
      hero: {at: [6, 0, 1]}
    steps: [{link_game: , has_combat: true}, {at: 3s, answer: guard}]
    duration: 5s
    expect: [{who: hero, always: health == 100}]
