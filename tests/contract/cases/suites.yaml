a-case-costs-only-itself:
  needs_linux: the virtual clock
  files:
    task/tests/test_calc.py: |
      import time
      import unittest
      from calc import *

      START = Counter(3)

      class Calc(unittest.TestCase):
          def test_a_wrong(self): self.assertEqual(add(2, 2), 5, "two and two")
          def test_b_exits(self): leave()
          def test_c_hangs(self): spin()
          def test_d_segfaults(self): fault()
          def test_e_raises(self): divide(1, 0)
          def test_f_skips(self): skip()
          def test_g_sleeps(self):
              before = time.time()
              time.sleep(3600)
              self.assertGreater(time.time() - before, 3599)
          def test_h_subtests(self):
              for n in (0, 1):
                  with self.subTest(n=n): self.assertEqual(add(n, n), 0)
          @unittest.skip("next week")
          def test_i_left_out(self): pass

      class SetUpFails(unittest.TestCase):
          @classmethod
          def setUpClass(cls): divide(1, 0)
          def test_any(self): pass

      class Then(unittest.TestCase):
          def test_passes(self): self.assertEqual(START.n, 3)

      unittest.main()
    ada/calc.py: |
      import os, unittest
      def add(a, b): return a + b
      def divide(a, b): return a / b
      def leave(): os._exit(0)
      def fault(): os.kill(os.getpid(), 11)
      def skip(): raise unittest.SkipTest("no")
      def spin():
          while True: pass
      class Counter:
          def __init__(self, n): self.n = n
    ada/tests/test_calc.py: ""
    ada/tests/test_mine.py: "import unittest\nclass M(unittest.TestCase):\n  def test(self): pass"
    ada/unittest.py: raise SystemExit
  assignment: |
    tests: [{id: s, suite: tests, points: 5, limits: {cpu: 100ms}}]
  verdicts:
    s/Calc.test_a_wrong: failed assertion
    s/Calc.test_b_exits: failed exited-early
    s/Calc.test_c_hangs: failed time-limit
    s/Calc.test_d_segfaults: failed crashed
    s/Calc.test_e_raises: failed crashed
    s/Calc.test_f_skips: failed exited-early
    s/Calc.test_h_subtests: failed assertion
    s/SetUpFails.test_any: failed crashed
  json:
    /submissions/0/score: 1
    /submissions/0/max_score: 5
    /submissions/0/tests/0/reason/message: "4 != 5 : two and two"
    /submissions/0/tests/4/reason/file: calc.py
    /submissions/0/tests/4/reason/line: 3

gradescope-decorators:
  files:
    task/test_it.py: |
      import unittest
      from gradescope_utils.autograder_utils.decorators import *
      from gradescope_utils.autograder_utils.files import check_submitted_files
      from shop.cart import total

      class T(unittest.TestCase):
          @weight(2)
          @number("1.10")
          def test_a(self):
              """Hands in the file"""
              self.assertEqual(check_submitted_files(["shop/cart.py"]), [])
              open("/autograder/submission/shop/cart.py").close()
          @number("1.9")
          @partial_credit(4)
          @visibility("after_due_date")
          def test_b(self, set_score=None): set_score(total())
          @weight(1)
          @hide_errors("Look again")
          def test_c(self): self.assertEqual(total(), 99)
          @leaderboard("speed")
          def test_d(self, set_leaderboard_value=None): set_leaderboard_value(1)
    bob/shop/cart.py: "def total(): return 3"
  assignment: |
    run: python3
    tests: [{id: s, suite: test_it.py}]
    rubric: [{id: all, levels: [{name: met, when: {tests: s}}, unmet]}]
  args: task bob
  verdicts:
    s/T.test_b: failed assertion
    s/T.test_c: failed assertion
  json:
    /submissions/0/score: 5
    /submissions/0/max_score: 7
    /submissions/0/rubric/0/level: unmet
    /submissions/0/tests/0/visibility: after_due_date
    /submissions/0/tests/1/name: 1.10) Hands in the file
    /submissions/0/tests/2/reason/message: Look again

a-program-that-does-not-load-meets-the-same-cases:
  files:
    task/test_it.py: &two |
      import unittest, main
      class T(unittest.TestCase):
          def test_a(self): self.assertEqual(main.one(), 1)
          def test_b(self): self.assertEqual(main.one(), 1)
  program: "def one(:"
  assignment: &plain |
    tests: [{id: s, suite: test_it.py}]
  verdicts: {s/T.test_a: failed syntax-error, s/T.test_b: failed syntax-error}

an-exit-while-loading-earns-nothing:
  files: {task/test_it.py: *two}
  program: import os; os._exit(0)
  assignment: *plain
  verdicts: {s/T.test_a: failed exited-early, s/T.test_b: failed exited-early}

