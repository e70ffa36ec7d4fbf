world: builtin:demo/world.yaml

# The player is on the keep's terrace, above the guard, who has lost his keys.
doors:
  keep: {keys: [player]}
  postern: {keys: [player]}
routes:
  hall: {points: [{at: [37.5, 0, 62], wait: 1h}, [39, 0, 62]]}
settings: {ambient_light: 1}
archetypes:
  player: {weapon: crossbow, carries: {bolt: 6}}
actors:
  guard: {at: [37.5, 0, 62], yaw: 90}

scenarios:
  shot from where he cannot go, he taunts, and comes when a way opens:
    players:
      sniper: {at: [46.5, 4, 62], script: [{attack: guard}]}
    steps: [{at: 3s, open: postern}]
    expect:
      - within: 2s
        state: taunt
        that: health < 100
        then:
          - {within: 5s, not_before: 3s, state: chase}
          - {within: 2s, that: speed > 3}

  shot again as he taunts, he flees:
    players:
      sniper: {at: [46.5, 4, 62], script: [{attack: guard}, reload, {attack: guard}]}
    expect: [{within: 2s, state: taunt, then: [{for: 1s, always: {state: taunt}}, {within: 3s, state: flee}]}]
