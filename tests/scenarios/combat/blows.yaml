# What an NPC's attack does, and what makes it miss.
level: {field: 30}
seeds: 3
tick_rates: [20, 30, 60]
weapons:
  club: {damage: 25, wind_up: 1s, recovery: 200ms, cooldown: 2s}
archetypes:
  player: {health: 100}
  brute: {health: 100, weapon: club, brain: brute}
machines:
  brute:
    states:
      strike: {do: {Attack: player}, to: [{strike: {on: success}}, rest]}
      rest: {}
actors:
  brute: {at: [10, 0, 10], radius: 0, yaw: 90}
players:
  hero: {at: [11.5, 0, 10]}

scenarios:
  a blow lands after its wind-up, and the next after the cooldown:
    expect:
      - {who: brute, within: 200ms, that: "doing('attack')"}
      - who: hero
        within: 1.2s
        not_before: 1s
        that: health == 75
        then: [{within: 2s, not_before: 1.95s, that: health == 50}]

  an attacker first turns to its target:
    actors: {brute: {yaw: -90}}
    archetypes: {brute: {turn_rate: 90}}
    expect:
      - {who: brute, within: 2s, not_before: 1.5s, that: "doing('attack')"}
      - {who: hero, within: 3.2s, that: health == 75}

  stepping back during the wind-up makes it miss:
    players: {hero: {script: [{wait: 200ms}, {run_to: [15, 0, 10]}]}}
    duration: 3s
    expect:
      - {who: brute, within: 1.2s, that: "outcome == 'missed'", then: [{within: 500ms, state: rest}]}
      - {who: hero, always: health == 100}

  stepping behind a slow attacker makes it miss:
    archetypes: {brute: {turn_rate: 10}}
    players: {hero: {at: [11.6, 0, 10.85], script: [{wait: 150ms}, {run_to: [9, 0, 11]}]}}
    duration: 3s
    expect:
      - {who: brute, within: 3s, that: "outcome == 'missed' && distance(hero) < 2"}
      - {who: hero, always: health == 100}

  a door that shuts during the wind-up stops it:
    doors: {gate: {at: [10.75, 0, 10], size: [0.2, 3, 4], state: open}}
    steps: [{at: 500ms, close: gate}]
    duration: 2s
    expect:
      - {who: brute, within: 1.2s, that: "outcome == 'missed' && distance(hero) < 2"}
      - {who: hero, always: health == 100}

  a dodge is not hit, even in range:
    archetypes: {player: {dodge: {distance: 0.2}}}
    players: {hero: {script: [{wait: 850ms}, {dodge: [11.5, 0, 20]}]}}
    duration: 1.5s
    expect:
      - {who: brute, within: 1.2s, that: "outcome == 'missed' && distance(hero) < 2"}
      - {who: hero, always: health == 100}

  out of range it does not swing:
    players: {hero: {at: [12.5, 0, 10]}}
    duration: 1s
    expect:
      - {who: brute, within: 200ms, state: rest}
      - {who: brute, never: "doing('attack')"}

  a stun interrupts the wind-up:
    steps: [{at: 500ms, who: brute, stun: 1s}]
    duration: 2s
    expect:
      - {who: brute, within: 700ms, state: rest, that: stunned, then: [{within: 1.1s, not_before: 800ms, that: "!stunned"}]}
      - {who: hero, always: health == 100}

  a halted attack never lands:
    machines: {brute: {states: {strike: {to: [{rest: {after: 500ms}}]}}}}
    duration: 2s
    expect:
      - {who: brute, within: 800ms, that: "outcome == 'interrupted'"}
      - {who: hero, always: health == 100}

  a weapon that stuns holds its victim still:
    weapons: {club: {wind_up: 0s, stun: 1s, cooldown: 10s}}
    players: {hero: {script: [{wait: 300ms}, {run_to: [20, 0, 10]}]}}
    expect:
      - {who: hero, from: 200ms, until: 1s, always: stunned && speed == 0}
      - {who: hero, within: 2s, that: speed > 3}

  allies do not hurt each other:
    archetypes: {brute: {faction: player}}
    duration: 2s
    expect:
      - {who: brute, within: 1.2s, that: "outcome == 'missed'"}
      - {who: hero, always: health == 100}

  unless there is friendly fire:
    settings: {friendly_fire: true}
    archetypes: {brute: {faction: player}}
    expect:
      - {who: hero, within: 1.2s, that: health == 75}

  one with no health cannot be hurt:
    archetypes: {player: {health: 0}}
    duration: 2s
    expect:
      - {who: brute, within: 1.2s, that: "outcome == 'missed'"}
      - {who: hero, never: dead}
