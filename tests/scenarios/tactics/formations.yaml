# Two halls, and between them a doorway that one body fits. The squads march towards +x.
level:
  rows: |
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ........................................................
    ........................................................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................
    ..............................#.........................

# It leaves 1.4 m of the gap, for bodies that are 0.8 m across.
obstacles: {jamb: {at: [30.5, 0, 10.9], size: [1, 3, 1]}}
markers: {goal: [48, 0, 10]}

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

seeds: 15

expect:
  - {any: soldier, never: {state: lost}, for: 30s}
  - {count: soldier, at_most: 1, always: is_leader, for: 30s}

# On the march, each follower in a wedge has the leader at 45 degrees, and two are at each of 2, 4 and 6 m from it.
scenarios:
  a wedge of seven crosses a doorway and forms again:
    tick_rates: [10, 30]
    expect:
      - all: private
        within: 20s
        that: x_of(leader) < 29 && 35 < angle(leader) < 55
        then:
          - {within: 30s, that: x_of(here) > 31}
          - {within: 15s, state: march, that: formed && 35 < angle(leader) < 55}
          - {within: 15s, state: arrived, that: "distance(leader, 'goal') < 1"}
          - {count: private, at_least: 2, at_most: 2, within: 1s, that: 1.3 < distance(leader) < 2.7}
          - {count: private, at_least: 2, at_most: 2, within: 1s, that: 3.3 < distance(leader) < 4.7}
          - {count: private, at_least: 2, at_most: 2, within: 1s, that: 5.3 < distance(leader) < 6.7}
      - {count: soldier, at_most: 1, for: 40s, always: 30.2 < x_of(here) < 30.8}

  it forms again when its leader dies before the doorway:
    steps: [{who: sergeant, when: x_of(here) > 25, kill: sergeant}]
    expect: &without_the_sergeant
      - all: private
        within: 60s
        that: leader != sergeant && x_of(here) > 31
        then:
          - {within: 20s, that: is_leader || 30 < angle(leader) < 60}
          - {within: 20s, state: arrived, that: "distance(leader, 'goal') < 1"}
          - {count: private, at_least: 2, at_most: 2, within: 1s, that: 1.3 < distance(leader) < 2.7}
          - {count: private, at_least: 2, at_most: 2, within: 1s, that: 3.3 < distance(leader) < 4.7}
          - {count: private, at_least: 1, at_most: 1, within: 1s, that: 5.3 < distance(leader) < 6.7}

  and when its leader dies in the doorway:
    steps: [{who: sergeant, when: x_of(here) > 30.5, kill: sergeant}]
    expect: *without_the_sergeant

  and when its leader dies with half of it through:
    steps: [{when: {count: private, at_least: 3, that: x_of(here) > 31}, kill: sergeant}]
    expect: *without_the_sergeant

  a line crosses it and forms again:
    archetypes: {soldier: {blackboard: {shape: line}}}
    expect:
      - all: soldier
        within: 60s
        state: arrived
        that: distance(leader, 'goal') < 1 && abs(x_of(here) - x_of(leader)) < 0.9
        then: [{count: soldier, at_least: 2, within: 1s, that: 5.3 < distance(leader) < 6.7}]

  a column crosses it:
    archetypes: {soldier: {blackboard: {shape: column}}}
    expect:
      - all: soldier
        within: 60s
        state: arrived
        that: distance(leader, 'goal') < 1 && abs(z_of(here) - 10) < 1
        then: [{any: soldier, within: 1s, that: 11 < distance(leader) < 13}]

  a circle crosses it and forms again:
    archetypes: {soldier: {blackboard: {shape: circle}}}
    expect:
      - all: soldier
        within: 60s
        state: arrived
        that: distance(leader, 'goal') < 1 && (is_leader || 1.3 < distance(leader) < 2.7)
        then: [{count: soldier, at_least: 2, within: 1s, that: x_of(here) > x_of(leader) + 1}]

  a wedge that runs there and back turns about:
    machines:
      march:
        states:
          march:
            do:
              - InFormation: {do: {GoTo: {goal: goal, gait: run}}}
              - InFormation: {do: {GoTo: {goal: [6, 0, 10], gait: run}}}
    expect:
      - all: private
        within: 20s
        that: x_of(here) > 40
        then:
          - {within: 30s, that: x_of(leader) < 22 && 30 < angle(leader) < 60}
          - {within: 20s, state: arrived, that: x_of(leader) < 7 && distance(leader) < 6.7}

  the shape can change on the way:
    steps: [{at: 28s, who: soldier, set: {shape: column}}]
    expect:
      - {all: soldier, within: 60s, state: arrived, that: abs(z_of(here) - 10) < 1}
