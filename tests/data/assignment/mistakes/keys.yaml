nmae: Typos
run: python3 main.py
limits: {cpu: fast, memroy: 1GB, output: 0}
tests:
  - id: a
    dialog: Hello
  - id: b
    points: -1
    points: 2
    match: lose
    exit: 300
    repeat: 0
    colour: red
    stdout: {{n}}
  - stdout: no id
  - id: c
  - id: d
    dialogue: Hello
    stdin: text
