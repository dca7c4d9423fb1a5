from gradeline import durations, is_pause, likely_answers, menu_key, usual_answer

for text, expected in {
    "in 8 guesses over 4 minutes,\n42 seconds.": [282],
    "6 tries and 4m42s": [282],
    "4 minute(s) and 42.0 second(s)": [282],
    "Time: 00:04:42, best 1:05": [282, 65],
    "4:42 minutes": [282],
    "Guesses: 6\nMinutes: 4\nSeconds: 42": [282],
    "4.7 minutes": [282],
    "four minutes": [240],
    "282 sec. That's 1 minute, 10 seconds faster": [282, 70],
    "4 secret spots, 2 matches, 3 hits": [],
}.items():
    assert [time.seconds for time in durations(text)] == expected, (text, durations(text))

for text in ["4 minutes, 282 seconds", "4:70", "-55 minutes, 42 seconds", "5 min, -18 sec"]:
    assert [time.is_regular for time in durations(text)] == [False], text
assert [time.step for time in durations("4.7 minutes; then 4 minutes; then 4:42")] == [6, 60, 1]

for text, expected in {
    "Would you like to (p)lay or (q)uit?": "p",
    "[P]lay [Q]uit": "p",
    "1. Rules\n2. Play": "2",
    "Enter 'g' to play or 'q' to quit": "g",
    "Play (s) or quit (q)": "s",
    "To play, press s.": "s",
    "Let's play!": None,
    "It's play time": None,
}.items():
    assert menu_key(text, "play") == expected, text

assert is_pause("Rules\nPress ENTER to continue...\n> ")
assert not is_pause("Type your guess and press enter:")

for text, expected in {
    "(b)eginner, (i)ntermediate or (a)dvanced?": "b",
    "1) Easy\n2) Hard\n> ": "1",
    "Easy, medium or hard?": "easy",
    "What's your name?": "Ada",
    "Who's at the keyboard?": "Ada",
    "Difficulty (calm/wild)?": "calm",
    "How many operators, one or more?": "2",
    "What's your guess?": None,
}.items():
    assert usual_answer(text) == expected, text

for text, expected in {
    "1) Stroll\n2) Sprint\n> ": "1",
    "A. Stroll\nB. Sprint\nYour pick: ": "A",
    "Type 1 for a stroll, 2 for a sprint: ": "1",
    "(q)uit, (s)troll or (r)un?": "s",
    "Pace [stroll/sprint]? ": "stroll",
    "Pace ('Stroll', 'Jog' or 'Sprint'): ": "Stroll",
    "S, M or L? ": "M",
    "s/m/l: ": "s",
    "Pace A=stroll B=sprint: ": "A",
    "Easy or Hard? ": "Easy",
    "Stroll or sprint, it is up to you.\nHow long [seconds]? ": None,
    "1. 4+5 = ": None,
}.items():
    assert next(iter(likely_answers(text)), None) == expected, text
