# The notation, how a dialogue ends, and replies.
typed-lines:
  program: |
    print(repr(input("> ")))
  assignment: |
    tests:
      - {id: text, dialogue: "> <<né e>>\n'né e'"}
      - {id: empty, dialogue: "> <<>>\n''"}
      - {id: escaped, dialogue: "> <<\\{{a}}>>\n'\\{{a}}'"}
      - {id: echo-is-not-output, dialogue: "> <<a>>\na\n'a'"}
      - {id: turn-is-matched-whole, dialogue: "<<a>>\n'a'"}
      - {id: output-belongs-to-its-turn, dialogue: "> 'a'\n<<a>>"}
  verdicts:
    echo-is-not-output: failed wrong-output
    turn-is-matched-whole: failed wrong-output
    output-belongs-to-its-turn: failed wrong-output

stderr-is-on-the-screen:
  program: |
    import sys
    print("one")
    print("two", file=sys.stderr)
    print("three")
  assignment: |
    tests:
      - {id: in-order, dialogue: "one\ntwo\nthree"}
      - {id: left-out, dialogue: "one\nthree"}
  verdicts: {left-out: failed wrong-output}

keys:
  program: |
    for _ in range(3):
        try:
            input("? ")
        except EOFError:
            print("end")
        except KeyboardInterrupt:
            print("stop")
            break
  assignment: |
    tests:
      - {id: interrupt, dialogue: "? <<^C>>\nstop"}
      - {id: every-later-read-ends, dialogue: "? <<a>>\n? <<^D>>\nend\n? end"}

expressions:
  program: |
    import random
    a, b = random.randint(2, 99), random.randint(2, 99)
    print("right" if int(input(f"{a}-{b}*2 = ")) == a - b * 2 else "wrong")
  assignment: |
    tests:
      - {id: calc, repeat: 3, dialogue: "{{eq}} = <<= calc(eq)>>\nright"}
      - {id: captures, dialogue: "{{a:int}}-{{b:int}}*2 = <<= a - b * 2>>\nright"}
      - {id: missed, dialogue: "{{eq}} = <<= calc(eq) + 1>>\nwrong"}
      - {id: filters, dialogue: "{{eq}} = <<= eq | length + 1000>>\nwrong"}
      - {id: fails-on-their-text, dialogue: "{{all}}<<= calc(all)>>\nright"}
      - {id: assert-fails-on-their-text, dialogue: "{{eq}} = <<1000>>\nwrong", assert: "eq + 1"}
  verdicts: {fails-on-their-text: failed wrong-output, assert-fails-on-their-text: failed assertion}

captures:
  assignment: |
    run: [printf, "%b"]
    tests:
      - {id: text, args: "a b c!", dialogue: "a {{x}}!", assert: "x == 'b c'"}
      - {id: int, args: "-12", dialogue: "{{x:int}}", assert: "x == -12"}
      - {id: float, args: "2.50", dialogue: "{{x:float}}", assert: "x == 2.5"}
      - {id: regex, args: "RGB.", dialogue: "{{x:/[RGB]{3}/}}.", assert: "x == 'RGB'"}
      - {id: afresh, args: "1 2", dialogue: "{{x:int}} {{x:int}}", assert: "x == 2"}
      - {id: underscore, args: "1 2", dialogue: "{{_}} {{_:int}}"}
      - {id: value, args: "3 6", dialogue: "{{x:int}} {{= x * 2}}"}
      - {id: not-empty, args: "a!", dialogue: "a{{x}}!"}
      - {id: within-a-line, args: "a\nb!", dialogue: "{{x}}!"}
      - {id: int-is-whole, args: "2.5", dialogue: "{{x:int}}"}
      - {id: float-is-a-number, args: "two", dialogue: "{{x:float}}"}
      - {id: regex-is-whole, args: "RGBY.", dialogue: "{{x:/[RGB]+/}}."}
      - {id: wrong-value, args: "3 7", dialogue: "{{x:int}} {{= x * 2}}"}
      - {id: false-assert, args: "3", dialogue: "{{x:int}}", assert: [x > 1, x > 5]}
  verdicts:
    not-empty: failed wrong-output
    within-a-line: failed wrong-output
    int-is-whole: failed wrong-output
    float-is-a-number: failed wrong-output
    regex-is-whole: failed wrong-output
    wrong-value: failed wrong-output
    false-assert: failed assertion

any-lines:
  program: |
    print("one\ntwo\nthree")
    input("Name: ")
    print("four")
  assignment: |
    tests:
      - {id: some, dialogue: "...\nthree\nName: <<a>>\nfour"}
      - {id: none, dialogue: "one\n...\ntwo\nthree\nName: <<a>>\nfour\n..."}
      - {id: prompt-too, dialogue: "one\n...\n<<a>>\nfour"}
      - {id: within-the-turn, dialogue: "...\nfour"}
      - {id: whole-lines, dialogue: "...\nee\n...\n<<a>>\nfour"}
      - {id: alone-on-its-line, dialogue: "one...\n<<a>>\nfour"}
  verdicts:
    within-the-turn: failed unexpected-input
    whole-lines: failed wrong-output
    alone-on-its-line: failed wrong-output

