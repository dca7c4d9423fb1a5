"""Writes FILE.pyc for each file named on standard input. None of them is run."""

import py_compile
import sys

for path in sys.stdin.read().split():
    mode = py_compile.PycInvalidationMode.CHECKED_HASH
    py_compile.compile(path, path + ".pyc", quiet=2, invalidation_mode=mode)
