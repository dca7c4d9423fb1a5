snippets:
  - id: split
    difficulty: easy
    topic: strings
    code: print("left right".split())
    output: "['left', 'right']"
    explanation: With no argument, `split` cuts at white space.
  - id: power
    difficulty: easy
    topic: numbers
    code: print(7 ** 5)
    output: "16807"
    explanation: Two stars raise to a power.
    distractors: ["35", "2", "78125"]
  - id: past-the-end
    difficulty: medium
    topic: lists
    code: |
      row = [4, 5, 6]
      print(row[len(row)])
    output: IndexError
    is_error: true
    explanation: The last place is one less than the length.
  - id: shared-default
    difficulty: tricky
    topic: functions
    code: |
      def add(item, box=[]):
          box.append(item)  # one list for all calls
          return box

      for word in ("up", "down"):
          print(add(word))
    output: |
      ['up']
      ['up', 'down']
    explanation: A default is made once, when `def` runs, so both calls fill the same list.
  - id: markup
    difficulty: medium
    topic: strings
    code: print("<B>LOUD</B>".lower())
    output: <b>loud</b>
    explanation: To Python, <b>tags</b> are letters like any others.
  - id: factorial
    difficulty: easy
    topic: numbers
    code: |
      import math
      print(math.factorial(int(input())))
    stdin: "9"
    output: "362880"
    explanation: The product of the numbers from one to nine.
