def play(game):
    game.start()
