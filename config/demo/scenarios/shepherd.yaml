# `reply` and `intent` stand in for the language model, so these need none.
world: ../world.yaml
actors:
  shepherd: {at: green}

scenarios:
  with no model he turns to listen, says one of his own lines, and goes back to his herd:
    players:
      hero: {at: [37, 0, 51], script: [{wait: 500ms}, {talk_to: shepherd, text: Good evening.}]}
    expect:
      - {who: shepherd, within: 1s, replied: sheep}
      - {who: shepherd, within: 1s, state: listen, then: [{within: 8s, state: tend}]}

  he follows a player who talks him into it, until he is sent back:
    players:
      hero:
        at: [37, 0, 51]
        script:
          - {talk_to: shepherd, text: Wolves! Come with me., reply: Lead on!, intent: follow, arguments: {who: hero}}
          - {talk_to: shepherd, text: Fine weather., reply: For some.}
          - walk_to: [40, 0, 30]
          - wait_until: {who: shepherd, that: distance(hero) < 3}
          - {talk_to: shepherd, text: My mistake., reply: Hmph., intent: go_back}
    expect:
      - who: shepherd
        within: 1s
        replied: Lead on
        then:
          - {within: 40s, state: follow, that: distance('green') > 20}
          - {within: 60s, state: tend, that: distance('green') < 7}

  he takes the herd where he is told to:
    players:
      hero:
        at: [37, 0, 51]
        script:
          - {talk_to: shepherd, text: A parcel has come., reply: At last., intent: visit, arguments: {place: post_office}}
          - {talk_to: shepherd, text: Hurry., reply: All in good time.}
    expect:
      - {who: shepherd, within: 90s, state: visit, that: distance('post_office') < 3}
