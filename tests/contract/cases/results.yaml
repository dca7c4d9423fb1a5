# The results, the exit codes and the options of `grade`.
the-documented-shape:
  program: |
    def query_equation(equation):
        while int(input(f"{equation} = ")) != eval(equation):
            print("Keep trying!")
  assignment: |
    version: 1
    name: Math game
    tests:
      - id: feedback-text
        name: Uses the messages
        points: 2
        tags: [wording]
        call: query_equation("5+9+7")
        dialogue: |
          5+9+7 = <<25>>
          Keep trying.
          5+9+7 = <<21>>
      - {id: rest, points: 8, exit: 0}
  verdicts: {feedback-text: failed wrong-output}
  json:
    /version: 1
    /assignment: Math game
    /seed: 1
    /submissions/0/id: ada
    /submissions/0/score: 8
    /submissions/0/max_score: 10
    /submissions/0/tests/0/name: Uses the messages
    /submissions/0/tests/0/tags: [wording]
    /submissions/0/tests/0/score: 0
    /submissions/0/tests/0/max_score: 2
    /submissions/0/tests/0/transcript:
      - note: Calling query_equation("5+9+7")
      - output: "5+9+7 = "
      - input: "25"
      - output: "Keep trying!\n5+9+7 = "

a-limit-then-a-crash-then-wrong-output:
  program: |
    import os, signal, sys, time
    print("wrong", flush=True)
    exec(sys.argv[1])
  assignment: |
    tests:
      - {id: cpu, args: "while True: pass", limits: {cpu: 500ms}, dialogue: right}
      - {id: wall, args: "os.read(os.pipe()[0], 1)", limits: {wall: 1s}, dialogue: right}
      - {id: memory, args: "x = b'x' * (200 << 20); input()", limits: {memory: 64MB}, dialogue: right}
      - {id: output, args: "print('x' * 5000); 1 / 0", limits: {output: 1KB}, dialogue: right}
      - {id: disk, args: "open('f', 'w').write('x' * 9**7); input()", limits: {disk: 1MB}, dialogue: right}
      - {id: processes, args: "[os.fork() for _ in 'abc']; signal.pause()", limits: {processes: 4}, dialogue: right}
      - {id: exception, args: 1 / 0, dialogue: right}
      - {id: signal, args: "os.kill(os.getpid(), signal.SIGSEGV)", dialogue: right}
      - {id: crash-with-right-output, args: 1 / 0, exit: 1, dialogue: "wrong\n..."}
      - {id: output-before-exit-code, args: sys.exit(3), dialogue: right}
  verdicts:
    cpu: failed time-limit
    wall: failed time-limit
    memory: failed memory-limit
    output: failed output-limit
    disk: failed disk-limit
    processes: failed process-limit
    exception: failed crashed
    signal: failed crashed
    crash-with-right-output: failed crashed
    output-before-exit-code: failed wrong-output

a-turn-too-quick-to-be-sampled-is-held-to-the-limits:
  needs_linux: a disk of its own
  program: |
    import os, signal, sys
    input()
    exec(sys.argv[1])
    input()
  assignment: |
    limits: {disk: 100KB, processes: 2}
    exit: waiting
    tests:
      - {id: file, args: "open('f', 'w').write('x' * 200000)", dialogue: "<<>>"}
      - {id: temporary, args: "open(os.environ['TMPDIR'] + '/f', 'w').write('x' * 200000)", dialogue: "<<>>"}
      - {id: deleted, args: "f = open('f', 'w'); os.remove('f'); f.write('x' * 200000)", dialogue: "<<>>"}
      - {id: processes, args: "[os.fork() or signal.pause() for _ in 'ab']", dialogue: "<<>>"}
      - {id: within, args: "open('f', 'w').write('x' * 50000); os.fork() or signal.pause()", dialogue: "<<>>"}
  verdicts:
    file: failed disk-limit
    temporary: failed disk-limit
    deleted: failed disk-limit
    processes: failed process-limit

our-own-files-for-a-call-are-not-the-programs:
  program: |
    def long_text(): return "x" * 50000
    def save(): open("f", "w").write("x" * 50000)
  assignment: |
    limits: {disk: 1KB}
    tests:
      - {id: returns, call: long_text(), assert: ["result | length == 50000"]}
      - {id: writes, call: save()}
  verdicts: {writes: failed disk-limit}

missing-file:
  assignment: |
    run: ./game
    tests: [{id: a, dialogue: "..."}]
  verdicts: {a: failed missing-file}

what-is-not-observed-is-for-a-person:
  files: {task/players.py: "def play(game):\n    game.block('No question was found.')\n"}
  assignment: |
    tests: [{id: unseen, player: "players.py:play"}, {id: fine, exit: 0}]
  verdicts: {unseen: blocked not-observed}
  json: {/submissions/0/review: true, /submissions/0/score: 1}

a-players-bug-is-no-zero:
  files: {task/players.py: "def play(game):\n    return 1 / 0\n"}
  assignment: |
    tests: [{id: buggy, player: "players.py:play"}, {id: wrong, dialogue: a}]
  exit: 3
  verdicts: {buggy: error player-error, wrong: failed wrong-output}
  json: {/submissions/0/score: null}

the-machines-lack-is-no-zero:
  assignment: |
    run: no-such-interpreter main.py
    tests: [{id: a, dialogue: "..."}]
  exit: 3
  verdicts: {a: error grader-error}
  json: {/submissions/0/score: null}

extra-credit-is-on-top:
  assignment: |
    run: echo a
    tests:
      - {id: core, dialogue: a}
      - {id: earned, extra_credit: true, points: 2, dialogue: a}
      - {id: unearned, extra_credit: true, dialogue: b}
  exit: 0
  verdicts: {unearned: failed wrong-output}
  json: {/submissions/0/score: 3, /submissions/0/max_score: 1}

the-seed-decides-and-jobs-do-not:
  program: |
    import os, random, time
    print(random.random(), time.time(), os.urandom(4), {"a", "b", "c"})
  assignment: |
    tests: [{id: a, dialogue: "..."}, {id: b, dialogue: "..."}, {id: c, dialogue: "..."}]
  same_as: [task ada, task ada --jobs 1, task ada --jobs 3 --seed 1, task/assignment.yaml ada]
  differs_from: [task ada --seed 2]

only:
  args: task ada --only second
  assignment: |
    run: echo a
    tests: [{id: first, dialogue: b}, {id: second, points: 2, dialogue: a}]
  json: {/submissions/0/tests/0/id: second, /submissions/0/max_score: 2}

several-submissions-and-a-lone-file:
  program: print("a")
  files: {main.py: print("b")}
  args: task ada main.py
  assignment: |
    tests: [{id: a, dialogue: a}]
  exit: 1
  json: {/submissions/0/score: 1, /submissions/1/id: main, /submissions/1/score: 0}

a-class-by-folder-names:
  files: {class/zoë/main.py: print("b"), class/bo/main.py: print("a")}
  args: task --class class
  assignment: |
    tests: [{id: a, dialogue: a}]
  exit: 1
  json: {/submissions/0/id: bo, /submissions/1/id: zoë, /submissions/1/score: 0}
