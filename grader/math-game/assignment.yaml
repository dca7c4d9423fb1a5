# yaml-language-server: $schema=../../schema/assignment.schema.json
# A timed arithmetic game in pa4_math_game.py. Logic is tested apart from wording, so a game with
# its own phrases, a difficulty prompt or parentheses passes every behaviour test.
version: 1
name: Math game
run: python3 pa4_math_game.py

tests:
  - id: starts
    name: Starts with python3 pa4_math_game.py
    tags: [setup]
    check: start
  - id: functions
    name: Has the four required functions
    tags: [setup]
    source:
      functions: {random_equation: 1, query_equation: 1, play_game: 2, main: 0}

  - id: zero-operators
    name: random_equation(0) is a single number
    tags: [behaviour]
    player: equations.py:zero_operators
  - id: operator-count
    name: random_equation has as many operators as it is asked for
    tags: [behaviour]
    player: equations.py:operator_count
  - id: number-range
    name: random_equation draws every number from 1 to 10, and no other
    tags: [behaviour]
    hint: random.randint includes its upper end, but range and random.randrange do not.
    player: equations.py:number_range
  - id: all-operators
    name: random_equation draws +, - and *, and no other operator
    tags: [behaviour]
    player: equations.py:all_operators
  - id: evaluable
    name: random_equation always gives a string that can be evaluated
    tags: [behaviour]
    player: equations.py:evaluable

  - id: right-answer
    name: query_equation shows the equation and accepts the right answer
    tags: [behaviour]
    player: questions.py:right_answer
  - id: asks-again
    name: query_equation asks until the answer is right
    tags: [behaviour]
    player: questions.py:asks_again
  - id: close
    name: query_equation calls an answer close when it is within 2, on either side
    points: 2
    tags: [behaviour]
    hint: abs() gives the distance between two numbers, whichever is larger.
    player: questions.py:close
  - id: negative-answers
    name: query_equation copes with negative answers
    tags: [behaviour]
    player: questions.py:negative_answers
  - id: returns-nothing
    name: query_equation returns nothing
    tags: [behaviour]
    player: questions.py:returns_nothing

  - id: count
    name: play_game reports how many equations were solved
    tags: [behaviour]
    player: players.py:count
  - id: wrong-not-counted
    name: play_game does not count wrong answers
    tags: [behaviour]
    player: players.py:wrong_not_counted
  - id: elapsed-time
    name: play_game reports the time that really passed
    points: 2
    tags: [behaviour]
    hint: The last answer comes after the time is up, so the game lasts longer than its duration.
    player: players.py:elapsed_time
  - id: time-up
    name: play_game asks until the time is up, and no longer
    points: 2
    tags: [behaviour]
    player: players.py:time_up
  - id: new-equations
    name: play_game asks new equations with the given number of operators
    tags: [behaviour]
    player: players.py:new_equations

  - id: whole-game
    name: After "yes", a whole game can be played for the chosen time
    points: 2
    tags: [behaviour]
    player: players.py:whole_game
  - id: goodbye
    name: After anything but "yes", says goodbye
    tags: [behaviour]
    player: players.py:goodbye

  - id: question-text
    name: Asks a question as the handout does
    tags: [wording]
    call: query_equation("5+9+7")
    exit: any
    dialogue: |
      5+9+7 = <<21>>
      ...
  - id: feedback-text
    name: Uses the handout's three messages
    tags: [wording]
    player: questions.py:feedback_text
  - id: report
    name: Reports the score in the handout's words
    tags: [wording]
    player: players.py:report_text
  - id: opening-text
    name: Opens with the handout's two questions
    tags: [wording]
    player: players.py:opening_text

  - id: header-comment
    name: Starts with a comment
    tags: [style]
    source: {header_comment: true}
  - id: docstrings
    name: Every function has a docstring
    tags: [style]
    source: {docstrings: true}

rubric:
  - id: assessment
    name: Assessment
    levels:
      - name: Exemplary
        when: {max_failed: 0}
        person: It earns 2 creativity points, and is clear, concise and maintainable.
      - name: Meets Expectations
        when: {max_failed: 0}
      - Revision needed
