# Folders of check50 checks. Each verdict is check50 3.5.0's, unless a comment says otherwise.
programs:
  needs_linux: the virtual clock
  args: checks ada
  files:
    checks/.cs50.yml: "check50: true"
    checks/__init__.py: |
      import io, time, check50
      from check50 import EOF, run

      def case(name, body):
          body.__name__ = name
          check50.check()(body)

      def same(found, wanted):
          if found != wanted:
              raise check50.Mismatch(wanted, found)

      case("rest", lambda: same(run("echo ab; echo cd").stdout("a").stdout(), "b\ncd\n"))
      case("no_echo", lambda: same(run("printf 'p: '; read x; echo $x$x").stdin("q").stdout(), "qq\n"))
      case("colours", lambda: run(r"printf '\033[31mred'").stdout("\x1b[31mred", regex=False))
      case("no_prompt", lambda: run("read x").stdin("q"))
      case("number", lambda: run("echo 'is 42.'").stdout(42))
      case("part_of_number", lambda: run("echo 420").stdout(42))
      case("from_file", lambda: run("echo abc").stdout(io.StringIO("a.c\n")).stdout(EOF))
      case("more_output", lambda: run("echo abc").stdout(EOF))
      case("one_end_of_input", lambda: run("cat; read x; echo $x$x").stdin(EOF, prompt=False).stdin("a", prompt=False).stdout("aa").exit(0))
      case("segfault", lambda: run("kill -SEGV $$").exit())
      case("still_reads", lambda: run("read x").exit())
      case("too_slow", lambda: run("sleep 20").exit())
      case("variables", lambda: run("echo $A", env={"A": "set"}).stdout("set"))
      case("not_built", lambda: run("./absent").exit(0))
      # check50 takes whatever has not ended after 1 s for a program that asks again.
      case("sleeps", lambda: run("sleep 2").reject())
  verdicts:
    no_prompt: failed wrong-output
    part_of_number: failed wrong-output
    more_output: failed wrong-output
    segfault: failed crashed
    still_reads: failed unexpected-input
    too_slow: failed time-limit
    not_built: failed missing-file
    sleeps: failed exited-early

dependencies:
  args: checks ada
  program: "def double(n): return n / 0 if n < 0 else 2 * n"
  files:
    checks/.cs50.yaml: |
      check50:
        files: [!exclude "*", !include "*.py", !exclude old]
    ada/notes.txt: ""
    ada/old/main.py: ""
    checks/data/words.txt: one
    basics/.cs50.yml: "check50: true"
    basics/__init__.py: |
      import os, check50

      @check50.check()
      def first():
          if os.listdir() != ["main.py"]:
              raise check50.Failure(os.listdir())
          check50.include("data")
          return {"n": 4}
    checks/__init__.py: |
      import os, check50, check50.py
      check50.import_checks("../basics")
      from basics import *

      @check50.check(first)
      def removes(state):
          os.remove("data/words.txt")
          if check50.py.import_("main.py").double(state["n"]) != 8:
              raise check50.Failure("wrong")

      @check50.check(first)
      def has_its_own_copy():
          check50.run("cat data/words.txt").stdout("one")

      @check50.check(removes)
      def inherits():
          check50.exists("data/words.txt")

      @check50.check(inherits)
      def skipped():
          pass

      # check50 calls this its own error.
      @check50.check()
      def crashes():
          check50.py.import_("main.py").double(-1)

      @check50.check()
      @check50.hidden("no")
      def secret():
          check50.run("echo 1234").stdout("5678")
  verdicts:
    inherits: failed missing-file
    skipped: blocked needs
    crashes: failed crashed
    secret: failed wrong-output
  json:
    /submissions/0/tests/5/reason/line: 1
    /submissions/0/tests/6/reason: {kind: wrong-output, message: No.}

one-check-brings-its-dependency:
  args: checks ada --only second
  files:
    checks/.cs50.yml: "check50: {checks: mine.py}"
    checks/mine.py: |
      import check50

      @check50.check()
      def first():
          check50.run("touch made").exit(0)

      @check50.check(first)
      def second():
          check50.exists("made")

in-yaml:
  args: checks ada
  program: "print(input() + input())"
  files:
    checks/.cs50.yml: |
      check50:
        checks:
          2 lines joined:
            - {run: python3 main.py, stdin: [a, b], stdout: ab, exit: 0}
          no pattern:
            - {run: python3 main.py, stdin: [a, b], stdout: a.}
  verdicts: {no_pattern: failed wrong-output}
  json: {/submissions/0/tests/0/id: _2_lines_joined}

a-required-file-is-missing:
  args: checks ada
  files:
    checks/.cs50.yml: |
      check50:
        files: [!require other.py]
        checks: {runs: [{run: "true"}]}
  verdicts: {runs: failed missing-file}

our-faults-are-no-grades:
  args: checks ada
  exit: 3
  files:
    checks/.cs50.yml: "check50: true"
    checks/__init__.py: |
      import check50

      @check50.check()
      def has_a_bug():
          int("x")

      @check50.check()
      def lacks_a_tool():
          check50.run("no-such-tool | cat; no-such-tool").exit(127)
  verdicts: {has_a_bug: error assignment-error, lacks_a_tool: error grader-error}
