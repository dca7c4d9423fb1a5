# Models, what is typed to them, and the tests that `record` must write.
text-that-looks-like-notation:
  program: |
    print("  cout << {{x}}\n\n...")
    print(input("a<"))
  input: "=>>\n"
  options: --name 'Odd, but so' --points 2 --tag wording
  test: |
    name: "Odd, but so"
    points: 2
    tags: [wording]
    dialogue: |2
        cout \<< \{{x}}

      \...
      a{{= "<"}}<<= "=>>">>
      =>>

keys-arguments-and-an-exit-code:
  program: |
    import sys
    try:
        input(sys.argv[1])
    except KeyboardInterrupt:
        print("\nSure?")
    print(len(sys.stdin.readlines()))
    sys.exit(4)
  input: "^C\na\n^D\n"
  options: -- --go
  test: |
    args: ["--go"]
    exit: 4
    dialogue: |
      --go<<^C>>
      Sure?
      <<a>>
      <<^D>>
      1

a-call-and-its-value:
  program: |
    def ask(prompt):
        return [int(input(prompt))]
  input: "4\n"
  options: --call 'ask("n? ")' --think 6s
  test: |
    think: 6s
    call: "ask(\"n? \")"
    dialogue: |
      n? <<4>>
    returns: "[4]"

chance-that-no-input-depends-on:
  program: |
    import random
    while input(f"You drew {random.choice(['an ace', 'a king', 'the fool'])} and {random.randint(1, 6)} coins. 1) Draw 2) Stop: ") == "1":
        print("The coin says", random.choice(["heads", "tails"]))
  input: "1\n2\n"
  says: the model passes it on 3 seeds
  test: |
    repeat: 3
    dialogue: |
      You drew {{text1}} and {{n1:int}} coins. 1) Draw 2) Stop: <<1>>
      The coin says {{text2}}
      You drew {{text3}} and {{n2:int}} coins. 1) Draw 2) Stop: <<2>>

values-that-repeat-and-coins-that-agree-by-chance:
  program: |
    import random
    die, side, price = random.randint(1, 6), random.choice(["heads", "tails"]), random.randint(9, 99) / 4
    input(f"You rolled {die} and got {side} for {price:.2f}. Again? ")
    print(f"It was {die} and {side} for {price:.2f}")
    print(random.randint(0, 1), random.randint(0, 1), random.randint(0, 1))
  input: "no\n"
  test: |
    repeat: 3
    dialogue: |
      You rolled {{n1:int}} and got {{text1}} for {{n2:float}}. Again? <<no>>
      It was {{= n1}} and {{= text1}} for {{= "%.2f" | format(n2)}}
      {{n5:int}} {{n6:int}} {{n7:int}}

answers-with-a-formula:
  program: |
    import random, sys
    def term(): return random.choice("+-*") + str(random.randint(1, 9))
    sums = [f"{random.randint(1, 99)}{term()}{term()}" for _ in range(2)]
    word = random.choice(["RED", "BLUE", "GREEN", "PINK"])
    if sys.argv[1:]:
        sys.exit(print(eval(sums[0]) + 500, eval(sums[0]), eval(sums[1]), word.lower(), sep="\n"))
    for text in sums:
        while int(input(f"{text} = ")) != eval(text):
            print("Keep trying.")
        print("Correct!")
    print("Yes" if input(f"Whisper {word}: ") == word.lower() else "No")
  input: "{answer}\n{answer}\n{answer}\n{answer}\n"
  test: |
    repeat: 3
    dialogue: |
      {{text1}} = <<= calc(text1) + 500>>
      Keep trying.
      {{= text1}} = <<= calc(text1)>>
      Correct!
      {{text3}} = <<= calc(text3)>>
      Correct!
      Whisper {{text4}}: <<= text4 | lower>>
      Yes

answers-that-only-the-author-knows:
  program: |
    import random, sys
    capitals = {"Norway": "Oslo", "Peru": "Lima", "Italy": "Rome", "Mali": "Bamako", "Cuba": "Havana"}
    asked = random.sample(sorted(capitals), 2)
    if sys.argv[1:]:
        sys.exit(print(*map(capitals.get, asked), sep="\n"))
    input("Name: ")
    for land in asked:
        print("Correct!" if input(f"What is the capital of {land}? ") == capitals[land] else "Wrong!")
  input: "Ada\n{answer}\n{answer}\n"
  exit: 1
  says: input 2, 3 changes with the seed
  test: |
    repeat: 3
    dialogue: |
      Name: <<Ada>>
      What is the capital of {{text1}}? <<= FILL_IN(...)>>
      Correct!
      What is the capital of {{text2}}? <<= FILL_IN(...)>>
      Correct!

a-secret-that-is-never-shown:
  program: |
    import random, sys
    secret = random.randint(1, 100)
    if sys.argv[1:]:
        sys.exit(print(secret))
    while (guess := int(input("Guess: "))) != secret:
        print("Higher" if guess < secret else "Lower")
    print("Got it")
  input: "0\n{answer}\n"
  exit: 1
  says: or write a player
  test: |
    dialogue: |
      Guess: <<0>>
      Higher
      Guess: <<= FILL_IN(...)>>
      Got it

a-test-that-does-not-hold:
  program: |
    import random, sys
    sys.exit(random.randrange(100))
  exit: 1
  says: the model does not pass it on 3 seeds

time-runs-out-before-the-answer:
  program: |
    import select
    print("Quick? ", end="", flush=True)
    print("In time" if select.select([0], [], [], 2)[0] else "Too late")
  input: "yes\n"
  options: --think 5s
  says: the program ended while the think time passed
  test: |
    think: 5s
    dialogue: |
      Quick? Too late
