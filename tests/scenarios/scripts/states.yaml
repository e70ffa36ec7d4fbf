# A brain can be written in the scenario itself.
name: a parent state's name covers its children
level: {field: 20}
machines:
  guard:
    initial: calm
    states:
      calm:
        do: {Sleep: {msec: 60000}}
        to: [{combat: distance(nearest('player')) < 5}]
      combat:
        initial: draw
        states:
          draw: {do: {Sleep: {msec: 60000}}, to: [{strike: distance(nearest('player')) < 2}]}
          strike: {do: {Sleep: {msec: 60000}}}
archetypes:
  guard: {brain: guard}

actors:
  guard: {at: [10, 0, 10]}
players:
  thief: {at: [1, 0, 10], script: [walk_to: guard]}
duration: 10s
expect:
  - {for: 2s, never: {state: combat}}
  - within: 4s
    state: draw
    then: {always: {state: combat}}
  - {from: 6s, always: {state: strike}}
