# Every key of version 1. Later releases must go on reading this file.
version: 1
name: Every key
run: python3 ./main.py --fast
build: {run: [make, all], limits: {cpu: 10m}}
limits: {cpu: 1.5, memory: 1GiB, output: 64KB}
match: loose
exit: any
think: 100ms
settle: 2m
files: [data, {note.txt: top}]
support: {".": {from: data}}
stand_ins: data
allow: {read: data, write: [/var/empty], network: true}
late: {penalty: 10%}
replies:
  - {when: sure, send: yes}
  - {when: '(?P<low>\d+) to', send: "{{= low}}"}
tests:
  - id: starts
    check: start
    tags: setup
  - id: talks
    name: Talks
    points: 2.5
    tags: [behaviour, wording]
    needs: starts
    repeat: 3
    visibility: after_due_date
    hint: Listen.
    run: [ruby, talk.rb]
    args: [--level, 2]
    limits: {cpu: 30s, processes: 4, disk: 1000}
    match: exact
    exit: waiting
    files: {note.txt: own, copy.txt: data/in.txt}
    replies: {when: level, send: 2}
    dialogue: |
      {{a:int}}? <<= a>>
      ...
    assert: a > 0
  - id: piped
    stdin: [1, 2]
    stdout: {from: data/in.txt}
    creates: {out.txt: "{{n:int}}", log.txt: null}
    exit: 3
    assert: [n == 3]
  - id: calls
    entry: lib.py
    call: area(2, 3)
    assert: result == 6
  - id: plays
    player: players.py:play
    points: 2
    extra_credit: true
  - id: style
    tags: style
    source:
      files: "**/*.py"
      except: tests
      functions: {main: 0, area: null}
      docstrings: true
      header_comment: true
      max_method_lines: 8
      long_methods_allowed: 6
      forbidden_imports: os
      forbidden_calls: [eval]
rubric:
  - id: overall
    name: Assessment
    levels:
      - name: Exemplary
        when: [{max_failed: 0}, {min_extra_credit: 2}]
        person: The code is clear.
      - name: Meets expectations
        when: [{tags: [behaviour, setup]}, {min_share: 80%}]
      - name: Revision needed
        when: {tests: [piped, calls], min_passed: 1}
      - Not assessable
  - id: design
    person: How well is the logic divided?
    levels: [4, 3, 2, 1]
