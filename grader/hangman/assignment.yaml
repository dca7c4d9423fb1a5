version: 1
name: Hangman
run: python3 hangman.py
model: model
tests:
  - id: game
    tags: behaviour
    points: 10
    compare:
      inputs:
        - ["e", "a", "a", "42", "xy", "t"]
