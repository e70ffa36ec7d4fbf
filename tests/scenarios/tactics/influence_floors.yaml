level: house.obj
markers:
  beside: [8, 0, 5]
  overhead: [4, 3, 5]
factions: {red: {enemies: blue}}
influence:
  threat: {from: enemies, range: 15}
  far_threat: {from: enemies, range: 100}
  exposed: {from: enemies, range: 15, spread: sight}
archetypes:
  reader: {faction: red}
  raider: {faction: blue}
actors:
  reader: {at: overhead}
  raider: {at: [4, 0, 5], radius: 2}
duration: 1s
seeds: 30

scenarios:
  influence does not pass to the floor above:
    expect:
      - {who: reader, always: "influence('threat', 'beside') > 0.5 && influence('exposed', 'beside') > 0.5"}
      - {who: reader, always: "influence('threat') == 0 && influence('exposed') == 0"}

  nor to the floor below:
    actors:
      reader: {at: beside}
      raider: {at: [8, 3, 5]}
    expect:
      - {who: reader, always: "influence('threat', 'overhead') > 0.5 && influence('threat') == 0"}

  it gets there by the ramp, if it reaches that far:
    expect:
      - {who: reader, always: "0.44 < influence('far_threat') < 0.53"}

  it climbs a ladder:
    links: {steps: {kind: ladder, from: [4, 0, 3], to: [4, 3, 3]}}
    expect:
      - {who: reader, always: "0.1 < influence('threat') < 0.55"}

  it does not go up a drop:
    links: {hatch: {kind: drop, from: [4, 3, 3], to: [4, 0, 3]}}
    expect:
      - {who: reader, always: "influence('threat') == 0"}
