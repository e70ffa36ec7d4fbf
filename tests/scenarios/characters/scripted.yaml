# Where talk and commands meet a world's scripts.
level: {field: 20}
scripts: [filter.lua]
archetypes:
  statue: {}
  host:
    persona: {prompt: You keep an inn., max_line_length: 24, fallback_lines: [Pardon]}
actors:
  host: {at: [10, 0, 10], radius: 0}
  statue: {at: [5, 0, 5], radius: 0}
players:
  guest: {at: [10, 0, 12]}

scenarios:
  a rule changes a line, which must still fit, or refuses it:
    players:
      guest:
        script:
          - {talk_to: host, text: a, reply: Ten dollars for a night}
          - {talk_to: host, text: a, reply: The password is fish, outcome: filtered}
    expect:
      - {who: host, within: 1s, replied: Ten gold pieces for a..., then: [{within: 1s, replied: Pardon}]}
      - {who: host, for: 1s, never: {replied: fish}}

  a rule that fails lets no line through:
    expect_error: the filter broke
    players:
      guest: {script: [{talk_to: host, text: a, reply: crash, outcome: filtered}]}
    duration: 1s
    expect: [{who: host, within: 1s, replied: Pardon}]

  a command's event is about those whom it names:
    players:
      guest: {script: [{wait: 200ms}, {command: echo, text: bell, target: host}]}
    expect:
      - {who: host, within: 1s, emitted: bell}
      - {who: guest, within: 1s, emitted: bell}
      - {who: statue, for: 1s, never: {emitted: bell}}
      - {who: host, for: 1s, never: {emitted: gong}}
