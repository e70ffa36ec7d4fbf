# An open field with a block in it, from x = 20 to 24 and z = 4 to 8.
level:
  rows: |
    ..............................
    ..............................
    ..............................
    ..............................
    ....................####......
    ....................####......
    ....................####......
    ....................####......
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
markers:
  well: [10, 0, 10]
  post_far: [28, 0, 18]
  post_near: [12, 0, 16]
  stool: [5, 0, 15]
machines:
  seeker:
    states:
      go: {do: {GoToSpot: {query: q, gait: run}}, to: [{there: {on: success}}, {nowhere_to_go: {on: failure}}]}
      there: {}
      nowhere_to_go: {}
archetypes:
  seeker: {brain: seeker}
actors:
  seeker: {at: [4, 0, 15], radius: 2}
seeds: 10

scenarios:
  a grid has a point at each step from its centre, within its radius:
    queries:
      q: {generator: grid, around: well, radius: 5, step: 2, tests: [{expression: x_of(candidate), from: 0, to: 30}]}
    expect:
      - within: 8s
        state: there
        that: "abs(x_of(spot) - 14) < 0.01 && abs(z_of(spot) - 12) < 0.01 && distance(spot) < 0.4"

  a ring keeps to its radius:
    queries: {q: {generator: ring, around: well, radius: 3}}
    expect:
      - {within: 8s, state: there, that: "abs(distance(spot, 'well') - 3) < 0.01 && distance(spot, home) < distance('well', home) - 2.9"}

  with an inner radius there are more rings:
    queries:
      q: {generator: ring, around: [10, 0, 10], radius: 6, inner_radius: 2, step: 2, tests: [{distance: well, max: 5, min: 3}]}
    expect:
      - {within: 8s, state: there, that: "abs(distance(spot, 'well') - 4) < 0.01"}

  navmesh samples lie between the two radii:
    queries: {q: {generator: navmesh, around: post_far, radius: 6, inner_radius: 4, count: 8}}
    expect:
      - {within: 12s, state: there, that: "3.99 < distance(spot, 'post_far') < 6.01"}

  cover is beside the block, on the side away from whom it is against:
    queries: {q: {generator: cover, radius: 30, against: [0, 0, 6]}}
    expect:
      - {within: 12s, state: there, that: "24 < x_of(spot) < 25 && 4 < z_of(spot) < 8 && !crouching"}

  the edge of the world is no cover:
    queries: {q: {generator: cover, radius: 10}}
    expect:
      - {within: 1s, state: nowhere_to_go}

  markers are taken by the start of their names, and the nearest wins a tie:
    queries: {q: {generator: markers, markers: post_*}}
    expect:
      - {within: 8s, state: there, that: "distance(spot, 'post_near') < 0.1"}

  markers keep to a radius if there is one:
    queries: {q: {generator: markers, markers: [stool, post_*], around: [25, 0, 15], radius: 6}}
    expect:
      - {within: 12s, state: there, that: "distance(spot, 'post_far') < 0.1"}

  there is nothing around nobody:
    blackboard: {foe: {type: entity, external: true}}
    queries: {q: {generator: grid, around: foe}}
    expect:
      - {within: 1s, state: nowhere_to_go}
