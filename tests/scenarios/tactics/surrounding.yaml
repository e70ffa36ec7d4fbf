# Six come from one side, and wait on a ring round the player.
level: {field: 50}
queries:
  circle:
    generator: ring
    around: player
    radius: 4
    spacing: 2
    tests:
      - {distance: reserved, from: 0, to: 5, weight: 3}
      - {distance: self, from: 10, to: 0}
machines:
  thug:
    states:
      wait: {do: {GoToSpot: {query: circle, gait: run, every: 1s, face: player}}}
archetypes:
  thug: {brain: thug}
actors:
  thug: {count: 6, at: [8, 0, 25], radius: 3}
seeds: 30
duration: 20s
expect:
  - {all: thug, from: 15s, always: "3.4 < distance(hero) < 4.6 && angle(hero) < 15"}
  - {all: thug, from: 15s, always: "distance(nearest('thug')) > 2 && speed < 0.1"}

  # Every half of the ring has two of them.
  - {count: thug, at_least: 2, from: 15s, always: x_of(here) > x_of(hero)}
  - {count: thug, at_least: 2, from: 15s, always: x_of(here) < x_of(hero)}
  - {count: thug, at_least: 2, from: 15s, always: z_of(here) > z_of(hero)}
  - {count: thug, at_least: 2, from: 15s, always: z_of(here) < z_of(hero)}

scenarios:
  they spread round one who stands:
    players: {hero: {at: [20, 0, 25]}}

  and follow one who walks on:
    players: {hero: {at: [20, 0, 25], script: [{wait: 2s}, {walk_to: [28, 0, 28]}]}}
