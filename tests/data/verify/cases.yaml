# Snippets that could fool a verifier. `expect` is the right status, and `cause` part of its message.
- {id: words-in-a-set, expect: nondeterministic, cause: hash seed, code: "print({'tea', 'jam'})", output: "{'tea', 'jam'}"}
- {id: joined-set, expect: nondeterministic, cause: hash seed, code: "print(''.join(set('ab')))", output: ab}
- {id: string-hash, expect: nondeterministic, cause: hash seed, code: "print(hash('a') > 0)", output: "True"}
- {id: numbers-in-a-set, expect: ok, code: "print({5, 4})", output: "{4, 5}"}
- {id: set-before-error, expect: nondeterministic, code: "print(set('pqr'))\n[][1]", output: IndexError, is_error: true}
- {id: set-in-message, expect: ok, code: "raise ValueError(set('pqr'))", output: ValueError, is_error: true}
- {id: function-repr, expect: nondeterministic, cause: addresses, code: "print(lambda: 0)", output: x}
- {id: id-of-none, expect: nondeterministic, cause: addresses, code: "print(id(None))", output: x}
- {id: same-id, expect: ok, code: "a = b = [1]\nprint(id(a) == id(b), id(7) == id(7))", output: True True}
- id: objects-in-a-set
  expect: nondeterministic
  cause: addresses
  code: |
    class Pet:
        def __init__(self, name):
            self.name = name
    print([pet.name for pet in {Pet(1), Pet(2)}])
  output: "[1, 2]"
- {id: seeds-for-others, expect: ok, code: "import random\nrandom.seed(3)\nprint(random.randrange(9))", output: 3}
- {id: coin, expect: nondeterministic, cause: randomness, code: "import random\nprint(random.randrange(9))", output: 3}
- {id: own-generator, expect: nondeterministic, cause: randomness, code: "import random\nprint(random.Random().random())", output: x}
- {id: uuid, expect: nondeterministic, cause: randomness, code: "import uuid\nprint(uuid.uuid4())", output: x}
- {id: random-but-steady, expect: ok, code: "import random\nprint(random.random() < 1)", output: "True"}
- {id: weekday, expect: nondeterministic, cause: clock, code: "from datetime import datetime\nprint(datetime.now().weekday())", output: 0}
- {id: century-year, expect: nondeterministic, cause: clock, code: "import time\nprint(time.strftime('%y'))", output: x}
- {id: stopwatch, expect: nondeterministic, cause: clock, code: "import time\nprint(time.perf_counter())", output: x}
- id: clock-but-steady
  expect: ok
  code: |
    import datetime, time
    now = datetime.datetime.now()
    print(type(now), now.year > 2020, abs(now.timestamp() - time.time()) < 3700, time.time)
  output: <class 'datetime.datetime'> True True <built-in function time>
