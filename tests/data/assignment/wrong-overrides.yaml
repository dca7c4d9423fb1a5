students:
  student-a:
    score: 10
    reveiwed: true
    tests: {talk: 1, piped: 1.5}
    rubric: {desing: 3, overall: Exemplery}