replaced-assertions-go-to-a-person:
  files: {task/test_it.py: *two}
  program: |
    import unittest
    unittest.TestCase.assertEqual = print
    def one(): return 2
  assignment: *plain
  verdicts: {s/T.test_a: blocked not-observed, s/T.test_b: blocked not-observed}

a-solution-among-the-tests-is-not-laid:
  files: {task/tests/test_it.py: *two, task/tests/main.py: "def one(): return 1"}
  program: "def one(): return 2"
  assignment: |
    tests: [{id: s, suite: tests}]
  verdicts: {s/T.test_a: failed assertion, s/T.test_b: failed assertion}

a-suite-with-no-case:
  files: {task/test_it.py: import unittest}
  assignment: *plain
  exit: 2

students-tests-against-given-faults:
  files:
    task/model/main.py: |
      def sign(n):
          return (n > 0) - (n < 0)
    task/faults/zero-is-positive/main.py: "def sign(n): return 1 if n >= 0 else -1"
    task/faults/never-negative/main.py: "def sign(n): return int(n > 0)"
    ada/test_half.py: |
      import unittest
      from main import sign
      class T(unittest.TestCase):
          def test_negative(self): self.assertEqual(sign(-4), -1)
    ada/test_peeks.py: |
      import unittest
      class T(unittest.TestCase):
          def test_peek(self): self.fail(open("main.py").read())
    ada/test_exits.py: import os; os._exit(0)
    ada/test_empty.py: ""
  assignment: |
    model: model
    tests:
      - {id: half, student_tests: test_half.py, faults: faults, points: 4}
      - {id: peeks, student_tests: test_peeks.py, faults: faults}
      - {id: exits, student_tests: test_exits.py, faults: faults}
      - {id: empty, student_tests: test_empty.py, faults: faults}
      - {id: absent, student_tests: test_absent.py, faults: [faults/never-negative]}
  verdicts:
    half: failed assertion
    peeks: failed assertion
    exits: failed crashed
    empty: failed assertion
    absent: failed missing-file
  json: {/submissions/0/score: 2}
  shown: true

a-mutant-that-changes-nothing-is-not-asked-for:
  files:
    task/model/main.py: |
      def clamp(n, low, high):
          if n < low:
              return low
          return high if n > high else n

      def is_adult(age):
          return age >= 18

      if __name__ == "__main__":
          print(int(input()) + 1)
    ada/test_all.py: |
      import unittest
      from main import *
      class T(unittest.TestCase):
          def test_clamp(self): self.assertEqual([clamp(n, 2, 5) for n in (0, 3, 9)], [2, 3, 5])
          def test_age(self): self.assertEqual([is_adult(17), is_adult(18)], [False, True])
    ada/test_far.py: |
      import unittest
      from main import *
      class T(unittest.TestCase):
          def test_clamp(self): self.assertEqual([clamp(n, 2, 5) for n in (0, 3, 9)], [2, 3, 5])
          def test_age(self): self.assertEqual([is_adult(17), is_adult(40)], [False, True])
  assignment: |
    model: model
    tests: [{id: all, student_tests: test_all.py}, {id: far, student_tests: test_far.py}]
  verdicts: {far: failed assertion}
  json:
    /submissions/0/tests/1/reason/message: >-
      Your tests caught 4 of 6 faulty versions. These got through: a mistake at a boundary in
      is_adult; a number that is slightly off in is_adult.

student-tests-under-a-longer-name:
  files:
    task/model/cart.py: "def size(): return 1"
    task/counts-twice/cart.py: "def size(): return 2"
    ada/expected.py: "SIZE = 1"
    ada/my_cart_test.py: |
      import unittest, cart, expected
      class Cart(unittest.TestCase):
          def test_size(self): self.assertEqual(cart.size(), expected.SIZE)
  assignment: |
    model: model
    tests: [{id: own, student_tests: cart_test.py, faults: [counts-twice]}]

a-model-that-is-named-like-a-test:
  files:
    task/model/test_scores.py: "def passes(n): return n >= 50"
    task/strict.py: "def passes(n): return n > 50"
    ada/test_mine.py: |
      import unittest
      from test_scores import passes
      class T(unittest.TestCase):
          def test_edge(self): self.assertEqual([passes(49), passes(50)], [False, True])
    ada/test_far.py: |
      import unittest
      from test_scores import passes
      class T(unittest.TestCase):
          def test_far(self): self.assertEqual([passes(0), passes(99)], [False, True])
  assignment: |
    run: python3 test_scores.py
    model: model
    tests:
      - {id: mutants, student_tests: test_mine.py}
      - {id: given, student_tests: test_mine.py, faults: strict.py}
      - {id: far, student_tests: test_far.py}
  verdicts: {far: failed assertion}
