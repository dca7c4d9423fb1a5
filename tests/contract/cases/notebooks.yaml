# A notebook stands in for the script of its name.
run-call-and-compare:
  args: task bea
  assignment: |
    run: python3 lab.ipynb
    model: model.py
    tests:
      - {id: run, dialogue: "4\n"}
      - {id: call, call: half(8), returns: 4}
      - {id: compare, compare: {inputs: [[]], cases: 0}}
      - {id: crash, call: half(None), returns: 0}
  files:
    task/model.py: print(4)
    bea/lab.ipynb: &notebook |
      {"nbformat": 4, "cells": [
        {"cell_type": "markdown", "source": "# Halves"},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "!pip install numpy"]},
        {"cell_type": "code", "source": ["def half(n):\n", "    return n // 2"]},
        {"cell_type": "code", "source": "%%time\ndisplay(half(9))"}]}
  verdicts: {crash: failed crashed}
  json:
    /submissions/0/tests/3/reason/file: lab.ipynb, cell 3
    /submissions/0/tests/3/reason/line: 2

under-another-name:
  args: task bea
  assignment: |
    tests: [{id: run, dialogue: "4\n"}, {id: call, call: half(8), returns: 4}]
  files: {bea/Untitled.ipynb: *notebook}

in-a-source-check:
  args: task bea
  assignment: |
    tests:
      - {id: declared, source: {functions: {half: 1}}}
      - {id: undeclared, source: {functions: double}}
  files: {bea/main.ipynb: *notebook}
  verdicts: {undeclared: failed source-check}

in-a-source-check-beside-a-script:
  args: task bea
  assignment: |
    tests: [{id: declared, source: {files: "*.py", functions: [half, double]}}]
  files: {bea/main.ipynb: *notebook, bea/util.py: "def double(n): return 2 * n"}

rough-work-in-a-source-check:
  args: task bea
  assignment: |
    run: python3 -m lab
    tests:
      - {id: unit, suite: test_lab.py}
      - {id: tidy, source: {files: "*.py", functions: half, forbidden_calls: eval}}
  files:
    bea/lab.ipynb: *notebook
    bea/util.py: ""
    bea/rough.ipynb: '{"cells": [{"cell_type": "code", "source": "eval(input())"}]}'
    task/test_lab.py: |
      import unittest
      from lab import half

      class Half(unittest.TestCase):
          def test_even(self):
              self.assertEqual(half(8), 4)

named-like-a-test:
  args: task bea
  assignment: |
    run: python3 test_scores.py
    tests: [{id: run, dialogue: "4\n"}, {id: call, call: half(8), returns: 4}]
  files: {bea/lab/Test_Scores.ipynb: *notebook}

in-a-suite:
  args: task bea
  assignment: |
    tests: [{id: unit, suite: test_lab.py}]
  files:
    bea/main.ipynb: *notebook
    task/test_lab.py: |
      import unittest
      from main import half

      class Half(unittest.TestCase):
          def test_even(self):
              self.assertEqual(half(8), 4)

          def test_odd(self):
              self.assertEqual(half(9), 4.5)
  verdicts: {unit/Half.test_odd: failed assertion}

damaged:
  args: task bea
  assignment: |
    tests: [{id: run, dialogue: "4\n"}]
  files: {bea/main.ipynb: '{"cells": ['}
  verdicts: {run: blocked damaged-submission}
