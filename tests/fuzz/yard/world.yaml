# The world that fuzzed packets, requests and stored files meet. It is small, and has one of everything.
level: yard.map
scripts: [rules.lua]
settings:
  {max_players: 4, max_spawned: 6, max_mirrored: 4, max_obstacles: 4, max_dropped_items: 4, reconnect_grace: 1s,
   path_budget: 100, plan_budget: 2, query_budget: 60, ambient_light: 0.7, day_length: 12s, start_hour: 17}

markers: {green: [10, 0, 9]}
routes: {beat: {points: [[2, 0, 2], {at: [16, 0, 2], wait: 200ms}, [16, 0, 15]]}}
doors: {gate: {at: [20.5, 0, 9.5], size: [3, 2.4, 1], yaw: 90, closes_after: 1s}}
links: {hop: {from: [18, 0, 3], to: [23, 0, 3], duration: 500ms, kind: lift}}
lights: {lamp: {at: [10, 3, 9], range: 8}}
areas: {mud: {at: [5, 0, 13], radius: 2, height: 1}}
obstacles: {cart: {at: [26, 0, 14], size: [2, 2, 2], present: false}}
triggers: {ring: {at: [10, 0, 9], radius: 3, height: 2}}
trigger_events: {ring: {enter: call, by: guard}}

items: {bolt: {}, salve: {heals: 10}}
weapons:
  axe: {damage: 11, stun: 300ms, accuracy: 0.8}
  bow: {damage: 7, ranged: true, ammo: bolt, magazine: 2, aim: 200ms, reload: 500ms}
pickups: {quiver: {at: green, item: bolt, count: 4, respawn: 2s}}
usables: {well: {at: green, heals: 5, cooldown: 1s, light: lamp}}
factions: {watch: {enemies: [player, thieves]}}

blackboard:
  mood: {type: text, replicated: true, external: true}
  debt: {type: integer, replicated: true, external: true}
  load: {type: number, replicated: true, external: true}
  is_wet: {type: bool, replicated: true, external: true}
  friend: {type: entity, replicated: true, external: true}
  errand: {type: position, scope: squad, external: true}
  weather: {type: text, scope: world, replicated: true, external: true}

influence:
  foes: {from: enemies, range: 9, fade: 2s}
  eyes: {from: allies, spread: sight, cone: 200}
  risk: foes + eyes / 4
queries:
  lair: {generator: cover, tests: [{path_length: self, from: 20, to: 0}]}
tokens: {blow: {count: 1, cooldown: 1s}}
squads: {band: {leader: health, roles: {scout: {count: 1, score: x_of(here)}, rest: }}}
venues: {inn: {at: [4, 0, 8], capacity: 1}}
schedules:
  burgher:
    blocks: {sup: {from: 6, to: 22, do: {Stay: {venue: inn, queue_for: 2s}}}}
    fallback: {Wait: {max: 1s}}
utilities:
  whims: {options: {plot: {do: plot}, rounds: {consider: "random(0, 1)", do: rounds}}}
goap:
  plot:
    facts: {rested: , done: }
    actions: {rest: {gives: rested, cost: time, do: {Wait: 200ms}}, act: {needs: rested, gives: done, do: Wander}}
    goals: {finish: {wants: done}}
htn:
  rounds:
    actions: {walk: {do: {Patrol: beat}}, pause: {do: {Wait: 100ms}}}
    tasks: {live: {stroll: [pause, walk]}}
machines:
  host:
    to: [{come: {on: intent_come}}, {cast: {on: call}}]
    states:
      wait: {}
      come: {do: {GoTo: {intent_to}}, to: wait}
      cast: {do: {Remote: {action: hex, target: {friend}, amount: 30, timeout: 1s}}, to: wait}

archetypes:
  player: {health: 30, weapon: axe, carries: {bow: 1, bolt: 9, salve: 1}, body_lasts: 1s}
  guard: {brain: guard.xml, faction: watch, health: 30, weapon: axe, sight: {range: 12, cone: 200}, costs: {mud: 3}}
  thief: {brain: thief.xml, faction: thieves, health: 20, weapon: bow, carries: {bolt: 4}, drops: bolt, sight: {range: 12}}
  schemer: {brain: whims}
  burgher: {brain: burgher}
  sheep: {steering: [{flee: player, range: 6}, {cohesion: 8}]}
  host:
    brain: host
    persona: {prompt: You keep an inn., range: 100, max_line_length: 30, fallback_lines: [Eh], refused_words: [darn]}
    intents:
      come: {arguments: {to: {type: position, within: 50}}}
      point: {arguments: {at: entity}}
      fetch: {arguments: {from: {type: place, choices: [green]}, bottles: {type: integer, min: 1, max: 3}, quickly: bool, label: text}}
    observations: {x: x_of(here), mood: mood, friend: friend}

spawns:
  - {archetype: host, at: [3, 0, 10]}
  - {archetype: guard, count: 3, at: green, radius: 3, squad: band, respawn: 1s}
  - {archetype: thief, at: [15, 0, 15], respawn: 1s}
  - {archetype: schemer, count: 2}
  - {archetype: burgher, count: 2}
  - {archetype: sheep, count: 2}
  - {archetype: player, at: green, radius: 2}
