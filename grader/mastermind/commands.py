"""Tests of what a player may type besides a guess: the menu, quit and cheat."""

from __future__ import annotations

from dialect import Reply
from gradeline import Blocked, Crash, Failure, Game, Turn, menu_key, read_prompt, shared
from phrases import ABOUT_LENGTH, CONFIRMING, PLAINLY_SHORT_OR_LONG, REFUSAL, has, new_lines, stems
from questions import GOING_ON, Asks, asks, last_words
from seat import Seat, type_line
from study import Study, studied, study_of
from trials import Interrupted, miss, start_after, win

ENOUGH_WORDS, MANY_WORDS = 5, 10
NOT_UNDERSTOOD = r"valid|unknown|underst|recogni|not an option|try again"
MENU = "Welcome to MASTERMIND\nWould you like to (p)lay, read the (i)nstructions, or (q)uit?\n>"
BEFORE_THE_MENU = (Asks.PAUSE, Asks.NAME, Asks.LEVEL, Asks.PLAYERS, Asks.YES_OR_NO)


@shared
def menu_reply(game: Game, word: str) -> tuple[Turn, Turn]:
    """The first menu, and what a word typed there brings."""
    try:
        game.start()
    except Crash:
        study_of(game)
        raise
    menu = game.reach(lambda turn: not turn.waiting or asks(turn.text) not in BEFORE_THE_MENU)
    game.require(menu.waiting, "The program ends without showing a menu.")
    if not is_menu(menu) and (at := menu_stop(game)) is not None:
        menu = Seat(game, studied(game).dialect).start(stops=at)
    return menu, leave(game, word) if word[0] == "q" else game.send(word)


def is_menu(turn: Turn) -> bool:
    offers = has(r"i\W?nstruct|[(\[]p[)\]]", turn.text)
    return asks(turn.text) is Asks.MENU or offers


def menu_stop(game: Game) -> int | None:
    """Which question on the way into a game is the menu, or is the only one that can be."""
    try:
        route = studied(game).dialect.route
    except Failure:
        return None
    unknown = [at for at, stop in enumerate(route) if stop.kind is Asks.UNKNOWN]
    menus = [at for at, stop in enumerate(route) if is_menu(stop.turn)]
    return next(iter(menus + unknown * (len(unknown) == 1)), None)


def menu(game: Game) -> None:
    first, _ = menu_reply(game, "q")
    if not is_menu(first) and menu_stop(game) is None:
        is_in_game = asks(first.text) is Asks.GUESS
        if is_in_game or all(it.kind in BEFORE_THE_MENU for it in study_of(game).dialect.route):
            game.fail("The game begins without the menu.", at=first)
        game.block("The grader did not find the menu.", at=first)
    nonsense = menu_reply_or_none(game, "zzz")
    faults = {
        word: fault
        for word in ("p", "play", "i", "instructions", "q", "quit")
        if (fault := menu_fault(game, word, nonsense))
    }
    plain = [word for word, fault in faults.items() if not isinstance(fault, Blocked)]
    if plain:
        fault = faults[plain[0]]
        fault.credit = 0.5 if all(len(word) > 1 for word in plain) else 0
        raise fault
    if faults:
        raise next(iter(faults.values()))


def menu_reply_or_none(game: Game, word: str) -> Turn | None:
    try:
        return menu_reply(game, word)[1]
    except Crash:
        return None


