"""Runs check50 so that any attempt to reach a host is stopped before it is made, and reported."""

import os
import runpy
import sys
from typing import Any, Tuple


def refuse_network(event: str, arguments: Tuple[Any, ...]) -> None:
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if looks_up or (event == "socket.connect" and isinstance(arguments[1], tuple)):
        os.write(2, f"check50 tried to use the network: {event}{arguments}\n".encode())
        os._exit(99)


if __name__ == "__main__":
    sys.addaudithook(refuse_network)
    runpy.run_module("check50", run_name="__main__", alter_sys=True)
