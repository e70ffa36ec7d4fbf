world: builtin:demo/world.yaml

scenarios:
  players who idle where they appear are left alone:
    seeds: 2
    players:
      east: {at: [43, 0, 45]}
      south_east: {at: [42.2, 0, 47.2]}
      north: {at: [40, 0, 42]}
    duration: 2min
    expect:
      - {all: sentry, always: {state: patrol}}
      - {all: rampart_sentry, always: {state: patrol}}
      - {all: guard, always: {state: patrol}}

  the garrison and the hunters walk their rounds:
    actors:
      sentry: {at: [54, 0, 53.5]}
      rampart_sentry: {at: [62, 4, 68]}
      guard: {at: [72, 0, 67]}
      hunter: {at: camp}
    expect:
      - {who: sentry, within: 25s, that: x_of(here) > 70, then: [{within: 25s, that: x_of(here) < 55}]}
      - {who: rampart_sentry, within: 40s, that: x_of(here) < 50, then: [{within: 40s, that: x_of(here) > 61}]}
      - {who: guard, within: 40s, that: x_of(here) < 50, then: [{within: 40s, that: x_of(here) > 71}]}
      - {who: hunter, within: 40s, that: x_of(here) > 28, then: [{within: 40s, that: x_of(here) < 13}]}

  the yard's wall hides a player who crouches, and not one who stands:
    routes: {yard: {points: [{at: [50, 0, 54], wait: 1h}, [51, 0, 54]]}}
    actors: {sentry: {at: [50, 0, 54], yaw: 180}}
    settings: {ambient_light: 1}
    players:
      thief: {at: [50, 0, 50.4], script: [crouch, {wait: 3s}, stand]}
    expect: [{within: 3.5s, not_before: 3s, that: sees_target}]

  the lamp shows a player at a distance that the dusk hides:
    routes: {yard: {points: [{at: [71, 0, 54], wait: 1h}, [72, 0, 54]]}}
    actors: {sentry: {at: [71, 0, 54], yaw: -90}}
    players: {thief: {at: [60, 0, 54]}}
    steps: [{switch_off: yard_lamp}, {at: 3s, switch_on: yard_lamp}]
    expect: [{within: 3.5s, not_before: 3s, that: sees_target}]

  a house casts a shadow:
    actors: {villager: {at: square}}
    duration: 100ms
    expect: [{always: "light(point(60, 0, 52)) > 0.9 && light(point(60, 0, 49)) < 0.41"}]

  a player can arm himself and bind his wounds:
    actors: {villager: {at: north_gate}}
    players:
      thief:
        at: square
        script:
          - {walk_to: [40, 0, 42.5]}
          - pick_up: bandage
          - use: bandage
          - run_to: [8.5, 0, 52.5]
          - pick_up: crossbow
          - pick_up: bolt
    steps: [{at: 500ms, damage: 60, who: thief}]
    expect:
      - {who: thief, from: 1s, within: 6s, that: health >= 90}
      - {who: thief, within: 30s, that: "has('crossbow') && carried('bolt') == 6"}
