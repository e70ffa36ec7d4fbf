# The captain, an HTN. Each task is done by the first of its methods that works out, and the first task is the root.
facts:
  enemy: target
  in_sight: sees_target
  hurt: health < 50
  has_bandage: has('bandage')
  clear: distance(target) > 10

tasks:
  command:
    recover: {needs: hurt, steps: [break_off, get_bandage, bind_wounds]}
    fight: {needs: [enemy, in_sight], steps: [rally, engage]}
    hunt: {needs: enemy, steps: search}
    rounds: [march]
  break_off:
    already: {needs: clear}
    now: fall_back
  get_bandage:
    already: {needs: has_bandage}
    from_stores: fetch_bandage

actions:
  march: {do: {InFormation: {shape: wedge, do: {Patrol: {route: {beat}}}}}}
  rally: {do: [{Say: Close up!|On me!}, Call]}
  engage:
    do:
      Repeat:
        num_cycles: -1
        do: {WithToken: {token: melee, do: {Sequence: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]}}}
  search: {do: [{ForceSuccess: [{Search: {around: {last_known}, radius: 8, do: {Scan: 2s}}}]}, Forget]}
  fall_back: {gives: clear, do: {FleeFrom: {target: {target}, distance: 12}}}
  fetch_bandage:
    when: nearest_item('bandage', 40) || has('bandage')
    gives: has_bandage
    do: [{GoTo: {goal: "{nearest_item('bandage', 40)}", gait: run}}, {PickUp: {item: bandage}}]
  bind_wounds: {needs: has_bandage, gives: {hurt: false, has_bandage: false}, do: {Use: {item: bandage}}}
