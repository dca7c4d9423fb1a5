version: 1
students:
  student-a:
    run: ruby lib/play.rb
    replies: [{when: "(?i)name", send: A}]
    tests:
      talks: {score: 2, comment: Played by hand.}
      piped: 0.5
    rubric:
      overall: {level: Exemplary, comment: Very clear.}
      design: 3
    reviewed: true
  1042:
    score: 8.5
    comment: Agreed in person.
