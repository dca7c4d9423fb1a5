# yaml-language-server: $schema=../../schema/assignment.schema.json
# report.py SCORES REPORT reads lines of name,score and writes a summary to a second file.
version: 1
name: Score report
run: python3 report.py
files: [scores.csv]
tests:
  - id: count-and-best
    name: Counts the scores and finds the best
    points: 2
    tags: [behaviour]
    args: [scores.csv, report.txt]
    creates:
      report.txt: |
        Scores: 4
        Best: green (95)
        ...

  - id: average
    name: Gives the average to one decimal place
    points: 2
    tags: [behaviour]
    args: [three.csv, summary.txt]
    files:
      three.csv: |
        north,70
        south,75
        east,72
    creates:
      summary.txt: |
        ...
        Average: {{average:float}}
    assert: average == 72.3
    hint: In Python, // rounds down and / does not.

  - id: missing-file
    name: Says so when the scores are not there
    tags: [behaviour]
    args: [absent.csv, report.txt]
    match: loose
    dialogue: Cannot open absent.csv  # a dialogue takes it from stdout or stderr
    exit: 1

  - id: documented
    name: Has a documented main function
    tags: [style]
    source: {functions: {main: 0}, docstrings: true, header_comment: true}
