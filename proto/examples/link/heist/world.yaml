# A yard, and a vault behind a locked door. The game's server spawns the guards; they fight the same without it.
level: yard.map

doors:
  vault: {at: [20.5, 0, 7.5], size: [3, 2.4, 1], yaw: 90, state: locked}

factions:
  guards: {enemies: player}

weapons:
  sword: {damage: 10, range: 2}

blackboard:
  is_idol_gone: {type: bool, scope: world, external: true}

machines:
  sentry:
    initial: post
    to:
      - fight: sees_target
    states:
      post:
        do: [{GoTo: {home}}, Forget, {Scan: {arc: 60}}]
        to:
          - investigate: {on: heard_noise}
      investigate:
        do: [{Say: What was that?}, {GoTo: {goal: {stimulus}, arrive: 1}}, {Scan: {arc: 40, duration: 8s}}]
        to:
          - post
      fight:
        do: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]
        to:
          - post: "!target"
  warden:
    initial: doze
    states:
      doze:
        to:
          - cast: is_idol_gone && target
      # With no game there to cast it, the spell fails at once, and he goes straight on to his sword.
      cast:
        do: [{Say: Put that back!}, {Face: {target}}, {Remote: {action: fireball, target: {target}, amount: 30}}]
        to:
          - fight
      fight:
        do: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]
        to:
          - doze: "!target"

archetypes:
  player: {health: 200, speed: {walk: 3, run: 5, crouch: 2.5}}
  sentry:
    brain: sentry
    faction: guards
    speed: {walk: 2.5, run: 4}
    health: 100
    weapon: sword
    sight: {range: 12, cone: 100}
  warden: {extends: sentry, brain: warden}
