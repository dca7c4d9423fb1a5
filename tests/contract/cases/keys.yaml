# The keys of assignment.yaml besides `dialogue`.
run-and-args:
  assignment: |
    run: echo a | tr a b
    tests:
      - {id: string-may-use-the-shell, dialogue: b}
      - {id: list-does-not, run: [echo, a, "|", $HOME], dialogue: a | $HOME}
      - {id: args-stay-words, run: "true && printf '[%s]'", args: [a b, $HOME, 007], dialogue: "[a b][$HOME][007]"}

stdin-and-stdout:
  program: |
    import sys
    print(sys.stdin.isatty(), sum(map(int, sys.stdin)))
    print("debug", file=sys.stderr)
  files: {task/in.txt: "4\n5\n", task/out.txt: "False 9\n"}
  assignment: |
    tests:
      - {id: text, stdin: "1\n2\n", stdout: False 3}
      - {id: lines, stdin: [1, 2], stdout: "False {{n:int}}", assert: n == 3}
      - {id: from-files, stdin: {from: in.txt}, stdout: {from: out.txt}}
      - {id: compared-whole, stdin: "1", stdout: "False"}
      - {id: crash, stdin: x, stdout: "..."}
      - {id: exit, stdin: "1", stdout: False 1, exit: 2}
  verdicts: {compared-whole: failed wrong-output, crash: failed crashed, exit: failed exit-code}

files-and-creates:
  program: |
    import sys
    if sys.argv[1:]:
        with open(sys.argv[1], "a") as file:
            file.write(open("data.txt").read() + open("extra.txt").read())
  files: {ada/data.txt: theirs, ada/extra.txt: " kept", ada/out.txt: stale, task/data.txt: ours}
  assignment: |
    files: [data.txt]
    support: {extra.txt: unused}
    tests:
      - {id: laid-over, args: out.txt, creates: {out.txt: ours kept}}
      - {id: own-files, args: out.txt, files: {data.txt: "4"}, creates: {out.txt: "{{n:int}} kept"}, assert: n == 4}
      - {id: matched-like-output, args: out.txt, match: loose, creates: {out.txt: "OURS, KEPT."}}
      - {id: removed-first, creates: [out.txt]}
      - {id: wrong-text, args: out.txt, creates: {out.txt: theirs kept}}
  verdicts: {removed-first: failed missing-file, wrong-text: failed wrong-output}

each-test-has-a-fresh-copy:
  args: task ada --jobs 1
  assignment: |
    run: echo x >> log; cat log
    tests: [{id: first, dialogue: x}, {id: second, dialogue: x}]

call-and-entry:
  program: |
    def area(width, height):
        return width * height

    def ask(prompt):
        return [input(prompt), None]

    print(area(int(input("No guard: ")), 2))
  files: {ada/other.py: "def area(a, b):\n    return 'other'\n"}
  assignment: |
    tests:
      - {id: script-in-run, call: "area(2, 3)", assert: result == 6}
      - {id: entry, entry: other.py, call: "area(2, 3)", assert: result == 'other'}
      - {id: on-the-terminal, call: 'ask("? ")', dialogue: "? <<a>>", assert: "result == ['a', none]"}
      - {id: wrong-value, call: "area(2, 3)", assert: result == 5}
      - {id: raises, call: "area(2)"}
      - {id: absent, call: "volume(2)"}
  verdicts: {wrong-value: failed assertion, raises: failed crashed, absent: failed crashed}

build-runs-once-with-its-own-limits:
  assignment: |
    build: echo built >> log; head -c 5000 /dev/zero | tr '\0' x
    limits: {output: 100}
    run: cat log
    tests: [{id: first, dialogue: built}, {id: second, dialogue: built}]

needs:
  assignment: |
    run: echo a
    tests:
      - {id: later-need, needs: right, dialogue: a}
      - {id: right, dialogue: a}
      - {id: wrong, dialogue: b}
      - {id: blocked, needs: [right, wrong], points: 5, dialogue: a}
      - {id: chain, needs: blocked, dialogue: a}
  verdicts: {wrong: failed wrong-output, blocked: blocked needs, chain: blocked needs}
  json: {/submissions/0/score: 2, /submissions/0/tests/3/score: 0, /submissions/0/review: false}

