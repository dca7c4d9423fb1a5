# yaml-language-server: $schema=../../schema/assignment.schema.json
# sum.c reads whole numbers until the end of input, then prints their count and sum.
version: 1
name: Sum until end of input
build: cc -o sum sum.c
run: ./sum
tests:
  - id: no-numbers
    name: Copes with no input at all
    tags: [behaviour]
    stdin: ""
    stdout: |
      Count: 0
      Sum: 0

  - id: no-final-newline
    name: Reads a last number that has no line break after it
    tags: [behaviour]
    stdin: 10 -4 3
    stdout: |
      Count: 3
      Sum: 9

  - id: lines
    name: Reads one number a line
    points: 2
    tags: [behaviour]
    hint: End of input is known only after a read fails, so test what scanf returns.
    stdin: |
      2000000000
      2000000000
      5
    stdout: |
      Count: 3
      Sum: 4000000005

  - id: keyboard
    name: Stops at Ctrl-D on a terminal
    tags: [behaviour]
    needs: [lines]
    dialogue: |
      <<7>>
      <<8>>
      <<^D>>
      Count: 2
      Sum: 15
