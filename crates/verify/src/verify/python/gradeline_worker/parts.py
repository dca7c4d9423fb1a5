"""Learns what single statements print and are worth, for the outputs that comments show."""

from __future__ import annotations

import ast
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME = "__gradeline__"
#: A function may run long after the block that defined it, so these are never dropped.
statements: list[Statement] = []


class Statement:
    """Stands around one statement, as `with`."""

    def __init__(self, watcher: Watcher, catches: bool) -> None:
        self.watcher, self.catches = watcher, catches
        self.has_run = False
        self.error: BaseException | None = None
        self.printed: list[str] = []
        #: What it printed, with the repr of each value.
        self.echoed: list[str] = []
        #: What was printed since the last watched statement, and before this one.
        self.before = ""
        self.plain = ""

    def __enter__(self) -> None:
        if not self.has_run and not self.watcher.running:
            self.before = "".join(self.watcher.unclaimed)
        self.watcher.running.append(self)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        running = self.watcher.running
        del running[len(running) - 1 - running[::-1].index(self)]
        self.watcher.unclaimed.clear()
        self.has_run |= error is None
        if self.catches and isinstance(error, Exception):
            self.error = error
            return True
        return False

    def note(self, value: object) -> None:
        if value is None and self.printed:
            return
        try:
            self.echoed.append(f"{value!r}\n")
            self.plain += f"{value}\n"
        except Exception:
            pass


class Watcher:
    """Stands in for standard output while a block runs."""

    def __init__(self, parts: list[str]) -> None:
        self.running: list[Statement] = []
        self.unclaimed: list[str] = []
        self.real: Any = sys.stdout
        self.numbers: dict[tuple[int, int], int] = {}
        for part in parts:
            self.numbers[place(part)] = len(statements)
            statements.append(Statement(self, catches=part.startswith("# catch")))
        vars(builtins)[NAME] = statements

    def __enter__(self) -> None:
        sys.stdout = self

    def __exit__(self, *_: object) -> None:
        if sys.stdout is self:
            sys.stdout = self.real

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def write(self, text: str) -> Any:
        count = self.real.write(text)
        if self.running:
            self.running[-1].printed.append(text)
            self.running[-1].echoed.append(text)
        else:
            self.unclaimed.append(text)
        return count

    def instrument(self, tree: ast.AST) -> ast.AST:
        """Adds no frame, so that code which looks at its caller finds the same one."""
        for node in list(ast.walk(tree)):
            for field in ("body", "orelse", "finalbody"):
                body = getattr(node, field, None)
                if isinstance(body, list):
                    body[:] = [self.wrapped(statement) for statement in body]
        return ast.fix_missing_locations(tree)

    def wrapped(self, statement: ast.stmt) -> ast.stmt:
        number = self.numbers.get((statement.lineno, statement.col_offset))
        if number is None or getattr(statement, "module", None) == "__future__":
            return statement
        wrapper: Any = ast.parse(f"with {NAME}[{number}]: {NAME}[{number}].note(0)").body[0]
        for node in ast.walk(wrapper):
            ast.copy_location(node, statement)
        call = wrapper.body[0].value
        target = getattr(statement, "targets", [getattr(statement, "target", None)])[0]
        is_assignment = isinstance(statement, (ast.Assign, ast.AugAssign, ast.AnnAssign))
        if isinstance(statement, ast.Expr):
            call.args = [statement.value]
        elif is_assignment and isinstance(target, ast.Name) and getattr(statement, "value", None):
            call.args = [ast.Name(target.id, ast.Load())]
            wrapper.body.insert(0, statement)
        else:
            wrapper.body = [statement]
        result: ast.stmt = wrapper
        return result

    def outputs(self, part: str) -> list[str]:
        """The ways in which a comment may show it, the usual one first. Empty if it never ran."""
        statement = statements[self.numbers[place(part)]]
        if statement.error:
            raise statement.error
        echoed = "".join(statement.echoed)
        plain = "".join(statement.printed) or statement.plain
        return [echoed, plain, statement.before + echoed] if statement.has_run else []


def place(part: str) -> tuple[int, int]:
    """A part starts with `# watch LINE COLUMN` or `# catch LINE COLUMN`."""
    _, _, line, column = part.partition("\n")[0].split()
    return int(line), int(column)
