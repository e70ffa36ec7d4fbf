# A fox that a learned policy steers. It should keep close to the hen, and away from the dog.
level: field.map
settings: {max_players: 8, max_spawned: 0, max_mirrored: 0}

machines:
  fox:
    initial: wait
    states:
      wait:
        to:
          - run: {on: intent_run}
      run:
        do: {GoTo: {goal: {intent_to}, gait: run}}
        to:
          - run: {on: intent_run}
          - wait
  stroll:
    initial: stroll
    states:
      stroll: {do: Wander}

archetypes:
  fox:
    brain: fox
    speed: {walk: 1.5, run: 4}
    acceleration: 20
    intents:
      run: {description: Run to a point nearby, arguments: {to: {type: position, within: 4}}}
    observations:
      here: here
      hen: position(nearest('hen', 50))
      dog: position(nearest('dog', 50))
      reward: (distance(nearest('hen', 50)) < 3) - (distance(nearest('dog', 50)) < 3)
  hen: {brain: stroll, speed: {walk: 1.5}}
  dog: {brain: stroll, speed: {walk: 2}}

spawns:
  - {archetype: fox}
  - {archetype: hen}
  - {archetype: dog, count: 2}
