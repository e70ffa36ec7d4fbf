# Blocks, one-shots, fallbacks and emergencies. An hour is two seconds.
level: {field: 30}
seeds: 3
tick_rates: [20, 60]
settings: {day_length: 48s, start_hour: 6}
markers: {cot: [5, 0, 5], bench: [8, 0, 5], cellar: [5, 0, 8]}
blackboard: {fire: {type: bool, scope: world}, meals: integer, tries: integer, well: {type: bool, initial: true}}
venues:
  bed: {at: cot}
  desk: {at: bench}
archetypes:
  clerk: {brain: day, speed: {walk: 4, run: 6}}
schedules:
  day:
    spread: 0
    blocks:
      sleep: {from: "20:00", to: "08:00", do: {Stay: bed}}
      work: {from: "08:00", to: "20:00", do: {Stay: desk}}
    one_shots:
      lunch: {at: "12:00", within: "3:00", do: [{Script: meals += 1}, {Sleep: 2s}]}
actors:
  clerk: {at: cot, radius: 0}

scenarios:
  a day goes round, and a block holds across midnight:
    duration: 60s
    expect:
      - {until: 3.9s, always: {state: sleep}}
      - {from: 5.5s, until: 11.9s, always: {state: work, that: distance('bench') < 1}}
      - {from: 12.1s, until: 13.9s, always: {state: lunch}}
      - {from: 14.2s, until: 27.9s, always: {state: work}}
      - {from: 30s, until: 51.9s, always: {state: sleep, that: distance('cot') < 1}}
      - {within: 36.1s, not_before: 35.9s, that: day == 2 && hour < 1}
      - {from: 53s, until: 59s, always: {state: work, that: meals == 1}}

  an emergency interrupts, and the day resumes at the right hour:
    schedules:
      day:
        emergencies:
          hide: {when: fire, do: {GoTo: {goal: cellar, gait: run}}}
    steps:
      - {at: 26s, set: {fire: true}}
      - {at: 31s, set: {fire: false}}
    duration: 36s
    expect:
      - {from: 25s, until: 25.9s, always: {state: work}}
      - {from: 28s, until: 30.9s, always: distance('cellar') < 1}
      - {from: 26s, within: 0.1s, state: hide}
      - {from: 26.1s, never: {state: work}}
      - {from: 33s, always: {state: sleep, that: distance('cot') < 1}}

  a more urgent emergency takes over, and a less urgent one waits:
    schedules:
      day:
        emergencies:
          hide: {when: fire, do: {Sleep: 3s}}
          groan: {when: "!well", do: {Sleep: 20s}}
    steps:
      - {at: 1s, who: clerk, set: {well: false}}
      - {at: 2s, set: {fire: true}}
      - {at: 3s, set: {fire: false}}
    duration: 8s
    expect:
      - {from: 1.1s, until: 1.9s, always: {state: groan}}
      - {from: 2.1s, until: 4.9s, always: {state: hide}}
      - {from: 5.2s, always: {state: groan}}

  a machine interrupts a one-shot, which is not repeated:
    archetypes: {clerk: {brain: life}}
    machines:
      life:
        states:
          calm: {do: day, to: [{panic: fire}]}
          panic: {do: {Sleep: 1h}, to: [{calm: "!fire"}]}
    steps:
      - {at: 12.5s, set: {fire: true}}
      - {at: 13s, set: {fire: false}}
    duration: 20s
    expect:
      - {from: 12.6s, until: 12.9s, always: {state: panic}}
      - {from: 13.2s, always: {state: work, that: meals == 1}}

  a one-shot that was held up is begun late, but not too late:
    schedules:
      day:
        emergencies:
          hide: {when: fire, do: {Sleep: 200ms}}
    steps:
      - {at: 11s, set: {fire: true}}
      - {at: 16s, set: {fire: false}}
      - {at: 59s, set: {fire: true}}
      - {at: 67s, set: {fire: false}}
    duration: 70s
    expect:
      - {within: 16.5s, not_before: 16s, state: lunch}
      - {from: 17s, always: meals == 1}

  a failure flushes the queue for the fallback, and the block is tried again later:
    schedules:
      day:
        retry: 1.5s
        fallback: {Sleep: 1s}
        blocks:
          sleep: {do: [{Script: tries += 1}, {ScriptCondition: fire}, {Script: meals = 9}]}
    duration: 3.9s
    expect:
      - {from: 0.3s, until: 0.9s, always: {state: fallback, that: tries == 1}}
      - {within: 1.8s, not_before: 1.5s, that: tries == 2}
      - {never: meals == 9 || tries > 3}

  a block looks at its condition only when its queue is empty:
    schedules:
      day:
        blocks:
          work: {when: well, do: [{Sleep: 3s}]}
          mope: {do: {Sleep: 1h}}
    steps: [{at: 5s, who: clerk, set: {well: false}}]
    duration: 9s
    expect:
      - {from: 4.1s, until: 6.9s, always: {state: work}}
      - {from: 7.2s, always: {state: mope}}

  a block can hold a machine, which its end halts:
    machines:
      toil:
        states:
          file: {do: {Sleep: 1h}, exit: tries += 1}
    schedules:
      day:
        blocks:
          work: {do: toil}
    duration: 30s
    expect:
      - {from: 4.1s, until: 11.9s, always: {state: file, that: tries == 0}}
      - {from: 28.1s, always: {state: sleep, that: tries == 2}}
