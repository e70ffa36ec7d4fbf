level: {field: 30}
factions: {bandits: {enemies: player}}
weapons: {club: {damage: 1, range: 1.5}}
tokens: {melee: {count: 2, cooldown: 1s}}

blackboard:
  turns: integer

machines:
  taker:
    do:
      WithToken:
        token: melee
        do: {Sequence: {name: using, do: [{Script: turns += 1}, {Sleep: 1s}]}}

archetypes:
  player: {health: 1000}
  taker: {faction: bandits, health: 10, brain: taker, sight: {cone: 360, range: 12}}

players: {hero: {at: [8, 0, 8]}}

scenarios:
  turns go round:
    actors: {taker: {count: 8, at: [8, 0, 8], radius: 5}}
    duration: 14s
    expect:
      - {count: taker, at_most: 2, always: {state: using}}
      - {all: taker, within: 5s, that: turns == 1}
      - {all: taker, within: 14s, that: turns == 3}

  each target has a pool of its own:
    players: {other: {at: [26, 0, 26]}}
    actors:
      here: {archetype: taker, count: 4, at: [8, 0, 8], radius: 3}
      there: {archetype: taker, count: 4, at: [26, 0, 26], radius: 3}
    duration: 3s
    expect:
      - {count: taker, at_least: 4, within: 1s, state: using}
      - {count: here, at_most: 2, always: {state: using}}

  so can each squad, and its size follows the squad's:
    tokens: {melee: {per: squad, count: 1, share: 0.5, cooldown: 0s}}
    actors:
      large: {archetype: taker, count: 6, at: [8, 0, 8], radius: 3}
      lone: {archetype: taker, at: [8, 0, 12]}
    steps: [{at: 2s, remove: large, count: 3}]
    duration: 6s
    expect:
      - {count: large, at_least: 3, within: 1s, state: using}
      - {count: large, at_most: 3, always: {state: using}}
      - {count: large, at_most: 1, from: 3.1s, always: {state: using}}
      - {who: lone, within: 1s, state: using}

  a target's pool grows with those who want it, up to a limit:
    tokens: {melee: {count: 1, share: 0.5, max_count: 3}}
    actors: {taker: {count: 10, at: [8, 0, 8], radius: 5}}
    duration: 3s
    expect:
      - {count: taker, at_least: 3, within: 1s, state: using}
      - {count: taker, at_most: 3, always: {state: using}}

  one who has had a token waits out the cooldown, though it is free:
    actors: {taker: {at: [8, 0, 12]}}
    expect:
      - within: 1s
        that: has_token('melee')
        then:
          - {within: 1100ms, that: "!has_token('melee')"}
          - {within: 1100ms, not_before: 900ms, that: has_token('melee')}

  a token comes free when its holder dies, is removed or is halted:
    tokens: {melee: {count: 1}}
    machines:
      hog:
        states:
          hog: {do: {WithToken: {token: melee, do: {Sleep: 1min}}}, to: [{bored: {on: yawn}}]}
          bored: {do: {Sleep: 1min}}
      patient:
        states:
          late: {to: [{queue: time > turns}]}
          queue: {do: hog}
    archetypes: {taker: {brain: patient}}
    actors:
      fourth: {archetype: taker, at: [8, 0, 12], blackboard: {turns: 4}}
      third: {archetype: taker, at: [8, 0, 4], blackboard: {turns: 3}}
      second: {archetype: taker, at: [4, 0, 8], blackboard: {turns: 2}}
      first: {archetype: taker, at: [12, 0, 8], blackboard: {turns: 1}}
    steps:
      - {at: 5s, kill: first}
      - {at: 6s, remove: second}
      - {at: 7s, who: third, raise: yawn}
    expect:
      - {who: first, within: 2s, that: has_token('melee')}
      - {who: second, within: 5.1s, not_before: 5s, that: has_token('melee')}
      - {who: third, within: 6.1s, not_before: 6s, that: has_token('melee')}
      - {who: fourth, within: 7.1s, not_before: 7s, that: has_token('melee')}
      - {who: fourth, from: 4.5s, until: 7s, always: awaits_token('melee')}

  one who does something else meanwhile keeps its place:
    tokens: {melee: {count: 1}}
    machines:
      fidget:
        do:
          WithTokenElse:
            token: melee
            do:
              - Sequence: {name: using, do: [{Script: turns += 1}, {Sleep: 1s}]}
              - Wait: {name: fidgeting, max: 200ms}
    archetypes: {fidget: {extends: taker, brain: fidget}}
    actors:
      taker: {count: 3, at: [8, 0, 8], radius: 4}
      fidget: {at: [8, 0, 13]}
    expect:
      - {who: fidget, within: 5s, state: fidgeting}
      - {who: fidget, within: 9s, that: turns == 2}

  one who will not wait gives up:
    tokens: {melee: {count: 0}}
    machines:
      hasty:
        states:
          queue: {when: target, do: {WithToken: {token: melee, timeout: 2s, do: Wander}}, to: [{gone: {on: failure}}]}
          look: {to: [{queue: target}]}
          gone: {do: {Sleep: 1min}}
    archetypes: {taker: {brain: hasty}}
    actors: {taker: {at: [8, 0, 12]}}
    expect:
      - {within: 2.5s, not_before: 2s, state: gone, that: "!awaits_token('melee')"}
