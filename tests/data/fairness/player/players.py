import os

from gradeline import Crash, calc, numbers, says, shared


def talks(game):
    assert game.start().text == "> "
    assert game.send("one").lines == ["ONE", ">"]
    assert game.send("quit").exit_code == 3
    assert game.start(stdin="a\nquit\n").text == "> A\n> "


def sees_the_screen(game):
    first, second = game.start(), game.send("one")
    assert str(first.screen) == ">" and "ONE" not in first.screen and "NE" in second.screen
    assert second.screen[:2] == ["> one".ljust(80), "ONE".ljust(80)] and len(second.screen) == 24


def files(game):
    game.write("runs", "40")
    game.start("count")
    game.start("count")
    assert game.read("runs") == "42" and game.files() == ["main.py", "runs"]
    game.remove("runs")
    assert game.read("runs") is None


def keys_and_time(game):
    game.start("key")
    assert game.press("y").text == "pressed y\n"
    assert game.start("time", at="23:59").text == "23:59\n"
    assert game.wait(29).text == "" and game.wait(2).text == "slow 30\n"


def calls(game):
    assert set(game.sample("roll", 3, times=200)) == {1, 2, 3}
    assert game.begin_call("ask").prompt == "Say:"
    assert game.send("é").result == {"said": "é"}


def reaches(game):
    game.start("chatty")
    assert "Ada e \n" in game.reach("guess").text
    game.send(1)
    game.reach("never shown")


def reads_text(game):
    assert calc("2*(3-10)") == -14 and calc("__import__('os')") is None and calc("9**9**9") is None
    assert calc("8 / 2") == 4 and calc(f"{10**30} * {10**30}") == 10**60
    assert numbers("3-2, -4, 1,200 and five", spelled=True) == [3, 2, -4, 1200, 5]
    assert says("TOO, high!", "too high") and not says("higher", "high")


@shared
def rolled(game):
    return game.start("roll").text


def shares(game):
    game.note(rolled(game))
    assert game.start("roll").text != game.start("roll").text


def notes(game):
    game.note("noted")
    print("printed")


def part_credit(game):
    game.credit(0.5, "half")
    game.credit(0.25, "a quarter")


def fails_earlier(game):
    game.start()
    first = game.send("one")
    game.send("two")
    game.fail("not that", expected="one", actual="ONE", at=first)


def asserts(game):
    assert game.start().exited, "it should have ended"


def crashes(game):
    game.start()
    game.send("boom")


def catches(game):
    try:
        crashes(game)
    except Crash as crash:
        assert crash.kind == "crashed" and game.start().waiting


def types_too_much(game):
    game.start("roll")
    game.send("more")


def calls_nothing(game):
    game.call("absent")


def has_a_bug(game):
    game.start().txet


def returns_false(game):
    return False


def dies(game):
    os._exit(0)


def writes_outside(game):
    game.write("../outside", "x")
