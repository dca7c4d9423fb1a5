run: ./program
files: [../stored-v1/dta, {../outside.txt: text}]
tests:
  - {id: a, player: "../stored-v1/players.py:paly"}
  - {id: b, player: "../stored-v1/player.py:play"}
  - {id: c, call: main()}
  - {id: d, creates: [/etc/passwd]}
