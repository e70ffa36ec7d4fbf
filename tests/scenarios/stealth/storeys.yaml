level: storeys.obj
factions: {watch: {enemies: player}}
archetypes:
  watcher: {faction: watch, sight: {near: 5}}
actors:
  watcher: {at: [4, 0, 5], yaw: 90}
duration: 2s

scenarios:
  a player overhead on the next floor is not seen:
    players: {thief: {at: [5, 3, 5]}}
    expect: [{never: target}]

  a player across an open pit is seen:
    players: {thief: {at: [16, 0, 5]}}
    expect: [{within: 200ms, that: sees_target && target == thief}]
