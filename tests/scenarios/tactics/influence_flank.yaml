# A player holds the far end of a yard. A lane behind the wall leads to the same end, and is half as long again.
level:
  rows: |
    ..........................................
    ..........................................
    ..........................................
    ..........................................
    ...#################################......
    ...#################################......
    ...####...................................
    ...####...................................
    ...####...................................
    ...####...................................
    ...####...................................
    ...####...................................
    ..........................................
    ..........................................
    ..........................................
    ..........................................
    ..........................................
    ..........................................
markers:
  his_side: [39, 0, 9]
blackboard:
  exposure: number
  walked: number
factions: {watch: {enemies: player}}
influence:
  exposed: {from: enemies, spread: sight, range: 45, decay: none}
weapons:
  rifle: {damage: 1, ranged: true, range: 45, cooldown: 500ms}
archetypes:
  player: {health: 1000}
  gunner: {faction: watch, sight: {range: 45}, awareness: {memory: 1min}, weapon: rifle, brain: gunner}
  flanker: {extends: gunner, brain: flanker, think_rate: 10, speed: {run: 5}}
  charger: {extends: flanker, brain: charger}
machines:
  gunner:
    states:
      watch: {to: {suppress: sees_target}}
      suppress: {do: {Attack: "{target}"}, to: [{suppress: {on: success}}, watch]}
  # Both measure the seconds that they spend with a clear line to the player, which owes nothing to the layer.
  flanker:
    states:
      watch: {to: {go: target}}
      go:
        do: {GoTo: {goal: his_side, gait: run, avoid: exposed}}
        update: &measure "walked += speed / 10; exposure += line_of_sight(last_known) / 10"
        to: [{there: {on: success}}]
      there:
  charger:
    states:
      watch: {to: {go: target}}
      go: {do: {GoTo: {goal: his_side, gait: run}}, update: *measure, to: [{there: {on: success}}]}
      there:
actors:
  gunner: {at: [8, 0, 16], yaw: 90}
players:
  holder: {at: [34, 0, 14]}
seeds: 25

scenarios:
  the shortest route crosses the yard in full view:
    actors: {charger: {at: [4, 0, 15], radius: 1.5, yaw: 90}}
    expect:
      - {who: charger, within: 12s, state: there, that: walked < 39 && exposure > 6}

  a flanker takes a longer route that is less exposed, while another suppresses:
    actors: {flanker: {at: [4, 0, 15], radius: 1.5, yaw: 90}}
    expect:
      - {who: flanker, within: 20s, state: there, that: walked > 48 && exposure < 3.5}
      - {who: gunner, from: 3s, within: 2s, that: "doing('attack')"}

  it knows nothing of a player whom nobody has seen:
    archetypes:
      flanker: {sight: {range: 0}, brain: blind}
    machines:
      blind: {states: {go: {do: {GoTo: {goal: his_side, gait: run, avoid: exposed}}, to: there}, there: }}
    actors:
      gunner: {at: [8, 0, 16], yaw: -90}
      flanker: {at: [4, 0, 15], radius: 1.5}
    seeds: 5
    expect:
      - {who: flanker, within: 9s, state: there}
