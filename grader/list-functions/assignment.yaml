# yaml-language-server: $schema=../../schema/assignment.schema.json
# Four functions in lists.py. The model solution and a few example calls stand for all the tests.
version: 1
name: List functions
entry: lists.py
model: model
tests:
  - id: position
    name: position(x, items) finds the first place at which x keeps a sorted list sorted
    points: 2
    tags: [behaviour]
    compare:
      calls: ["position(4, [1, 2, 2, 8])", "position(-2, [0, 5])"]

  - id: coins
    name: coins(amount, values) counts the coins of each value, taking the largest first
    points: 2
    tags: [behaviour]
    compare:
      calls: ["coins(41, [25, 10, 5, 1])", "coins(0, [5, 1])"]

  - id: mean
    name: mean(numbers) gives the average, and raises ValueError if there are no numbers
    tags: [behaviour]
    compare:
      calls: ["mean([2.5, 0.1, 4.0])", "mean([7, -2])", "mean([])"]

  - id: remove-all
    name: remove_all(items, x) changes the list itself
    tags: [behaviour]
    compare:
      calls: ["remove_all([3, 1, 3, 2], 3)", "remove_all([2, 5], 4)"]
