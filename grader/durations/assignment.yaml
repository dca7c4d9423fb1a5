version: 1
name: Durations
entry: durations.py
tests:
  - {id: unit, suite: tests, tags: behaviour}
