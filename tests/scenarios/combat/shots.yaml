# Ranged weapons: ammunition, aiming and fairness.
level: {field: 30}
seeds: 3
items: {bolt: {}}
weapons:
  bow: {damage: 10, ranged: true, wind_up: 200ms, recovery: 0s, cooldown: 500ms, aim: 500ms, reload: 1s}
archetypes:
  player: {health: 1000}
  archer: {health: 50, weapon: bow, brain: archer}
machines:
  archer:
    states:
      shoot: {do: {Attack: player}, to: [{shoot: {on: success}}, reload]}
      reload: {do: Reload, to: [{shoot: {on: success}}, spent]}
      dodge: {do: {Dodge: {way: back, target: player}}, to: spent}
      spent: {}
actors:
  archer: {at: [5, 0, 10], radius: 0, yaw: 90}
players:
  hero: {at: [20, 0, 10]}

scenarios:
  each shot uses a bolt, until there are none:
    weapons: {bow: {ammo: bolt}}
    archetypes: {archer: {carries: {bolt: 3}}}
    expect:
      - {who: archer, within: 3s, state: spent, that: ammo == 0, then: [{who: hero, within: 0.1s, that: health == 970}]}

  a magazine is reloaded from what it carries, as far as that goes:
    weapons: {bow: {ammo: bolt, magazine: 2}}
    archetypes: {archer: {carries: {bolt: 3}}}
    expect:
      - who: archer
        within: 1s
        that: doing('reload') && ammo == 0
        then:
          - {within: 1.1s, not_before: 900ms, that: ammo == 2 && carried('bolt') == 1}
          - {within: 3s, that: ammo == 1 && !has('bolt')}
          - {within: 1s, state: spent}
          - {who: hero, within: 0.1s, that: health == 950}

  the first shots at each new target miss:
    archetypes: {archer: {first_shots_miss: 2}}
    players: {hero: {script: [{wait: 1.9s}, leave, join]}}
    expect:
      - {who: hero, within: 1.4s, not_before: 1.1s, that: health < 1000}
      - {who: hero, from: 2s, within: 1.5s, not_before: 1.1s, that: health < 1000}

  accuracy is the weapon's times the archetype's:
    weapons: {bow: {damage: 1, accuracy: 0.5}}
    archetypes: {archer: {accuracy: 0.6}}
    # 600 shots: 180 hits, give or take four standard deviations.
    expect:
      - {who: hero, from: 300s, within: 0.1s, that: health > 775 && health < 865}

  an aimed shot has an accuracy of its own:
    weapons: {bow: {accuracy: 0}}
    machines:
      archer:
        states:
          shoot: {to: aim}
          aim: {do: {Aim: player}, to: loose}
          loose: {do: {Attack: player}, to: again}
          again: {do: {Attack: player}, to: spent}
    expect:
      - {who: hero, within: 1.2s, not_before: 900ms, that: health == 990}
      - {who: archer, within: 2s, state: spent, that: "outcome == 'missed'"}

  it does not shoot at a wall:
    obstacles: {screen: {at: [12, 0, 10], size: [1, 3, 6]}}
    duration: 1s
    expect:
      - {who: archer, never: "doing('attack')"}

  a dodge goes its distance, away from the target:
    machines: {archer: {initial: dodge}}
    tick_rates: [20, 60]
    expect:
      - {who: archer, within: 700ms, state: spent, that: abs(x_of(here) - 2) < 0.05 && abs(z_of(here) - 10) < 0.05}

  a wall stops a dodge:
    machines: {archer: {initial: dodge}}
    doors: {gate: {at: [3.5, 0, 10], size: [0.2, 3, 8]}}
    expect:
      - {who: archer, within: 700ms, state: spent, that: x_of(here) > 3.5 && x_of(here) < 4.5}
