version: 1
run: python3 maze.py
tests:
  - {id: times, player: "players.py:reads_times"}
  - {id: prompts, player: "players.py:reads_prompts"}
  - {id: wrong-turns, player: "players.py:backs_out_of_wrong_turns"}
  - {id: typed, player: "players.py:starts_again_after_the_player_has_typed"}
