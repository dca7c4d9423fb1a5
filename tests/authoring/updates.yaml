# Models, and what `grade --update` must do to an assignment for them.
placeholders-comments-and-spacing-stay:
  program: |
    import random
    n = random.randint(1, 99)
    print("Welcome\nRules")
    print("Yes!" if int(input(f"Twice {n} is? ")) == 2 * n else "No")
    print(f"It was {2 * n}.\n\nBye")
  diff: |2
     tests:   # all of them
       - id: 'a'
         dialogue: |-  # a | in a comment
           ...
           Rules  
    -      Double {{n:int}}: <<= 2 * n>>
    -      Yes.
    -      Old line
    +      Twice {{n:int}} is? <<= 2 * n>>
    +      Yes!
           It was {{= 2 * n}}.
    +
    +      Bye

         # Trailing comment.
         points:   2

every-style-of-scalar:
  program: |
    import sys
    print(sys.argv[1])
    open("f", "w").write(sys.argv[1])
  diff: |2
     tests:
    -  - {id: plain, args: new, stdout: old, creates: [{f: old}]}
    +  - {id: plain, args: new, stdout: new, creates: [{f: new}]}
    -  - {id: needs-quotes, args: "a: b, c", stdout: old}  # here
    +  - {id: needs-quotes, args: "a: b, c", stdout: "a: b, c"}  # here
    -  - {id: quoted, args: "a\nb", dialogue: 'old'}
    +  - {id: quoted, args: "a\nb", dialogue: "a\nb"}
    -  - {id: empty, args: a, stdout: ""}
    +  - {id: empty, args: a, stdout: "a\n"}
       - id: folded
         args: "a\nb"
    -    stdout: >
    -      old
    -      text
    +    stdout: |
    +      a
    +      b
       - id: leading-space
         args: "  <<a\nb"
    -    dialogue: |
    -      old
    +    dialogue: |2
    +        \<<a
    +      b

what-passes-or-is-not-asked-for-stays:
  program: print("NEW")
  options: --only loose --only stale
  diff: |2
     tests:
       - {id: loose, match: loose, dialogue: new.}
       - {id: other, dialogue: old}
    -  - {id: stale, dialogue: old}
    +  - {id: stale, dialogue: NEW}

added-prompts-are-still-left-out:
  program: print(input("Level? "), input("Your name? "))
  diff: |2
     replies: {when: Level, send: 2}
     tests:
       - id: a
         dialogue: |
    -      Name? <<Ada>>
    +      Your name? <<Ada>>
           2 Ada

an-alias-changes-with-its-anchor:
  program: print("new")
  diff: |2
     tests:
    -  - {id: a, dialogue: &same old}
    +  - {id: a, dialogue: &same new}
       - {id: b, dialogue: *same}

but-not-against-another-test:
  program: import sys; print(sys.argv[1])
  exit: 1
  says: it shares its text with `a`
  diff: |2
     tests:
       - {id: a, args: old, dialogue: &same old}
       - {id: b, args: new, dialogue: *same}

chance-is-not-written-in:
  program: import random; print("Lucky", random.random())
  exit: 1
  says: would not pass on 3 seeds
  diff: " tests: [{id: a, dialogue: Lucky}]"

nor-is-a-crash:
  program: 1 / 0
  exit: 1
  says: "`a` is not updated: The program crashed"
  diff: " tests: [{id: a, exit: any, dialogue: old}, {id: b, stdout: old}]"

inputs-are-not-dropped:
  program: print("new")
  exit: 1
  says: the model does not take input 1
  diff: ' tests: [{id: a, dialogue: "old <<a>>"}]'

nor-is-the-only-line-that-is-checked:
  program: print("Something else")
  exit: 1
  says: the model prints nothing that fits `Total`
  diff: ' tests: [{id: a, dialogue: "...\nTotal\n..."}]'

a-wrong-value-is-the-models-mistake:
  program: print("2 and 5")
  exit: 1
  says: is not updated
  diff: ' tests: [{id: a, dialogue: "{{n:int}} and {{= 2 * n}}"}]'
