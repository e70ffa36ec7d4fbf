# Items, usables, triggers, cues and barks, as NPCs meet them.
level: {field: 30}
seeds: 2
items:
  potion: {heals: 40, duration: 1s, max_count: 2}
  key: {}
weapons:
  sword: {damage: 10}
  bow: {damage: 10, ranged: true}
archetypes:
  npc: {health: 100, brain: npc}
machines:
  npc:
    states:
      first: {to: [{done: {on: success}}, failed]}
      done: {}
      failed: {}
actors:
  npc: {at: [10, 0, 10], radius: 0}

scenarios:
  it fetches a weapon, and has it in hand:
    pickups: {rack: {at: [20, 0, 10], item: sword}}
    machines:
      npc:
        states:
          first: {do: {GoTo: "{nearest_item('sword')}"}, to: take}
          take: {do: {PickUp: sword}, to: [{done: {on: success}}]}
    expect:
      - {within: 10s, state: done, that: "has('sword') && weapon_range == 2 && distance(nearest_item('sword')) > 100"}

  what is out of reach is not picked up:
    pickups: {rack: {at: [12, 0, 10], item: sword}}
    machines: {npc: {states: {first: {do: PickUp}}}}
    expect:
      - {within: 300ms, state: failed, that: "!has('sword')"}

  it takes as many as it has room for, and leaves the rest:
    pickups: {shelf: {at: [11, 1, 10], item: potion, count: 5}}
    machines: {npc: {states: {first: {do: PickUp}}}}
    expect:
      - {within: 1s, state: done, that: "carried('potion') == 2 && distance(nearest_item('potion')) < 2"}

  of two who reach for one thing, one gets it:
    pickups: {rack: {at: [10, 0, 10], item: sword}}
    actors: {npc: {count: 2, radius: 0.5}}
    machines: {npc: {states: {first: {do: PickUp}}}}
    duration: 1s
    expect:
      - {count: npc, at_most: 1, always: "has('sword')"}
      - {any: npc, within: 1s, state: done}
      - {any: npc, within: 1s, state: failed}

  a pickup comes back:
    markers: {shelf: [11, 0, 10]}
    pickups: {shelf: {at: shelf, item: key, respawn: 2s}}
    machines: {npc: {states: {first: {do: PickUp}}}}
    expect:
      - {within: 1s, that: "has('key')", then: [{within: 2s, not_before: 1.95s, that: "distance(nearest_item('key')) < 2"}]}

  dropping its weapon puts the next in its hand:
    archetypes: {npc: {weapon: sword, carries: {bow: 1}}}
    machines: {npc: {states: {first: {do: Drop}}}}
    expect:
      - {within: 1s, state: done, that: "weapon_range == 20 && distance(nearest_item('sword')) == 0"}

  a potion heals, and is used up:
    archetypes: {npc: {carries: {potion: 2}}}
    machines: {npc: {states: {first: {do: {Use: {item: potion}}}}}}
    steps: [{damage: 70}]
    expect:
      - {within: 1.2s, not_before: 1s, that: health == 70 && carried('potion') == 1}

  a chest needs its key, and gives only once:
    usables: {chest: {at: [11, 0.5, 10], needs: key, gives: potion, uses: 1}}
    machines: {npc: {states: {first: {do: {Use: {usable: chest}}, to: first}}}}
    steps: [{at: 1s, give: key}]
    duration: 4s
    expect:
      - {within: 1.7s, not_before: 1.4s, that: "has('potion') && has('key') && !can_use('chest')"}
      - {never: carried('potion') > 1}

  a lever opens a locked door and, after its cooldown, locks it again:
    doors: {gate: {at: [20, 0, 20], size: [3, 3, 1], state: locked}}
    usables: {lever: {at: [11, 1, 10], door: gate, cooldown: 2s}}
    machines: {npc: {states: {first: {do: {Use: {usable: lever}}, to: first}}}}
    expect:
      - {within: 1s, that: "door('gate') == 'open'", then: [{within: 2.7s, not_before: 2.4s, that: "door('gate') == 'locked'"}]}

  a bell raises its event:
    usables: {bell: {at: [11, 1, 10], raises: alarm}}
    archetypes: {sleeper: {brain: sleeper}}
    actors: {sleeper: {at: [25, 0, 25]}}
    machines:
      npc: {states: {first: {do: {Use: {usable: bell}}}}}
      sleeper: {states: {asleep: {to: {awake: {on: alarm}}}, awake: {}}}
    expect:
      - {who: sleeper, within: 800ms, not_before: 500ms, state: awake}

  it shuts a door by hand:
    doors: {gate: {at: [11.5, 0, 10], size: [0.5, 3, 3], state: open}}
    machines: {npc: {states: {first: {do: {Use: {door: gate}}}}}}
    expect:
      - {within: 1s, state: done, that: "door('gate') == 'closed'"}

  a trigger tells everyone when a player comes, goes, dies or disconnects:
    triggers: {vault: {at: [20, 0, 20], size: [4, 3, 4]}}
    trigger_events: {vault: {enter: intruder, leave: all_clear}}
    archetypes: {player: {health: 1, body_lasts: 5s}}
    machines: {npc: {states: {first: {to: {done: {on: intruder}}}, done: {to: {first: {on: all_clear}}}}}}
    players:
      thief:
        at: [20, 0, 15]
        script: [{run_to: [20, 0, 25]}, {run_to: [20, 0, 20]}, {wait: 1s}, leave, join, {run_to: [20, 0, 20]}]
    steps: [{at: 10s, kill: thief}]
    expect:
      - who: npc
        within: 2s
        state: done
        that: z_of(thief) > 18 && z_of(thief) < 18.5
        then:
          - {within: 2s, state: first, that: z_of(thief) > 22 && z_of(thief) < 22.5}
          - {within: 3s, state: done}
          - {within: 2.5s, not_before: 1s, state: first}
          - {within: 2s, state: done}
          - {within: 5s, state: first, that: time >= 10 && time < 10.2}

  a trigger can be for one archetype, and tell only whoever set it off:
    triggers: {trap: {at: [15, 0, 10], radius: 1, height: 2}}
    trigger_events: {trap: {enter: snap, by: npc, to: self}}
    archetypes: {other: {brain: npc}}
    actors: {other: {at: [13, 0, 10], radius: 0}, far: {archetype: npc, at: [25, 0, 25]}}
    machines: {npc: {states: {first: {do: {GoTo: "20;0;10"}, to: {done: {on: snap}}}}}}
    duration: 4s
    expect:
      - {who: npc, within: 4s, not_before: 2.5s, state: done}
      - {who: other, never: {state: done}}
      - {who: far, never: {state: done}}

  a cue lasts for its duration:
    machines: {npc: {states: {first: {do: {Play: {cue: bow_down, duration: 2s}}}}}}
    tick_rates: [20, 60]
    expect:
      - {within: 200ms, that: "doing('bow_down')", then: [{within: 2.1s, not_before: 1.95s, state: done, that: "doing('none')"}]}

  a cue waits for the end of a stun:
    machines: {npc: {states: {first: {do: {Play: wave}}}}}
    steps: [{stun: 1s}]
    expect:
      - {within: 1.1s, not_before: 1s, that: "doing('wave')"}

  of several lines it never says the same twice running:
    machines:
      npc:
        states:
          first: {do: {Say: "Halt! | Who goes there?"}, to: done}
          done: {to: {first: silent_for >= 1}}
    seeds: 5
    expect:
      - within: 1.5s
        that: said('Halt!')
        then:
          - {within: 1.3s, that: "said('Who goes there?')"}
          - {within: 1.3s, that: "said('Halt!')"}
          - {within: 1.3s, that: "said('Who goes there?')"}

  with senses it knows only of the items that it could see:
    obstacles: {screen: {at: [12, 0, 10], size: [0.5, 3, 4]}}
    archetypes: {npc: {sight: {range: 8}}}
    pickups:
      hidden: {at: [13, 0, 10], item: key}
      plain: {at: [10, 0, 16], item: key}
      distant: {at: [10, 0, 20], item: potion}
    expect:
      - {within: 500ms, that: "z_of(nearest_item('key')) == 16 && !nearest_item('potion')"}

  it knows of a store that is known to all, and keeps in mind what it is going to:
    obstacles: {screen: {at: [12, 0, 10], size: [0.5, 3, 4]}}
    archetypes: {npc: {sight: {range: 8}}}
    pickups:
      hidden: {at: [13, 0, 10], item: key}
      store: {at: [10, 0, 25], item: potion, known: true}
    machines: {npc: {states: {first: {do: {GoTo: "13;0;10"}}}}}
    expect:
      - {from: 200ms, for: 500ms, always: "nearest_item('key') && nearest_item('potion')"}
