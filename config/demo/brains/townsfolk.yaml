# The townsfolk's day. An hour takes a minute. Those with no job spend all of it in the streets.
blocks:
  work: {from: "06:00", to: "19:00", when: job != '', do: {Stay: {job}}}
  sleep: {from: "22:00", to: "06:00", when: job != '', do: {Stay: homes}}
  streets: {do: ../trees/villager.xml}

one_shots:
  pray: {at: "12:00", chance: 0.25, when: job != '', do: {Stay: {venue: pews, duration: 20s}}}
  drink: {at: "19:00", chance: 0.5, when: job != '', do: {Stay: {venue: tables, queue_for: 10s, duration: 90s}}}

emergencies:
  scatter:
    when: event('heard_noise')  # a blow, a shot or a stone
    do:
      - Say: Help!|Run!|Murder!
      - FleeFrom: {target: {stimulus}, distance: 18}
      - Play: {cue: cower, duration: 3s}

fallback: {Wander: {max_distance: 8}}
