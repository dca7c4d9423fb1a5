version: 1
name: Dice
run: python3 dice.py
tests:
  # A dialogue is the screen as a person would see it. <<Ada>> is typed, and ... is any lines.
  - id: greeting
    name: Greets the player by name
    tags: [wording]
    dialogue: |
      What is your name? <<Ada>>
      Hello, Ada!
      ...

  # {{a:int}} captures a number, and {{= a + b}} must be that value.
  - id: total
    name: Adds up two dice
    points: 2
    tags: [behaviour]
    match: loose
    repeat: 20
    dialogue: |
      ...
      <<Ada>>
      ...
      You rolled {{a:int}} and {{b:int}}, which makes {{= a + b}}.
    assert: [1 <= a <= 6, 1 <= b <= 6]
    hint: A die shows 1 to 6.
