# The looter, a GOAP. Nothing here says in what order to do things: he plans the cheapest way to sell some silver.
facts:
  silver_lying: nearest_item('silver', 30)
  has_crowbar: has('crowbar')
  has_silver: has('silver')
  sold:
  unwatched: "!nearest('watchman', 6) && !nearest('player', 4)"

actions:
  grab:
    needs: silver_lying
    gives: has_silver
    cost: 1 + round(distance(nearest_item('silver', 30)) / 10)
    do: [{GoTo: {goal: "{nearest_item('silver', 30)}", gait: run}}, {PickUp: {item: silver}}]
  fetch_crowbar:
    when: nearest_item('crowbar', 100)
    gives: has_crowbar
    cost: 4
    do: [{GoTo: "{nearest_item('crowbar', 100)}"}, {PickUp: {item: crowbar}}]
  pry:
    when: can_use('poor_box') || !has('crowbar')
    needs: has_crowbar
    gives: has_silver
    cost: 5
    do: [{GoTo: {goal: "{usable('poor_box')}", arrive: 1}}, {Use: {usable: poor_box}}]
  sell:
    needs: has_silver
    gives: sold
    do: [{GoTo: fence}, {Use: {item: silver}}]
  slink_off:
    gives: unwatched
    do: {FleeFrom: {target: "{nearest('watchman', 6) ? nearest('watchman', 6) : nearest('player', 4)}", distance: 10}}

goals:
  keep_his_neck: {wants: unwatched, when: has('silver'), priority: 2}
  get_rich: {wants: sold}
