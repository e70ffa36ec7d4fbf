# Someone at rest does most of the avoiding, which must not leave one who passes too little room to turn in.
name: a runner rounds a tree to a place near someone who stands, and does not circle it
world: builtin:demo/world.yaml
machines:
  runner:
    states:
      go: {do: {GoTo: {goal: [61.05, 0, -16], gait: run, arrive: 0.25}}, to: [{there: {on: success}}]}
      there:
archetypes:
  runner: {brain: runner, speed: {run: 4.2}}
  idler: {}
actors:
  runner: {at: [56, 0, -15], radius: 2}
  idler: {at: [60, 0, -17.1]}
expect: [{who: runner, within: 4s, state: there}]
