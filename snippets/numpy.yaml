# "What does this print?" snippets about NumPy.
# Every output is the same on NumPy 1.24 and NumPy 2.
# Check with: gradeline verify snippets/numpy.yaml
snippets:
  - id: array-times-number
    tier: library
    difficulty: easy
    topic: arithmetic
    code: |
      import numpy as np
      print(np.array([1, 2, 3]) * 2)
    output: "[2 4 6]"
    explanation: >-
      Arithmetic on an array applies to each element. An array also prints without commas.
    distractors: ["[1 2 3 1 2 3]", "[2, 4, 6]", "12"]

  - id: star-versus-at
    tier: library
    difficulty: medium
    topic: arithmetic
    code: |
      import numpy as np
      a = np.array([1, 2])
      print(a * a, a @ a)
    output: "[1 4] 5"
    explanation: >-
      * multiplies element by element. @ is the dot product, which also adds the results up.
    distractors: ["5 5", "5 [1 4]", "[1 4] [1 4]"]

  - id: array-divided-by-zero
    tier: library
    difficulty: tricky
    topic: arithmetic
    code: |
      import numpy as np
      np.seterr(all="ignore")
      print(np.array([1, 0]) / 0)
    output: "[inf nan]"
    explanation: >-
      Arrays follow the floating-point rules: 1 / 0 is infinity and 0 / 0 is "not a number".
      seterr only silences the warnings.
    distractors: ["[inf inf]", "[inf 0.]", "ZeroDivisionError"]

  - id: array-append-copies
    tier: library
    difficulty: medium
    topic: arithmetic
    code: |
      import numpy as np
      a = np.array([1, 2])
      np.append(a, 3)
      print(a)
    output: "[1 2]"
    explanation: >-
      Unlike a list's append, np.append returns a new array and leaves the old one alone.
    distractors: ["[1 2 3]", "[4 5]", "None"]

  - id: lengths-do-not-match
    tier: library
    difficulty: easy
    topic: broadcasting
    is_error: true
    code: |
      import numpy as np
      a = np.array([1, 2, 3, 4])
      print(a + np.array([10, 20]))
    output: "ValueError"
    explanation: >-
      Lengths must be equal, or one of them must be 1. NumPy neither repeats nor pads a length
      of 2 to fit 4.
    distractors: ["[11 22 13 24]", "[11 22 3 4]", "[1 2 3 4 10 20]"]

  - id: column-plus-row
    tier: library
    difficulty: tricky
    topic: broadcasting
    code: |
      import numpy as np
      column = np.ones((3, 1))
      row = np.ones(3)
      print((column + row).shape)
    output: "(3, 3)"
    explanation: >-
      The column is stretched across and the row is stretched down, which gives a table of
      every pair.
    distractors: ["(3, 1)", "(3,)", "ValueError"]

  - id: number-fills-slice
    tier: library
    difficulty: easy
    topic: broadcasting
    code: |
      import numpy as np
      a = np.array([1, 2, 3, 4])
      a[1:3] = 0
      print(a)
    output: "[1 0 0 4]"
    explanation: >-
      One number assigned to a slice is copied into every place in it, and the array keeps its
      length.
    distractors: ["[1 0 4]", "[1 0 0 0]", "TypeError"]

  - id: one-float-makes-all-floats
    tier: library
    difficulty: easy
    topic: dtypes
    code: |
      import numpy as np
      print(np.array([1, 2, 3.5])[0])
    output: "1.0"
    explanation: >-
      All the elements of an array share one type, so a single float turns the rest into
      floats.
    distractors: ["1", "3.5", "TypeError"]

  - id: int-array-truncates
    tier: library
    difficulty: medium
    topic: dtypes
    code: |
      import numpy as np
      a = np.array([1, 2])
      a[0] = 9.9
      print(a)
    output: "[9 2]"
    explanation: >-
      The array was made for integers and stays that way, so the fraction is cut off.
    distractors: ["[9.9 2.]", "[10 2]", "TypeError"]

  - id: uint8-wraps-round
    tier: library
    difficulty: tricky
    topic: dtypes
    code: |
      import numpy as np
      pixels = np.array([250], dtype=np.uint8)
      print(pixels + 10)
    output: "[4]"
    explanation: >-
      A uint8 holds 0 to 255 and then wraps round, so 260 becomes 260 - 256.
    distractors: ["[260]", "[255]", "OverflowError"]

  - id: string-width-is-fixed
    tier: library
    difficulty: tricky
    topic: dtypes
    code: |
      import numpy as np
      pets = np.array(["cat", "dog"])
      pets[0] = "rabbit"
      print(pets[0])
    output: "rab"
    explanation: >-
      The array has room for three characters in each element, and longer text is silently
      cut.
    distractors: ["rabbit", "cat", "ValueError"]

  - id: array-slice-is-view
    tier: library
    difficulty: medium
    topic: indexing
    code: |
      import numpy as np
      a = np.array([1, 2, 3])
      b = a[:2]
      b[0] = 9
      print(a)
    output: "[9 2 3]"
    explanation: >-
      A list's slice is a copy, but an array's slice is a view of the same data.
    distractors: ["[1 2 3]", "[9 2]", "[9 9 3]"]

  - id: index-list-copies
    tier: library
    difficulty: tricky
    topic: indexing
    code: |
      import numpy as np
      a = np.array([1, 2, 3])
      b = a[[0, 1]]
      b[0] = 9
      print(a)
    output: "[1 2 3]"
    explanation: >-
      Picking elements with a list of positions makes a copy, so changing b leaves a alone.
    distractors: ["[9 2 3]", "[9 9 3]", "IndexError"]

  - id: pick-a-column
    tier: library
    difficulty: easy
    topic: indexing
    code: |
      import numpy as np
      m = np.array([[1, 2], [3, 4]])
      print(m[:, 0])
    output: "[1 3]"
    explanation: >-
      The first index picks rows and the second picks columns: every row, column 0. The result
      has one dimension.
    distractors: ["[1 2]", "[2 4]", "[[1] [3]]"]

  - id: index-lists-pair-up
    tier: library
    difficulty: tricky
    topic: indexing
    code: |
      import numpy as np
      m = np.array([[1, 2], [3, 4]])
      print(m[[0, 1], [1, 0]])
    output: "[2 3]"
    explanation: >-
      The two lists are paired up as coordinates, so this picks m[0, 1] and m[1, 0].
    distractors: ["[[2 1] [4 3]]", "[1 4]", "[3 2]"]

  - id: mask-selects
    tier: library
    difficulty: easy
    topic: masks
    code: |
      import numpy as np
      a = np.array([5, 1, 7])
      print(a[a > 4])
    output: "[5 7]"
    explanation: >-
      a > 4 is an array of True and False, and indexing with it keeps the elements where it is
      True.
    distractors: ["[True False True]", "[0 2]", "[5 0 7]"]

  - id: mask-sum-counts
    tier: library
    difficulty: medium
    topic: masks
    code: |
      import numpy as np
      a = np.array([5, 1, 7])
      print((a > 4).sum())
    output: "2"
    explanation: >-
      This adds up the True and False values, not the numbers, so it counts the matches.
    distractors: ["12", "13", "True"]

  - id: array-in-if
    tier: library
    difficulty: medium
    topic: masks
    is_error: true
    code: |
      import numpy as np
      a = np.array([1, 2])
      if a == a:
          print("same")
      else:
          print("different")
    output: "ValueError"
    explanation: >-
      == gives one answer for each element, and if can't treat two answers as one. Use (a ==
      a).all().
    distractors: ["same", "different", "[True True]"]

  - id: len-versus-size
    tier: library
    difficulty: easy
    topic: shapes
    code: |
      import numpy as np
      m = np.zeros((2, 3))
      print(len(m), m.size)
    output: "2 6"
    explanation: >-
      len counts only the rows, and size counts every element.
    distractors: ["6 6", "3 6", "2 (2, 3)"]

  - id: reshape-fills-rows
    tier: library
    difficulty: medium
    topic: shapes
    code: |
      import numpy as np
      m = np.arange(6).reshape(2, -1)
      print(m[1])
    output: "[3 4 5]"
    explanation: >-
      -1 means "work this length out", here 3, and the numbers 0 to 5 fill one row after
      another.
    distractors: ["[1 3 5]", "[2 3]", "ValueError"]

  - id: transpose-one-dimension
    tier: library
    difficulty: tricky
    topic: shapes
    code: |
      import numpy as np
      print(np.array([1, 2, 3]).T.shape)
    output: "(3,)"
    explanation: >-
      Transposing reverses the order of the axes. With only one axis, nothing changes.
    distractors: ["(3, 1)", "(1, 3)", "ValueError"]

  - id: linspace-includes-end
    tier: library
    difficulty: easy
    topic: shapes
    code: |
      import numpy as np
      print(np.linspace(0, 10, 3).tolist())
    output: "[0.0, 5.0, 10.0]"
    explanation: >-
      The third argument is how many points you want, not the step, and both ends are
      included.
    distractors: ["[0.0, 3.0, 6.0, 9.0]", "[0.0, 3.33, 6.67]", "[0, 3, 6, 9]"]

  - id: sum-along-axis-zero
    tier: library
    difficulty: medium
    topic: reductions
    code: |
      import numpy as np
      m = np.array([[1, 2], [3, 4]])
      print(m.sum(axis=0))
    output: "[4 6]"
    explanation: >-
      The axis you name is the one that disappears. The rows are added together, leaving one
      total for each column.
    distractors: ["[3 7]", "10", "3"]

  - id: argmax-first-position
    tier: library
    difficulty: easy
    topic: reductions
    code: |
      import numpy as np
      print(np.argmax([4, 9, 2, 9]))
    output: "1"
    explanation: >-
      argmax gives the position of the largest value, and the first such position if there is
      a tie.
    distractors: ["9", "3", "[1 3]"]

  - id: nan-spreads
    tier: library
    difficulty: medium
    topic: reductions
    code: |
      import numpy as np
      print(np.array([1, np.nan, 3]).mean())
    output: "nan"
    explanation: >-
      One NaN makes the whole sum NaN, and so the mean too. np.nanmean leaves such values out.
    distractors: ["2.0", "1.3333333333333333", "ValueError"]
