"""`compare` for a model that draws random numbers or reads the clock.

A student's draws can't be known, but the model's can be chosen. So a run is right if some draws of
the model explain it. The model runs in this process, many times a turn, from its first line.
"""
