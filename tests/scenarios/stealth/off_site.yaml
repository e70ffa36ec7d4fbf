name: one who is off site sees nobody, and its meter gains nothing from the time that it was away
level: {field: 30}
seeds: 2
factions: {watch: {enemies: player}}
venues:
  barracks: {at: [[15, 0, 5]], offsite: true}
machines:
  guard:
    states:
      watch: {to: {rest: {after: 1s}}}
      rest: {do: {Stay: barracks}, to: {back: {after: 8s}}}
      back: {}
archetypes:
  guard: {faction: watch, brain: guard, sight: {cone: 360}, meters: {alert_meter: {fill: 20}}}
actors:
  guard: {at: [15, 0, 5], radius: 0}
players:
  thief: {at: [15, 0, 8]}
duration: 10s
expect:
  - {within: 1s, that: sees_target}
  - {from: 2s, until: 8.9s, always: "offsite && !sees_target"}
  - {from: 9.5s, always: sees_target && alert_meter < 25}
