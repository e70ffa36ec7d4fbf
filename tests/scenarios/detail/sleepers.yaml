# With far_rate 0 there are no regular turns, and nothing may be left waiting for one.
level: {field: 120}
markers: {near: [20, 0, 10], pen: [30, 0, 10]}
factions:
  watch: {enemies: player}
blackboard:
  laps: integer
  ready: bool
machines:
  counter: {states: {doze: {do: {Sleep: 1s}, to: [count]}, count: {update: laps += 1}}}
  again: {states: {lap: {do: [{Sleep: 1s}, {Script: laps += 1}]}}}
  looper: {states: {lap: {do: {KeepRunningUntilFailure: {do: {Sequence: {do: [{Sleep: 1s}, {Script: laps += 1}]}}}}}}}
  stepper:
    states:
      step: {do: [{Sleep: 1s}, {AsyncSequence: {do: [{Script: laps += 1}, {Script: laps += 1}, {Wait: 1min}]}}]}
  idler: {states: {idle: {do: {Script: laps += 1}}}}
  grazer: {states: {graze: {do: Steer}}}
utilities:
  trier:
    retry: 0s
    options:
      try: {do: [{Sleep: 1s}, {ScriptCondition: ready}, {Script: laps += 1}]}
      rest: {weight: 0.1, do: {Wait: 1min}}
  lapper:
    options:
      lap: {do: [{Sleep: 1s}, {Script: laps += 1}]}
archetypes:
  sleeper: {detail: {far_rate: 0}}
  counter: {extends: sleeper, brain: counter}
  again: {extends: sleeper, brain: again}
  looper: {extends: sleeper, brain: looper}
  stepper: {extends: sleeper, brain: stepper}
  idler: {extends: sleeper, brain: idler}
  trier: {extends: sleeper, brain: trier}
  lapper: {extends: sleeper, brain: lapper}
  grazer: {extends: sleeper, brain: grazer, steering: {behaviours: [{arrive: pen, range: 100}]}}
  sentry:
    extends: sleeper
    faction: watch
    health: 100
    sight: {range: 5}
    meters: {alarm: {drain: 10, noise: 80}}

scenarios:
  the update of a state that was entered in sleep runs once a player is near:
    actors: {counter: {at: [10, 0, 10]}}
    players: {hero: {at: near, script: [{wait: 3s}, join]}}
    expect: [{within: 6s, that: laps > 5}]

  an option that failed in sleep is tried again:
    actors: {trier: {at: [10, 0, 10]}}
    players: {hero: {at: near, script: [{wait: 3s}, join]}}
    steps: [{at: 3s, who: trier, set: {ready: true}}]
    expect: [{within: 8s, that: laps > 0}]

  a state, a loop and a utility each go on from one errand to the next:
    actors: {again: {at: [10, 0, 10]}, looper: {at: [12, 0, 10]}, lapper: {at: [14, 0, 10]}}
    expect:
      - {who: again, within: 7s, that: laps == 5}
      - {who: looper, within: 7s, that: laps == 5}
      - {who: lapper, within: 7s, that: laps == 5}

  a sequence that takes a turn for each step gets through them:
    actors: {stepper: {at: [10, 0, 10]}}
    expect: [{within: 2s, that: laps == 2}]

  a task that ends at once does not keep it awake:
    actors: {idler: {at: [10, 0, 10]}}
    duration: 10s
    expect: [{always: laps < 5}]

  one who steers stands still, and does not drift on to the edge of the world:
    actors: {grazer: {at: [10, 0, 10]}}
    players: {hero: {at: [10, 0, 20], script: [{wait: 2s}, leave]}}
    duration: 40s
    expect:
      - {within: 2s, that: speed > 1}
      - {always: x_of(here) < 32}

  the time before a blow does not drain the alarm that it raises:
    actors: {sentry: {at: [10, 0, 10]}}
    players: {hero: {at: [110, 0, 110]}}
    steps: [{at: 20.1s, who: sentry, damage: 5, by: hero}]
    duration: 25s
    expect:
      - {from: 20.5s, until: 22s, always: alarm > 70 && detail == 'full'}

  nor does the time before a noise:
    actors: {sentry: {at: [10, 0, 10]}}
    players: {hero: {at: near, script: [{wait: 21s}, join]}}
    steps: [{at: 20s, noise: [12, 0, 10]}]
    duration: 25s
    expect:
      - {from: 22s, until: 23s, always: alarm > 40 && alarm < 70}
