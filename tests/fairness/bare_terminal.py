"""Plays a dialogue on a plain pseudo-terminal, with none of gradeline's code.

It knows when to type because the dialogue says what must be on the screen by then.
"""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

# Only a program that differs from its dialogue takes this long.
PATIENCE = 60
KEYS = {"^C": "\x03", "^D": "\x04"}
CODE = re.compile(r"\x1b\[([0-9;?]*)([@-~])|\x1b\][^\x07]*\x07|\x1b[(].|\x1b.|(.)", re.DOTALL)


class Differs(Exception):
    pass


def render(printed):
    """The lines that a person would have read, those of cleared screens among them."""
    lines, column = [[]], 0
    for count, action, character in CODE.findall(printed.decode(errors="replace")):
        line = lines[-1]
        if character == "\n":
            lines.append([])
        elif character == "\r":
            column = 0
        elif character == "\b":
            column = max(column - 1, 0)
        elif character == "\t" or character >= " ":
            line.extend(" " * (column + 1 - len(line)))
            line[column] = character
            column += 1
        elif action == "G":
            column = int(count or 1) - 1
        elif action in ("K", "J"):
            del line[0 if count == "2" else column :]
    return "\n".join("".join(line) for line in lines)


def trimmed(text):
    return "\n".join(line.rstrip() for line in text.split("\n"))


class Terminal:
    def __init__(self, command, folder):
        self.keyboard, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.process = subprocess.Popen(
            ["env", "--default-signal", "setsid", "--ctty", "sh", "-c", "exec " + command],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8", "TERM": "xterm"},
        )
        os.close(theirs)
        self.printed = b""
        self.has_ended = False

    def read(self, seconds):
        if select.select([self.keyboard], [], [], seconds)[0]:
            try:
                self.printed += os.read(self.keyboard, 65536)
            except OSError:
                self.has_ended = True

    def screen(self):
        return trimmed(render(self.printed))

    def is_past(self, prompt):
        """Whether the spaces at the end of a prompt have come too."""
        return not prompt.endswith(" ") or render(self.printed).endswith(" ")

    def echoes(self):
        return termios.tcgetattr(self.keyboard)[3] & termios.ECHO

    def is_asleep(self):
        with open(f"/proc/{self.process.pid}/stat") as status:
            return status.read().rsplit(")", 1)[1].split()[0] == "S"

    def wait_until(self, is_ready):
        deadline = time.monotonic() + PATIENCE
        while not is_ready():
            if self.has_ended or time.monotonic() > deadline:
                raise Differs(self.screen())
            self.read(0.02)

    def type(self, line):
        os.write(self.keyboard, KEYS.get(line, line + "\r").encode())

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.keyboard)


def play(command, folder, dialogue, hides_input):
    """Gives the exit code, or raises Differs with the screen. A last line `...` is any text."""
    *turns, last = re.split(r"<<(.*?)>>\n", dialogue)
    terminal, expected = Terminal(command, folder), ""

    def shows_turn():
        return re.fullmatch(expected, terminal.screen())

    try:
        for printed, typed in zip(turns[::2], turns[1::2]):
            expected += re.escape(trimmed(printed))
            terminal.wait_until(shows_turn)
            terminal.wait_until(lambda prompt=printed: terminal.is_past(prompt))
            # Keys that come between a prompt and its read may be thrown away, or echoed.
            if hides_input:
                terminal.wait_until(lambda: not terminal.echoes())
            if typed == "^C":
                terminal.wait_until(terminal.is_asleep)
            terminal.type(typed)
            if typed in KEYS:
                expected += r" *(\^C)?\n?"
            else:
                expected += r"[ *]*\n?" if hides_input else rf" *{re.escape(typed.strip())}\n"
        has_more = last.endswith("...\n")
        expected += re.escape(trimmed(last[:-4] if has_more else last).rstrip())
        expected += r"(?s:.+)" if has_more else r"\s*"
        terminal.wait_until(lambda: terminal.has_ended)
        terminal.wait_until(shows_turn)
        return terminal.process.wait()
    finally:
        terminal.close()