def menu_fault(game: Game, word: str, nonsense: Turn | None) -> Failure | None:
    try:
        first, turn = menu_reply(game, word)
    except Crash as crash:
        # Whatever goes wrong once a game has been asked for is not the menu's doing.
        return None if word[0] == "p" and not menu_reply_or_none(game, "p") else crash
    own = stems(new_lines(turn.text, first.text)) - {word}
    is_ignored = not own or bool(nonsense and own <= stems(nonsense.text))
    if word[0] == "q":
        if turn.waiting:
            return Failure(f"{word!r} at the menu does not end the program.", at=turn)
    elif word[0] == "p":
        # A menu may start a game on anything that it does not know.
        is_game = turn.waiting and asks(turn.text) is not Asks.MENU
        if is_ignored and not (is_game and (asks(turn.text) is not Asks.UNKNOWN or len(own) > 9)):
            return Failure(f"{word!r} at the menu does not start a game.", at=turn)
    elif nonsense and not opens(turn) and tells_much(stems(turn.text) - stems(nonsense.text)):
        return None
    elif is_ignored and (not may_instruct(own) or has(NOT_UNDERSTOOD, turn.text) or opens(turn)):
        return Failure(f"{word!r} at the menu shows no instructions.", at=turn)
    elif len(own) < ENOUGH_WORDS and not is_pause(turn):
        return Blocked(f"What {word!r} shows may be too little to count as instructions.", at=turn)
    return None


def tells_much(words: set[str]) -> bool:
    """The instructions may be part of the welcome, which is then shown again."""
    return len(words) > MANY_WORDS and len(words - stems(MENU)) >= ENOUGH_WORDS


def may_instruct(words: set[str]) -> bool:
    """A menu may show its instructions for anything that it does not know."""
    is_about_game = bool(words & {"guess", "code", "color", "colour", "sequence", "secret"})
    return len(words) >= (ENOUGH_WORDS if is_about_game else MANY_WORDS)


def is_pause(turn: Turn) -> bool:
    return asks(turn.text) is Asks.PAUSE


def opens(turn: Turn) -> bool:
    return asks(turn.text) in (Asks.GUESS, Asks.LEVEL)


def quits(game: Game) -> None:
    study = study_of(game)
    seat = Seat(game, study.dialect)
    for word, guesses in (("q", 0), ("q", 1), ("quit", 1)):
        start_after(seat, guesses)
        turn = leave(game, word)
        if turn.waiting:
            when = "after a guess" if guesses else "in a game"
            message = f"{word!r} {when} does not end the program."
            raise Failure(message, credit=0.5 if word == "quit" else 0, at=turn)
        if turn.exit_code:
            game.note(f"Quitting ends the program with status {turn.exit_code}.")
    if study.is_safe_to_win and not study.verdicts["play-again"]:
        quit_after_win(game, study)


def quit_after_win(game: Game, study: Study) -> None:
    # A program that takes the whole word nowhere else pays for that in the menu's test.
    for word in ("q",) if menu_fault(game, "quit", None) else ("q", "quit"):
        if not win(study, Seat(game, study.dialect)):
            return
        offer = game.turn.text
        keys = (menu_key(it, "quit", "exit") for it in (last_words(offer), offer))
        key = read_prompt(offer).no or next(filter(None, keys), "q")
        turn = leave(game, word if key == "q" else key)
        is_ignored = last_words(turn.text) == last_words(offer)
        if turn.waiting and asks(turn.text) is Asks.MENU and not is_ignored:
            game.note("Quitting after a win leads to a menu.")
        elif turn.waiting:
            typed = word if key == "q" else key
            game.credit(0.5, f"{typed!r} after a win does not end the game.")
        if key != "q" or not has(r"q\W?uit", last_words(offer)):
            return


def leave(game: Game, word: str) -> Turn:
    """Types a word that quits, and confirms it if the program asks."""
    before = game.turn
    turn = game.send(word)
    answer = confirmation(before, turn, word) if turn.waiting else None
    return turn if answer is None else type_line(game, answer)


def confirmation(before: Turn, turn: Turn, word: str) -> str | None:
    """What says "yes, quit". A menu to which the word has only led back is no such question."""
    prompt, news = read_prompt(turn.text), new_lines(turn.text, before.text)
    if is_pause(turn):
        return ""
    if prompt.yes and has(r"quit|exit|leav|really|sure|give up|stop", prompt.question):
        return prompt.yes
    if prompt.yes:
        return prompt.no if has(GOING_ON, prompt.question) else None
    is_question = asks(news) is Asks.UNKNOWN and "?" in news and not has(NOT_UNDERSTOOD, news)
    if has(f"{CONFIRMING}|{GOING_ON}", news) or is_question:
        return menu_key(news, "quit", "exit") or ("y" if has(r"sure\W*$", news) else word)
    return None