backslash:
  assignment: |
    run: [printf, "%b"]
    tests:
      - {id: angles, args: "a << b >>", dialogue: 'a \<< b >>'}
      - {id: braces, args: "{{x}}", dialogue: '\{{x}}'}
      - {id: dots, args: "...", dialogue: '\...'}
      - {id: dots-are-not-any, args: "abc", dialogue: '\...'}
  verdicts: {dots-are-not-any: failed wrong-output}

endings:
  program: |
    import sys
    sys.exit(int(input("Code: ")))
  assignment: |
    tests:
      - {id: zero, dialogue: "Code: <<0>>"}
      - {id: three, exit: 3, dialogue: "Code: <<3>>"}
      - {id: any, exit: any, dialogue: "Code: <<7>>"}
      - {id: waiting, exit: waiting, dialogue: "Code:"}
      - {id: not-zero, dialogue: "Code: <<3>>"}
      - {id: not-three, exit: 3, dialogue: "Code: <<0>>"}
      - {id: not-exited, dialogue: "Code:"}
      - {id: not-waiting, exit: waiting, dialogue: "Code: <<0>>"}
      - {id: input-left-over, dialogue: "Code: <<0>>\n<<0>>"}
      - {id: any-is-no-crash, exit: any, dialogue: "Code: <<x>>\n..."}
  verdicts:
    not-zero: failed exit-code
    not-three: failed exit-code
    not-exited: failed unexpected-input
    not-waiting: failed exited-early
    input-left-over: failed exited-early
    any-is-no-crash: failed crashed

replies:
  program: |
    def ask():
        print("Hello")
        level = input("Difficulty [easy/hard]? ")
        print("Operators?\n")
        print(level, input(), input("Name: "))

    if __name__ == "__main__":
        ask()
  assignment: |
    replies:
      - {when: '(?i)(difficult|operator).*[\[(](?P<first>[a-z]+)[,/]', send: "{{= first}}"}
      - {when: '(?i)difficult|operator', send: 2}
      - {when: Hello|Name, send: never}
    tests:
      - {id: left-out, dialogue: "Hello\nName: <<Ada>>\neasy 2 Ada"}
      - {id: not-where-it-matches, dialogue: "Hello\nDifficulty [easy/hard]? <<hard>>\nName: <<Ada>>\nhard 2 Ada"}
      - {id: the-rest-is-compared, dialogue: "Name: <<Ada>>\neasy 2 Ada"}
      - {id: not-under-call, call: ask(), dialogue: "Hello\nName: <<Ada>>\neasy 2 Ada"}
  verdicts: {the-rest-is-compared: failed exited-early, not-under-call: failed wrong-output}

think-time:
  needs_linux: the virtual clock
  program: |
    import time
    began = time.time()
    input()
    input()
    time.sleep(600)
    print(round((time.time() - began - 600) * 1000))
  assignment: |
    tests:
      - {id: default, dialogue: "<<>>\n<<>>\n2"}
      - {id: before-each-line, think: 6s, dialogue: "<<>>\n<<>>\n12000"}

a-read-times-out-only-in-think-time:
  needs_linux: the virtual clock
  program: |
    import select
    print("Quick: ", end="", flush=True)
    print(input() if select.select([0], [], [], 2)[0] else "\nToo slow")
  assignment: |
    tests:
      - {id: in-time, think: 1s, dialogue: "Quick: <<a>>\na"}
      - {id: late, think: 3s, dialogue: "Quick: <<a>>\nToo slow"}
      - {id: nothing-typed, think: 3s, dialogue: "Quick:\nToo slow"}
      - {id: not-by-settling, dialogue: "Quick:\nToo slow"}
      - {id: should-have-waited, think: 3s, dialogue: "Quick: <<a>>\n..."}
  verdicts: {not-by-settling: failed unexpected-input, should-have-waited: failed exited-early}

a-timer-may-finish-the-turn:
  needs_linux: the virtual clock
  program: |
    import threading
    print("Get ready")
    threading.Timer(2, print, ["Go"]).start()
    input()
  assignment: |
    tests:
      - {id: settles, dialogue: "Get ready\nGo\n<<>>"}

a-timed-game-with-an-added-prompt:
  needs_linux: the virtual clock
  program: |
    import random, time
    input("Play [yes/no]? ")
    input("Difficulty (easy, hard): ")
    duration, began, count = int(input("Seconds? ")), time.time(), 0
    while time.time() - began < duration:
        equation = f"{random.randint(1, 10)}*{random.randint(1, 10)}-7"
        count += int(input(f"{equation} = ")) == eval(equation)
    print(f"You got {count} correct in {time.time() - began} seconds.")
  assignment: |
    replies:
      - {when: '(?i)(difficult|operator).*[\[(](?P<first>[a-z]+)[,/]', send: "{{= first}}"}
    tests:
      - id: report
        think: 6s
        dialogue: |
          Play [yes/no]? <<yes>>
          Seconds? <<1>>
          {{eq}} = <<= calc(eq)>>
          You got 1 correct in {{seconds:float}} seconds.
        assert: ["6 <= seconds and seconds < 6.1"]
