# `compare` with `calls`, in Python.
the-smallest-call-that-differs:
  program: |
    def largest(numbers):
        best = 0
        for number in numbers:
            best = max(best, number)
        return best
  files: {task/model.py: "def largest(numbers): return max(numbers)"}
  assignment: |
    model: model.py
    tests:
      - {id: negative, compare: {calls: ["largest([3, -1, 2])"]}}
      - {id: none-shown, compare: {calls: ["largest([3, 1, 2])"]}}
      - {id: examples-alone, compare: {calls: ["largest([3, -1, 2])"], cases: 0}}
      - {id: ruled-out, compare: {calls: ["largest([1])", "largest([-1])"], cases: 0, except: ["largest([-1])"]}}
      - {id: half, partial: true, compare: {calls: ["largest([1])", "largest([-1])"], cases: 0}}
  verdicts: {negative: failed differs-from-model, half: failed differs-from-model}
  json:
    /submissions/0/tests/0/reason/message: largest([-1]) should return -1, but returned 0.
    /submissions/0/tests/0/reason/detail: "To see it yourself: python3 -c 'from main import *; print(repr(largest([-1])))'"
    /submissions/0/tests/4/score: 0.5

what-the-handout-leaves-open-is-not-asked:
  files:
    task/model/main.py: |
      def longest(words):
          best = ""
          for word in words:
              if len(word) > len(best): best = word
          return best
      def mode(items): return max(items, key=items.count)
      def is_prime(n): return n > 1 and all(n % d for d in range(2, n))
      def transpose(rows): return [list(column) for column in zip(*rows)]
      def wins(a, b): return (a, b) in [("paper", "rock"), ("rock", "scissors")]
      def find(x, items): return items.index(x) if x in items else -1
      def with_tax(price): return round(price * 1.25, 2)
      def level(mark):
          if mark > 100: return "invalid mark"
          return "pass" if mark >= 60 else "fail"
  program: |
    def longest(words): return sorted(words, key=len)[-1]
    def mode(items): return sorted(set(items), key=items.count)[-1]
    def is_prime(n): return all(n % d for d in range(2, n))
    def transpose(rows): return [[row[at] for row in rows] for at in range(len(rows[0]))]
    def wins(a, b): return {"paper": "rock", "rock": "scissors"}[a] == b
    def find(x, items): return items.index(x)
    def with_tax(price): return int(price * 125 + 0.5) / 100
    def level(mark): return "pass" if mark >= 60 else "fail"
  assignment: |
    model: model
    tests:
      - {id: ties, compare: {calls: ["longest(['ox', 'zebra', 'cat'])"]}}
      - {id: tied-counts, compare: {calls: ["mode([1, 2, 2, 3])", "mode([5, 4, 5])"]}}
      - {id: one, compare: {calls: ["is_prime(2)", "is_prime(9)"]}}
      - {id: no-rows, compare: {cases: 30, calls: ["transpose([[1, 2, 3], [4, 5, 6]])"]}}
      - {id: other-words, compare: {calls: ["wins('rock', 'paper')", "wins('paper', 'rock')"]}}
      - {id: not-found, compare: {calls: ["find(2, [5, 2, 7])"]}}
      - {id: halves, compare: {calls: ["with_tax(10.0)", "with_tax(3.99)"]}}
      - {id: guards, compare: {calls: ["level(85)", "level(20)"]}}

printed-text-state-and-limits:
  files:
    task/model/main.py: |
      def show(a, b): print("The sum is", a + b)
      def show_more(a, b): print("The sum is", a + b)
      def collect(n): return [n]
      def half(n): return n // 2
      def parse(text): return int(text)
    task/cases.py: "def call(rng): return f'half({rng.randrange(9)})'"
  program: |
    def show(a, b): print("Total:", a + b)
    def show_more(a, b): print("Total:", a * b)
    def collect(n, seen=[]):
        seen.append(n)
        return seen
    def half(n):
        while n == 7: pass
        return n // 2
    def parse(text): return int(text) if text.isdigit() else None
  assignment: |
    model: model
    tests:
      - {id: kept, compare: {calls: [collect(3)]}}
      - {id: answers, compare: {calls: ["show(2, 2)", "show(9, 4)"]}}
      - {id: wording, match: exact, compare: {calls: ["show(2, 2)"]}}
      - {id: wrong-answer, compare: {calls: ["show_more(2, 2)"]}}
      - {id: generated, limits: {cpu: 1s}, compare: {generate: "cases.py:call"}}
      - {id: exception, compare: {calls: ["parse('12')", "parse('x')"]}}
  verdicts:
    kept: failed differs-from-model
    wording: failed differs-from-model
    wrong-answer: failed differs-from-model
    generated: failed time-limit
    exception: failed differs-from-model
  json:
    /submissions/0/tests/0/reason/message: >-
      collect(3) should return [3], but returned [2, 3]. It is right as the first call, so something is kept from one call to the next.

a-model-that-crashes-on-its-call:
  files: {task/model.py: "def f(n): return [][n]"}
  assignment: "model: model.py\ntests: [{id: a, compare: {calls: [f(1)]}}]\n"
  exit: 2

a-model-whose-calls-vary:
  files: {task/model.py: "import random\ndef f(n): return random.random()"}
  assignment: "model: model.py\ntests: [{id: a, compare: {calls: [f(1)]}}]\n"
  exit: 2

a-typo-in-an-example-call:
  files: {task/model.py: ""}
  assignment: "model: model.py\ntests: [{id: a, compare: {calls: [\"f([1, 2)\"]}}]\n"
  exit: 2

# As a student kit of version 1 stores them.
recorded-calls:
  program: |
    def pair(n): return (n, 1 / n)
  files:
    task/cases.json: |
      {"version": 1, "seed": 0, "cases": [{"Calls": {"vocabulary": [], "calls": [
        {"call": "pair(0)", "gives": {"Exception": "ZeroDivisionError"}, "printed": ""},
        {"call": "exit()", "gives": "Exit", "printed": ""},
        {"call": "pair(2)", "gives": {"Value": ["tuple", 2, ["float", "0.5"]]}, "printed": ""}]}}]}
  assignment: "tests: [{id: a, compare: {recorded: cases.json}}]\n"
  json: {/submissions/0/tests/0/cases/total: 3}

what-has-no-natural-answer:
  program: |
    def mean(numbers): return sum(numbers) / len(numbers)
    def occurs(text, part): return len(text.split(part)) - 1
    def without(items, at):
        del items[at]
        return items
  files:
    task/model.py: |
      def mean(numbers): return sum(numbers) / len(numbers) if numbers else 0
      def occurs(text, part): return text.count(part)
      def without(items, at): return items[:at] + items[at + 1:]
  assignment: |
    model: model.py
    tests:
      - {id: not-shown, compare: {calls: ["mean([3, 4, 8])", "mean([10, 2])"], cases: 40}}
      - {id: shown, compare: {calls: ["mean([3, 4, 8])", "mean([])"], cases: 0}}
      - {id: looked-for, compare: {calls: ["occurs('banana', 'an')", "occurs('mississippi', 'ss')"]}}
      - {id: index, compare: {calls: ["without([5, 1, 9, 3], 2)", "without([4, 8, 6], 0)"], cases: 30}}
  verdicts: {not-shown: blocked not-observed, shown: failed differs-from-model}
