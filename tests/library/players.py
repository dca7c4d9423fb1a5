from gradeline import (
    durations,
    explore,
    is_pause,
    likely_answers,
    menu_key,
    read_prompt,
    usual_answer,
)


def reads_times(game):
    for text, expected in {
        "in 8 guesses over 4 minutes,\n42 seconds.": [282],
        "6 tries and 4m42s": [282],
        "4 minute(s) and 42.0 second(s)": [282],
        "Time: 00:04:42, best 1:05": [282, 65],
        "4:42 minutes": [282],
        "Guesses: 6\nMinutes: 4\nSeconds: 42": [282],
        "{:guesses=>6, :minutes=>4, :seconds=>42}": [282],
        "{'minutes': 4, 'seconds': 42}": [282],
        "4.7 minutes": [282],
        "4 mintues, 42 secnds": [282],
        "4 minuets and 42 seconds": [282],
        "2 misses in 5 sequences, 3 mistakes": [],
        "four minutes": [240],
        "282 sec. That's 1 minute, 10 seconds faster": [282, 70],
        "4 secret spots, 2 matches, 3 hits": [],
    }.items():
        assert [time.seconds for time in durations(text)] == expected, (text, durations(text))

    for text in ["4 minutes, 282 seconds", "4:70", "-55 minutes, 42 seconds", "5 min, -18 sec"]:
        assert [time.is_regular for time in durations(text)] == [False], text
    assert [time.step for time in durations("4.7 minutes; then 4 minutes; then 4:42")] == [6, 60, 1]


def reads_prompts(game):
    assert menu_key("1. Rules\n2. Play", "start", "play") == "2"
    assert is_pause("Press ENTER to continue...\n> ") and not is_pause("Your guess: ")
    assert usual_answer("Easy or Hard? ") == "easy" and usual_answer("Your guess: ") is None
    assert likely_answers("Pace [stroll/sprint]? ") == ["stroll", "sprint"]
    prompt = read_prompt("You won.\nGo again? [y|n]\n> ")
    assert prompt[:4] == ("Go again? [y|n]", "yes-or-no", "y", "n"), prompt


def backs_out_of_wrong_turns(game):
    crashes = []
    for place in explore(game):
        crashes += [place.crash.kind] if place.crash else []
        if place.turn.search("your guess"):
            assert [step.answer for step in place.route] == ["Ada", "3", "n"], place.route
            assert crashes == ["crashed"] and game.send("7").text.strip() == "Ada said 7"
            return
    game.fail("No way in was found.")


def starts_again_after_the_player_has_typed(game):
    for place in explore(game):
        if place.turn.search("your guess"):
            assert game.send("7").text.strip() == "Ada said 7"
            return
        if place.turn.search("name"):
            game.send("Bo")
    game.fail("No way in was found.")
