# Two halls, and between them a doorway that one body fits. The squads march towards +x.
level:
  rows: |
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ..............................................
    ..............................................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................
    ....................#.........................

markers: {goal: [38, 0, 10]}

blackboard:
  shape: {type: text, initial: wedge}

machines:
  march:
    states:
      march:
        do: {InFormation: {shape: {shape}, do: {GoTo: goal}}}
        to: [{arrived: {on: success}}, {lost: {on: failure}}]
      arrived: {do: {Sleep: 1000s}}
      lost: {do: {Sleep: 1000s}}

archetypes:
  soldier: {brain: march, health: 10, body_lasts: 1min}

actors:
  sergeant: {archetype: soldier, squad: patrol, at: [5, 0, 10], radius: 3}
  private: {archetype: soldier, squad: patrol, count: 6, at: [5, 0, 10], radius: 3}

seeds: 20

expect:
  - {any: soldier, never: {state: lost}, for: 30s}
  - {count: soldier, at_most: 1, always: is_leader, for: 30s}

# A wedge's places are as far behind the leader as they are to one side of it, in rows 1.4 m apart.
scenarios:
  a wedge of seven crosses a doorway and forms again:
    tick_rates: [10, 30]
    expect:
      - all: soldier
        within: 12s
        that: >
          x_of(here) < 22 && abs(x_of(leader) - x_of(here) - abs(z_of(leader) - z_of(here))) < 1.2 &&
          (is_leader || distance(leader) > 1.2)
        then:
          - {within: 25s, that: x_of(here) > 21}
          - within: 15s
            state: arrived
            that: abs(x_of(leader) - x_of(here) - abs(z_of(leader) - z_of(here))) < 1
          - {count: soldier, at_least: 3, within: 1s, that: z_of(here) < z_of(leader) - 0.7}
          - {count: soldier, at_least: 3, within: 1s, that: z_of(here) > z_of(leader) + 0.7}
          - {count: soldier, at_least: 2, within: 1s, that: 5.3 < distance(leader) < 6.7}
      - {any: soldier, within: 40s, state: march, that: formed && 26 < x_of(leader) < 37}
      - {count: soldier, at_most: 2, for: 30s, always: 20 < x_of(here) < 21}

  it forms again when its leader dies before the doorway:
    steps: [{who: sergeant, when: x_of(here) > 15, kill: sergeant}]
    expect: &without_the_sergeant
      - all: private
        within: 60s
        state: arrived
        that: >
          leader != sergeant && distance(leader, 'goal') < 1 &&
          abs(x_of(leader) - x_of(here) - abs(z_of(leader) - z_of(here))) < 1
        then:
          - {count: private, at_least: 2, within: 1s, that: z_of(here) < z_of(leader) - 0.7}
          - {count: private, at_least: 2, within: 1s, that: z_of(here) > z_of(leader) + 0.7}
          - {any: private, within: 1s, that: 5.3 < distance(leader) < 6.7}

  and when its leader dies in the doorway:
    steps: [{who: sergeant, when: x_of(here) > 20.5, kill: sergeant}]
    expect: *without_the_sergeant

  and when its leader dies with half of it through:
    steps: [{when: {count: private, at_least: 3, that: x_of(here) > 21}, kill: sergeant}]
    expect: *without_the_sergeant

  a line crosses it and forms again:
    archetypes: {soldier: {blackboard: {shape: line}}}
    expect:
      - all: soldier
        within: 50s
        state: arrived
        that: distance(leader, 'goal') < 1 && abs(x_of(here) - x_of(leader)) < 0.9
        then: [{count: soldier, at_least: 2, within: 1s, that: 5.3 < distance(leader) < 6.7}]

  a column crosses it:
    archetypes: {soldier: {blackboard: {shape: column}}}
    expect:
      - all: soldier
        within: 50s
        state: arrived
        that: distance(leader, 'goal') < 1 && abs(z_of(here) - 10) < 1
        then: [{any: soldier, within: 1s, that: 11 < distance(leader) < 13}]

  a circle crosses it and forms again:
    archetypes: {soldier: {blackboard: {shape: circle}}}
    expect:
      - all: soldier
        within: 50s
        state: arrived
        that: distance(leader, 'goal') < 1 && (is_leader || 1.3 < distance(leader) < 2.7)
        then: [{count: soldier, at_least: 2, within: 1s, that: x_of(here) > x_of(leader) + 1}]

  a wedge that runs there and back keeps together:
    machines:
      march:
        states:
          march:
            do:
              - InFormation: {do: {GoTo: {goal: goal, gait: run}}}
              - InFormation: {do: {GoTo: {goal: [6, 0, 10], gait: run}}}
    expect:
      - {all: soldier, from: 3s, for: 27s, always: distance(leader) < 17}
      - {all: soldier, within: 20s, that: x_of(here) > 30}
      - all: soldier
        within: 40s
        state: arrived
        that: x_of(leader) < 7 && abs(x_of(here) - x_of(leader) - abs(z_of(leader) - z_of(here))) < 1

  the shape can change on the way:
    steps: [{at: 20s, who: soldier, set: {shape: column}}]
    expect:
      - {all: soldier, within: 50s, state: arrived, that: abs(z_of(here) - 10) < 1}
