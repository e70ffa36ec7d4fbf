# What NPCs do with no player near. The field is 120 m square.
level: {field: 120}
settings: {day_length: 48s, start_hour: 8}
markers: {near: [20, 0, 10], yonder: [50, 0, 10]}
venues:
  bed: {at: [10, 0, 10]}
  mill: {at: [22, 0, 10]}
factions:
  red: {enemies: blue}
  watch: {enemies: player}
weapons:
  sword: {damage: 5, range: 2}
tokens:
  show: {per: world, count: 1, on_screen_first: true}
blackboard:
  laps: integer
schedules:
  miller:
    spread: 0
    blocks:
      work: {from: 9, to: 17, do: {Stay: mill}}
      sleep: {do: {Stay: bed}}
machines:
  lively: {states: {dance: {do: {Wait: 1min}}}}
  dull: {states: {shuffle: {do: {Wait: 1min}}}}
  still: {states: {doze: {do: {Wait: 1min}}}}
  soldier:
    states:
      idle: {to: [{fight: target}]}
      fight: {do: [{Follow: {target}}, {Attack: {target}}], to: [{idle: "!target"}]}
  cooling:
    states:
      act: {do: {Cooldown: {duration: 5s, do: {Script: laps += 1}}}, to: [{rest: {on: success}}, {early: {on: failure}}]}
      rest: {do: {Sleep: 5s}, to: [act]}
      early:
  juggler:
    states:
      wait: {do: {WithToken: {token: show, do: {Play: {cue: juggle, duration: 2s}}}}}
archetypes:
  mummer: {brain: lively, detail: {reduced_brain: dull, far_brain: still}}
  miller: {brain: miller, speed: {walk: 3}, detail: {far_rate: 0}}
  red: {brain: soldier, faction: red, health: 20, weapon: sword, sight: {range: 12, cone: 360}, detail: {}}
  blue: {extends: red, faction: blue, health: 40}
  sentry: {faction: watch, sight: {range: 20, cone: 360}, meters: {alarm: {fill: 25}}, detail: {far_rate: 0}}
  cooler: {brain: cooling, detail: {far_rate: 0}}
  juggler: {brain: juggler}

scenarios:
  a level may name a cheaper brain, and the facts say which it is at:
    actors: {mummer: {archetype: mummer, at: [10, 0, 10]}}
    players:
      hero: {at: [100, 0, 10], script: [{wait: 1s}, {run_to: near}]}
    expect:
      - who: mummer
        within: 500ms
        state: doze
        that: detail == 'far' && !on_screen
        then:
          - {within: 20s, state: shuffle, that: detail == 'reduced'}
          - {within: 20s, state: dance, that: detail == 'full' && on_screen}

  one who only sleeps between timers keeps its schedule:
    actors: {miller: {archetype: miller, at: [10, 0, 10]}}
    duration: 60s
    expect:
      - {who: miller, from: 1s, always: detail == 'far'}
      - {who: miller, not_before: 5.5s, within: 6.5s, that: x_of(here) > 21}
      - {who: miller, from: 23s, until: 50s, always: x_of(here) < 11}
      - {who: miller, from: 54.5s, always: x_of(here) > 21}

  a fight far from any player is fought at full detail, and the winner goes back:
    actors:
      red: {archetype: red, at: [10, 0, 10]}
      blue: {archetype: blue, at: [18, 0, 10]}
    expect:
      - who: blue
        within: 500ms
        that: detail == 'far'
        then:
          - {within: 10s, that: doing('attack') && detail == 'full'}
          - {within: 30s, that: detail == 'far' && health < 40}

  a cooldown is over on time at the slowest level:
    actors: {cooler: {archetype: cooler, at: [10, 0, 10]}}
    duration: 16s
    expect:
      - {who: cooler, never: {state: early}}
      - {who: cooler, not_before: 15s, within: 16s, that: laps == 4}

  the time that a sentry did not look does not count against one who appears before it:
    actors: {sentry: {archetype: sentry, at: [10, 0, 10]}}
    players:
      hero: {at: [13, 0, 10], script: [{wait: 30s}, join]}
    expect:
      - {who: sentry, not_before: 33.5s, within: 50s, that: alarm >= 100}

  a token goes first to one who is on screen:
    actors:
      first: {archetype: juggler, at: [10, 0, 100]}
      second: {archetype: juggler, at: [12, 0, 100]}
      seen: {archetype: juggler, at: [100, 0, 20]}
    players:
      hero: {at: [100, 0, 10], yaw: 0}
    duration: 4s
    expect:
      - {who: seen, within: 2.5s, that: doing('juggle')}
      - {who: second, never: doing('juggle')}
