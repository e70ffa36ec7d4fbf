world: world.yaml
actors:
  witch: {at: [12, 0, 6], radius: 0}
players:
  hero: {at: [12, 0, 16]}

scenarios:
  she burns a hero who stands still, until her mana is spent:
    expect:
      - {who: witch, within: 2s, that: doing('conjure')}
      - {who: witch, within: 3s, emitted: explosion}
      - {who: hero, within: 5s, that: health == 40, then: [{for: 3s, always: health == 40}]}
      - {who: witch, within: 5s, that: mana < 20}

  a hero who runs is missed:
    players:
      hero: {script: [{wait: 0.3s}, {run_to: [22, 0, 16]}]}
    expect:
      - {who: witch, within: 2s, emitted: explosion}
      - {who: hero, for: 2s, always: health == 100}

  a hero can throw one too:
    players:
      hero: {script: [{command: fireball, point: [12, 0, 6]}]}
    expect:
      - {who: witch, within: 1s, that: health == 30}
      - {who: hero, within: 1s, that: mana == 30}
