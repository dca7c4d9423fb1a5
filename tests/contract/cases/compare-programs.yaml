# `compare` on console programs.
answers-apart-from-wording:
  program: |
    n = int(input("n? "))
    print("Twice", n, "is", n + n)
  files:
    task/model/main.py: &double |
      print(2 * int(input("Number: ")))
  assignment: |
    model: model
    tests:
      - {id: answers, compare: {inputs: [["4"], ["17"]], cases: 8}}
      - {id: wording, match: loose, compare: {inputs: [["4"]], cases: 0}}
  verdicts:
    wording: failed differs-from-model

partial-and-except:
  program: |
    n = int(input())
    print(0 if n == 3 else 2 * n)
  files:
    task/model/main.py: *double
  assignment: |
    model: model
    tests:
      - {id: share, points: 4, partial: true, compare: {inputs: [["1"], ["2"], ["3"], ["4"]], cases: 0}}
      - {id: ruled-out, compare: {inputs: [["1"], ["2"], ["3"]], cases: 0, except: [["3"]]}}
  verdicts:
    share: failed differs-from-model
  json:
    /submissions/0/tests/0/score: 3
    /submissions/0/tests/0/reason/message: With the input "3", the program printed 0 where 6 is right.

arguments-end-of-input-and-files:
  program: |
    import sys
    lines = sys.stdin.readlines()
    print(len(lines), file=open("count.txt", "w"))
    print("Sum:", sum(map(int, lines)) * int(sys.argv[1]))
  files:
    task/model/main.py: |
      import sys
      numbers = [int(line) for line in sys.stdin]
      print("Distinct:", len(set(numbers)), file=open("count.txt", "w"))
      print(sum(numbers) * int(sys.argv[1]))
  assignment: |
    model: model
    tests:
      - {id: distinct, compare: {cases: 0, inputs: [{args: ["2"], lines: ["1", "5", ^D]}, {args: ["3"], lines: ["4", ^D]}]}}
      - {id: repeats, compare: {cases: 0, inputs: [{args: ["2"], lines: ["5", "5", ^D]}, {args: ["3"], lines: ["4", "6", ^D]}]}}
  verdicts:
    repeats: failed differs-from-model

generated-cases:
  program: |
    n = int(input())
    print(2 * n if n < 1000 else n)
  files:
    task/model/main.py: *double
    task/cases.py: |
      def one(random):
          return [str(random.randint(1000, 2000))]
  assignment: |
    model: model
    tests:
      - {id: large, compare: {generate: "cases.py:one", cases: 4}}
  verdicts:
    large: failed differs-from-model

either-model-will-do:
  program: print(int(input()) // 2)
  files:
    task/up/main.py: print((int(input()) + 1) // 2)
    task/down/main.py: print(int(input()) // 2)
  assignment: |
    model: [up, down]
    tests:
      - {id: half, compare: {inputs: [["7"], ["10"]], cases: 4}}

model-fails-on-its-example:
  files:
    task/model/main.py: *double
  assignment: |
    model: model
    tests:
      - {id: a, compare: {inputs: [["four"]]}}
  exit: 2

commands-keep-their-arguments:
  program: |
    total = 0
    while (words := input("? ").split()) != ["stop"]:
        if words == ["show"]:
            print("So far", total)
        else:
            total += {"add": 1, "take": -1}[words[0]] * int(words[1])
  files:
    task/model/main.py: |
      total = 0
      while True:
          command, _, amount = input("> ").partition(" ")
          if command == "stop":
              break
          elif command == "show":
              print(total)
          elif command == "add":
              total += int(amount or 0)
          elif command == "take":
              total -= int(amount or 0)
  assignment: |
    model: model
    tests:
      - {id: a, compare: {inputs: [[add 5, take 2, show, stop], [add 9, show, stop]], cases: 12}}

a-last-answer-is-no-closing-question:
  program: |
    while True:
        print("*" * int(input()))
  files:
    task/model/main.py: print("*" * int(input()))
  assignment: |
    model: model
    tests:
      - {id: a, compare: {inputs: [["2"], ["5"]], cases: 0}}
  verdicts:
    a: failed differs-from-model

input-with-no-last-line-break:
  program: |
    import sys
    print(len(sys.stdin.read().strip()))
  files:
    task/model/main.py: |
      import sys
      print(len(sys.stdin.read()))
  assignment: |
    model: model
    tests:
      - {id: typed, compare: {inputs: [[abc], [a, bcde]], cases: 0}}
      - {id: cut, compare: {inputs: [[abc], [a, bcde]], cases: 4, last_line_break: false}}
      - {id: wording, match: exact, compare: {inputs: [[a, bcde, ^D]], cases: 0, last_line_break: false}}
  verdicts:
    typed: failed differs-from-model

a-prompt-may-hold-what-was-typed:
  program: print(input("Who? "), int(input("Score? ")) * 2)
  files:
    task/model/main.py: |
      name = input("Name: ")
      print(name, 2 * int(input(f"Score for {name}: ")))
  assignment: |
    model: model
    tests:
      - {id: a, compare: {inputs: [[Ann, "15"], [Robert, "40"]], cases: 10}}
  json:
    /submissions/0/tests/0/cases/total: 10

no-third-unit-is-made-up:
  program: print({"m":100, "cm":1}[input()] * int(input()))
  files:
    task/model/main.py: |
      factor = 100 if input("Unit: ") == "m" else 1
      print(factor * int(input("Length: ")))
  assignment: |
    model: model
    tests:
      - {id: a, compare: {inputs: [[m, "15"], [cm, "40"]], cases: 10}}
