# "What does this print?" snippets that need only the standard library.
# Every output is the same on Python 3.8 to 3.13.
# Check with: gradeline verify snippets/python.yaml
snippets:
  - id: slash-gives-float
    tier: core
    difficulty: easy
    topic: numbers
    code: |
      print(8 / 2, 8 // 2)
    output: "4.0 4"
    explanation: >-
      The / operator gives a float even when the division is exact. // gives an int from two
      ints.
    distractors: ["4 4", "4.0 4.0", "4 0"]

  - id: floor-division-negative
    tier: core
    difficulty: medium
    topic: numbers
    code: |
      print(-7 // 2)
    output: "-4"
    explanation: >-
      // rounds down, not towards zero, and down from -3.5 is -4.
    distractors: ["-3", "-3.5", "3"]

  - id: remainder-negative
    tier: core
    difficulty: medium
    topic: numbers
    code: |
      print(-1 % 5)
    output: "4"
    explanation: >-
      A remainder takes the sign of the divisor. Like a clock with five marks, one step back
      from 0 is 4.
    distractors: ["-1", "1", "-4"]

  - id: round-half-even
    tier: core
    difficulty: medium
    topic: numbers
    code: |
      print(round(2.5), round(3.5))
    output: "2 4"
    explanation: >-
      An exact half rounds to the nearest even number, so that halves don't all push a total
      upwards.
    distractors: ["3 4", "2 3", "3.0 4.0"]

  - id: float-sum-inexact
    tier: core
    difficulty: easy
    topic: numbers
    code: |
      print(0.1 + 0.2 == 0.3, 0.5 + 0.25 == 0.75)
    output: "False True"
    explanation: >-
      Floats are binary. Halves and quarters are stored exactly, but tenths are not, and 0.1 +
      0.2 lands just above 0.3.
    distractors: ["True True", "False False", "True False"]

  - id: int-truncates
    tier: core
    difficulty: easy
    topic: numbers
    code: |
      print(int(3.9), int(-3.9))
    output: "3 -3"
    explanation: >-
      int() drops the fraction, which moves the number towards zero. It does not round to the
      nearest.
    distractors: ["4 -4", "3 -4", "3 3"]

  - id: nan-equals-nothing
    tier: core
    difficulty: tricky
    topic: numbers
    code: |
      x = float("nan")
      print(x == x, x != x)
    output: "False True"
    explanation: >-
      NaN, "not a number", is equal to nothing, not even to itself.
    distractors: ["True False", "False False", "ValueError"]

  - id: float-loses-one
    tier: core
    difficulty: tricky
    topic: numbers
    code: |
      big = 10 ** 20
      print(big + 1 == big, big + 1.0 == big)
    output: "False True"
    explanation: >-
      An int is exact at any size. A float keeps only about 16 digits, so adding 1.0 to a
      21-digit number changes nothing.
    distractors: ["False False", "True True", "OverflowError"]

  - id: comma-in-number
    tier: core
    difficulty: medium
    topic: numbers
    code: |
      price = 1,500
      print(price * 2)
    output: "(1, 500, 1, 500)"
    explanation: >-
      The comma makes the tuple (1, 500), and * repeats a tuple. To group digits, write 1_500.
    distractors: ["3000", "(2, 1000)", "3,000"]

  - id: times-before-plus
    tier: core
    difficulty: easy
    topic: operators
    code: |
      print(2 + 3 * 4 - 1)
    output: "13"
    explanation: >-
      Multiplication comes before addition and subtraction, so this is 2 + 12 - 1.
    distractors: ["19", "15", "11"]

  - id: minus-and-power
    tier: core
    difficulty: medium
    topic: operators
    code: |
      print(-3 ** 2)
    output: "-9"
    explanation: >-
      ** binds more tightly than the minus sign on its left, so this is -(3 ** 2).
    distractors: ["9", "-6", "9.0"]

  - id: power-right-to-left
    tier: core
    difficulty: tricky
    topic: operators
    code: |
      print(2 ** 3 ** 2)
    output: "512"
    explanation: >-
      ** groups from the right: 3 ** 2 is 9, and 2 ** 9 is 512.
    distractors: ["64", "12", "36"]

  - id: caret-is-xor
    tier: core
    difficulty: medium
    topic: operators
    code: |
      print(5 ^ 2)
    output: "7"
    explanation: >-
      ^ is exclusive or on the bits, not a power: 101 and 010 give 111, which is 7.
    distractors: ["25", "10", "3"]

  - id: no-increment
    tier: core
    difficulty: tricky
    topic: operators
    code: |
      n = 5
      ++n
      print(n)
    output: "5"
    explanation: >-
      Python has no ++ operator. ++n is just two plus signs in front of n, and it changes
      nothing.
    distractors: ["6", "7", "SyntaxError"]

  - id: chained-comparison
    tier: core
    difficulty: medium
    topic: operators
    code: |
      print(3 > 2 > 1, (3 > 2) > 1)
    output: "True False"
    explanation: >-
      A chain means 3 > 2 and 2 > 1. With brackets, the first result, True, is compared with
      1, and it is equal, not greater.
    distractors: ["True True", "False False", "False True"]

  - id: equals-plus-typo
    tier: core
    difficulty: medium
    topic: operators
    code: |
      score = 10
      score =+ 3
      print(score)
    output: "3"
    explanation: >-
      =+ is not +=. The line reads as score = +3.
    distractors: ["13", "10", "SyntaxError"]

  - id: times-equals-whole-side
    tier: core
    difficulty: medium
    topic: operators
    code: |
      x = 2
      x *= 3 + 4
      print(x)
    output: "14"
    explanation: >-
      The whole right side is worked out first, so this is x = x * (3 + 4).
    distractors: ["10", "7", "9"]

  - id: assignment-is-not-formula
    tier: core
    difficulty: easy
    topic: variables
    code: |
      a = 3
      b = a + 1
      a = 10
      print(b)
    output: "4"
    explanation: >-
      An assignment stores a value, not a formula. b got 4, and changing a later does not
      touch it.
    distractors: ["11", "10", "a + 1"]

  - id: swap-in-two-steps
    tier: core
    difficulty: easy
    topic: variables
    code: |
      a = 1
      b = 2
      a = b
      b = a
      print(a, b)
    output: "2 2"
    explanation: >-
      After a = b the 1 is gone, so b = a copies the 2 back. To swap, write a, b = b, a.
    distractors: ["2 1", "1 2", "1 1"]

  - id: names-are-case-sensitive
    tier: core
    difficulty: easy
    topic: variables
    is_error: true
    code: |
      Total = 5
      print(total + 1)
    output: "NameError"
    explanation: >-
      Capital letters matter: Total and total are different names, and only the first exists.
    distractors: ["6", "1", "TypeError"]

  - id: result-thrown-away
    tier: core
    difficulty: easy
    topic: variables
    code: |
      lives = 3
      lives - 1
      print(lives)
    output: "3"
    explanation: >-
      lives - 1 works out 2 and throws it away. To keep it, write lives = lives - 1.
    distractors: ["2", "-1", "SyntaxError"]

  - id: builtin-name-reused
    tier: core
    difficulty: medium
    topic: variables
    is_error: true
    code: |
      sum = 0
      sum = sum([1, 2, 3])
      print(sum)
    output: "TypeError"
    explanation: >-
      The first line hides the built-in sum behind the number 0, and a number can't be called.
    distractors: ["6", "0", "NameError"]

  - id: quotes-make-text
    tier: core
    difficulty: easy
    topic: printing
    code: |
      x = 4
      print("x", x)
    output: "x 4"
    explanation: >-
      In quotes, x is just a letter. Without quotes it is the variable.
    distractors: ["4 4", "x x", "\"x\" 4"]

  - id: sep-goes-between
    tier: core
    difficulty: easy
    topic: printing
    code: |
      print(1, 2, 3, sep="-", end="!\n")
    output: "1-2-3!"
    explanation: >-
      sep goes between the values, and end is written once, after the last.
    distractors: ["1-2-3-!", "1!-2!-3!", "-4!"]

  - id: print-inside-print
    tier: core
    difficulty: medium
    topic: printing
    code: |
      print(print("hi"))
    output: |
      hi
      None
    explanation: >-
      The inner print runs first and shows hi. It returns None, which the outer print then
      shows.
    distractors: ["hi", "hi\nhi", "None\nhi"]

  - id: missing-f-prefix
    tier: core
    difficulty: easy
    topic: printing
    code: |
      n = 2
      print("{n} cats")
    output: "{n} cats"
    explanation: >-
      Braces are filled in only in an f-string, and this string has no f before its opening
      quote.
    distractors: ["2 cats", "{2} cats", "n cats"]

  - id: format-rounds
    tier: core
    difficulty: easy
    topic: printing
    code: |
      print(f"{2 / 3:.2f}")
    output: "0.67"
    explanation: >-
      .2f shows two digits after the point, and it rounds rather than cuts.
    distractors: ["0.66", "0.7", ".67"]

  - id: percent-format
    tier: core
    difficulty: medium
    topic: printing
    code: |
      print(f"{0.25:.0%}")
    output: "25%"
    explanation: >-
      The % format multiplies by 100 and adds the sign, and .0 asks for no decimals.
    distractors: ["0%", "0.25%", "25.0%"]

  - id: doubled-braces
    tier: core
    difficulty: tricky
    topic: printing
    code: |
      x = 7
      print(f"{{x}} {x}")
    output: "{x} 7"
    explanation: >-
      In an f-string a doubled brace stands for one plain brace, so the first x is never
      filled in.
    distractors: ["{7} 7", "7 7", "{{x}} 7"]

  - id: plus-joins-digits
    tier: core
    difficulty: easy
    topic: strings
    code: |
      print("2" + "3")
    output: "23"
    explanation: >-
      These are strings, so + joins them end to end.
    distractors: ["5", "2 + 3", "TypeError"]

  - id: string-times-number
    tier: core
    difficulty: easy
    topic: strings
    code: |
      print("1" + "2" * 3)
    output: "1222"
    explanation: >-
      * repeats a string, and it still comes before +, so only the 2 is repeated.
    distractors: ["121212", "7", "TypeError"]

  - id: string-plus-number
    tier: core
    difficulty: easy
    topic: strings
    is_error: true
    code: |
      age = 12
      print("Age" + age)
    output: "TypeError"
    explanation: >-
      + won't join a string and a number. Convert the number with str(age), or use an
      f-string.
    distractors: ["Age12", "Ageage", "ValueError"]

  - id: upper-returns-new
    tier: core
    difficulty: easy
    topic: strings
    code: |
      word = "quiet"
      word.upper()
      print(word)
    output: "quiet"
    explanation: >-
      Strings never change. upper() returns a new string, and here nothing keeps it.
    distractors: ["QUIET", "Quiet", "None"]

  - id: string-item-assignment
    tier: core
    difficulty: easy
    topic: strings
    is_error: true
    code: |
      word = "cat"
      word[0] = "b"
      print(word)
    output: "TypeError"
    explanation: >-
      A string can't be changed in place. Build a new one instead: "b" + word[1:].
    distractors: ["bat", "cat", "bcat"]

  - id: escape-is-one-character
    tier: core
    difficulty: medium
    topic: strings
    code: |
      print(len("a\nb"), len(r"a\nb"))
    output: "3 4"
    explanation: >-
      \n is one character, a newline. In a raw string it stays two: a backslash and an n.
    distractors: ["4 4", "3 3", "2 4"]

  - id: rstrip-takes-characters
    tier: core
    difficulty: tricky
    topic: strings
    code: |
      print("text.txt".rstrip(".txt"))
    output: "te"
    explanation: >-
      rstrip takes a set of characters, not a suffix. It removes every ".", "t" and "x" from
      the right until it meets the "e".
    distractors: ["text", "tex", "e"]

  - id: find-missing-is-truthy
    tier: core
    difficulty: tricky
    topic: strings
    code: |
      if "apple".find("z"):
          print("found")
      else:
          print("missing")
    output: "found"
    explanation: >-
      find returns -1 when the text isn't there, and -1 counts as true. Use "z" in "apple" for
      a yes or no.
    distractors: ["missing", "-1", "ValueError"]

  - id: split-keeps-empty
    tier: core
    difficulty: medium
    topic: strings
    code: |
      print("a,,b".split(","))
    output: "['a', '', 'b']"
    explanation: >-
      With a separator given, split cuts at every one, and between two commas lies an empty
      string.
    distractors: ["['a', 'b']", "['a', ',', 'b']", "['a', None, 'b']"]

  - id: count-without-overlap
    tier: core
    difficulty: tricky
    topic: strings
    code: |
      print("banana".count("ana"))
    output: "1"
    explanation: >-
      count skips past each match before it looks again, so the second "ana", which shares a
      letter with the first, is missed.
    distractors: ["2", "3", "0"]

  - id: missing-comma-joins
    tier: core
    difficulty: tricky
    topic: strings
    code: |
      pets = ["cat", "dog" "fish"]
      print(len(pets))
    output: "2"
    explanation: >-
      A comma is missing, and string literals that stand side by side are joined into one:
      "dogfish".
    distractors: ["3", "10", "SyntaxError"]

  - id: join-goes-between
    tier: core
    difficulty: medium
    topic: strings
    code: |
      print("ab".join("12"))
    output: "1ab2"
    explanation: >-
      The string before the dot is the glue. It goes between the items of the argument, here
      "1" and "2".
    distractors: ["ab12", "a12b", "1ab2ab"]

  - id: int-of-decimal-text
    tier: core
    difficulty: medium
    topic: conversions
    is_error: true
    code: |
      print(int("3.5"))
    output: "ValueError"
    explanation: >-
      int() cuts the fraction off a float, but text must spell a whole number.
      int(float("3.5")) gives 3.
    distractors: ["3", "4", "TypeError"]

  - id: bool-of-text
    tier: core
    difficulty: medium
    topic: conversions
    code: |
      print(bool("False"), bool("0"), bool(""))
    output: "True True False"
    explanation: >-
      bool() doesn't read the text. Only the empty string is false.
    distractors: ["False False False", "False True False", "True False False"]

  - id: equal-across-types
    tier: core
    difficulty: easy
    topic: conversions
    code: |
      print(1 == 1.0, 1 == "1")
    output: "True False"
    explanation: >-
      Numbers are compared by value, whatever their type. A string is never equal to a number.
    distractors: ["True True", "False False", "TypeError"]

  - id: list-of-string
    tier: core
    difficulty: easy
    topic: conversions
    code: |
      print(list("hi"))
    output: "['h', 'i']"
    explanation: >-
      list() loops over what it is given, and a string hands out one character at a time.
    distractors: ["['hi']", "hi", "TypeError"]

  - id: int-with-base
    tier: core
    difficulty: medium
    topic: conversions
    code: |
      print(int("101", 2))
    output: "5"
    explanation: >-
      The second argument is the base that the text is written in. Binary 101 is 4 + 1.
    distractors: ["101", "1100101", "202"]

  - id: str-of-list
    tier: core
    difficulty: tricky
    topic: conversions
    code: |
      print(len(str([1, 2])))
    output: "6"
    explanation: >-
      str gives the list as print shows it, "[1, 2]": two brackets, two digits, a comma and a
      space.
    distractors: ["2", "5", "4"]

  - id: index-from-zero
    tier: core
    difficulty: easy
    topic: slicing
    code: |
      word = "python"
      print(word[1], word[-1])
    output: "y n"
    explanation: >-
      Counting starts at 0 from the front, and at -1 from the back.
    distractors: ["p n", "y o", "p o"]

  - id: slice-stops-early
    tier: core
    difficulty: easy
    topic: slicing
    code: |
      print("planet"[1:4])
    output: "lan"
    explanation: >-
      A slice includes its start and leaves out its stop, so this is positions 1, 2 and 3.
    distractors: ["lane", "plan", "pla"]

  - id: slice-past-end
    tier: core
    difficulty: medium
    topic: slicing
    code: |
      print([1, 2, 3][1:10])
    output: "[2, 3]"
    explanation: >-
      An index past the end is an error, but a slice just stops where the list does.
    distractors: ["[1, 2, 3]", "[]", "IndexError"]

  - id: slice-with-step
    tier: core
    difficulty: easy
    topic: slicing
    code: |
      print("abcdef"[::2])
    output: "ace"
    explanation: >-
      The third part of a slice is the step: start at the beginning and take every second
      letter.
    distractors: ["ab", "bdf", "cdef"]

  - id: slice-backwards
    tier: core
    difficulty: tricky
    topic: slicing
    code: |
      print("abcde"[3:0:-1])
    output: "dcb"
    explanation: >-
      Going backwards, a slice still includes its start (3, "d") and leaves out its stop (0,
      "a").
    distractors: ["dcba", "cba", "cb"]

  - id: slice-minus-zero
    tier: core
    difficulty: tricky
    topic: slicing
    code: |
      items = [1, 2, 3]
      n = 0
      print(items[-n:])
    output: "[1, 2, 3]"
    explanation: >-
      items[-n:] usually means the last n items, but -0 is 0, so this slice starts at the
      front.
    distractors: ["[]", "[3]", "IndexError"]

  - id: slice-assignment-resizes
    tier: core
    difficulty: tricky
    topic: slicing
    code: |
      a = [1, 2, 3, 4]
      a[1:3] = [9]
      print(a)
    output: "[1, 9, 4]"
    explanation: >-
      Assigning to a slice replaces that whole stretch, and the list shrinks or grows to fit.
    distractors: ["[1, 9, 9, 4]", "[1, [9], 4]", "ValueError"]

  - id: index-equal-to-length
    tier: core
    difficulty: easy
    topic: lists
    is_error: true
    code: |
      a = [10, 20, 30]
      print(a[len(a)])
    output: "IndexError"
    explanation: >-
      Three items have the indexes 0, 1 and 2, so len(a) is one past the end.
    distractors: ["30", "3", "None"]

  - id: append-adds-one-item
    tier: core
    difficulty: easy
    topic: lists
    code: |
      a = [1, 2]
      a.append([3, 4])
      print(a)
    output: "[1, 2, [3, 4]]"
    explanation: >-
      append adds exactly one item, even when that item is a list. extend adds the items one
      by one.
    distractors: ["[1, 2, 3, 4]", "[[1, 2], [3, 4]]", "TypeError"]

  - id: list-plus-list
    tier: core
    difficulty: easy
    topic: lists
    code: |
      print([1, 2] + [3, 4])
    output: "[1, 2, 3, 4]"
    explanation: >-
      + joins lists end to end. It doesn't add their items.
    distractors: ["[4, 6]", "[[1, 2], [3, 4]]", "10"]

  - id: remove-by-value
    tier: core
    difficulty: easy
    topic: lists
    code: |
      a = [2, 1, 0, 2]
      a.remove(2)
      print(a)
    output: "[1, 0, 2]"
    explanation: >-
      remove takes a value, not a position, and deletes only the first match.
    distractors: ["[1, 0]", "[2, 1, 2]", "[2, 1, 0]"]

  - id: pop-takes-last
    tier: core
    difficulty: easy
    topic: lists
    code: |
      a = [5, 6, 7]
      print(a.pop(), len(a))
    output: "7 2"
    explanation: >-
      pop() removes the last item and returns it. len runs afterwards and finds two left.
    distractors: ["5 2", "7 3", "None 2"]

  - id: insert-at-minus-one
    tier: core
    difficulty: tricky
    topic: lists
    code: |
      a = [1, 2, 3]
      a.insert(-1, 9)
      print(a)
    output: "[1, 2, 9, 3]"
    explanation: >-
      insert puts the new item before the given position, and position -1 is the last item.
    distractors: ["[1, 2, 3, 9]", "[9, 1, 2, 3]", "[1, 2, 9]"]

  - id: in-checks-one-level
    tier: core
    difficulty: medium
    topic: lists
    code: |
      grid = [[1, 2], [3, 4]]
      print(1 in grid, [3, 4] in grid)
    output: "False True"
    explanation: >-
      in looks only at the list's own items. Those are two lists, and neither equals 1.
    distractors: ["True True", "True False", "False False"]

  - id: list-plus-equals-string
    tier: core
    difficulty: tricky
    topic: lists
    code: |
      names = []
      names += "ab"
      print(names)
    output: "['a', 'b']"
    explanation: >-
      On a list, += works like extend: it loops over the right side, and a string gives its
      characters.
    distractors: ["['ab']", "ValueError", "TypeError"]

  - id: two-names-one-list
    tier: core
    difficulty: easy
    topic: references
    code: |
      a = [1, 2]
      b = a
      b.append(3)
      print(a)
    output: "[1, 2, 3]"
    explanation: >-
      b = a makes no copy. There is one list with two names.
    distractors: ["[1, 2]", "[3, 1, 2]", "[3]"]

  - id: equal-but-not-same
    tier: core
    difficulty: easy
    topic: references
    code: |
      a = [1, 2]
      b = [1, 2]
      print(a == b, a is b)
    output: "True False"
    explanation: >-
      == asks whether the contents match, and is asks whether there is only one object. These
      are two lists.
    distractors: ["True True", "False False", "False True"]

  - id: repeated-row
    tier: core
    difficulty: tricky
    topic: references
    code: |
      grid = [[0, 0]] * 2
      grid[0][0] = 1
      print(grid)
    output: "[[1, 0], [1, 0]]"
    explanation: >-
      * repeats the reference, not the row, so both rows are the same list.
    distractors: ["[[1, 0], [0, 0]]", "[[1, 1], [0, 0]]", "[[1, 0, 0, 0]]"]

  - id: plus-equals-in-place
    tier: core
    difficulty: tricky
    topic: references
    code: |
      a = b = [1]
      a += [2]
      a = a + [3]
      print(b)
    output: "[1, 2]"
    explanation: >-
      += changes the shared list in place. a + [3] builds a new list, which only a gets.
    distractors: ["[1]", "[1, 2, 3]", "[1, 3]"]

  - id: shallow-copy
    tier: core
    difficulty: tricky
    topic: references
    code: |
      a = [[1], [2]]
      b = a.copy()
      b[0].append(9)
      b[1] = [7]
      print(a)
    output: "[[1, 9], [2]]"
    explanation: >-
      copy() makes a new outer list holding the same inner lists. Changing an inner list shows
      in both, but replacing one does not.
    distractors: ["[[1], [2]]", "[[1, 9], [7]]", "[[1], [7]]"]

  - id: parameter-rebound
    tier: core
    difficulty: medium
    topic: references
    code: |
      def reset(items):
          items = []

      a = [1, 2]
      reset(a)
      print(a)
    output: "[1, 2]"
    explanation: >-
      The assignment points the local name at a new list and leaves the caller's alone.
      items.clear() would empty it.
    distractors: ["[]", "None", "[[]]"]

  - id: del-removes-name
    tier: core
    difficulty: medium
    topic: references
    code: |
      a = [1, 2]
      b = a
      del a
      print(b)
    output: "[1, 2]"
    explanation: >-
      del removes the name a, not the list, which lives on under the name b.
    distractors: ["[]", "AttributeError", "NameError"]

  - id: comma-makes-tuple
    tier: core
    difficulty: medium
    topic: tuples
    code: |
      print((5) * 2, (5,) * 2)
    output: "10 (5, 5)"
    explanation: >-
      The comma makes a tuple, not the brackets. (5) is just the number 5.
    distractors: ["(5, 5) (5, 5)", "10 (10,)", "(10) (10,)"]

  - id: tuple-has-no-append
    tier: core
    difficulty: easy
    topic: tuples
    is_error: true
    code: |
      point = (1, 2)
      point.append(3)
      print(point)
    output: "AttributeError"
    explanation: >-
      A tuple can't grow, so it has no append method.
    distractors: ["(1, 2, 3)", "(1, 2)", "[1, 2, 3]"]

  - id: list-inside-tuple
    tier: core
    difficulty: medium
    topic: tuples
    code: |
      t = (1, [2])
      t[1].append(3)
      print(t)
    output: "(1, [2, 3])"
    explanation: >-
      A tuple always holds the same objects, but one of those objects can itself change.
    distractors: ["(1, [2])", "AttributeError", "TypeError"]

  - id: tuples-compare-in-order
    tier: core
    difficulty: medium
    topic: tuples
    code: |
      print((1, 9) < (2, 0), (1, 2) < (1, 2, 0))
    output: "True True"
    explanation: >-
      Tuples compare like words in a dictionary: the first difference decides, and if there is
      none the shorter comes first.
    distractors: ["False True", "True False", "False False"]

  - id: tuple-plus-equals-half-works
    tier: core
    difficulty: tricky
    topic: tuples
    code: |
      t = ([1],)
      try:
          t[0] += [2]
      except TypeError:
          print("oops", t[0])
    output: "oops [1, 2]"
    explanation: >-
      += first extends the list, which works, and then stores it back in the tuple, which
      fails. You get the error and the change.
    distractors: ["oops [1]", "oops [3]", "oops [1, [2]]"]

  - id: right-side-first
    tier: core
    difficulty: easy
    topic: unpacking
    code: |
      a, b = 2, 3
      a, b = b, a + b
      print(a, b)
    output: "3 5"
    explanation: >-
      The whole right side is worked out with the old values before either name changes.
    distractors: ["3 6", "2 5", "5 3"]

  - id: star-collects-list
    tier: core
    difficulty: medium
    topic: unpacking
    code: |
      first, *rest = (1, 2, 3)
      print(rest)
    output: "[2, 3]"
    explanation: >-
      In an assignment the starred name collects what is left over, always as a list.
    distractors: ["(2, 3)", "2", "ValueError"]

  - id: too-many-to-unpack
    tier: core
    difficulty: easy
    topic: unpacking
    is_error: true
    code: |
      x, y = [1, 2, 3]
      print(y)
    output: "ValueError"
    explanation: >-
      Without a starred name, the number of names must match the number of values exactly.
    distractors: ["2", "[2, 3]", "3"]

  - id: star-spreads-arguments
    tier: core
    difficulty: medium
    topic: unpacking
    code: |
      print(*"abc", sep="+")
    output: "a+b+c"
    explanation: >-
      The star spreads the string into three arguments, as if you wrote print("a", "b", "c",
      sep="+").
    distractors: ["abc", "abc+", "TypeError"]

  - id: targets-left-to-right
    tier: core
    difficulty: tricky
    topic: unpacking
    code: |
      a = [0, 0]
      i = 0
      i, a[i] = 1, 5
      print(a)
    output: "[0, 5]"
    explanation: >-
      Targets are assigned from left to right, so i is already 1 when a[i] is set.
    distractors: ["[5, 0]", "[1, 5]", "[5, 5]"]

  - id: missing-key
    tier: core
    difficulty: easy
    topic: dicts
    is_error: true
    code: |
      stock = {"pen": 3}
      print(stock["ink"])
    output: "KeyError"
    explanation: >-
      Square brackets raise an error for a key that isn't there. stock.get("ink") would give
      None.
    distractors: ["None", "0", "IndexError"]

  - id: in-checks-keys
    tier: core
    difficulty: easy
    topic: dicts
    code: |
      d = {"a": 1}
      print("a" in d, 1 in d)
    output: "True False"
    explanation: >-
      in looks at a dict's keys only. For the values, write 1 in d.values().
    distractors: ["True True", "False True", "False False"]

  - id: repeated-key
    tier: core
    difficulty: easy
    topic: dicts
    code: |
      print({"a": 1, "b": 2, "a": 3})
    output: "{'a': 3, 'b': 2}"
    explanation: >-
      A key appears only once. It keeps its first position and takes its last value.
    distractors: ["{'a': 1, 'b': 2}", "{'b': 2, 'a': 3}", "{'a': 1, 'b': 2, 'a': 3}"]

  - id: get-does-not-store
    tier: core
    difficulty: medium
    topic: dicts
    code: |
      d = {}
      print(d.get("x", 5), len(d))
    output: "5 0"
    explanation: >-
      get returns the default for a missing key, but it doesn't add that key to the dict.
    distractors: ["5 1", "TypeError", "KeyError"]

  - id: equal-keys-collapse
    tier: core
    difficulty: tricky
    topic: dicts
    code: |
      d = {1: "a", 1.0: "b", True: "c"}
      print(d)
    output: "{1: 'c'}"
    explanation: >-
      1, 1.0 and True are equal, so they are one key. The first spelling stays and the last
      value wins.
    distractors: ["{True: 'c'}", "{1: 'b', True: 'c'}", "{1: 'a'}"]

  - id: list-as-key
    tier: core
    difficulty: medium
    topic: dicts
    is_error: true
    code: |
      board = {}
      board[[0, 1]] = "X"
      print(len(board))
    output: "TypeError"
    explanation: >-
      A key must be hashable, and a list, which can change, is not. The tuple (0, 1) would
      work.
    distractors: ["1", "2", "KeyError"]

  - id: dict-grows-in-loop
    tier: core
    difficulty: tricky
    topic: dicts
    is_error: true
    code: |
      d = {1: "a"}
      for key in d:
          d[key + 1] = "b"
      print(len(d))
    output: "RuntimeError"
    explanation: >-
      A dict may not change size while a loop is running over it. Loop over list(d) instead.
    distractors: ["2", "1", "KeyError"]

  - id: keys-view-is-live
    tier: core
    difficulty: tricky
    topic: dicts
    code: |
      d = {"a": 1}
      keys = d.keys()
      d["b"] = 2
      print(list(keys))
    output: "['a', 'b']"
    explanation: >-
      keys() is a live view of the dict, not a snapshot, so it shows keys that are added
      later.
    distractors: ["['a']", "['b']", "RuntimeError"]

  - id: max-of-dict
    tier: core
    difficulty: medium
    topic: dicts
    code: |
      votes = {"apple": 9, "pear": 2}
      print(max(votes))
    output: "pear"
    explanation: >-
      max loops over the keys, and "pear" comes later in the alphabet. For the most votes,
      pass key=votes.get.
    distractors: ["apple", "9", "('apple', 9)"]

  - id: loop-unpacks-key
    tier: core
    difficulty: tricky
    topic: dicts
    code: |
      for k, v in {"ab": 1}:
          print(k, v)
    output: "a b"
    explanation: >-
      Without .items() the loop gets only the key, and the two letters of "ab" happen to
      unpack into k and v.
    distractors: ["ab 1", "TypeError", "ValueError"]

  - id: set-drops-repeats
    tier: core
    difficulty: easy
    topic: sets
    code: |
      print(len(set("banana")))
    output: "3"
    explanation: >-
      A set keeps one of each item: b, a and n.
    distractors: ["6", "1", "2"]

  - id: empty-braces
    tier: core
    difficulty: medium
    topic: sets
    code: |
      print(type({}).__name__, type({1}).__name__)
    output: "dict set"
    explanation: >-
      Empty braces make a dict. An empty set is written set().
    distractors: ["set set", "dict dict", "set dict"]

  - id: set-has-no-index
    tier: core
    difficulty: easy
    topic: sets
    is_error: true
    code: |
      s = {10, 20, 30}
      print(s[0])
    output: "TypeError"
    explanation: >-
      A set has no order, so it has no first item and can't be indexed.
    distractors: ["10", "{10}", "KeyError"]

  - id: set-difference
    tier: core
    difficulty: easy
    topic: sets
    code: |
      print({1, 2} - {2, 3})
    output: "{1}"
    explanation: >-
      Subtraction keeps what is in the first set and not in the second. The 3 was never in the
      first.
    distractors: ["{1, 3}", "{-1}", "TypeError"]

  - id: set-order-ignored
    tier: core
    difficulty: easy
    topic: sets
    code: |
      print([1, 2] == [2, 1], {1, 2} == {2, 1})
    output: "False True"
    explanation: >-
      Order is part of a list, but two sets are equal whenever they have the same members.
    distractors: ["True True", "False False", "True False"]

  - id: less-than-is-subset
    tier: core
    difficulty: tricky
    topic: sets
    code: |
      a, b = {1}, {2}
      print(a < b, a > b, a == b)
    output: "False False False"
    explanation: >-
      For sets, < means "is a proper subset of". Neither of these contains the other, and they
      aren't equal.
    distractors: ["True False False", "False False True", "TypeError"]

  - id: true-counts-as-one
    tier: core
    difficulty: easy
    topic: booleans
    code: |
      print(True + True + False)
    output: "2"
    explanation: >-
      True and False are the numbers 1 and 0 when you do arithmetic with them.
    distractors: ["True", "False", "TypeError"]

  - id: or-returns-operand
    tier: core
    difficulty: medium
    topic: booleans
    code: |
      print(0 or 5, 3 or 5)
    output: "5 3"
    explanation: >-
      or doesn't turn its answer into True or False. It returns the left value if that counts
      as true, otherwise the right one.
    distractors: ["True True", "5 5", "5 7"]

  - id: and-before-or
    tier: core
    difficulty: medium
    topic: booleans
    code: |
      print(True or False and False)
    output: "True"
    explanation: >-
      and binds more tightly than or, so this is True or (False and False).
    distractors: ["False", "None", "SyntaxError"]

  - id: and-stops-early
    tier: core
    difficulty: medium
    topic: booleans
    code: |
      n = 0
      print(n != 0 and 10 / n > 1)
    output: "False"
    explanation: >-
      When the left side of and is false, the right side is never run, so nothing is divided.
    distractors: ["True", "TypeError", "ZeroDivisionError"]

  - id: all-of-nothing
    tier: core
    difficulty: tricky
    topic: booleans
    code: |
      print(all([]), any([]))
    output: "True False"
    explanation: >-
      all looks for a false item and any looks for a true one. In an empty list neither finds
      one.
    distractors: ["False False", "True True", "False True"]

  - id: list-holding-zero
    tier: core
    difficulty: medium
    topic: booleans
    code: |
      print(bool([]), bool([0]), bool([[]]))
    output: "False True True"
    explanation: >-
      A list is false only when it is empty. What its items are makes no difference.
    distractors: ["False False False", "False True False", "False False True"]

  - id: in-joins-chain
    tier: core
    difficulty: tricky
    topic: booleans
    code: |
      print(1 in [1] == True)
    output: "False"
    explanation: >-
      in and == chain as < does, so this means (1 in [1]) and ([1] == True). The second part
      is false.
    distractors: ["True", "1", "TypeError"]

  - id: first-true-branch
    tier: core
    difficulty: easy
    topic: conditionals
    code: |
      score = 95
      if score > 50:
          print("pass")
      elif score > 90:
          print("top")
    output: "pass"
    explanation: >-
      Only the first branch whose test is true runs, even if a later one fits better.
    distractors: ["top", "pass\ntop", "top\npass"]

  - id: else-belongs-to-last-if
    tier: core
    difficulty: easy
    topic: conditionals
    code: |
      n = 5
      if n > 1:
          print("A")
      if n > 9:
          print("B")
      else:
          print("C")
    output: |
      A
      C
    explanation: >-
      These are two separate if statements, and the else belongs only to the second.
    distractors: ["A", "C", "A\nB"]

  - id: or-with-bare-string
    tier: core
    difficulty: medium
    topic: conditionals
    code: |
      answer = "no"
      if answer == "y" or "yes":
          print("go")
      else:
          print("stop")
    output: "go"
    explanation: >-
      The test reads (answer == "y") or "yes", and a non-empty string always counts as true.
    distractors: ["stop", "no", "SyntaxError"]

  - id: conditional-expression-reach
    tier: core
    difficulty: tricky
    topic: conditionals
    code: |
      member = False
      print(10 + 5 if member else 0)
    output: "0"
    explanation: >-
      if and else bind more loosely than +, so the choice is between 10 + 5 and 0.
    distractors: ["10", "15", "5"]

  - id: truthy-is-not-true
    tier: core
    difficulty: medium
    topic: conditionals
    code: |
      n = 2
      if n == True:
          print("A")
      elif n:
          print("B")
    output: "B"
    explanation: >-
      2 counts as true in a test, but it isn't equal to True, whose value is 1.
    distractors: ["A", "A\nB", "TypeError"]

  - id: range-leaves-out-stop
    tier: core
    difficulty: easy
    topic: loops
    code: |
      total = 0
      for n in range(1, 4):
          total += n
      print(total)
    output: "6"
    explanation: >-
      range(1, 4) stops before 4, so the sum is 1 + 2 + 3.
    distractors: ["10", "3", "4"]

  - id: range-does-not-turn-round
    tier: core
    difficulty: medium
    topic: loops
    code: |
      print(list(range(3, 0)))
    output: "[]"
    explanation: >-
      range counts upwards unless you give it a negative step, and 3 is already past the stop.
    distractors: ["[3, 2, 1]", "[3, 2, 1, 0]", "ValueError"]

  - id: total-reset-in-loop
    tier: core
    difficulty: easy
    topic: loops
    code: |
      for n in [1, 2, 3]:
          total = 0
          total += n
      print(total)
    output: "3"
    explanation: >-
      total goes back to 0 on every pass, so only the last number is left. Set it before the
      loop.
    distractors: ["6", "0", "1"]

  - id: while-overshoots
    tier: core
    difficulty: easy
    topic: loops
    code: |
      n = 1
      while n < 10:
          n *= 2
      print(n)
    output: "16"
    explanation: >-
      8 still passes the test and is doubled. The loop ends only when the test fails, at 16.
    distractors: ["8", "10", "32"]

  - id: continue-skips-one
    tier: core
    difficulty: easy
    topic: loops
    code: |
      for letter in "abc":
          if letter == "b":
              continue
          print(letter)
    output: |
      a
      c
    explanation: >-
      continue skips the rest of this pass only, and the loop goes on with the next letter.
    distractors: ["a", "b", "a\nb\nc"]

  - id: break-inner-only
    tier: core
    difficulty: medium
    topic: loops
    code: |
      count = 0
      for i in range(3):
          for j in range(3):
              count += 1
              break
      print(count)
    output: "3"
    explanation: >-
      break leaves only the innermost loop. The outer loop still makes three passes.
    distractors: ["1", "9", "0"]

  - id: loop-else
    tier: core
    difficulty: tricky
    topic: loops
    code: |
      for n in [1, 3]:
          if n % 2 == 0:
              break
      else:
          print("odd")
      print(n)
    output: |
      odd
      3
    explanation: >-
      A loop's else runs once, when the loop finishes without a break.
    distractors: ["3", "odd\nodd\n3", "SyntaxError"]

  - id: remove-while-looping
    tier: core
    difficulty: tricky
    topic: loops
    code: |
      a = [1, 2, 3, 4]
      for n in a:
          a.remove(n)
      print(a)
    output: "[2, 4]"
    explanation: >-
      Each removal shifts the rest to the left while the loop moves one place to the right, so
      every second item is skipped.
    distractors: ["[]", "IndexError", "RuntimeError"]

  - id: loop-variable-is-not-slot
    tier: core
    difficulty: medium
    topic: loops
    code: |
      a = [1, 2, 3]
      for n in a:
          n *= 2
      print(a)
    output: "[1, 2, 3]"
    explanation: >-
      n *= 2 points the name n at a new number. Nothing is stored back in the list.
    distractors: ["[2, 4, 6]", "[1, 2, 6]", "[1, 2, 3, 1, 2, 3]"]

  - id: range-fixed-at-start
    tier: core
    difficulty: medium
    topic: loops
    code: |
      n = 3
      for i in range(n):
          n -= 1
          print(i)
    output: |
      0
      1
      2
    explanation: >-
      range(n) is worked out once, before the first pass. Changing n afterwards doesn't
      shorten the loop.
    distractors: ["0\n1", "1\n2\n3", "2\n1\n0"]

  - id: no-return-gives-none
    tier: core
    difficulty: easy
    topic: functions
    code: |
      def double(n):
          n * 2

      print(double(4))
    output: "None"
    explanation: >-
      The function works out 8 but never returns it, and a function without a return gives
      None.
    distractors: ["8", "4", "SyntaxError"]

  - id: return-ends-loop
    tier: core
    difficulty: easy
    topic: functions
    code: |
      def total(numbers):
          t = 0
          for n in numbers:
              t += n
              return t

      print(total([4, 5, 6]))
    output: "4"
    explanation: >-
      The return is inside the loop, so the function ends during the first pass.
    distractors: ["15", "6", "4\n9\n15"]

  - id: named-but-not-called
    tier: core
    difficulty: easy
    topic: functions
    code: |
      def greet():
          print("hi")

      greet
      print("bye")
    output: "bye"
    explanation: >-
      Without brackets, greet only names the function. It takes greet() to run it.
    distractors: ["hi\nbye", "bye\nhi", "TypeError"]

  - id: arguments-by-position
    tier: core
    difficulty: easy
    topic: functions
    code: |
      def minus(a, b):
          return a - b

      a, b = 5, 2
      print(minus(b, a))
    output: "-3"
    explanation: >-
      Arguments are matched by position, whatever the caller's variables are named. Inside, a
      is 2 and b is 5.
    distractors: ["3", "7", "TypeError"]

  - id: shared-default-list
    tier: core
    difficulty: tricky
    topic: functions
    code: |
      def add(x, bag=[]):
          bag.append(x)
          return bag

      add(1)
      print(add(2))
    output: "[1, 2]"
    explanation: >-
      The default list is made once, when def runs, and every call that leaves out bag shares
      it.
    distractors: ["[2]", "[1]", "[[1], 2]"]

  - id: default-fixed-at-def
    tier: core
    difficulty: medium
    topic: functions
    code: |
      rate = 2
      def scale(n, by=rate):
          return n * by

      rate = 10
      print(scale(3))
    output: "6"
    explanation: >-
      A default is worked out when the function is defined, and rate was 2 then.
    distractors: ["30", "3", "NameError"]

  - id: hints-not-enforced
    tier: core
    difficulty: medium
    topic: functions
    code: |
      def double(n: int) -> int:
          return n * 2

      print(double("4"))
    output: "44"
    explanation: >-
      Python neither checks nor converts by type hints. The string goes in as it is and is
      repeated.
    distractors: ["8", "ValueError", "TypeError"]

  - id: later-def-replaces
    tier: core
    difficulty: medium
    topic: functions
    is_error: true
    code: |
      def area(side):
          return side * side
      def area(width, height):
          return width * height

      print(area(3))
    output: "TypeError"
    explanation: >-
      The second def replaces the first, whatever its parameters. The only area left needs two
      arguments.
    distractors: ["9", "3", "None"]

  - id: args-is-tuple
    tier: core
    difficulty: medium
    topic: functions
    code: |
      def show(*args):
          print(args)

      show([1, 2])
    output: "([1, 2],)"
    explanation: >-
      *args gathers the arguments in a tuple, and there was just one argument: the list.
    distractors: ["[1, 2]", "(1, 2)", "[[1, 2]]"]

  - id: call-before-def
    tier: core
    difficulty: easy
    topic: functions
    is_error: true
    code: |
      print(square(3))

      def square(n):
          return n * n
    output: "NameError"
    explanation: >-
      A file runs from top to bottom, and square doesn't exist until its def has run.
    distractors: ["9", "None", "SyntaxError"]

  - id: decorator-runs-at-def
    tier: core
    difficulty: tricky
    topic: functions
    code: |
      def tag(func):
          print("tag")
          return func
      @tag
      def hi():
          print("hi")
      hi(); hi()
    output: |
      tag
      hi
      hi
    explanation: >-
      A decorator runs once, when the function is defined. This one hands back the same
      function, so the calls print only hi.
    distractors: ["tag\nhi\ntag\nhi", "hi\nhi", "hi\ntag\nhi\ntag"]

  - id: assignment-makes-local
    tier: core
    difficulty: easy
    topic: scope
    code: |
      x = 1
      def change():
          x = 2

      change()
      print(x)
    output: "1"
    explanation: >-
      Assigning inside a function makes a new local variable. The x outside is untouched.
    distractors: ["2", "NameError", "UnboundLocalError"]

  - id: read-before-local-assignment
    tier: core
    difficulty: tricky
    topic: scope
    is_error: true
    code: |
      count = 0
      def bump():
          count += 1

      bump()
      print(count)
    output: "UnboundLocalError"
    explanation: >-
      Assigning to count makes it local throughout the function, so += reads a local that has
      no value yet. It needs global count.
    distractors: ["1", "0", "None"]

  - id: mutate-without-global
    tier: core
    difficulty: medium
    topic: scope
    code: |
      scores = [0]
      def win():
          scores[0] += 1

      win()
      print(scores)
    output: "[1]"
    explanation: >-
      global is needed only to assign to the name itself. This function just changes the list
      that the name refers to.
    distractors: ["[0]", "NameError", "UnboundLocalError"]

  - id: loop-variable-survives
    tier: core
    difficulty: easy
    topic: scope
    code: |
      i = 10
      for i in range(3):
          pass
      print(i)
    output: "2"
    explanation: >-
      A for loop has no scope of its own. It assigns to the same i, which keeps the last value
      it was given.
    distractors: ["10", "3", "0"]

  - id: lambdas-look-up-late
    tier: core
    difficulty: tricky
    topic: scope
    code: |
      fs = [lambda: i for i in range(3)]
      print([f() for f in fs])
    output: "[2, 2, 2]"
    explanation: >-
      Each lambda looks up i when it is called, not when it is made, and by then i is 2.
    distractors: ["[0, 1, 2]", "[3, 3, 3]", "NameError"]

  - id: scope-follows-text
    tier: core
    difficulty: tricky
    topic: scope
    code: |
      x = "outer"
      def show():
          print(x)
      def run():
          x = "inner"
          show()
      run()
    output: "outer"
    explanation: >-
      A function sees the variables around the place where it was written, not those of
      whoever calls it.
    distractors: ["inner", "NameError", "UnboundLocalError"]

  - id: closure-remembers
    tier: core
    difficulty: medium
    topic: scope
    code: |
      def adder(n):
          return lambda x: x + n

      a = adder(1)
      b = adder(10)
      print(a(5), b(5))
    output: "6 15"
    explanation: >-
      Each call of adder has its own n, and the function that it returns keeps that n alive.
    distractors: ["15 15", "6 16", "NameError"]

  - id: print-after-recursing
    tier: core
    difficulty: medium
    topic: recursion
    code: |
      def count(n):
          if n > 0:
              count(n - 1)
              print(n)

      count(3)
    output: |
      1
      2
      3
    explanation: >-
      Each call waits for the smaller one to finish before it prints, so the smallest prints
      first.
    distractors: ["3\n2\n1", "0\n1\n2\n3", "3"]

  - id: base-case-jumped
    tier: core
    difficulty: medium
    topic: recursion
    is_error: true
    code: |
      def down(n):
          if n == 0:
              return "done"
          return down(n - 2)

      print(down(5))
    output: "RecursionError"
    explanation: >-
      n goes 5, 3, 1, -1 and never equals 0, so the calls pile up until Python stops them.
    distractors: ["done", "-1", "None"]

  - id: recursive-result-dropped
    tier: core
    difficulty: tricky
    topic: recursion
    code: |
      def last(items):
          if len(items) == 1:
              return items[0]
          last(items[1:])

      print(last([1, 2, 3]))
    output: "None"
    explanation: >-
      The deepest call returns 3, but only to its caller, which has no return in front of the
      call and drops it.
    distractors: ["3", "[3]", "RecursionError"]

  - id: base-case-zero
    tier: core
    difficulty: easy
    topic: recursion
    code: |
      def fact(n):
          if n == 0:
              return 0
          return n * fact(n - 1)

      print(fact(3))
    output: "0"
    explanation: >-
      The base case is part of the product: 3 * 2 * 1 * 0. It should return 1.
    distractors: ["6", "3", "RecursionError"]

  - id: filter-then-transform
    tier: core
    difficulty: easy
    topic: comprehensions
    code: |
      print([n * n for n in range(5) if n % 2])
    output: "[1, 9]"
    explanation: >-
      n % 2 is 1, which counts as true, for the odd numbers. So 1 and 3 are kept and squared.
    distractors: ["[0, 4, 16]", "[1, 9, 25]", "[1, 3]"]

  - id: comparison-does-not-filter
    tier: core
    difficulty: easy
    topic: comprehensions
    code: |
      print([n > 1 for n in [1, 2, 3]])
    output: "[False, True, True]"
    explanation: >-
      The part before for is what goes into the list. To filter, put an if at the end.
    distractors: ["[2, 3]", "[True, True]", "True"]

  - id: first-for-is-outer
    tier: core
    difficulty: medium
    topic: comprehensions
    code: |
      print(*[a + b for a in "xy" for b in "12"])
    output: "x1 x2 y1 y2"
    explanation: >-
      The for clauses nest in the order written: the first is the outer loop and changes most
      slowly.
    distractors: ["x1 y1 x2 y2", "x1 y2", "xy12"]

  - id: comprehension-variable-private
    tier: core
    difficulty: medium
    topic: comprehensions
    code: |
      n = 9
      squares = [n * n for n in range(3)]
      print(n)
    output: "9"
    explanation: >-
      Unlike a for statement, a comprehension keeps its loop variable to itself.
    distractors: ["2", "4", "3"]

  - id: inverted-dict-loses-key
    tier: core
    difficulty: medium
    topic: comprehensions
    code: |
      d = {"a": 1, "b": 1}
      print({v: k for k, v in d.items()})
    output: "{1: 'b'}"
    explanation: >-
      Both values become the same key, so the later entry overwrites the earlier.
    distractors: ["{1: 'a'}", "{1: 'a', 1: 'b'}", "{1: ['a', 'b']}"]

  - id: generator-used-up
    tier: core
    difficulty: medium
    topic: iterators
    code: |
      g = (n for n in [1, 2, 3])
      print(sum(g), sum(g))
    output: "6 0"
    explanation: >-
      A generator can be read only once. The second sum finds nothing left and gives 0.
    distractors: ["6 6", "6 12", "StopIteration"]

  - id: zip-stops-at-shortest
    tier: core
    difficulty: easy
    topic: iterators
    code: |
      print(len(list(zip("abc", [1, 2]))))
    output: "2"
    explanation: >-
      zip makes pairs until the shorter input runs out, and silently leaves out the rest.
    distractors: ["3", "5", "ValueError"]

  - id: enumerate-start
    tier: core
    difficulty: medium
    topic: iterators
    code: |
      for i, letter in enumerate("ab", 1):
          print(i, letter)
    output: |
      1 a
      2 b
    explanation: >-
      The second argument sets the first number of the count. It doesn't skip any items.
    distractors: ["0 a\n1 b", "1 b", "1 a\n1 b"]

  - id: generator-waits
    tier: core
    difficulty: tricky
    topic: iterators
    code: |
      def numbers():
          print("start")
          yield 1

      g = numbers()
      print("made")
      print(next(g))
    output: |
      made
      start
      1
    explanation: >-
      Calling a generator function runs none of its body. That starts at the first next().
    distractors: ["start\nmade\n1", "made\n1", "start\nmade\nstart\n1"]

  - id: in-consumes-iterator
    tier: core
    difficulty: tricky
    topic: iterators
    code: |
      it = iter([1, 2, 3, 4])
      print(2 in it, list(it))
    output: "True [3, 4]"
    explanation: >-
      in reads from the iterator until it finds a match, and what it has read is gone.
    distractors: ["True [1, 2, 3, 4]", "True [2, 3, 4]", "True []"]

  - id: next-past-end
    tier: core
    difficulty: medium
    topic: iterators
    is_error: true
    code: |
      it = iter("a")
      next(it)
      print(next(it))
    output: "StopIteration"
    explanation: >-
      The first next takes the only item. An iterator with nothing left raises StopIteration,
      which is how a for loop knows to end.
    distractors: ["a", "None", "IndexError"]

  - id: map-is-lazy
    tier: core
    difficulty: tricky
    topic: iterators
    code: |
      a = [1, 2]
      m = map(abs, a)
      a.append(-3)
      print(list(m))
    output: "[1, 2, 3]"
    explanation: >-
      map does no work until it is read, and by then the list has a third item.
    distractors: ["[1, 2]", "[1, 2, -3]", "RuntimeError"]

  - id: sort-returns-none
    tier: core
    difficulty: easy
    topic: sorting
    code: |
      a = [3, 1, 2]
      print(a.sort())
    output: "None"
    explanation: >-
      sort() reorders the list in place and returns None. sorted(a) returns a new, sorted
      list.
    distractors: ["[1, 2, 3]", "[3, 1, 2]", "[3, 2, 1]"]

  - id: digits-sort-as-text
    tier: core
    difficulty: medium
    topic: sorting
    code: |
      print(*sorted(["9", "10", "2"]))
    output: "10 2 9"
    explanation: >-
      Strings are compared character by character, and "1" comes before "2" and "9".
    distractors: ["2 9 10", "9 10 2", "10 9 2"]

  - id: capitals-sort-first
    tier: core
    difficulty: medium
    topic: sorting
    code: |
      print(*sorted(["bee", "Cat", "ant"]))
    output: "Cat ant bee"
    explanation: >-
      Strings sort by character code, and A to Z all come before a to z.
    distractors: ["ant bee Cat", "ant bee cat", "bee Cat ant"]

  - id: ties-keep-order
    tier: core
    difficulty: tricky
    topic: sorting
    code: |
      words = ["to", "a", "be"]
      print(*sorted(words, key=len))
    output: "a to be"
    explanation: >-
      Only the key is compared, and items with equal keys stay in the order they came in.
    distractors: ["a be to", "1 2 2", "to be a"]

  - id: reverse-does-not-sort
    tier: core
    difficulty: easy
    topic: sorting
    code: |
      a = [1, 3, 2]
      a.reverse()
      print(a)
    output: "[2, 3, 1]"
    explanation: >-
      reverse() flips the order without sorting. For largest first, use sort(reverse=True).
    distractors: ["[3, 2, 1]", "[1, 3, 2]", "None"]

  - id: max-returns-item
    tier: core
    difficulty: medium
    topic: sorting
    code: |
      print(max([3, -7, 5], key=abs))
    output: "-7"
    explanation: >-
      The key decides which item wins, but max returns the item itself.
    distractors: ["7", "5", "1"]

  - id: try-stops-at-error
    tier: core
    difficulty: easy
    topic: exceptions
    code: |
      try:
          print("A")
          int("x")
          print("B")
      except ValueError:
          print("C")
    output: |
      A
      C
    explanation: >-
      What ran before the error stays done. The rest of the try block is skipped, and Python
      doesn't go back to it.
    distractors: ["A\nB\nC", "C", "A\nC\nB"]

  - id: wrong-exception-caught
    tier: core
    difficulty: easy
    topic: exceptions
    is_error: true
    code: |
      try:
          print(1 / 0)
      except ValueError:
          print("oops")
    output: "ZeroDivisionError"
    explanation: >-
      An except clause catches only the kind of error that it names, and dividing by zero is
      not a ValueError.
    distractors: ["oops", "0", "inf"]

  - id: first-matching-except
    tier: core
    difficulty: medium
    topic: exceptions
    code: |
      try:
          [][0]
      except Exception:
          print("general")
      except IndexError:
          print("index")
    output: "general"
    explanation: >-
      The first clause that fits wins, not the closest fit, and an IndexError is a kind of
      Exception.
    distractors: ["index", "general\nindex", "SyntaxError"]

  - id: finally-runs-after-return
    tier: core
    difficulty: tricky
    topic: exceptions
    code: |
      def pick():
          try:
              return "A"
          finally:
              print("B")

      print(pick())
    output: |
      B
      A
    explanation: >-
      finally runs on the way out even after a return, before the caller gets the value.
    distractors: ["A", "A\nB", "B\nNone"]

  - id: else-and-finally
    tier: core
    difficulty: medium
    topic: exceptions
    code: |
      try:
          n = int("7")
      except ValueError:
          print("A")
      else:
          print("B")
      finally:
          print("C")
    output: |
      B
      C
    explanation: >-
      else runs when the try block raised nothing, and finally runs either way.
    distractors: ["C", "B", "A\nC"]

  - id: except-name-deleted
    tier: core
    difficulty: tricky
    topic: exceptions
    is_error: true
    code: |
      e = "fine"
      try:
          int("x")
      except ValueError as e:
          pass
      print(e)
    output: "NameError"
    explanation: >-
      The name after as is deleted when the except block ends, and its earlier value does not
      come back.
    distractors: ["fine", "None", "ValueError"]

  - id: class-list-shared
    tier: core
    difficulty: medium
    topic: classes
    code: |
      class Dog:
          tricks = []

      a, b = Dog(), Dog()
      a.tricks.append("sit")
      print(b.tricks)
    output: "['sit']"
    explanation: >-
      A list made in the class body belongs to the class, so all dogs share it. Make it in
      __init__ to give each its own.
    distractors: ["[]", "TypeError", "AttributeError"]

  - id: instance-hides-class-value
    tier: core
    difficulty: tricky
    topic: classes
    code: |
      class Game:
          lives = 3

      g = Game()
      g.lives -= 1
      print(g.lives, Game.lives)
    output: "2 3"
    explanation: >-
      g.lives -= 1 reads the class's 3 but stores the 2 on g itself, so the class's value
      stays.
    distractors: ["2 2", "3 3", "AttributeError"]

  - id: method-without-self
    tier: core
    difficulty: medium
    topic: classes
    is_error: true
    code: |
      class Cat:
          def speak():
              return "meow"

      print(Cat().speak())
    output: "TypeError"
    explanation: >-
      Calling a method on an object passes that object as the first argument, and speak has no
      parameter to take it.
    distractors: ["meow", "None", "AttributeError"]

  - id: init-forgets-self
    tier: core
    difficulty: easy
    topic: classes
    is_error: true
    code: |
      class Box:
          def __init__(self, size):
              size = size

      print(Box(4).size)
    output: "AttributeError"
    explanation: >-
      size = size touches only a local variable. To store it on the object, write self.size =
      size.
    distractors: ["4", "None", "size"]

  - id: objects-equal-by-identity
    tier: core
    difficulty: medium
    topic: classes
    code: |
      class Coin:
          def __init__(self, value):
              self.value = value

      print(Coin(5) == Coin(5))
    output: "False"
    explanation: >-
      Unless its class defines __eq__, an object is equal only to itself, whatever its
      attributes hold.
    distractors: ["True", "None", "TypeError"]

  - id: override-seen-by-parent
    tier: core
    difficulty: medium
    topic: classes
    code: |
      class Animal:
          def sound(self): return "hum"
          def speak(self): return self.sound()
      class Cow(Animal):
          def sound(self): return "moo"

      print(Cow().speak())
    output: "moo"
    explanation: >-
      speak is inherited, but self is still a Cow, so self.sound() finds the Cow's version.
    distractors: ["hum", "hum moo", "AttributeError"]

  - id: parent-init-not-automatic
    tier: core
    difficulty: medium
    topic: classes
    code: |
      class A:
          def __init__(self): print("A")
      class B(A):
          def __init__(self): print("B")

      B()
    output: "B"
    explanation: >-
      B's __init__ replaces A's. The parent's runs only if you call it, with
      super().__init__().
    distractors: ["A\nB", "B\nA", "A"]

  - id: list-shows-repr
    tier: core
    difficulty: tricky
    topic: classes
    code: |
      class Card:
          def __str__(self): return "S"
          def __repr__(self): return "R"

      print(Card(), [Card()])
    output: "S [R]"
    explanation: >-
      print uses __str__, but a list shows its items with __repr__.
    distractors: ["S [S]", "R [R]", "S ['S']"]

  - id: diamond-lookup
    tier: core
    difficulty: tricky
    topic: classes
    code: |
      class A: x = "A"
      class B(A): pass
      class C(A): x = "C"
      class D(B, C): pass

      print(D.x)
    output: "C"
    explanation: >-
      Python searches D, B, C and only then A, because a shared parent comes after all its
      children.
    distractors: ["A", "B", "TypeError"]

  - id: sqrt-gives-float
    tier: library
    difficulty: easy
    topic: math
    code: |
      import math
      print(math.sqrt(16))
    output: "4.0"
    explanation: >-
      math.sqrt always returns a float, even for a perfect square.
    distractors: ["4", "256", "8.0"]

  - id: sqrt-of-negative
    tier: library
    difficulty: easy
    topic: math
    is_error: true
    code: |
      import math
      print(math.sqrt(-4))
    output: "ValueError"
    explanation: >-
      The math module works only with real numbers. cmath.sqrt(-4) gives the complex answer.
    distractors: ["2j", "-2.0", "nan"]

  - id: ceil-goes-up
    tier: library
    difficulty: easy
    topic: math
    code: |
      import math
      print(math.ceil(2.1), math.ceil(-2.9))
    output: "3 -2"
    explanation: >-
      ceil gives the next whole number upwards on the number line, and up from -2.9 is -2.
    distractors: ["3 -3", "2 -3", "3.0 -2.0"]

  - id: sine-takes-radians
    tier: library
    difficulty: medium
    topic: math
    code: |
      import math
      print(math.sin(90) == 1)
    output: "False"
    explanation: >-
      sin takes radians, not degrees, and the sine of 90 radians is about 0.89.
    distractors: ["True", "1.0", "ValueError"]

  - id: log-is-natural
    tier: library
    difficulty: medium
    topic: math
    code: |
      import math
      print(round(math.log(100)))
    output: "5"
    explanation: >-
      math.log uses base e unless told otherwise, which gives about 4.6. math.log10(100) is
      2.0.
    distractors: ["2", "10", "7"]

  - id: isclose-to-zero
    tier: library
    difficulty: tricky
    topic: math
    code: |
      from math import isclose
      print(isclose(1e-12, 0), isclose(1 + 1e-12, 1))
    output: "False True"
    explanation: >-
      By default the allowed gap is a tiny fraction of the numbers' own size, so only zero is
      close to zero. Pass abs_tol to change that.
    distractors: ["True True", "False False", "True False"]

  - id: fraction-reduces
    tier: library
    difficulty: easy
    topic: math
    code: |
      from fractions import Fraction
      print(Fraction(1, 6) + Fraction(1, 3))
    output: "1/2"
    explanation: >-
      Fractions add exactly and are always kept in lowest terms.
    distractors: ["3/6", "2/9", "0.5"]

  - id: decimal-from-float
    tier: library
    difficulty: tricky
    topic: math
    code: |
      from decimal import Decimal
      print(Decimal(0.1) == Decimal("0.1"))
    output: "False"
    explanation: >-
      The float 0.1 is already slightly off, and Decimal copies that error faithfully. Only
      the string gives exactly one tenth.
    distractors: ["True", "0.1", "TypeError"]

  - id: decimal-keeps-zeros
    tier: library
    difficulty: medium
    topic: math
    code: |
      from decimal import Decimal
      print(Decimal("1.10") + Decimal("2.20"))
    output: "3.30"
    explanation: >-
      Decimal adds in base ten and keeps the places it was given, which suits money.
    distractors: ["3.3", "3.3000000000000003", "Decimal('3.3')"]

  - id: median-of-even-count
    tier: library
    difficulty: easy
    topic: math
    code: |
      from statistics import median
      print(median([1, 10, 2, 3]))
    output: "2.5"
    explanation: >-
      median sorts first, to 1, 2, 3, 10, and with an even count takes the mean of the middle
      two.
    distractors: ["6.0", "4", "2"]

  - id: import-keeps-prefix
    tier: library
    difficulty: easy
    topic: modules
    is_error: true
    code: |
      import math
      print(floor(2.7))
    output: "NameError"
    explanation: >-
      import math gives you only the name math. Write math.floor, or use from math import
      floor.
    distractors: ["2", "3", "2.0"]

  - id: star-import-replaces
    tier: library
    difficulty: tricky
    topic: modules
    code: |
      from math import *
      print(pow(2, 3))
    output: "8.0"
    explanation: >-
      The star import silently hides the built-in pow behind math.pow, which always returns a
      float.
    distractors: ["8", "9", "NameError"]

  - id: module-loaded-once
    tier: library
    difficulty: tricky
    topic: modules
    code: |
      import math
      math.pi = 3
      import math
      print(round(math.pi, 2))
    output: "3"
    explanation: >-
      A module's constants are ordinary variables, and a second import reuses the loaded
      module rather than resetting it.
    distractors: ["3.14", "3.0", "AttributeError"]

  - id: same-seed-same-number
    tier: library
    difficulty: easy
    topic: random
    code: |
      import random
      random.seed(1)
      a = random.random()
      random.seed(1)
      print(a == random.random())
    output: "True"
    explanation: >-
      The same seed restarts the same sequence, so the "random" number repeats.
    distractors: ["False", "1", "None"]

  - id: rolled-only-once
    tier: library
    difficulty: medium
    topic: random
    code: |
      from random import randint
      rolls = [randint(1, 6)] * 100
      print(len(set(rolls)))
    output: "1"
    explanation: >-
      The die is rolled once, and * repeats that one result. A comprehension would roll it
      again for each item.
    distractors: ["6", "100", "5"]

  - id: randint-includes-both-ends
    tier: library
    difficulty: medium
    topic: random
    code: |
      from random import randint
      print(randint(3, 3))
    output: "3"
    explanation: >-
      Unlike range, randint includes both ends, so there is exactly one number to pick.
    distractors: ["0", "None", "ValueError"]

  - id: sample-never-repeats
    tier: library
    difficulty: medium
    topic: random
    code: |
      from random import sample
      print(sorted(sample([1, 2, 3], 3)))
    output: "[1, 2, 3]"
    explanation: >-
      sample never picks the same position twice, so three picks from three take them all.
    distractors: ["[3, 3, 3]", "[3]", "ValueError"]

  - id: counter-missing-is-zero
    tier: library
    difficulty: easy
    topic: collections
    code: |
      from collections import Counter
      c = Counter("hello")
      print(c["l"], c["z"])
    output: "2 0"
    explanation: >-
      A Counter counts each item, and answers 0 for one that it has never seen.
    distractors: ["2 None", "1 0", "KeyError"]

  - id: most-common-gives-pairs
    tier: library
    difficulty: medium
    topic: collections
    code: |
      from collections import Counter
      print(Counter("banana").most_common(1))
    output: "[('a', 3)]"
    explanation: >-
      most_common returns a list of (item, count) pairs, even when you ask for just one.
    distractors: ["a", "('a', 3)", "[('b', 1)]"]

  - id: counter-subtraction
    tier: library
    difficulty: tricky
    topic: collections
    code: |
      from collections import Counter
      left = Counter(a=1) - Counter(a=3)
      print(left["a"])
    output: "0"
    explanation: >-
      The - operator drops counts of zero or less, and a missing item counts as 0.
    distractors: ["-2", "ValueError", "KeyError"]

  - id: defaultdict-read-inserts
    tier: library
    difficulty: medium
    topic: collections
    code: |
      from collections import defaultdict
      d = defaultdict(int)
      if d["x"] > 0:
          print("yes")
      print(len(d))
    output: "1"
    explanation: >-
      Just reading a missing key with square brackets makes a defaultdict store it, here with
      the value 0.
    distractors: ["0", "yes\n1", "KeyError"]

  - id: deque-drops-oldest
    tier: library
    difficulty: easy
    topic: collections
    code: |
      from collections import deque
      d = deque([1, 2, 3], maxlen=3)
      d.append(4)
      print(list(d))
    output: "[2, 3, 4]"
    explanation: >-
      A full deque makes room by dropping an item from the opposite end.
    distractors: ["[1, 2, 3]", "[1, 2, 4]", "IndexError"]

  - id: deque-rotates-right
    tier: library
    difficulty: medium
    topic: collections
    code: |
      from collections import deque
      d = deque("abcd")
      d.rotate(1)
      print("".join(d))
    output: "dabc"
    explanation: >-
      A positive rotation moves everything to the right, and the last item wraps round to the
      front.
    distractors: ["bcda", "dcba", "bacd"]

  - id: namedtuple-is-tuple
    tier: library
    difficulty: tricky
    topic: collections
    code: |
      from collections import namedtuple
      Point = namedtuple("Point", "x y")
      Size = namedtuple("Size", "w h")
      print(Point(1, 2) == Size(1, 2))
    output: "True"
    explanation: >-
      Named tuples compare as plain tuples do. Their class and field names play no part.
    distractors: ["False", "None", "TypeError"]

  - id: heap-is-not-sorted
    tier: library
    difficulty: tricky
    topic: collections
    code: |
      from heapq import heappush
      heap = []
      for n in [3, 2, 1]:
          heappush(heap, n)
      print(heap)
    output: "[1, 3, 2]"
    explanation: >-
      A heap keeps its smallest item first but is not fully sorted. The 1 just swapped places
      with its parent, the 2.
    distractors: ["[1, 2, 3]", "[3, 2, 1]", "[2, 3, 1]"]

  - id: accumulate-running-total
    tier: library
    difficulty: easy
    topic: itertools
    code: |
      from itertools import accumulate
      print(list(accumulate([1, 2, 3, 4])))
    output: "[1, 3, 6, 10]"
    explanation: >-
      accumulate gives the running total after each item.
    distractors: ["[10]", "[1, 3, 5, 7]", "[1, 2, 6, 24]"]

  - id: combinations-ignore-order
    tier: library
    difficulty: easy
    topic: itertools
    code: |
      from itertools import combinations
      print(len(list(combinations("abcd", 2))))
    output: "6"
    explanation: >-
      Order doesn't matter and no letter pairs with itself: ab, ac, ad, bc, bd and cd.
    distractors: ["12", "16", "2"]

  - id: permutations-by-position
    tier: library
    difficulty: tricky
    topic: itertools
    code: |
      from itertools import permutations
      print(len(list(permutations("aab"))))
    output: "6"
    explanation: >-
      permutations rearranges positions without looking at values, so the two a's count as
      different.
    distractors: ["3", "2", "27"]

  - id: groupby-neighbours-only
    tier: library
    difficulty: tricky
    topic: itertools
    code: |
      from itertools import groupby
      print(*[key for key, _ in groupby("aabba")])
    output: "a b a"
    explanation: >-
      groupby starts a new group whenever the value changes. Sort first to get one group for
      each value.
    distractors: ["a b", "aa bb a", "aaa bb"]

  - id: takewhile-stops
    tier: library
    difficulty: medium
    topic: itertools
    code: |
      from itertools import takewhile
      small = takewhile(lambda n: n < 3, [1, 2, 5, 1])
      print(list(small))
    output: "[1, 2]"
    explanation: >-
      Unlike filter, takewhile stops for good at the first item that fails the test.
    distractors: ["[1, 2, 1]", "[1, 2, 5]", "[5, 1]"]

  - id: cycle-starts-again
    tier: library
    difficulty: easy
    topic: itertools
    code: |
      from itertools import cycle
      turns = cycle("XO")
      print(next(turns), next(turns), next(turns))
    output: "X O X"
    explanation: >-
      cycle goes back to the start whenever it reaches the end, so it never runs out.
    distractors: ["X O O", "XO XO XO", "StopIteration"]

  - id: reduce-from-left
    tier: library
    difficulty: medium
    topic: functools
    code: |
      from functools import reduce
      print(reduce(lambda a, b: a - b, [10, 3, 2]))
    output: "5"
    explanation: >-
      reduce works from the left, carrying each result forward: (10 - 3) - 2.
    distractors: ["9", "-15", "[7, 1]"]

  - id: partial-fills-first
    tier: library
    difficulty: medium
    topic: functools
    code: |
      from functools import partial
      f = partial(pow, 2)
      print(f(5))
    output: "32"
    explanation: >-
      partial fills positional arguments from the left, so this is pow(2, 5).
    distractors: ["25", "10", "TypeError"]

  - id: cache-skips-body
    tier: library
    difficulty: medium
    topic: functools
    code: |
      from functools import lru_cache
      @lru_cache()
      def square(n):
          print("work")
          return n * n

      print(square(3) + square(3))
    output: |
      work
      18
    explanation: >-
      The second call is answered from the cache, so the body, with its print, runs only once.
    distractors: ["work\nwork\n18", "18", "work\n9"]

  - id: match-only-at-start
    tier: library
    difficulty: medium
    topic: regex
    code: |
      import re
      print(re.match("cat", "bobcat"))
    output: "None"
    explanation: >-
      match tries only at the start of the text, and gives None if that fails. search looks
      anywhere.
    distractors: ["cat", "False", "True"]

  - id: findall-gives-strings
    tier: library
    difficulty: easy
    topic: regex
    code: |
      import re
      print(re.findall(r"\d+", "3 cats, 12 dogs"))
    output: "['3', '12']"
    explanation: >-
      \d+ takes each whole run of digits, and matches come back as strings.
    distractors: ["[3, 12]", "['3', '1', '2']", "['3']"]

  - id: star-is-greedy
    tier: library
    difficulty: medium
    topic: regex
    code: |
      import re
      print(re.search("<.*>", "<a><b>").group())
    output: "<a><b>"
    explanation: >-
      * takes as much as it can, so the match runs to the last >. Use .*? to stop at the
      first.
    distractors: ["<a>", "<b>", "a"]

  - id: dot-matches-anything
    tier: library
    difficulty: easy
    topic: regex
    code: |
      import re
      print(re.sub(".", "x", "1.5"))
    output: "xxx"
    explanation: >-
      In a pattern a dot matches any character but a newline. For a real dot, write \.
      instead.
    distractors: ["1x5", "x.5", "x"]

  - id: findall-returns-group
    tier: library
    difficulty: tricky
    topic: regex
    code: |
      import re
      print(re.findall(r"(\d)kg", "2kg 3m 5kg"))
    output: "['2', '5']"
    explanation: >-
      When the pattern has one group, findall returns what the group matched, not the whole
      match.
    distractors: ["['2kg', '5kg']", "['2', '3', '5']", "[('2', 'kg'), ('5', 'kg')]"]

  - id: json-spelling
    tier: library
    difficulty: easy
    topic: json
    code: |
      import json
      print(json.dumps([True, None]))
    output: "[true, null]"
    explanation: >-
      JSON has its own spellings: true, false and null.
    distractors: ["[True, None]", "[\"True\", \"None\"]", "[1, 0]"]

  - id: json-keys-become-strings
    tier: library
    difficulty: tricky
    topic: json
    is_error: true
    code: |
      import json
      d = json.loads(json.dumps({1: "a"}))
      print(d[1])
    output: "KeyError"
    explanation: >-
      JSON keys are always strings, so the key comes back as "1", and the number 1 isn't in
      the dict.
    distractors: ["a", "None", "TypeError"]

  - id: json-has-no-tuples
    tier: library
    difficulty: medium
    topic: json
    code: |
      import json
      print(json.loads(json.dumps((1, 2))))
    output: "[1, 2]"
    explanation: >-
      JSON has only one kind of sequence, so a tuple goes in and a list comes out.
    distractors: ["(1, 2)", "['1', '2']", "TypeError"]

  - id: leap-day
    tier: library
    difficulty: easy
    topic: dates
    code: |
      from datetime import date, timedelta
      print(date(2024, 2, 28) + timedelta(days=2))
    output: "2024-03-01"
    explanation: >-
      Date arithmetic follows the real calendar, and 2024 has a 29 February.
    distractors: ["2024-03-02", "2024-02-30", "ValueError"]

  - id: monday-is-zero
    tier: library
    difficulty: medium
    topic: dates
    code: |
      from datetime import date
      monday = date(2024, 1, 1)
      print(monday.weekday())
    output: "0"
    explanation: >-
      weekday() counts from 0 for Monday to 6 for Sunday.
    distractors: ["1", "2", "Monday"]

  - id: seconds-is-only-part
    tier: library
    difficulty: tricky
    topic: dates
    code: |
      from datetime import timedelta
      print(timedelta(days=1, seconds=5).seconds)
    output: "5"
    explanation: >-
      .seconds is only the part left over after whole days. total_seconds() gives the full
      length.
    distractors: ["86405", "86405.0", "86400"]

  - id: replace-checks-date
    tier: library
    difficulty: medium
    topic: dates
    is_error: true
    code: |
      from datetime import date
      print(date(2023, 1, 31).replace(month=2))
    output: "ValueError"
    explanation: >-
      replace changes only the field you name, and there is no 31 February.
    distractors: ["2023-02-28", "2023-02-31", "2023-03-03"]

  - id: second-read-is-empty
    tier: library
    difficulty: medium
    topic: files
    code: |
      from io import StringIO
      file = StringIO("abc")
      print(len(file.read()), len(file.read()))
    output: "3 0"
    explanation: >-
      A file remembers its position. The first read goes to the end, so the second gets an
      empty string.
    distractors: ["3 3", "1 1", "EOFError"]

  - id: line-keeps-newline
    tier: library
    difficulty: medium
    topic: files
    code: |
      from io import StringIO
      file = StringIO("yes\nno\n")
      print(file.readline() == "yes")
    output: "False"
    explanation: >-
      A line read from a file keeps its newline, so this one is "yes\n".
    distractors: ["True", "yes", "TypeError"]

  - id: csv-fields-are-text
    tier: library
    difficulty: easy
    topic: files
    code: |
      import csv
      for a, b in csv.reader(["1,2"]):
          print(a + b)
    output: "12"
    explanation: >-
      csv.reader gives the fields as strings, even those that look like numbers, so + joins
      them.
    distractors: ["3", "1,2", "TypeError"]

  - id: suffix-is-last-part
    tier: library
    difficulty: medium
    topic: files
    code: |
      from pathlib import PurePath
      print(PurePath("notes.tar.gz").suffix)
    output: ".gz"
    explanation: >-
      suffix is the last extension only, with its dot. suffixes lists them all.
    distractors: [".tar.gz", "gz", ".tar"]
