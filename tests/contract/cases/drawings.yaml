# `match: loose` forgives ornaments, but never compares nothing.
a-drawing-under-loose:
  program: |
    input("Height: ")
    print("#\n##")
  assignment: |
    match: loose
    tests:
      - {id: same, dialogue: "height <<2>>\n#\n##"}
      - {id: taller, dialogue: "height <<3>>\n#\n##\n###"}
      - {id: one-bar, dialogue: "height <<3>>\n###"}
      - {id: ornament, dialogue: "~~~~\n####\nheight <<2>>\n#\n##"}
  verdicts:
    taller: failed wrong-output
    one-bar: failed wrong-output