repeat:
  program: |
    import random
    print(random.randrange(2))
  assignment: |
    tests:
      - {id: always, repeat: 3, dialogue: "{{n:int}}"}
      - {id: heads, repeat: 30, dialogue: "0"}
      - {id: tails, repeat: 30, dialogue: "1"}
  verdicts: {heads: failed wrong-output, tails: failed wrong-output}

visibility-and-hint:
  assignment: |
    run: echo a
    tests:
      - {id: a, dialogue: b, hint: Look again.}
      - {id: b, dialogue: a, visibility: hidden}
      - {id: c, dialogue: a, visibility: after_due_date}
      - {id: d, dialogue: a, visibility: after_published}
  verdicts: {a: failed wrong-output}
  json:
    /submissions/0/tests/0/hint: Look again.
    /submissions/0/tests/0/visibility: visible
    /submissions/0/tests/1/visibility: hidden
    /submissions/0/tests/2/visibility: after_due_date
    /submissions/0/tests/3/visibility: after_published

settings-at-the-top-and-in-a-test:
  needs_linux: the virtual clock
  program: |
    import sys, time
    began = time.time()
    input("GO" * int(open("n").read()))
    print(round(time.time() - began))
    sys.exit(4)
  assignment: |
    limits: {output: 100}
    match: loose
    exit: 4
    think: 5s
    files: {n: "1"}
    tests:
      - {id: top, dialogue: "go <<>>\n5"}
      - {id: think, think: 9s, dialogue: "go <<>>\n9"}
      - {id: limits, files: {n: "90"}, limits: {output: 1KB}, dialogue: "...\n<<>>\n5"}
      - {id: top-limits, files: {n: "90"}, dialogue: "...\n<<>>\n5"}
      - {id: match, match: exact, dialogue: "go <<>>\n5"}
      - {id: exit, exit: 0, dialogue: "go <<>>\n5"}
  verdicts: {top-limits: failed output-limit, match: failed wrong-output, exit: failed exit-code}

clean-environment:
  program: |
    import os, warnings
    warnings.warn("old")
    print(os.environ["LANG"], "INSTRUCTORS_OWN" in os.environ, "\d", 1 is 1)
  assignment: |
    tests: [{id: clean, dialogue: 'C.UTF-8 False \d True'}]

players:
  program: |
    import sys
    def double(n):
        return 2 * n
    if __name__ == "__main__":
        open("log", "a").write(input("? ") + sys.argv[1])
  files:
    task/players.py: |
      def plays(game):
          for word in "ab":
              assert game.start(word).waiting
              turn = game.send(1)
              assert turn.exited and turn.exit_code == 0
          assert game.read("log") == "1a1b" and game.call("double", 4) == 8
          game.note("Seen.")
      def half(game):
          game.credit(0.5, "Half of it.")
      def fails(game):
          game.fail("Not so.")
  assignment: |
    tests:
      - {id: plays, player: "players.py:plays"}
      - {id: half, points: 3, player: "players.py:half"}
      - {id: fails, player: "players.py:fails"}
  verdicts: {half: failed assertion, fails: failed assertion}
  json: {/submissions/0/score: 2.5, /submissions/0/tests/0/notes: [Seen.], /submissions/0/tests/2/reason/message: Not so.}

source-checks-and-a-rubric:
  program: |
    import os
    def main(): eval("1")
  files: {overrides.yaml: "students: {ada: {tests: {calls: 0.5}, rubric: {design: Good}}}"}
  args: task ada --overrides overrides.yaml
  assignment: |
    tests:
      - {id: functions, tags: core, source: {functions: {main: 0}}}
      - {id: imports, source: {forbidden_imports: os}}
      - {id: calls, source: {forbidden_calls: eval}}
    rubric:
      - {id: all, levels: [{name: Best, when: {max_failed: 0}}, {name: Fair, when: {tags: core}}, Poor]}
      - {id: design, person: Is it tidy?, levels: [Good, Poor]}
  verdicts: {imports: failed source-check, calls: failed overridden}
  json: {/submissions/0/score: 1.5, /submissions/0/rubric/0/level: Fair, /submissions/0/rubric/1/level: Good}
