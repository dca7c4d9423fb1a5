# yaml-language-server: $schema=../../schema/assignment.schema.json
# A number guessing game with five commands: play, stats, export, import and config.
#
# What the handout leaves open is not tested: the words for a win or a loss, the layout of stats and
# config, the CSV's columns, exit codes, and whether a refused guess costs an attempt. Its sample
# shows a hint at the second guess on medium, against its own table; the table holds. Its promises
# on concurrent saves and a full disk are for a person to judge.
version: 1
name: Guess simulator
run: python3 -m guess_simulator.cli
entry: guess_simulator/cli.py

tests:
  - id: starts
    name: Starts with python3 -m guess_simulator.cli play
    tags: [setup]
    args: [play]
    check: start

  - id: direction
    name: Says whether a guess is too high or too low
    points: 2
    tags: [behaviour]
    player: players.py:direction
  - id: one-secret
    name: Keeps one secret, and a right guess wins
    points: 2
    tags: [behaviour]
    hint: Draw the secret once, before the loop that reads guesses.
    player: players.py:one_secret
  - id: secret-range
    name: Draws the secret from the whole range, and only from it
    tags: [behaviour]
    needs: [one-secret]
    hint: random.randint includes its upper end, but range and random.randrange do not.
    player: players.py:secret_range
  - id: ending
    name: Tells a win from a loss, even at the last attempt
    tags: [behaviour]
    needs: [one-secret]
    player: players.py:ending
  - id: attempt-count
    name: Shows the count of attempts
    tags: [behaviour]
    player: players.py:attempt_count
  - id: game-id
    name: Gives each game a UUID
    tags: [behaviour]
    hint: See uuid.uuid4.
    player: players.py:game_id

  - id: profile-ranges
    name: Each profile has the range in the handout's table
    tags: [behaviour]
    player: options.py:profile_ranges
  - id: profile-attempts
    name: Each profile has the attempts in the handout's table
    tags: [behaviour]
    player: options.py:profile_attempts
  - id: custom-range
    name: "--min and --max set the range"
    tags: [behaviour]
    player: options.py:custom_range
  - id: custom-attempts
    name: "-a sets the attempts"
    tags: [behaviour]
    player: options.py:custom_attempts

  - id: hint-frequency
    name: Hints come as often as the handout's table says
    tags: [behaviour]
    player: hints.py:frequency
  - id: temperature
    name: A hint's temperature fits the distance to the secret
    points: 2
    tags: [behaviour]
    needs: [one-secret]
    player: hints.py:temperatures
  - id: narrowing
    name: A hint names the exact range once few numbers are left
    tags: [behaviour]
    needs: [one-secret]
    player: hints.py:narrowing
  - id: verbose
    name: "-v shows the remaining possibilities"
    tags: [behaviour]
    player: hints.py:verbose

  - id: not-a-number
    name: A guess that is no whole number gets a message
    tags: [behaviour]
    player: validation.py:not_a_number
  - id: out-of-range
    name: A guess outside the range gets a message
    tags: [behaviour]
    player: validation.py:out_of_range
  - id: attempts-checked
    name: Refuses attempts outside 1 to 1000
    tags: [behaviour]
    hint: See "Input Limits" in the handout.
    player: validation.py:attempts_checked
  - id: range-checked
    name: Refuses a range outside 1 to 2,147,483,647
    tags: [behaviour]
    hint: See "Input Limits" in the handout.
    player: validation.py:range_checked

  - id: save
    name: "-s adds the game to game_data/games.json"
    points: 2
    tags: [behaviour]
    player: storage.py:save
  - id: only-when-asked
    name: Without -s, nothing is saved
    tags: [behaviour]
    player: storage.py:only_when_asked
  - id: record
    name: A saved game has the handout's keys, with the right values
    points: 2
    tags: [behaviour]
    needs: [one-secret]
    hint: See "Data Format" in the handout.
    player: storage.py:record
  - id: statistics-file
    name: Keeps totals in game_data/statistics.json
    tags: [behaviour]
    hint: See "File Structure" in the handout.
    player: storage.py:statistics_file
  - id: log
    name: Writes game.log
    tags: [behaviour]
    player: storage.py:log
  - id: corrupt-file
    name: A corrupt games.json causes no crash and no silent loss
    tags: [behaviour]
    needs: [save]
    hint: See "Edge Cases Handled" and "Common Issues" in the handout.
    player: storage.py:corrupt_file

  - id: stats
    name: stats shows the figures that the handout lists
    points: 2
    tags: [behaviour]
    hint: See "Game Statistics" in the handout.
    player: reports.py:figures
  - id: stats-verbose
    name: stats -v adds the recent games
    tags: [behaviour]
    player: reports.py:recent_games
  - id: stats-empty
    name: stats works before any game is saved
    tags: [behaviour]
    player: reports.py:no_games
  - id: export
    name: export writes every game to a CSV file
    tags: [behaviour]
    player: exchange.py:export
  - id: import
    name: import reads the program's own export
    tags: [behaviour]
    player: exchange.py:round_trip
  - id: import-format
    name: Imported games keep their values
    tags: [behaviour]
    hint: Every cell of a CSV file is text, so convert it back.
    player: exchange.py:imported_format
  - id: import-missing
    name: Importing a missing file gives a message
    tags: [behaviour]
    player: exchange.py:missing_import
  - id: config-list
    name: config --list names the profiles, with no wrong setting
    tags: [behaviour]
    player: config.py:listing
  - id: config-show
    name: config --show gives a profile's settings
    tags: [behaviour]
    player: config.py:show

  - id: banner-text
    name: Opens with the handout's banner
    tags: [wording]
    player: wording.py:banner
  - id: prompt-text
    name: Asks for a guess as the handout does
    tags: [wording]
    player: wording.py:prompt
  - id: feedback-text
    name: Answers a guess as the handout does
    tags: [wording]
    player: wording.py:feedback
  - id: hint-text
    name: Words a hint as the handout does
    tags: [wording]
    player: wording.py:hint
