run: python3 greet.py
cases:
  as-asked:
    files: {greet.py: &good "print('Hi', input('Name: '))", old.py: "input('Old: ')"}
    start: passed
    greets: passed
  wrapper-folder:
    files: {README.md: "", my work/greet.py: *good}
    start: failed | start-differs | my work/
    greets: passed
  other-case:
    files: {Greet.PY: *good, test_greet.py: "input()"}
    start: failed | start-differs | Greet.PY
    greets: passed
  other-name-among-helpers:
    files: {helper.py: "WORD = 'Hi'", banner.py: "print('*')", hw 1.py: "import helper; print(helper.WORD, input('Name: '))"}
    start: failed | start-differs | hw 1.py
    greets: passed
  runner-beside-a-class:
    files: {greet.py: "def go(): print('Hi', input('Name: '))", run.py: "import greet; greet.go()"}
    start: failed | start-differs | run.py
    greets: passed
  a-crash-is-not-swapped-for-an-old-version:
    files: {greet.py: "\n1 / 0", old.py: *good}
    start: failed | crashed
    greets: failed | crashed | ZeroDivisionError | greet.py:2
  a-module-that-is-a-script:
    assignment: {run: python3 -m pkg.cli, entry: pkg/cli.py}
    files: {main.py: "import game", game.py: *good}
    start: failed | start-differs | python3 main.py
    greets: passed
  nothing-to-start:
    files: {notes.txt: ""}
    start: failed | missing-file
    greets: failed | missing-file | greet.py
  silent:
    files: {greet.py: "def go(): pass"}
    start: failed | prints nothing
    greets: failed | exited-early
  missing-module:
    files: {greet.py: "import not_installed"}
    start: blocked | missing-module
    greets: blocked | missing-module | `not_installed` | greet.py:1
  syntax-error:
    files: {greet.py: "x = 1\nif x print(x)"}
    start: failed | syntax-error
    greets: failed | syntax-error | greet.py:2
  a-syntax-error-in-eval-is-a-crash:
    files: {greet.py: "eval(input('Name: ') + ' +')"}
    start: passed
    greets: failed | crashed | greet.py:1
  debugger:
    files: {greet.py: "name = input('Name: ')\nbreakpoint()\nprint('Hi', name)"}
    start: passed
    greets: blocked | debugger | breakpoint()
  warnings-are-not-output:
    files: {greet.py: "x = 1 is 1; y = '\\d'\nprint('Hi', input('Name: '))"}
    start: passed
    greets: passed
  support-files-fill-gaps-only:
    assignment: {support: {word.py: "WORD = 'Hi'", ask.py: "ASK = 'Ours: '"}}
    files: {greet.py: "import word, ask; print(word.WORD, input(ask.ASK))", ask.py: "ASK = 'Name: '"}
    start: passed
    greets: passed
  another-language:
    options: [--run, sh hi.sh]
    files: {hi.sh: "printf 'Name: '; read name; echo Hi $name"}
    greets: passed
  a-window:
    files: {greet.py: "raise RuntimeError('no display name and no $DISPLAY environment variable')"}
    start: blocked | not-observed
    greets: blocked | no display
  a-mistake-that-an-old-python-would-explain:
    files: {greet.py: "\nint[0]"}
    start: failed | crashed
    greets: failed | crashed | not subscriptable | greet.py:2
  a-thread-crashes-while-the-program-asks:
    files: {greet.py: "import threading\nt = threading.Thread(target=lambda: [][0])\nt.start(); t.join(); input()"}
    start: failed | crashed
    greets: failed | crashed | IndexError | greet.py:2
