version: 1
name: Parking meter
run: python3 parking.py
model: model
tests:
  - id: fees
    tags: behaviour
    points: 10
    compare:
      inputs:
        - ["95", "2", "5"]
        - ["10"]
        - ["600", "5", "3", "5", "2"]
