# yaml-language-server: $schema=../../schema/assignment.schema.json
# Mastermind as a REPL, in Ruby. Logic is tested apart from wording: the player learns from each
# program what its numbers mean, and deduces the secret from them. README.md has the rulings.
version: 1
name: Mastermind
run: ruby mastermind.rb
stand_ins: stand-ins
limits: {cpu: 2s, output: 4MB}

tests:
  - id: starts
    name: Starts with ruby mastermind.rb
    tags: [setup]
    check: start
  # Worth nothing, as the test that meets a crash pays for it. The rubric asks about crashes.
  - id: runs
    name: Plays ordinary games without a syntax error or a crash
    tags: [setup]
    points: 0
    player: players.py:runs

  - id: menu
    name: The menu takes p, play, i, instructions, q and quit
    tags: [behaviour]
    points: 2
    player: commands.py:menu
  - id: positions
    name: Counts the correct positions
    tags: [behaviour]
    points: 3
    hint: Compare the guess with the secret place by place. Try it with a colour that repeats.
    player: players.py:positions
  - id: elements
    name: Counts the correct elements by one rule
    tags: [behaviour]
    points: 3
    player: players.py:elements
  - id: winnable
    name: The secret wins every game, and nothing else does
    tags: [behaviour]
    points: 3
    player: players.py:winnable
  - id: secret-varies
    name: Draws the secret at random from all sequences
    tags: [behaviour]
    points: 2
    player: players.py:secret_varies
  - id: guess-count
    name: Reports how many guesses were taken
    tags: [behaviour]
    points: 2
    player: players.py:guess_count
  - id: elapsed-time
    name: Reports how long the game took
    tags: [behaviour]
    points: 2
    hint: Subtract the start from the end once, and split the seconds with divmod(60).
    player: players.py:elapsed_time
  - id: play-again
    name: Playing again starts a fresh game
    tags: [behaviour]
    points: 2
    hint: A new game needs a new secret, a new count and a new start time.
    player: players.py:play_again
  - id: cheat
    name: c and cheat show the secret
    tags: [behaviour]
    player: commands.py:cheat
  - id: quit
    name: q and quit end the program during a game
    tags: [behaviour]
    player: commands.py:quits
  - id: too-short
    name: Refuses a guess that is too short
    tags: [behaviour]
    player: guesses.py:too_short
  - id: too-long
    name: Refuses a guess that is too long
    tags: [behaviour]
    player: guesses.py:too_long
  - id: case
    name: Takes guesses in either letter case
    tags: [behaviour]
    player: guesses.py:case

  - id: menu-text
    name: Welcomes the player as the handout does
    tags: [wording]
    player: wording.py:menu_text
  - id: opening-text
    name: Opens a game as the handout does
    tags: [wording]
    player: wording.py:opening_text
  - id: feedback-text
    name: Gives feedback in the handout's words
    tags: [wording]
    player: wording.py:feedback_text
  - id: length-text
    name: Says "too short" and "too long"
    tags: [wording]
    player: wording.py:length_text
  - id: win-text
    name: Ends a game in the handout's words
    tags: [wording]
    player: wording.py:win_text

  - id: short-methods
    name: At most six methods are longer than eight lines
    tags: [style]
    source:
      files: &code ["**/*.rb", "**/*.py"]
      except: &not-code ["**/test", "**/tests", "**/spec", "**/vendor", "**/*_test.*", "**/*_spec.*", "**/test_*"]
      max_method_lines: 8
      long_methods_allowed: 6
  - id: no-breakpoints
    name: No debugger is left in the code
    tags: [style]
    source:
      files: *code
      except: *not-code
      forbidden_calls: [binding.pry, binding.irb, byebug, breakpoint, pdb.set_trace]

  - id: difficulty
    name: "Extension: difficulty levels"
    tags: [style, extension]
    extra_credit: true
    player: extensions.py:difficulty
  - id: top-ten
    name: "Extension: a Top 10 that lasts across runs"
    tags: [style, extension]
    extra_credit: true
    player: extensions.py:top_ten
  - id: history
    name: "Extension: a history command"
    tags: [style, extension]
    extra_credit: true
    player: extensions.py:history
  - id: wrapper
    name: "Extension: a command-line wrapper"
    tags: [style, extension]
    extra_credit: true
    player: extensions.py:wrapper

rubric:
  - id: style
    name: Fundamental Ruby and style
    levels:
      - name: 4
        when: {tests: [runs, short-methods, no-breakpoints]}
        person: Its syntax, style and refactoring are excellent.
      - name: 3
        when: {tests: [runs, short-methods]}
      - name: 2
        when: {tests: [runs]}
      - 1
  - id: testing
    name: Test-driven development
    person: How well do its own tests cover the parts, alone and together?
    levels: [4, 3, 2, 1]
  - id: functionality
    name: REPL interface and game functionality
    levels:
      - name: 4
        when: {tags: [behaviour]}
        person: It goes beyond the base game, with an extension that a test found or another one.
      - name: 3
        when: {tags: [behaviour]}
      - name: 2
        when: [{tests: [runs]}, {tags: [behaviour], max_failed: 4}]
      - 1
  - id: components
    name: Breaking logic into components
    person: Does each part have one clear responsibility?
    levels: [4, 3, 2, 1]
