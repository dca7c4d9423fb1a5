version: 1
name: Higher or lower
run: python3 guess.py
model: model
tests:
  - id: game
    tags: behaviour
    points: 10
    compare:
      inputs:
        - ["10", "5", "seven", "8", "y", "3"]
        - ["4", "2", "3"]
        - ["0", "1", "1", "n"]
