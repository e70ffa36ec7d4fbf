name: on a level too large to look over, a wanderer picks no goal in a corner that is locked to it
level: {field: 300}
doors:
  fence: {at: [10, 0, 10], size: [32, 3, 1], yaw: 45, state: locked}
machines:
  wanderer:
    states:
      wander: {do: {Wander: {around: "12;0;12", max_distance: 12, gait: run}}, to: [{thwarted: {on: failure}}]}
      thwarted: {}
archetypes:
  wanderer: {brain: wanderer}
actors:
  wanderer: {at: [16, 0, 16]}
seeds: 3
duration: 1min
expect:
  - {never: {state: thwarted}}
