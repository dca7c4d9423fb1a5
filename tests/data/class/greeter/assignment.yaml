version: 1
name: Greeter
run: python3 game.py
late: {penalty: 10%}
tests:
  - id: greets
    name: Greets by name
    points: 6
    dialogue: |
      Name? <<Ada>>
      Hello, Ada!
  - id: concealed-id
    name: Concealed name
    points: 4
    visibility: hidden
    hint: Concealed hint
    dialogue: |
      Name? <<Concealed input>>
      Hello, Concealed input!
