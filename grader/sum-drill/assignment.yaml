version: 1
name: Sum drill
run: python3 drill.py
model: model
tests:
  - id: drill
    tags: behaviour
    points: 10
    compare:
      inputs:
        - ["7", "12", "ten", "3"]
