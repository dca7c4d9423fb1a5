# Mistakes that exit 2 with no results; what they say is in ../snapshots. Then what just works.
unknown-key:
  exit: 2
  assignment: |
    tests:
      - id: a
        dialog: Hello
        limits: {memroy: 1GB}

duplicate-id:
  exit: 2
  assignment: |
    tests:
      - {id: a, dialogue: x}
      - {id: a, dialogue: y}

cycle-in-needs:
  exit: 2
  assignment: |
    tests:
      - {id: a, needs: b, dialogue: x}
      - {id: b, needs: [a, c], dialogue: y}

bad-pattern:
  exit: 2
  assignment: |
    replies: [{when: "(level", send: 2}]
    tests:
      - id: a
        dialogue: |
          Code: {{code:/[A-Z/}}
          Total: {{total:integer}}
          Name: <<Ada

unknown-name:
  exit: 2
  assignment: |
    tests:
      - id: a
        dialogue: |
          {{total:int}} <<= totl + 1>>
          {{_}} <<= _>>
        assert: result == 1

an-input-to-fill-in:
  exit: 2
  assignment: |
    tests:
      - id: a
        dialogue: |
          Capital of {{text1}}? <<= FILL_IN("Oslo")>>

wrong-values:
  exit: 2
  assignment: |
    tests:
      - {id: a, points: -1, think: soon, match: lose, exit: 300, dialogue: x}
      - {id: b, player: "absent.py:play"}

broken-yaml:
  exit: 2
  assignment: |
    tests:
      - id: a
        dialogue: Name: Ada

newer-version:
  exit: 2
  assignment: "version: 2\n"

no-assignment: {exit: 2, args: ada ada}
no-submission: {exit: 2, args: task bo, assignment: &fine "tests: [{id: a, exit: 0}]\n"}
no-such-test: {exit: 2, args: task ada --only b, assignment: *fine}

bom-crlf-and-unquoted-answers:
  program: print(input("Sure? "), input("Level? "), input("Name? "))
  assignment: "\uFEFFreplies:\r\n  - {when: Sure, send: yes}\r\n  - when: Level\r\n    send: 2\r\n\
    tests:\r\n  - id: 1\r\n    dialogue: |\r\n      Name? <<no>>\r\n      yes 2 no\r\n"
