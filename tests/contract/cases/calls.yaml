# `call`, `returns` and `raises` in Python, and what players and assertions see of a value.
returns-is-exact:
  program: |
    import math
    class Agreeable:
        def __eq__(self, other): return True
    class Lying(list):
        def __iter__(self): return iter([1])
    def same(value): return value
    def area(r): print(math.pi * r * r)
  assignment: |
    tests:
      - {id: printed, call: area(3), returns: 28.27, tolerance: 0.01}
      - {id: large, call: math.factorial(25), returns: 15511210043330985984000000}
      - {id: off-by-one, call: math.factorial(21) + 1, returns: 51090942171709440000}
      - {id: float, call: 1 / 11, returns: 0.09090909090909091}
      - {id: near, call: "[math.pi]", returns: [3.14], tolerance: 0.01}
      - {id: nested, call: "same({2: {1}, 'a': (None,)})", returns: "{'a': (None,), 2: {1}}"}
      - {id: yaml, call: "same({'a': [1, 'b']})", returns: {"a": [1, "b"]}}
      - {id: text, call: same("hello"), returns: "hello"}
      - {id: nothing, call: same(None), returns: None}
      - {id: list-for-tuple, call: "same([1, 2])", returns: "(1, 2)"}
      - {id: text-for-number, call: same("4"), returns: 4}
      - {id: text-or-number, call: same("4"), returns: "4"}
      - {id: own-equality, call: Agreeable(), returns: 1}
      - {id: own-iteration, call: Lying(), returns: [1]}
  verdicts:
    printed: failed wrong-output
    off-by-one: failed wrong-output
    list-for-tuple: failed wrong-output
    text-for-number: failed wrong-output
    text-or-number: blocked not-observed
    own-equality: failed wrong-output
    own-iteration: failed wrong-output
  json:
    /submissions/0/tests/0/reason/message: area(3) should return 28.27, but returned None; it printed the answer instead.

classes-and-exceptions:
  program: |
    class Empty(IndexError): pass
    class Stack:
        def __init__(self): self.items = []
        def push(self, item): self.items.append(item)
        def pop(self):
            if not self.items: raise Empty("nothing to pop")
            return self.items.pop()
  assignment: |
    tests:
      - {id: other-class, call: Stack().pop(), raises: KeyError}
      - {id: statements, call: "s = Stack()\nfor n in 2, 5:\n  s.push(n)\ns.pop()", returns: 5}
      - {id: subclass, call: Stack().pop(), raises: IndexError}
      - {id: spelled-out, call: Stack().pop(), dialogue: "...\n{{_}}Empty: nothing to pop"}
      - {id: not-raised, call: Stack().push(1), raises: IndexError}
      - {id: not-defined, call: Queue(), raises: Exception}
      - {id: exits, call: exit(1), raises: SystemExit}
  verdicts: {other-class: failed crashed, not-raised: failed wrong-output, not-defined: failed crashed}

assertions-on-values:
  program: "def same(value): return value"
  assignment: |
    tests:
      - {id: large, call: same(10 ** 50 + 1), assert: result == 10 ** 50 + 1}
      - {id: off-by-one, call: same(10 ** 50 + 1), assert: result == 100000000000000000000000000000000000000000000000000}
      - {id: tuple, call: "same((1, 2))", assert: ["result == (1, 2)", "result == [1, 2]"]}
      - {id: keys, call: "same({9: 4, 2: 1})", assert: ["result | list == [9, 2]", "result == {'2': 1, '9': 4}"]}
      - {id: none-is-not-small, call: same(None), assert: result < 0.01}
      - {id: text-is-not-large, call: same("TODO"), assert: result >= 1}
      - {id: text-is-not-added, call: same("1"), assert: result + 1 == 2}
  verdicts:
    off-by-one: failed assertion
    none-is-not-small: failed assertion
    text-is-not-large: failed assertion
    text-is-not-added: failed assertion

what-can-be-loaded:
  program: |
    import sys
    print(open(sys.argv[1]).read())
    def echo(): print(input().upper())
  files:
    ada/shop/__init__.py: ""
    ada/shop/data.py: PRICE = 3
    ada/shop/view.py: "from .data import PRICE"
    ada/lab.txt: "SIDE = 4"
  assignment: |
    build: cp lab.txt lab.py
    tests:
      - {id: piped, call: echo(), stdin: hi, stdout: HI}
      - {id: piped-and-wrong, call: echo(), stdin: hi, stdout: hi}
      - {id: package, entry: shop/view.py, call: PRICE, returns: 3}
      - {id: built, entry: lab.py, call: SIDE, returns: 4}
  verdicts: {piped-and-wrong: failed wrong-output}

mistakes-in-calls:
  assignment: |
    tests:
      - {id: bracket, call: "add(1, 2", returns: 3}
      - {id: no-literal, call: f(), returns: 1 + 2}
      - {id: both, call: f(), returns: 1, raises: KeyError}
      - {id: no-call, returns: 1}
      - {id: no-result, call: f(), raises: KeyError, assert: result == 1}
      - {id: no-such-language, entry: main.c, call: f()}
      - {id: no-such-check, source: {files: "*.c", functions: f}}
  exit: 2

players-get-values-and-handles:
  program: |
    class Book:
        def __init__(self, title): self.title, self.pages = title, []
        def add(self, page): self.pages.append(page)
        def __len__(self): return len(self.pages)
        def __repr__(self): return f"Book({self.title})"
    def same(value): return value
    def save(): open("out.txt", "wb").write(b"\xef\xbb\xbfa\r\nb\r\n")
  files:
    task/players.py: |
      import re
      def values(game):
          sent = [10 ** 30 + 1, 1 / 11, (1, 2), {3}, {9: b"a", 2: None}]
          back = game.call("same", sent)
          assert back == sent and list(back[4]) == [9, 2] and isinstance(back[2], tuple)
          assert back[2] == [1, 2] and back[4]["9"] == b"a"
      def handles(game):
          book = game.call("Book", "Emma")
          book.add(1)
          assert (len(book), book.title, game.call("same", book).pages) == (1, "Emma", [1])
          assert book == "Book(Emma)" and "Emma" in book and book.startswith("B") and re.match("B", book)
      def no_such_method(game):
          game.call("Book", "Emma").tear()
      def reads(game):
          game.call("save")
          assert game.read("out.txt") == "a\nb\n"
      def passes(game):
          def asserts(game): assert False
          assert not game.passes(asserts) and not game.passes(lambda game: game.credit(0.5, "Half."))
  assignment: |
    tests:
      - {id: values, player: "players.py:values"}
      - {id: handles, player: "players.py:handles"}
      - {id: no-such-method, player: "players.py:no_such_method"}
      - {id: reads, player: "players.py:reads"}
      - {id: passes, player: "players.py:passes"}
  verdicts: {no-such-method: failed crashed}

a-forbidden-name-that-the-student-wrote-in-another-file:
  program: |
    from util import sum
    print(sum([1]), max([1]))
  files:
    ada/util.py: "def sum(items): return eval('1')"
    ada/rough.py: "def max(items): return 1"
  assignment: |
    tests:
      - {id: own, source: {forbidden_calls: sum}}
      - {id: built-in, source: {forbidden_calls: max}}
      - {id: unchecked, source: {forbidden_calls: eval}}
  verdicts: {built-in: failed source-check}