def cheat(game: Game) -> None:
    study = study_of(game)
    faults = [cheat_fault(game, study, *case) for case in (("c", 0), ("cheat", 0))]
    works = [word for word, fault in zip(("c", "cheat"), faults) if not fault]
    faults += [cheat_fault(game, study, word, 2) for word in works[:1]]
    found = sorted(filter(None, faults), key=lambda fault: isinstance(fault, Blocked))
    if found:
        found[0].credit = 0.5 if works else found[0].credit
        raise found[0]


def cheat_fault(game: Game, study: Study, word: str, guesses: int) -> Failure | None:
    """Where some games can't be won, one in which the cheat works is enough."""
    fault: Failure | None = Blocked("Every game ended before the cheat could be tried.")
    for _ in range(5):
        try:
            fault = try_cheat(Seat(game, study.dialect), study, word, guesses)
        except Interrupted:
            continue
        except Crash as crash:
            fault = crash
        if not isinstance(fault, Blocked) or not study.verdicts["winnable"]:
            break
    return fault


def try_cheat(seat: Seat, study: Study, word: str, guesses: int) -> Failure | None:
    seat.start()
    earlier = [miss(seat) for _ in range(guesses)]
    shown, turn = seat.cheat(word)
    shown.sort(key=lambda code: code in earlier)
    what = f"{word!r} after a guess" if guesses else repr(word)
    news = new_lines(turn.text, seat.dialect.opening.text)
    is_refused = has(f"{PLAINLY_SHORT_OR_LONG}|{REFUSAL}", news) or has(ABOUT_LENGTH, news)
    missing = Failure(f"{what} does not show the secret.", at=turn)
    if not shown:
        is_plain = is_refused or not turn.waiting or seat.dialect.is_scored(word, turn)
        if is_plain or not news.strip() or stems(news) <= nonsense_words(seat.game):
            return missing
        if not study.verdicts["winnable"] and not has(r"[^\x00-\x7f]|\d|(\b[a-z]\b.*){3}", news):
            return missing
        return Blocked(f"The grader could not read a secret in the reply to {what}.", at=turn)
    if not turn.waiting or (asks(news) is Asks.MENU and asks(turn.text) is Asks.MENU):
        return Failure(f"{what} shows the secret, but ends the game.", credit=0.5, at=turn)
    if is_secret(seat, study, shown[:3]):
        return None
    if is_refused:
        return missing
    if study.verdicts["winnable"] or not study.is_safe_to_win and study.verdicts["positions"]:
        return Blocked(f"The code that {what} shows could not be checked by winning.", at=turn)
    return Failure(f"{what} shows {shown[0].upper()}, but that does not win.", at=seat.game.turn)


@shared
def nonsense_words(game: Game) -> set[str]:
    """What the program says to lines as short as `c` and as long as `cheat` that mean nothing."""
    said: set[str] = set()
    seat = Seat(game, studied(game).dialect)
    seat.start()
    try:
        for line in ("z", "zzzzz"):
            said |= stems(seat.type(line).text)
    except Crash:
        pass
    return said


def is_secret(seat: Seat, study: Study, shown: list[str]) -> bool:
    if not study.is_safe_to_win:
        return study.solver(seat.game).deduce() in shown
    for code in shown:
        try:
            reply, turn = seat.guess(code)
        except Crash:
            return bool(study.verdicts["winnable"] or study.verdicts["play-again"])
        if reply is not Reply.SCORED:
            return reply in (Reply.WON, Reply.OVER, Reply.UNCLEAR)
        if study.verdicts["winnable"] and study.all_in_place(code, turn):
            return True
    return False
