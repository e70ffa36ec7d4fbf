# One goose that is disturbed brings the whole gaggle. They give up at a distance from home, and sulk on the way back.
initial: graze
states:
  graze:
    do: [{Wander: {around: {home}, max_distance: 3}}, {Wait: {max: 3s}}]
    to:
      - mob: {on: honk}
      - honk: "nearest('player', 2.5)"
  honk:
    enter: "intruder = nearest('player', 5)"
    do: {Raise: {event: honk, to: squad}}
    to: [{mob: {after: 100ms}}]
  mob:
    min_time: 1s
    do: {Follow: {target: {intruder}, gait: run, keep_following: true}}
    to:
      - go_home: "distance(intruder, home) > 10"
      - go_home: {after: 8s}
  go_home:
    min_time: 3s
    do: {GoTo: {goal: {home}, arrive: 2}}
    to: graze
