run: python3 main.py
tests:
  - {id: first, exit: 0, needs: third}
  - {id: second, exit: 0, needs: [first, frist]}
  - {id: third, exit: 0, needs: second}
  - {id: first, exit: 0}
