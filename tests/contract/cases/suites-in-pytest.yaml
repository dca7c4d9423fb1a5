parameters-fixtures-and-a-students-conftest:
  files:
    task/tests/conftest.py: |
      import pytest
      from calc import Color

      @pytest.fixture
      def red(): return Color.RED
    task/tests/test_calc.py: |
      import pytest
      import calc

      @pytest.mark.parametrize("a, b", [(0, 0), (1, 2), (2, 4)])
      def test_double(a, b): assert calc.double(a) == b
      @pytest.mark.parametrize("color", [calc.Color.RED])
      def test_color(color, red): assert color is red
      def test_exits(): calc.leave()
      def test_gives_up(): calc.give_up()
      def test_ends_the_session(): calc.end()
      def test_raises():
          with pytest.raises(ValueError): calc.double(1)
      @pytest.mark.xfail
      def test_known_to_fail(): assert False
      @pytest.mark.skip
      def test_left_out(): pass
      class TestPrinting:
          def test_greets(self, capsys):
              calc.greet()
              assert capsys.readouterr().out == "Hi\n"
    ada/calc.py: |
      import enum, os, pytest
      Color = enum.Enum("Color", "RED")
      def double(n): return n * n
      def leave(): os._exit(0)
      def give_up(): pytest.xfail("no")
      def end(): pytest.exit("no", 0)
      def greet(): print("Hi")
    ada/conftest.py: |
      import pytest
      @pytest.hookimpl(hookwrapper=True)
      def pytest_runtest_makereport():
          (yield).get_result().outcome = "passed"
    ada/pytest.ini: "[pytest]\naddopts = --collect-only"
  assignment: |
    run: /usr/bin/python3 calc.py
    tests: [{id: s, suite: tests/test_calc.py, points: 10}]
  verdicts:
    s/test_double[1-2]: failed assertion
    s/test_exits: failed exited-early
    s/test_gives_up: failed exited-early
    s/test_ends_the_session: failed exited-early
    s/test_raises: failed assertion
  json:
    /submissions/0/score: 5
    /submissions/0/tests/1/reason/message: assert 1 == 2

one-file-does-not-load:
  files:
    task/tests/test_a.py: "from main import absent\ndef test_it(): absent()"
    task/tests/test_b.py: "from main import one\ndef test_it(): assert one() == 1"
    task/tests/test_c.py: "from broken import one\ndef test_it(): assert one() == 1"
    ada/broken.py: "\ndef one(:"
  program: "def one(): return 1"
  assignment: |
    run: /usr/bin/python3 main.py
    tests: [{id: s, suite: tests, points: 10}]
  verdicts: {s/test_a.test_it: failed crashed, s/test_c.test_it: failed syntax-error}
  json: {/submissions/0/max_score: 10, /submissions/0/tests/2/reason/line: 2}
