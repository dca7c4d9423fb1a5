title: Warm-up
snippets:
  - id: 1
    tier: core
    difficulty: easy
    topic: strings
    code: |
      name = input()
      print(name * 2)
      print(len(name))
    stdin: "ab\n"
    output: |
      abab
      2
    explanation: Multiplying a string repeats it.
    distractors: ["ab2\n2", "abab\n4", "aabb\n2"]
    python: ">=3.8"
  - id: 2
    tier: library
    difficulty: medium
    topic: math
    code: |
      import math
      print(math.sqrt(-1))
    is_error: true
    output: ValueError
    reviewed: spring term
  - id: 3
    code: import turtle
    output: ""
    skip: needs a screen
