run: ./program
tests: [{id: sums, tags: behaviour, exit: 0}]
rubric:
  - id: overall
    levels:
      - Poor
      - {name: Good, when: {tests: sum, tags: behavior, min_share: 80}}
