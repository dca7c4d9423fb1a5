# `compare` with a model that draws random numbers.
a-hidden-code-under-either-rule:
  program: |
    import random
    code = random.choices("rgb", k=3)
    while (guess := list(input("> "))) != code:
        placed = sum(a == b for a, b in zip(guess, code))
        print(placed, "placed;", sum(it in code for it in guess), "of your colours occur")
    print("Cracked")
  files:
    task/counted/main.py: |
      import random
      code = [random.choice("rgb") for _ in range(3)]
      while list(guess := input("Guess: ")) != code:
          print("Colours:", sum(min(guess.count(it), code.count(it)) for it in "rgb"))
          print("Places:", sum(guess[at] == code[at] for at in range(3)))
      print("You win")
    task/present/main.py: |
      import random
      code = [random.choice("rgb") for _ in range(3)]
      while list(guess := input("Guess: ")) != code:
          print("Colours:", sum(it in code for it in guess))
          print("Places:", sum(guess[at] == code[at] for at in range(3)))
      print("You win")
  assignment: |
    model: [counted, present]
    tests:
      - {id: game, compare: {inputs: [["rgb", "rrg"]], cases: 30}}

a-shuffled-pack-and-a-coin:
  program: |
    import random
    cards = random.sample(range(1, 41), 3)
    for card in cards:
        right = input(f"Double {card}? ") == str(2 * card)
        print("good" if right else "bad")
    print("Lucky day" if random.randrange(4) == 0 else "Plain day")
  files:
    task/model/main.py: |
      import random
      pack = list(range(1, 41))
      random.shuffle(pack)
      for _ in range(3):
          card = pack.pop()
          print("Right" if int(input(f"Twice {card} is ")) == 2 * card else "Wrong")
      print("Bonus" if random.random() < 0.25 else "No bonus")
  assignment: |
    model: model
    tests:
      - {id: game, compare: {inputs: [["4", "10"]], cases: 20}}

too-many-secrets:
  files:
    task/model/main.py: |
      import random
      secret = random.randint(1, 10**9)
      print("Yes" if int(input("Guess: ")) == secret else "No")
  assignment: |
    model: model
    tests:
      - {id: game, compare: {inputs: [["5"]]}}
  exit: 2

a-prompt-that-lists-the-drawn-words:
  program: |
    import random
    for _ in range(3):
        mine = input("Pick heads/edge/tails: ")
        side = random.choice(["heads", "tails"])
        print("It is", side, "- you win" if side == mine else "- you lose")
  files:
    task/model/main.py: |
      import random
      for _ in range(3):
          call = input("heads, tails or edge? ")
          side = random.choice(["heads", "tails", "edge"])
          print("The coin shows", side)
          print("Won" if call == side else "Lost")
  assignment: |
    model: model
    tests:
      - {id: game, compare: {inputs: [[heads, tails, edge]], cases: 20}}
  verdicts:
    game: failed differs-from-model
  json:
    /submissions/0/tests/0/reason/message: The program should draw one of 3 things, but in 42 draws it never drew 'edge'.
