run: ./program
tests:
  - id: a
    stdout: Total: 5
