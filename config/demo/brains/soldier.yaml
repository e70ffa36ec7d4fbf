# One of the captain's company. The squad hands out the roles; tokens, queries and layers are in the world file.
states:
  march:
    do: {InFormation: {shape: wedge, do: {Patrol: {route: {beat}}}}}  # only the leader runs the Patrol
    to: [{fight: target}]

  fight:
    to:
      - march: "!target"
      - take_cover: health < 25
      - search: last_known_age > 4
    states:
      take_cover:
        while: health < 25
        do: {GoToSpot: {query: hiding_place, gait: run, every: 2s}}
      suppress:
        while: has_role('suppress')
        do:
          Fallback:
            - - GoToSpot: {query: firing_point, gait: run, face: {target}}
              - Repeat: {num_cycles: 3, do: {Peek: {target: {target}, do: {Sequence: [Reload, {Attack: {target}}]}}}}
            - - Timeout: {msec: 2s, do: {Follow: {target: {target}, gait: run, arrive: 6}}}
              - Reload
              - Attack: {target}
      flank:
        when: has_role('flank') && distance(target) > 8
        do:
          - Say: I'll go round!
          - GoToSpot: {query: flank, gait: run, arrive: 1.5, avoid: watched}
        to: [close_in]
      close_in:
        do:
          WithTokenElse:
            token: melee
            do:
              - Timeout: {msec: 5s, do: {Sequence: [{Follow: {target: {target}, gait: run}}, {Attack: {target}}]}}
              - GoToSpot: {query: ring, gait: run, every: 1s, face: {target}}

  search:
    do: [{ForceSuccess: [{Search: {around: {last_known}, radius: 8, do: {Scan: 2s}}}]}, Forget]
    to: [{fight: sees_target}, march]
