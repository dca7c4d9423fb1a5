# What a student reads. The reports are in ../snapshots.
wrong-output:
  program: |
    name = input("Name: ")
    print(f"Hello {name}.")
  assignment: |
    tests:
      - {id: greets, name: Greets by name, hint: Mind the comma., dialogue: "Name: <<Ada>>\nHello, Ada!"}
  verdicts: {greets: failed wrong-output}
  shown: true

a-line-that-may-stand-anywhere:
  program: print("Menu\nTotal = 14\nBye")
  assignment: |
    tests:
      - {id: misspelt, dialogue: "...\nTotal: 12\n..."}
      - {id: absent, dialogue: "...\nYour change is ready.\n..."}
  verdicts: {misspelt: failed wrong-output, absent: failed wrong-output}
  shown: true

text-on-the-wrong-stream:
  program: |
    import sys
    print("Done", file=sys.stderr)
  assignment: |
    tests: [{id: piped, stdout: Done}]
  verdicts: {piped: failed wrong-output}
  shown: true

# The wall limit is an hour, so a grader that waited for it would never finish this case.
an-input-too-many:
  program: |
    while True:
        input("Number: ")
  assignment: |
    limits: {wall: 1h}
    tests: [{id: three, dialogue: "Number: <<1>>\nNumber: <<2>>\nNumber: <<3>>\nSum: 6"}]
  verdicts: {three: failed unexpected-input}
  shown: true

an-early-exit:
  program: input("Number? ")
  assignment: |
    tests: [{id: two, dialogue: "Number? <<1>>\nNumber? <<2>>\nSum: 3"}]
  verdicts: {two: failed exited-early}
  shown: true

a-crash:
  program: |
    import helper
    helper.check(input("Age: "))
  files: {ada/helper.py: "def check(text):\n    raise ValueError(text + ' is no age')\n"}
  assignment: |
    tests: [{id: age, dialogue: "Age: <<ten>>\nTry again."}]
  verdicts: {age: failed crashed}
  json:
    /submissions/0/tests/0/reason/file: helper.py
    /submissions/0/tests/0/reason/line: 2
    /submissions/0/tests/0/reason/message: "The program crashed with ValueError: ten is no age."

# A whole traceback differs between Pythons, so this one is the program's own text.
a-crash-as-it-is-shown:
  program: |
    import sys
    input("Age: ")
    sys.exit('Traceback (most recent call last):\n  File "main.py", line 3, in <module>\n    int(age)\nValueError: no age')
  assignment: |
    tests: [{id: age, dialogue: "Age: <<ten>>\nTry again."}]
  verdicts: {age: failed crashed}
  shown: true

an-endless-loop-behind-a-prompt:
  program: |
    print("Name: ", end="", flush=True)
    while True:
        pass
  assignment: |
    limits: {cpu: 1s}
    tests: [{id: spins, exit: waiting, dialogue: "Name:"}]
  verdicts: {spins: failed time-limit}
  shown: true

an-output-flood:
  program: |
    while True:
        print("Again!")
  assignment: |
    tests: [{id: flood, dialogue: Again!}]
  verdicts: {flood: failed output-limit}
  json:
    /submissions/0/tests/0/reason/message: The program printed more than 1 MB; look for a loop that prints without end.

a-wrong-exit-code-and-a-false-assert:
  assignment: |
    run: echo 7; exit 3
    tests:
      - {id: code, dialogue: "7"}
      - {id: range, exit: 3, dialogue: "{{die:int}}", assert: 1 <= die <= 6}
      - {id: later, needs: range, exit: 3}
  verdicts: {code: failed exit-code, range: failed assertion, later: blocked needs}
  shown: true

a-failed-build:
  files: {ada/compile: "echo 'main.c:3: error: expected ;' >&2; false"}
  assignment: |
    build: sh compile
    run: ./main
    tests: [{id: first, dialogue: a}, {id: second, dialogue: b}]
  verdicts: {first: failed build-failed, second: failed build-failed}
  shown: true

escape-codes-stay-out:
  program: print("\x1b]0;title\x07\x1b[2J\x1b[31mred\x1b[0m \x9b2J \u202eend")
  assignment: |
    tests: [{id: plain, dialogue: green}]
  verdicts: {plain: failed wrong-output}
  shown: true
