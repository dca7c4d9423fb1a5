version: 1
name: Testing a queue
model: model
tests:
  - {id: finds-bugs, student_tests: test_waiting.py, points: 10, tags: behaviour}
