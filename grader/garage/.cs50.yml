check50:
  files:
    - !exclude "*"
    - !include "*.py"
    - !require garage.py
