# What each value of `match` forgives. The program prints its argument.
exact-forgives:
  assignment: |
    run: [printf, "%b"]
    tests:
      - {id: colour, args: "\e[1;31mRed\e[0m", dialogue: Red}
      - {id: crlf, args: "a\r\nb\r\n", dialogue: "a\nb"}
      - {id: line-end-spaces, args: "a  \nb ", dialogue: "a\nb"}
      - {id: final-blank-lines, args: "a\n\n\n", dialogue: a}
      - {id: no-final-line-break, args: a, dialogue: "a\n"}
      - {id: prompt-spaces, run: "printf 'Name:  '; read x", dialogue: "Name:<<a>>"}
      - {id: piped, args: "\e[1ma \r\nb\n\n", stdout: "a\nb"}

exact-forgives-no-more:
  assignment: |
    run: [printf, "%b"]
    tests:
      - {id: case, args: red, dialogue: Red}
      - {id: punctuation, args: "Red!", dialogue: Red.}
      - {id: inner-space, args: "a  b", dialogue: a b}
      - {id: leading-space, args: " a", dialogue: a}
      - {id: blank-line, args: "a\n\nb", dialogue: "a\nb"}
      - {id: first-blank-line, args: "\na", dialogue: a}
      - {id: prompt-on-own-line, run: "echo Name:; read x", dialogue: "Name: <<a>>"}
  verdicts:
    case: failed wrong-output
    punctuation: failed wrong-output
    inner-space: failed wrong-output
    leading-space: failed wrong-output
    blank-line: failed wrong-output
    first-blank-line: failed wrong-output
    prompt-on-own-line: failed wrong-output

loose-forgives:
  assignment: |
    run: [printf, "%b"]
    match: loose
    tests:
      - {id: case, args: YOU WIN, dialogue: You win}
      - {id: spacing, args: "  5 + 9  =14", dialogue: 5+9 = 14}
      - {id: line-breaks, args: "You\n\nwin", dialogue: You win}
      - {id: punctuation, args: "Well, done!!", dialogue: Well done.}
      - {id: full-stop-after-a-number, args: "Score: 5", dialogue: Score 5.}
      - {id: captures, args: "score, 12 !", dialogue: "Score: {{n:int}}", assert: n == 12}
      - {id: prompt, run: "echo NAME; read x", dialogue: "Name: <<a>>"}

loose-never-forgives:
  assignment: |
    run: [printf, "%b"]
    match: loose
    tests:
      - {id: digit, args: Score 51, dialogue: Score 5}
      - {id: sign, args: Score -5, dialogue: Score 5}
      - {id: missing-sign, args: Score 5, dialogue: Score -5}
      - {id: decimal-point, args: "15", dialogue: "1.5"}
      - {id: operator, args: 5*9, dialogue: 5+9}
      - {id: missing-operator, args: 5 9, dialogue: 5-9}
      - {id: extra-word, args: Not correct, dialogue: Correct}
      - {id: longer-word, args: Incorrect, dialogue: "...\nCorrect"}
      - {id: joined, args: "12", dialogue: 1 2}
      - {id: split, args: "1\n2", dialogue: "12"}
      - {id: own-mode, match: exact, args: a, dialogue: A}
  verdicts:
    digit: failed wrong-output
    sign: failed wrong-output
    missing-sign: failed wrong-output
    decimal-point: failed wrong-output
    operator: failed wrong-output
    missing-operator: failed wrong-output
    extra-word: failed wrong-output
    longer-word: failed wrong-output
    joined: failed wrong-output
    split: failed wrong-output
    own-mode: failed wrong-output
