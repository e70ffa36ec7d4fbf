# An archetype's name also stands for those that a script spawns.
level: {field: 30}
scripts: [summon.lua]
archetypes:
  wolf: {health: 10, body_lasts: 0s, brain: wolf}
machines:
  wolf: {states: {howl: {do: {Wait: 1min}}}}
players:
  druid:
    at: [5, 0, 5]
    script:
      - wait: 1s
      - {command: summon, point: [10, 0, 10]}
      - wait: 1s
      - {command: summon, point: [20, 0, 20]}
seeds: 1

scenarios:
  they are counted as they appear:
    expect:
      - {any: wolf, until: 0.9s, never: {present: true}}
      - {count: wolf, at_least: 2, within: 2.2s, not_before: 2s, state: howl}

  one who appears later is checked beside one who has a spawn:
    actors:
      leader: {archetype: wolf, at: [25, 0, 5]}
    duration: 3s
    expect:
      - {any: wolf, within: 2.2s, not_before: 2s, that: distance('20;0;20') < 1}
      - {who: wolf, always: distance('25;0;5') < 1}

  who, and a name in an expression, mean the first:
    duration: 3s
    expect:
      - {who: wolf, from: 1.2s, always: distance('10;0;10') < 1}
      - {who: druid, from: 1.2s, always: distance(wolf) < 8}

  a step is done to them all:
    steps: [{at: 3s, kill: wolf}]
    expect:
      - {all: wolf, from: 2.5s, within: 1s, not_before: 0.5s, present: false}

  the next takes the part of one who has gone:
    steps: [{at: 1.5s, remove: wolf}]
    expect:
      - {all: wolf, from: 2.2s, within: 1s, present: true, that: distance('20;0;20') < 1}
      - {all: wolf, from: 2.2s, within: 1s, present: true}
