# The console behaviour of the math game, with no player.
version: 1
name: Timed sums
run: python3 pa4_math_game.py
model: model
tests:
  - id: game
    tags: behaviour
    points: 8
    compare:
      inputs: [["yes", "10", "-4", "12"], ["yes", "25"], ["no"], ["maybe"]]
  - id: wording
    tags: wording
    points: 2
    needs: [game]
    match: exact
    compare:
      cases: 20
      inputs: [["yes", "5", "-4"], ["no"]]
