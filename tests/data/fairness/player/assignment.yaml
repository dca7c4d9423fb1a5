version: 1
run: python3 main.py
tests:
  - {id: talks, player: "players.py:talks", name: "passed"}
  - {id: screen, player: "players.py:sees_the_screen", name: "passed"}
  - {id: files, player: "players.py:files", name: "passed"}
  - {id: keys_and_time, player: "players.py:keys_and_time", name: "passed"}
  - {id: calls, player: "players.py:calls", name: "passed"}
  - {id: reaches, player: "players.py:reaches", name: "blocked | quest"}
  - {id: reads_text, player: "players.py:reads_text", name: "passed"}
  - {id: shares, player: "players.py:shares", name: "passed"}
  - {id: shares_too, player: "players.py:shares", name: "passed"}
  - {id: notes, player: "players.py:notes", name: "passed"}
  - {id: part_credit, player: "players.py:part_credit", name: "failed | a quarter"}
  - {id: fails_earlier, player: "players.py:fails_earlier", name: "failed | wrong-output"}
  - {id: asserts, player: "players.py:asserts", name: "failed | assertion | should have ended"}
  - {id: crashes, player: "players.py:crashes", name: "failed | crashed | ZeroDivisionError"}
  - {id: catches, player: "players.py:catches", name: "passed"}
  - {id: types_too_much, player: "players.py:types_too_much", name: "failed | exited-early"}
  - {id: calls_nothing, player: "players.py:calls_nothing", name: "failed | no function named absent"}
  - {id: has_a_bug, player: "players.py:has_a_bug", name: "error | player-error | txet"}
  - {id: returns_false, player: "players.py:returns_false", name: "error | returned False"}
  - {id: dies, player: "players.py:dies", name: "error | player-error"}
  - {id: writes_outside, player: "players.py:writes_outside", name: "error | player-error"}
