level:
  rows: |
    ..............................
    ..............................
    ..............................
    ..............................
    ..........#...................
    ..........#...................
    ..........#.......#####.......
    ..........#.......#...#.......
    ..........#.......#...#.......
    ..........#.......#####.......
    ..........#...................
    ..........#...................
    ..............................
    ..............................
    ..............................
    ..............................

markers: {middle: [14, 0, 8]}

blackboard:
  checked: integer
  at_the_middle: {type: integer, scope: world}

machines:
  searcher:
    states:
      search:
        do:
          Search:
            around: middle
            radius: 12
            do:
              Sequence:
                - Script: "checked += 1; at_the_middle += distance('middle') < 1"
                - Scan: {name: looking, duration: 500ms}
        to: [{pause: {on: hush}}, {done: {on: success}}]
      pause: {do: {Sleep: 1s}, to: search}
      done: {do: {Sleep: 10min}}

archetypes:
  guard: {brain: searcher, health: 10, speed: {walk: 3}}

scenarios:
  a squad shares the places out, and the middle is checked once:
    actors: {guard: {count: 3, at: [3, 0, 8], radius: 2}}
    expect:
      - {all: guard, within: 30s, state: done, that: checked >= 2 && at_the_middle == 1}
      - {any: guard, within: 30s, state: looking, that: x_of(here) > 22}
      - {any: guard, within: 30s, state: looking, that: x_of(here) < 7}

  two squads know nothing of each other's search:
    actors: {guard: {count: 4, squad_size: 2, at: [4, 0, 8]}}
    expect:
      - {all: guard, within: 45s, state: done, that: at_the_middle == 2}

  those who are interrupted go on where they left off:
    actors: {guard: {count: 2, at: [3, 0, 8], radius: 2}}
    steps: [{when: {any: guard, that: at_the_middle == 1}, after: 2s, raise: hush}]
    expect:
      - {all: guard, within: 45s, state: done, that: at_the_middle == 1}

  the place of one who dies on the way is given to another:
    actors:
      first: {archetype: guard, squad: watch, at: [2, 0, 2]}
      second: {archetype: guard, squad: watch, at: [2, 0, 14]}
    steps: [{at: 1s, kill: first}]
    expect:
      - {who: second, within: 60s, state: done, that: at_the_middle == 1}

  a new sighting begins a new search:
    factions: {watch: {enemies: player}}
    machines:
      hunter:
        states:
          wait: {to: [{search: target && !sees_target}]}
          search:
            do: {Search: {around: middle, radius: 6, do: {Script: "at_the_middle += distance('middle') < 1"}}}
            to: [{wait: sees_target}]
    archetypes: {guard: {brain: hunter, faction: watch, sight: {range: 3, cone: 360}, awareness: {memory: 5min}}}
    actors: {guard: {at: [25, 0, 13]}}
    players:
      thief:
        at: [27, 0, 13]
        script: [{wait: 1s}, {run_to: [28, 0, 1]}, {wait: 17s}, {run_to: guard}, {wait: 1s}, {run_to: [1, 0, 1]}]
    expect:
      - {who: guard, within: 15s, that: at_the_middle == 1}
      - {who: guard, within: 40s, not_before: 22s, that: at_the_middle == 2}
