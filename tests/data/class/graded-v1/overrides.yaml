version: 1
students:
  b:
    tests:
      concealed-id: 2
    comment: "Half right."
    work: 0b156d8712cc72ce
