# yaml-language-server: $schema=../../schema/assignment.schema.json
# A race against a ghost of the player's best race; handout.md has the numbered rules. Logic is
# tested apart from wording, so a game with its own phrases, a drawn track or a timer passes every
# behaviour test.
version: 1
name: Estimation race
run: python3 race.py

tests:
  - id: starts
    name: Starts as race.py or race.rb
    tags: [setup]
    player: players.py:starts

  - id: questions
    name: Asks for products of random numbers, both 2 or more (rule 1)
    tags: [behaviour]
    player: players.py:questions
  - id: answer
    name: Shows the answer to each question
    tags: [behaviour]
    player: players.py:answer
  - id: accuracy
    name: Works out the accuracy and rounds it (rule 2)
    points: 2
    tags: [behaviour]
    hint: The error is a distance, so it is never negative. Round; don't cut off.
    player: players.py:accuracy
  - id: never-backwards
    name: A wild estimate moves the car 0 (rule 2)
    tags: [behaviour]
    player: players.py:never_backwards
  - id: moves
    name: Moves the car 50 times the rounded accuracy (rule 3)
    points: 2
    tags: [behaviour]
    player: players.py:moves
  - id: finish-line
    name: A race ends at 100, and not before (rule 4)
    tags: [behaviour]
    player: players.py:finish_line
  - id: trial
    name: The trial race has no ghost (rule 5)
    tags: [behaviour]
    player: players.py:trial_alone
  - id: car-name
    name: Uses the car's name
    tags: [behaviour]
    player: players.py:car_name
  - id: nonsense
    name: An estimate that is no number is not a try (rule 9)
    tags: [behaviour]
    player: players.py:nonsense
  - id: another-race
    name: After "yes", another race starts (rule 10)
    tags: [behaviour]
    player: players.py:another_race
  - id: stops
    name: After "no", the program ends without an error (rule 10)
    tags: [behaviour]
    player: players.py:stops

  - id: fresh-start
    name: Every race starts at 0 (rule 4)
    tags: [behaviour]
    needs: [another-race]
    player: ghost.py:fresh_start
  - id: ghost
    name: The ghost repeats the best race, move by move (rule 6)
    points: 2
    tags: [behaviour]
    needs: [fresh-start]
    player: ghost.py:replays
  - id: winner
    name: The first car to finish wins (rule 7)
    tags: [behaviour]
    needs: [fresh-start]
    player: ghost.py:winner
  - id: tie
    name: A tie goes to the player (rule 7)
    tags: [behaviour]
    needs: [fresh-start]
    hint: Look at whether the player has finished before you look at the ghost.
    player: ghost.py:tie
  - id: best-replaced
    name: A win in fewer tries becomes the best race (rule 8)
    tags: [behaviour]
    needs: [fresh-start]
    player: ghost.py:best_replaced
  - id: best-kept
    name: A loss or a tie leaves the best race alone (rule 8)
    tags: [behaviour]
    needs: [fresh-start]
    player: ghost.py:best_kept
  - id: best-shown
    name: Shows the tries of the best race (rule 10)
    tags: [behaviour]
    player: ghost.py:best_shown

  - id: opening-text
    name: Opens with the handout's lines
    tags: [wording]
    player: wording.py:opening
  - id: try-text
    name: Asks and answers a question in the handout's words
    tags: [wording]
    player: wording.py:one_try
  - id: ghost-text
    name: Shows a ghost race in the handout's words
    tags: [wording]
    needs: [another-race]
    player: wording.py:ghost_race
  - id: ending-text
    name: Ends a race in the handout's words
    tags: [wording]
    player: wording.py:endings
  - id: nonsense-text
    name: Refuses nonsense in the handout's words
    tags: [wording]
    player: wording.py:complaint
