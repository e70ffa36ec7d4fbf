# Waypoints must not trap those who share them, or send anyone to the wrong floor.
factions: {red: {enemies: blue}}
influence:
  threat: {from: enemies, range: 8}
archetypes:
  raider: {faction: blue, stationary: true}
  runner: {faction: red, brain: runner}
machines:
  runner:
    states:
      go:
        do: {GoTo: {goal: goal, gait: run, arrive: 4, avoid: threat, avoid_cost: 20}}
        to: [{there: {on: success}}, lost]
      there: {do: Despawn}
      lost:
seeds: 10

scenarios:
  forty take the far doorway of two, and none is stuck:
    level:
      rows: |
        ..............#...............
        ..............................
        ..............................
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............#...............
        ..............................
        ..............................
        ..............#...............
    markers: {goal: [28, 0, 12]}
    actors:
      runner: {at: [4, 0, 10], radius: 4, count: 40}
      raider: {at: [16, 0, 15]}
    duration: 45s
    expect:
      - {any: runner, never: {state: lost}}
      - {any: runner, never: distance(raider) < 4}
      - {count: runner, at_most: 0, within: 44s}

  a threat on the floor below does not bend a route upstairs:
    level: house.obj
    markers: {goal: [1, 3, 12.5]}
    actors:
      runner: {at: [29, 0, 2], radius: 1}
      raider: {at: [12, 0, 9]}
    duration: 15s
    expect:
      - {any: runner, never: y_of(self) > 2.9 && abs(z_of(self) - 12) > 1.5}
      - {any: runner, within: 12s, that: y_of(self) > 2.9 && x_of(self) < 6}
