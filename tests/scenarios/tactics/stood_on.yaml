# Players and stationary NPCs make way for nobody, so a move to where one stands could only end as stuck, after 15 s.
level: {field: 30}
markers: {near: [15, 0, 15], far: [15, 0, 22]}
queries:
  post: {generator: markers, markers: [near, far]}
machines:
  walker:
    states:
      go: {do: {GoToSpot: {query: post, gait: run}}, to: [{there: {on: success}}]}
      there:
archetypes:
  walker: {brain: walker}
  idler: {}
  turret: {stationary: true}
actors:
  walker: {at: [5, 0, 15], radius: 2}

scenarios:
  a spot that a player stands on is not chosen:
    players: {hero: {at: near}}
    expect: [{who: walker, within: 500ms, that: "distance(spot, 'far') < 0.1"}]

  nor one that a turret stands on:
    actors: {turret: {at: near}}
    expect: [{who: walker, within: 500ms, that: "distance(spot, 'far') < 0.1"}]

  unless it need not come so near:
    machines: {walker: {states: {go: {do: {GoToSpot: {arrive: 2}}}}}}
    actors: {turret: {at: near}}
    expect: [{who: walker, within: 5s, state: there, that: "distance(spot, 'near') < 0.1"}]

  an idle NPC makes way:
    actors: {idler: {at: near}}
    expect: [{who: walker, within: 6s, state: there, that: "distance('near') < 0.3"}]

  a player that it does not know of makes no difference to its choice:
    factions: {watch: {enemies: player}}
    archetypes: {walker: {faction: watch, sight: {range: 3, cone: 360}}}
    players: {hero: {at: near}}
    expect:
      - {who: walker, within: 500ms, that: "distance(spot, 'near') < 0.1"}
      - {who: walker, within: 8s, state: there, that: "distance('far') < 0.3"}

  it chooses again when a player steps onto its spot:
    players: {hero: {at: [17, 0, 15], script: [{wait: 500ms}, {run_to: near}]}}
    expect:
      - {who: walker, within: 500ms, that: "distance(spot, 'near') < 0.1"}
      - {who: walker, within: 8s, state: there, that: "distance('far') < 0.3"}

  a searcher checks such a place from beside it:
    blackboard: {checked: integer}
    machines:
      searcher:
        states:
          go: {do: {Search: {around: near, radius: 1, gait: run, do: {Script: checked += 1}}}, to: [{there: {on: success}}]}
          there:
    archetypes: {walker: {brain: searcher}}
    actors: {turret: {at: near}}
    expect: [{who: walker, within: 8s, state: there, that: "checked == 1 && distance('near') < 2"}]

  a Peek fails when a player has taken the spot that it would go back to:
    machines:
      walker:
        states:
          there:
            do: {Peek: {target: far, do: {GoTo: {goal: [15, 0, 5], gait: run}}}}
            to: [{back: {on: success}}, {ousted: {on: failure}}]
          back:
          ousted:
    players: {hero: {at: [18, 0, 15], script: [{wait_until: {who: walker, that: z_of(here) < 12}}, {run_to: near}]}}
    expect: [{who: walker, within: 8s, state: ousted}]

  a query that is not to stand finds a place that is stood on, held by another, and out of reach:
    obstacles: {wall: {at: [10, 0, 15], size: [1, 3, 32]}}
    blackboard: {mark: position}
    queries:
      landing: {generator: markers, markers: near, to_stand: false}
    machines:
      thrower:
        states:
          wait: {to: [{look: {after: 1s}}]}
          look: {do: {FindSpot: {query: landing, spot: {mark}}}, to: [{found: {on: success}}]}
          found:
      walker: {states: {go: {do: {GoToSpot: {arrive: 2}}}}}
    archetypes: {thrower: {brain: thrower}}
    actors: {thrower: {at: [5, 0, 15]}, walker: {at: [20, 0, 15]}, turret: {at: near}}
    expect:
      - {who: walker, from: 500ms, for: 1s, always: "distance(spot, 'near') < 0.1"}
      - {who: thrower, within: 1.5s, state: found, that: "distance(mark, 'near') < 0.1"}
