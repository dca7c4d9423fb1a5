tests:
  - {id: a, exit: 0}
  - {id: b, exit: 0}
