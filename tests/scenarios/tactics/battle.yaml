name: two armies of 1,000 fight to the end, and every survivor gets home
world: battle/world.yaml
seeds: 1
expect:
  - who: umpire
    within: 5min
    not_before: 30s
    that: time > min(red_at, blue_at) + 6
    then:
      - {within: 2min, not_before: 10s, that: time > away_at + 2}
  - {count: red_sword, at_most: 350, within: 5min}
  - {count: blue_sword, at_most: 350, within: 5min}
