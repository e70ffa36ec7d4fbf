name: shot at from across a pit, it finds at once that it cannot get there, and its brain can react
level: storeys.obj
factions: {watch: {enemies: player}}
weapons: {bow: {damage: 5, ranged: true}}
machines:
  brawler:
    states:
      calm: {to: [{charge: {on: damaged}}]}
      charge: {do: {Follow: {target: {target}, gait: run}}, to: [{wonder: {on: failure}}]}
      wonder: {do: {MoveEnded: unreachable}, to: [{take_cover: {on: success}}]}
      take_cover: {do: {GoTo: "1;0;1"}}
archetypes:
  player: {weapon: bow}
  brawler: {faction: watch, brain: brawler, health: 100, sight: {}}
actors:
  brawler: {at: [6, 0, 5], yaw: -90}
players:
  archer: {at: [16, 0, 5], script: [{attack: brawler}]}
expect:
  - {within: 1s, that: health < 100, then: [{within: 500ms, state: take_cover}, {within: 6s, that: "distance('1;0;1') < 1"}]}
