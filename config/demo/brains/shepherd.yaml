# He keeps to the green, unless a player talks him into something, and the herd goes where he does. The intents come from
# a language model, if the server has one.
initial: tend
to:
  - follow: {on: intent_follow}
  - visit: {on: intent_visit}
  - tend: {on: intent_go_back}
  - listen: {on: spoken_to}
states:
  tend:
    enter: "intent = ''"
    do: ../trees/shepherd.xml
  listen:
    do: [{Face: {target: {speaker}}}, {Wait: 6s}]
    to:
      - follow: {on: done, when: intent == 'follow'}
      - visit: {on: done, when: intent == 'visit'}
      - tend
  follow:
    do: {Follow: {target: {intent_who}, keep_following: true}}
    to: [{tend: {after: 1min}}, tend]
  visit:
    do: [{GoTo: {goal: {intent_place}, arrive: 2}}, {Wait: 1min}]
    to: tend
