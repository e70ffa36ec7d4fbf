world: builtin:demo/world.yaml

# From the post, [18, 0, 11] is in view and [18, 0, 7] is round the corner. [30, 0, 2] is hidden from both.
level:
  rows: |
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...########################################
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ................#...........................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
    ............................................................
settings: {ambient_light: 1}
routes:
  trail: {points: [{at: [8, 0, 12], wait: 1h}, [9, 0, 12]]}
actors:
  hunter: {at: [8, 0, 12], yaw: 90}

scenarios:
  he breaks off his patrol to chase, and strikes from close by:
    players: {thief: {at: [18, 0, 11]}}
    expect:
      - within: 200ms
        state: patrol
        then:
          - {within: 1s, state: chase}
          - {within: 3s, state: attack, that: distance(thief) < 2.4}
          - {within: 1s, who: thief, that: health == 80}

  the archer chases only into range, and his first shot misses:
    actors: {hunter: {archetype: archer}}
    players: {thief: {at: [25, 0, 12]}}
    expect:
      - who: hunter
        within: 1s
        state: chase
        then:
          - {within: 3s, state: attack, that: distance(thief) > 10 && doing('aim')}
          - {within: 2s, that: outcome == 'missed'}
          - {within: 1s, that: doing('reload')}
          - {within: 20s, who: thief, that: health < 100}

  he looks into a noise, and goes back:
    steps: [{at: 1s, noise: [8, 0, 4]}]
    expect:
      - within: 1.2s
        not_before: 1s
        state: investigate
        then:
          - {within: 7s, that: "distance(point(8, 0, 4)) < 2"}
          - {within: 5s, state: patrol}

  he gives up a chase after 6 s, and rests before the next:
    archetypes: {hunter: {speed: {run: 1, walk: 0.1}}}
    players: {thief: {at: [22, 0, 12]}}
    expect:
      - within: 1s
        state: chase
        then:
          - {within: 6.2s, not_before: 5.8s, state: give up}
          - {within: 2.3s, state: patrol}

  the leash sends him home with a player in plain sight:
    players: {thief: {at: [30, 0, 12], script: [{wait: 1s}, {walk_to: [58, 0, 12]}]}}
    steps: [{at: 500ms, damage: 1, who: hunter, by: thief}]
    expect:
      - within: 10s
        state: go home
        that: 24.5 < distance(home) < 26 && !target && !enraged
        then:
          - {within: 9s, state: patrol, that: distance(home) < 3.1}

  damage forces a chase, with no sight and no time limit:
    archetypes: {hunter: {speed: {run: 1}}}
    players: {thief: {at: [30, 0, 2]}}
    steps: [{at: 1s, damage: 10, who: hunter, by: thief}]
    expect:
      - within: 1.2s
        not_before: 1s
        state: charge
        then:
          - {for: 9s, always: {state: charge, that: "!sees_target"}}
          - {within: 1.5s, state: chase, that: "!enraged"}

  damage forces a chase even when he has just given one up:
    archetypes: {hunter: {speed: {run: 1}}}
    players: {thief: {at: [22, 0, 12]}}
    steps: [{when: {state: give up}, after: 500ms, damage: 10, who: hunter, by: thief}]
    expect: [{within: 8s, state: give up, then: [{within: 800ms, state: charge}]}]

  he shakes his fist at an attacker whom he cannot reach:
    obstacles: {barricade: {at: [25, 0, 2], size: [1, 3, 5]}}
    players: {thief: {at: [30, 0, 2]}}
    steps: [{at: 1s, damage: 10, who: hunter, by: thief}]
    expect: [{within: 2s, state: charge, that: doing('shake_fist')}]

  he flees when he is badly hurt, and comes back when he has mended:
    players: {thief: {at: [9.8, 0, 12], script: [{wait: 1s}, {attack: hunter, times: 2}, {wait: 5s}, leave]}}
    expect:
      - within: 1s
        state: attack
        then:
          - {within: 2s, state: flee, that: health == 20}
          - {within: 5s, that: distance(home) > 4}
          - {within: 12s, not_before: 8s, state: patrol, that: health >= 50}
