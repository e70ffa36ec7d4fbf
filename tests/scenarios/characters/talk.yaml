# A model's reply, on its way through the gate and the filters to the brain.
level: {field: 30}
tick_rates: [10, 30]
markers:
  cellar: [25, 0, 25]
  attic: [5, 0, 25]
factions:
  bandits: {enemies: host}
machines:
  host:
    initial: wait
    to: [{fetch: {on: intent_fetch}}, {point: {on: intent_point}}, {shrug: {on: intent_shrug}}]
    states:
      wait: {}
      fetch: {do: {GoTo: {goal: {intent_from}}}, to: wait}
      point: {do: {Face: {target: {intent_at}}}}
      shrug: {enter: shrugs += 1, do: {Wait: 100ms}, to: wait}
blackboard:
  shrugs: integer
archetypes:
  bandit: {faction: bandits}
  statue: {}
  host:
    brain: host
    faction: host
    health: 10
    sight: {range: 12, cone: 90, near: 0}
    speed: {walk: 4}
    persona:
      prompt: You keep an inn.
      range: 4
      max_line_length: 30
      fallback_lines: ["Eh?"]
      fallback_intent: shrug
      refused_words: [darn, as an AI]
    intents:
      shrug: Show that you do not know
      point: {arguments: {at: entity}}
      fetch:
        arguments:
          from: {type: place, choices: [cellar]}
          bottles: {type: integer, min: 1, max: 3}
          quickly: bool
          label: text
actors:
  host: {at: [10, 0, 10], radius: 0, yaw: 0}
players:
  guest: {at: [10, 0, 12]}

scenarios:
  the brain carries out the intent, and the line is said:
    players:
      guest:
        script:
          - talk_to: host
            text: Wine, please.
            reply: At once.
            intent: fetch
            arguments: {from: cellar, bottles: 2, quickly: true, label: red}
    expect:
      - {who: host, within: 200ms, that: speaker == guest && intent == ''}
      - who: host
        within: 500ms
        not_before: 300ms
        replied: At once.
        state: fetch
        that: intent == 'fetch' && intent_bottles == 2 && intent_quickly && intent_label == 'red'
        then: [{within: 10s, that: distance('cellar') < 1}]

  the same intent twice is noticed twice, and a new one blanks the old arguments:
    players:
      guest:
        script:
          - {talk_to: host, text: "Who?", reply: You., intent: point, arguments: {at: guest}}
          - {talk_to: host, text: "Why?", reply: Well., intent: shrug}
          - wait: 500ms
          - {talk_to: host, text: "How?", reply: Well., intent: shrug}
    expect:
      - {who: host, within: 1s, that: intent_at == guest, then: [{within: 3s, that: "shrugs == 2 && !intent_at"}]}

  each bad reply gives the fallback, and nothing of its own:
    actors:
      bandit: {at: [10, 0, 6], radius: 0}
    players:
      guest:
        script:
          - {talk_to: host, text: a, reply: Bad., after: 2s, outcome: late}
          - {talk_to: host, text: a, reply: Bad., intent: attack, outcome: forbidden_intent}
          - {talk_to: host, text: a, reply: Bad., intent: point, outcome: bad_argument}
          - {talk_to: host, text: a, reply: Bad., intent: shrug, arguments: {hard: true}, outcome: bad_argument}
          - {talk_to: host, text: a, reply: Bad., intent: point, arguments: {at: bandit}, outcome: unknown_entity}
          - talk_to: host
            text: a
            reply: Bad.
            intent: fetch
            arguments: {from: attic, bottles: 1, quickly: false, label: x}
            outcome: bad_argument
          - talk_to: host
            text: a
            reply: Bad.
            intent: fetch
            arguments: {from: cellar, bottles: 1, quickly: false, label: darn}
            outcome: filtered
          - {talk_to: host, text: a, reply: "Bad, DARN it.", intent: point, arguments: {at: guest}, outcome: filtered}
          - {talk_to: host, text: a, reply: "Bad, as\n an ai.", outcome: filtered}
          - {talk_to: host, text: a, reply: " ", outcome: malformed}
          - leave
    duration: 8s
    expect:
      - {who: host, never: {replied: Bad}}
      - {who: host, never: "intent == 'point' || intent == 'fetch'"}
      - {who: guest, within: 8s, present: false, then: [{who: host, within: 1s, that: shrugs == 10}]}

  it can name an enemy whom it sees:
    actors:
      bandit: {at: [10, 0, 16], radius: 0}
    players:
      guest:
        script: [{wait: 1s}, {talk_to: host, text: "Who?", reply: Him!, intent: point, arguments: {at: bandit}}]
    expect: [{who: host, within: 2s, that: intent_at == bandit}]

  a refused word within another is no matter, and a long line is cut after a sentence or a word:
    players:
      guest:
        script:
          - {talk_to: host, text: a, reply: I was darning.}
          - {talk_to: host, text: a, reply: We have no rooms left. Try the barn tonight.}
          - {talk_to: host, text: a, reply: We have no rooms left for the likes of you}
    expect:
      - {who: host, within: 1s, replied: darning, then: [{within: 1s, replied: rooms left.}, {within: 1s, replied: left for...}]}
      - {who: host, for: 2s, never: {replied: Try}}

  talk is refused from too far, to one with no persona, and to the dead:
    actors:
      statue: {at: [12, 0, 12], radius: 0}
    steps: [{at: 500ms, kill: host}]
    players:
      guest:
        at: [10, 0, 15]
        script:
          - {talk_to: host, text: "Hello?", refused: too_far}
          - {talk_to: statue, text: "Hello?", refused: unable}
          - wait: 1s
          - {talk_to: host, text: "Hello?", refused: no_target}
          - leave
    expect: [{who: guest, within: 2s, not_before: 1s, present: false}]

  one who dies before the reply says nothing:
    steps: [{at: 100ms, kill: host}]
    players:
      guest: {script: [{talk_to: host, text: "Hello?", reply: Boo., outcome: abandoned}, leave]}
    expect:
      - {who: host, for: 1s, never: {replied: Boo}}
      - {who: host, for: 1s, never: {replied: Eh}}
      - {who: guest, within: 1s, present: false}
