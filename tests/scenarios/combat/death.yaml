# Health, death and coming back.
level: {field: 30}
seeds: 2
tick_rates: [20, 60]
blackboard: {halted: {type: bool, scope: world}, friend: entity}
items: {coin: {}}
archetypes:
  player: {health: 50, body_lasts: 2s}
  walker: {health: 100, body_lasts: 3s, brain: walker, carries: {coin: 5}, drops: coin}
machines:
  walker:
    states:
      walk: {do: {GoTo: "25;0;10"}, exit: halted = true}
actors:
  walker: {at: [5, 0, 10], radius: 0}
players:
  hero: {at: [2, 0, 10]}

scenarios:
  health comes back after the delay, at its rate, up to the maximum:
    archetypes: {walker: {regeneration: {rate: 10, delay: 2s}}}
    steps: [{at: 1s, who: walker, damage: 30}]
    duration: 8s
    expect:
      - {who: walker, from: 1.1s, until: 3s, always: health == 70}
      - {who: walker, within: 6.05s, not_before: 5.95s, that: time > 2 && health == max_health}
      - {who: walker, never: health > 100}

  healing stops at the maximum:
    steps:
      - {who: walker, damage: 30}
      - {at: 1s, who: walker, heal: 20}
      - {at: 2s, who: walker, heal: 20}
    expect:
      - {who: walker, within: 1.1s, that: health == 90, then: [{within: 1.1s, that: health == 100}]}

  the dead stop, are halted, drop what they should, and lie there for a time:
    steps: [{at: 1s, who: walker, damage: 100, by: hero}]
    expect:
      - who: walker
        within: 1.1s
        not_before: 1s
        that: dead && halted && health == 0 && distance(nearest_item('coin')) < 0.1 && !has('coin')
        then:
          - {for: 2.8s, always: speed == 0}
          - {within: 300ms, present: false}

  keys that hold the dead are cleared while the body still lies there:
    steps:
      - {who: hero, set: {friend: walker}}
      - {at: 1s, kill: walker}
    expect:
      - {who: hero, within: 1.1s, not_before: 1s, that: friend == nobody}

  an NPC comes back whole through its spawn:
    actors: {walker: {respawn: 1s}}
    steps: [{at: 1s, kill: walker}]
    expect:
      - {who: walker, within: 1.1s, that: dead}
      - {who: walker, from: 2s, within: 3.2s, not_before: 3s, that: health == 100 && carried('coin') == 5}

  a dead player gets a new avatar where it joined, and its script goes on:
    players: {hero: {script: [{walk_to: [2, 0, 20]}]}}
    steps: [{at: 2s, kill: hero}]
    expect:
      - who: hero
        within: 2.1s
        that: dead && z_of(here) > 12
        then:
          - {within: 2.05s, not_before: 1.95s, that: health == 50 && z_of(here) < 10.1}
          - {within: 8s, that: z_of(here) > 19}

  a body is in nobody's way:
    archetypes: {post: {health: 1, body_lasts: 1min}}
    actors: {post: {at: [10, 0, 10], radius: 0}}
    steps: [{kill: post}]
    duration: 8s
    expect:
      - {who: walker, within: 5s, that: abs(x_of(here) - 10) < 0.1 && abs(z_of(here) - 10) < 0.1}
      - {who: post, always: distance(home) == 0}

  a body does not keep a door open:
    doors: {gate: {at: [10, 0, 15], size: [1, 3, 32], closes_after: 1.5s}}
    archetypes: {walker: {body_lasts: 1min}}
    steps: [{when: {who: walker, that: x_of(here) > 10}, kill: walker}]
    expect:
      - who: walker
        within: 5s
        that: dead && door('gate') == 'open'
        then: [{within: 1.6s, that: "door('gate') == 'closed'"}]
