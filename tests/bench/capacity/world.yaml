# The standard world of `tests/bench/run capacity`, which adds a town, the spawns and any levels of detail.
# Half are townsfolk. The rest are sentries, guards and hunters, who look out for players and fight them.
factions:
  watch: {enemies: player}

weapons:
  sword: {damage: 10, range: 2}
  bow: {damage: 8, ranged: true, range: 18, accuracy: 0.6, cooldown: 2s}
  dagger: {damage: 25, range: 2}

machines:
  sentry:
    to: [{fight: {when: alert >= 100 && sees_target}}]
    states:
      round:
        do: [{Wander: {around: {home}, min_distance: 4, max_distance: 12}}, {Scan: {duration: 4s}}]
        to: [{look: alert > 0}]
      look: {do: {Face: {stimulus}}, to: [{round: alert == 0}, {round: {after: 5s}}]}
      fight: &melee
        do: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]
        to: [{round: {when: "!sees_target", for: 3s}}]
  guard:
    states:
      round:
        do: [Forget, {Wander: {around: {home}, min_distance: 10, max_distance: 40}}]
        to: [{fight: sees_target}, {investigate: {on: heard_noise}}]
      investigate: {do: [{GoTo: {goal: {stimulus}, arrive: 2}}, {Scan: {duration: 3s}}], to: [{fight: sees_target}, round]}
      fight: *melee
  hunter:
    states:
      round: {do: [Forget, {Wander: {min_distance: 20, max_distance: 80}}], to: [{shoot: sees_target}]}
      shoot: {do: {Attack: {target}}, to: [{round: {when: "!sees_target", for: 2s}}]}

schedules:
  townsfolk:
    blocks:
      market: {from: "09:00", to: "12:00", do: [{Wander: {around: {home}, max_distance: 30}}, {Wait: {max: 4s}}]}
      errands: {do: [{Wander: {min_distance: 20, max_distance: 150, arrive: 1}}, {Wait: {max: 2s}}]}

archetypes:
  player: {health: 100, body_lasts: 1s, weapon: dagger, speed: {walk: 2, run: 5}}
  townsfolk: {brain: townsfolk, speed: {walk: 1.4, run: 4}, health: 50}
  guard: {extends: townsfolk, brain: guard, faction: watch, weapon: sword, sight: {range: 14, cone: 110}}
  hunter: {extends: guard, brain: hunter, weapon: bow, sight: {range: 18}}
  sentry: {extends: guard, brain: sentry, sight: {range: 18}, meters: {alert: {fill: 100, drain: 20, noise: 50}}}
