# Tokens and a ring query together: two fight, and the rest stand round and wait.
level: {field: 40}
factions: {bandits: {enemies: player}}
weapons: {club: {damage: 1, range: 2}}
tokens: {melee: {count: 2, cooldown: 2s}}
blackboard: {blows: integer}

queries:
  ring:
    generator: ring
    around: target
    radius: 4.5
    spacing: 2.5
    tests:
      - {distance: reserved, from: 0, to: 6, weight: 4}
      - {distance: self, from: 12, to: 0}

machines:
  bandit:
    states:
      watch: {to: [{fight: target}]}
      fight:
        do:
          WithTokenElse:
            token: melee
            do:
              - Sequence:
                  name: attacking
                  do: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}, {Script: blows += 1}]
              - GoToSpot: {name: waiting, query: ring, gait: run, every: 500ms, face: {target}}

archetypes:
  player: {health: 1000}
  bandit: {faction: bandits, weapon: club, health: 10, brain: bandit, sight: {range: 30, cone: 360}}

# They all come from one side, so they must spread of their own accord.
actors: {bandit: {count: 8, at: [10, 0, 20], radius: 2}}
players: {hero: {at: [20, 0, 20]}}

seeds: 20
duration: 30s

expect:
  - {count: bandit, at_most: 2, always: {state: attacking}}
  - {count: bandit, at_most: 2, always: doing('attack')}
  - {count: bandit, at_least: 2, within: 2s, state: attacking}

scenarios:
  two of eight attack, each has a turn, and the rest spread round the player:
    expect:
      - {all: bandit, within: 18s, that: blows >= 1}
      - {all: bandit, within: 30s, that: blows >= 2}
      - {count: bandit, at_least: 3, from: 8s, always: 2.5 < distance(hero) < 6}
      - {count: bandit, at_most: 5, from: 8s, always: distance(hero) < 2}
      - {any: bandit, from: 12s, always: x_of(here) > x_of(hero) + 1}
      - {any: bandit, from: 12s, always: x_of(here) < x_of(hero) - 1}
      - {any: bandit, from: 12s, always: z_of(here) > z_of(hero) + 1}
      - {any: bandit, from: 12s, always: z_of(here) < z_of(hero) - 1}

  so they do as the player moves and two of them fall:
    actors:
      bandit: {count: 6}
      doomed: {archetype: bandit, count: 2, at: [10, 0, 20], radius: 2}
    players: {hero: {script: [{wait: 8s}, {walk_to: [28, 0, 28]}]}}
    steps: [{at: 3s, when: {any: doomed, state: attacking}, kill: doomed}]
    expect:
      - {all: bandit, within: 30s, that: blows >= 2}
      - {count: bandit, at_least: 2, from: 22s, within: 2s, state: attacking}
      - {all: bandit, from: 22s, always: distance(hero) < 7}
