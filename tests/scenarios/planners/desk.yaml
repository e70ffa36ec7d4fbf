# NPCs that wait for plans, with a budget so small that there is always a queue and a search half done.
level: {field: 30}
settings: {plan_budget: 1}
seeds: 3
goap:
  cook:
    facts: {raw: , cooked: , fed: }
    actions:
      fetch: {cost: "random(1, 2)", gives: raw, do: {Sleep: 1h}}
      cook: {needs: raw, gives: cooked, do: {Sleep: 1h}}
      eat: {needs: cooked, gives: fed, do: {Sleep: 1h}}
    goals: {live: {wants: fed}}
archetypes:
  cook: {brain: cook, think_rate: 2, health: 1, body_lasts: 0s}

name: those who die in the queue hold nobody up, and those who get their slots get plans of their own
actors:
  doomed: {archetype: cook, count: 10, respawn: 100ms}
  spared: {archetype: cook, count: 10}
steps:
  - {at: 600ms, kill: doomed}
  - {at: 1.3s, remove: doomed}
expect:
  - {count: spared, at_least: 10, within: 8s, not_before: 1s, state: fetch}
  - {count: doomed, at_least: 10, from: 1.4s, within: 8s, state: fetch}
