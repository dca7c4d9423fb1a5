# `tolerance` and `order`, at the top and in a test, wherever text is compared.
tolerance:
  program: |
    print("Share:", 2 / 3)
    print(2 / 3, file=open("share.txt", "w"))
  assignment: |
    tolerance: 0.01
    tests:
      - {id: dialogue, dialogue: "Share: 0.67"}
      - {id: stdout, stdout: "Share: 0.67"}
      - {id: creates, creates: {share.txt: "0.67"}}
      - {id: too-far, dialogue: "Share: 0.68"}
      - {id: own, tolerance: 1e-6, dialogue: "Share: 0.67"}
  verdicts:
    too-far: failed wrong-output
    own: failed wrong-output

any-order:
  program: |
    print("oak\nash", file=open("trees.txt", "w"))
    print("oak\nash")
    print(input("Tree: "), "elm", sep="\n")
  assignment: |
    order: any
    tests:
      - {id: dialogue, dialogue: "ash\noak\nTree: <<yew>>\nelm\nyew"}
      - {id: stdout, stdin: yew, stdout: "elm\nash\noak\nTree: yew"}
      - {id: creates, stdin: yew, creates: {trees.txt: "ash\noak"}}
      - {id: other-turn, dialogue: "ash\nelm\nTree: <<yew>>\noak\nyew"}
      - {id: own, order: written, dialogue: "ash\noak\nTree: <<yew>>\nelm\nyew"}
  verdicts:
    other-turn: failed wrong-output
    own: failed wrong-output