- {id: local-hour, expect: environment-dependent, cause: time zone, code: "import time\nprint(time.localtime(86400).tm_hour)", output: 0}
- {id: utc-hour, expect: ok, code: "import time\nprint(time.gmtime(86400).tm_hour)", output: 0}
- {id: locale, expect: environment-dependent, cause: locale, code: "import locale\nprint(locale.getlocale())", output: x}
- {id: users-locale, expect: environment-dependent, cause: locale, code: "import locale\nlocale.setlocale(locale.LC_ALL, '')\nprint(f'{10000:n}')", output: 10000}
- {id: unused-locale, expect: ok, code: "import locale\nlocale.setlocale(locale.LC_ALL, '')\nprint(2)", output: 2}
- {id: timed-pause, expect: ok, code: "import time\nt = time.monotonic()\ntime.sleep(0.02)\nprint(time.monotonic() - t > 0.01)", output: "True"}
- {id: bad-pause, expect: ok, code: "import time\ntime.sleep(0.01)\ntime.sleep(-1)", output: ValueError, is_error: true}
- {id: folder, expect: environment-dependent, cause: folder, code: "import os\nprint(os.path.basename(os.getcwd()))", output: work}
- {id: own-path, expect: environment-dependent, cause: folder, code: "print(__file__)", output: x}
- {id: process-id, expect: environment-dependent, cause: process id, code: "import os\nprint(os.getpid())", output: x}
- {id: host-name, expect: environment-dependent, cause: host, code: "import platform\nprint(platform.node())", output: x}
- {id: user-name, expect: environment-dependent, cause: host, code: "import getpass\nprint(getpass.getuser())", output: x}
- {id: both-kinds, expect: nondeterministic, code: "import os\nprint(os.getpid(), set('ab'))", output: x}
- {id: lines-run-together, expect: wrong, code: "print('a')\nprint('b')", output: a b}
- {id: lost-space, expect: wrong, code: "print('a', '')", output: a}
- {id: kept-space, expect: ok, code: "print('', 'a', '')", output: " a "}
- {id: lost-blank-line, expect: wrong, code: "print('a\\n')", output: a}
- {id: windows-line-ends, expect: ok, code: "print('a\\r\\nb', end='')", output: "a\nb\n"}
- {id: float-as-typed, expect: ok, code: "print(f'{1.5:.2f}')", output: 1.50}
- {id: other-alphabets, expect: ok, code: "print('жук 🐞')", output: жук 🐞}
- {id: stderr, expect: ok, code: "import sys\nprint('KeyError: 1', file=sys.stderr)", output: ""}
- {id: misleading-message, expect: ok, code: "raise KeyError('x\\nTypeError: y')", output: KeyError, is_error: true}
- {id: faked-traceback, expect: wrong, cause: raises nothing, code: "import sys\nsys.stderr.write('KeyError: 1')", output: KeyError, is_error: true}
- {id: own-class, expect: ok, code: "class Oops(Exception): pass\nraise Oops", output: Oops, is_error: true}
- {id: class-in-module, expect: ok, code: "import struct, statistics\nstatistics.mean([])", output: StatisticsError, is_error: true}
- {id: base-class, expect: wrong, cause: "IndexError, not LookupError", code: "''[0]", output: LookupError, is_error: true}
- {id: own-hook, expect: ok, code: "import sys\nsys.excepthook = lambda *_: 0\n1 / 0", output: ZeroDivisionError, is_error: true}
- {id: bad-indent, expect: ok, code: "if 1:\nprint(1)", output: IndentationError, is_error: true}
- {id: interrupt, expect: ok, code: "import os\nraise KeyboardInterrupt", output: KeyboardInterrupt, is_error: true}
- {id: exit-with-words, expect: ok, code: "import sys\nsys.exit('no')", output: SystemExit, is_error: true}
- {id: exit-as-answer, expect: ok, code: "import sys\nsys.exit()", output: SystemExit, is_error: true}
- {id: no-exit, expect: wrong, code: "import sys", output: SystemExit, is_error: true}
- {id: clean-exit, expect: ok, code: "print(1)\nexit()\nprint(2)", output: 1}
- {id: unmarked-error, expect: wrong, cause: is_error, code: "print(2)\nint('x')", output: 2}
- {id: hard-exit, expect: wrong, cause: status 7, code: "import os\nos._exit(7)", output: SystemExit, is_error: true}
- {id: unflushed, expect: ok, code: "import os\nprint('lost')\nos._exit(0)", output: ""}
- {id: crash, expect: wrong, cause: crashes, code: "import os\nos.abort()", output: ""}
- {id: as-main, expect: ok, code: "import sys\nprint(__name__, len(sys.argv), sys._getframe().f_back)", output: __main__ 1 None}
- {id: finalizer, expect: ok, code: "class A:\n  def __del__(self): print('gone')\na = A()\nprint('end')", output: "end\ngone"}
- {id: open-generator, expect: ok, code: "def g():\n  try: yield\n  finally: print('closed')\nx = g()\nnext(x)", output: closed}
- {id: late-thread, expect: ok, code: "import threading\nthreading.Timer(0.01, print, ['late']).start()", output: late}
- {id: deep-recursion, expect: ok, code: "def f(n): return n and f(n - 1)\nprint(f(995))", output: 0}
- {id: child-process, expect: ok, code: "import os\nos.system('echo child')", output: child}
- {id: left-running, expect: ok, code: "import os\nos.system('sleep 600 &')", output: ""}
- {id: closed-output, expect: ok, code: "import sys\nprint(1)\nsys.stdout.close()", output: 1}
- {id: changes-module, expect: ok, code: "import math\nmath.tau = 3\nprint(math.tau)", output: 3}
- {id: needs-that-change, expect: wrong, code: "import math\nprint(math.tau)", output: 3}
- {id: after-that-change, expect: ok, code: "import math\nprint(round(math.tau))", output: 6}
- {id: leaves-files, expect: ok, code: "for name in ['a', '../a', '../../a']: open(name, 'x')", output: ""}
- {id: empty-folder, expect: ok, code: "import os\nprint(os.listdir(), os.path.exists('../../a'))", output: "[] False"}
- {id: imports-own-file, expect: ok, code: "with open('m.py', 'w') as f: f.write('x = 4')\nimport m\nprint(m.x)", output: 4}
- {id: reads-lines, expect: ok, code: "import sys\nprint(input('? '), sys.stdin.read())", stdin: "a\nb", output: "? a b"}
- {id: reads-nothing, expect: wrong, cause: EOFError, code: "input()", output: ""}
- {id: spins, expect: limit, cause: time limit, code: "while 1:\n  try: pass\n  except BaseException: pass", output: ""}
- {id: floods, expect: limit, cause: output limit, code: "while 1: print('y' * 999)", output: y}
- {id: hoards, expect: limit, cause: memory limit, code: "bytearray(2 ** 33)", output: ""}
- {id: absent-package, expect: missing-module, cause: no_such_package, code: "import no_such_package", output: ""}
- {id: absent-as-answer, expect: ok, code: "import no_such_package", output: ModuleNotFoundError, is_error: true}
- {id: marked, expect: skipped, skip: needs a screen, code: "while 1: pass", output: ""}
- {id: for-python-2, expect: skipped, cause: range, python: "<3", code: "print 1", output: 1}
- {id: bad-range, expect: invalid, cause: range, python: recent, code: "print(1)", output: 1}
- {id: no-output, expect: invalid, cause: output, code: "print(1)"}
- {id: stderr, expect: invalid, cause: duplicate id, code: "print(1)", output: 1}
- {id: core-imports, expect: invalid, cause: imports math, tier: core, code: "def f():\n  import math", output: ""}
- {id: core-says-import, expect: ok, tier: core, code: "print('import math')", output: import math}
- {id: spaced-distractor, expect: invalid, cause: distractor, code: "print(1, 2)", output: 1 2, distractors: [21, 12]}
- {id: naming-distractor, expect: invalid, cause: distractor, code: "{}[0]", output: KeyError, is_error: true, distractors: [no key error]}
