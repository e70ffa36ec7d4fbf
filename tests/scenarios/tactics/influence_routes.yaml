level: {field: [70, 50]}
markers:
  far_end: [65, 0, 25]
factions: {red: {enemies: [blue, player]}}
influence:
  threat: {from: enemies, range: 10}
  lure: -threat
archetypes:
  raider: {faction: blue}
  runner: {faction: red, brain: runner, speed: {run: 6}}
machines:
  runner:
    states:
      go:
        do: {GoTo: {goal: far_end, gait: run, avoid: threat, avoid_cost: 20}}
        to: [{there: {on: success}}, lost]
      there:
      lost:
actors:
  runner: {at: [5, 0, 25], radius: 3}
  raider: {at: [35, 0, 25], radius: 2}
duration: 14s
seeds: 20

scenarios:
  in open ground it skirts a threat, and never slows on the way:
    tick_rates: [10, 30]
    expect:
      - {who: runner, always: distance(raider) > 7.5}
      - {who: runner, within: 13s, state: there}
      - {who: runner, from: 1.5s, until: 9s, always: speed > 5}

  at a low cost it cuts closer:
    machines: {runner: {states: {go: {do: {GoTo: {goal: far_end, avoid_cost: 0.1}}}}}}
    expect:
      - {who: runner, within: 8s, that: distance(raider) < 6}

  a negative value does not attract it:
    machines: {runner: {states: {go: {do: {GoTo: {goal: far_end, avoid: lure}}}}}}
    actors: {raider: {at: [35, 0, 36]}}
    expect:
      - {who: runner, always: abs(z_of(self) - 25) < 3.1}

  it changes course for a threat that appears on the way:
    actors: {raider: {at: [5, 0, 48], radius: 0}}
    players: {thief: {at: [45, 0, 25], script: [{wait: 1s}, join]}}
    expect:
      - {who: runner, always: distance(thief) > 7.5}
      - {who: runner, within: 13.5s, state: there}

  it goes to a goal in the midst of the threat:
    markers: {far_end: [39, 0, 25]}
    expect:
      - {who: runner, within: 12s, state: there}

  it stops at its arrival radius:
    machines: {runner: {states: {go: {do: {GoTo: {goal: far_end, arrive: 45}}}}}}
    expect:
      - {who: runner, within: 5s, state: there, that: "distance('far_end') > 43"}

  a goal behind a locked door is unreachable:
    doors: {gate: {at: [55, 0, 25], size: [1, 3, 52], state: locked}}
    seeds: 3
    expect:
      - {who: runner, within: 1s, state: lost}

  it takes a link, and opens a door:
    obstacles: {wall: {at: [20, 0, 25], size: [1, 3, 52]}}
    links: {hop: {from: [18, 0, 30], to: [22, 0, 30]}}
    doors: {gate: {at: [55, 0, 25], size: [1, 3, 52]}}
    archetypes: {runner: {opens_doors: true}}
    duration: 17s
    seeds: 5
    expect:
      - {who: runner, always: distance(raider) > 7.5}
      - {who: runner, within: 16s, state: there}

  obstacles that come down on both ways round do not stop it:
    obstacles:
      north: {at: [35, 0, 14], size: [14, 2, 8], present: false}
      south: {at: [35, 0, 36], size: [14, 2, 8], present: false}
    steps: [{at: 1s, place: north}, {at: 1s, place: south}]
    duration: 17s
    seeds: 5
    expect:
      - {who: runner, within: 16s, state: there}
      - {who: runner, always: distance(raider) > 6}

  a follower avoids it too, and so does a larger size:
    level: {sizes: {wide: {radius: 0.9}}}
    archetypes: {runner: {size: wide, brain: follower}, leader: {brain: leader}}
    machines:
      follower: {states: {go: {do: {Follow: {target: leader, range: 100, gait: run, avoid: threat, avoid_cost: 20}}, to: there}, there: }}
      leader: {states: {pace: {do: [{GoTo: "65;0;35"}, {GoTo: "65;0;15"}]}}}
    actors: {leader: {at: far_end}}
    duration: 17s
    seeds: 5
    expect:
      - {who: runner, always: distance(raider) > 7.5}
      - {who: runner, within: 16s, state: there}

  with a starved budget a crowd sets off late, and all arrive:
    settings: {influence_budget: 100}
    machines: {runner: {states: {go: {do: {GoTo: {goal: far_end, arrive: 5}}}}}}
    actors: {runner: {count: 15}}
    duration: 25s
    seeds: 3
    expect:
      - {all: runner, within: 2s, that: speed > 1}
      - {all: runner, within: 24s, state: there}

  a searcher avoids it on the way to its places:
    machines:
      searcher:
        states:
          go:
            do: {Search: {around: far_end, radius: 2, gait: run, avoid: threat, avoid_cost: 20, do: AlwaysSuccess}}
            to: [{there: {on: success}}]
          there:
    archetypes: {runner: {brain: searcher}}
    seeds: 5
    expect:
      - {who: runner, always: distance(raider) > 7.5}
      - {who: runner, within: 14s, state: there, that: "distance('far_end') < 3"}

  a patrol leaves its curve to skirt it, and keeps to the curve elsewhere:
    routes: {beat: {points: [[5, 0, 25], [62, 0, 25], [62, 0, 44], [5, 0, 44]]}}
    machines:
      patroller:
        states:
          go: {do: {Patrol: {route: beat, laps: 1, gait: run, avoid: threat, avoid_cost: 20}}, to: [{there: {on: success}}]}
          there:
    archetypes: {runner: {brain: patroller}}
    duration: 35s
    seeds: 5
    expect:
      - {who: runner, always: distance(raider) > 7.5}
      - {who: runner, from: 3s, until: 24s, always: speed > 2}
      - who: runner
        within: 14s
        that: distance(point(62, 0, 25)) < 3.5
        then:
          - {within: 12s, that: 30 < x_of(here) < 37 && z_of(here) > 46}
          - {within: 12s, state: there}

  one who is too fast to touch a waypoint does not turn back for it:
    blackboard: {furthest: number}
    machines: {runner: {update: "furthest = max(furthest, x_of(here))"}}
    actors: {raider: {at: [14, 0, 25], radius: 0}, runner: {at: [3, 0, 25], radius: 1}}
    archetypes: {runner: {speed: {run: 12}}}
    expect:
      - {who: runner, always: "furthest < 8 || x_of(here) > min(furthest, 60) - 1"}
      - {who: runner, within: 12s, state: there}

  a route that comes late does not call it back to its first waypoint:
    settings: {influence_budget: 10}
    blackboard: {furthest: number}
    machines: {runner: {update: "furthest = max(furthest, x_of(here))"}}
    actors: {raider: {at: [16, 0, 27], radius: 0}, runner: {at: [3, 0, 25], radius: 1}}
    expect:
      - {who: runner, always: x_of(here) > furthest - 1}
      - {who: runner, within: 14s, state: there}
