"""Turns `python main.py` into a worker, just before the interpreter would open main.py.

The worker forks for each job. A child that is to run a script returns from this import, so the
interpreter itself runs the file and shuts down, with no frame of ours on the stack.
"""

import os
import sys

from gradeline_worker import server

folder = os.path.dirname(__file__)
sys.path.remove(folder)
others = os.environ.pop("PYTHONPATH")[len(folder) + 1 :]
if others:
    os.environ["PYTHONPATH"] = others

# This file hides the installation's own, which must still run.
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except Exception:
    sys.modules[__name__] = this

server.serve(os.path.dirname(os.path.dirname(sys.argv[0])))
