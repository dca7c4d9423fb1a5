"""Compiles a model so that it reports what it compares, and can always be stopped."""

from __future__ import annotations

import ast
from types import CodeType

# Calls that give a list which nothing else holds yet.
NEW_LISTS = {"list", "sorted", "split", "splitlines", "readlines", "copy"}


def call(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


def is_fixed(node: ast.expr) -> bool:
    """Whether it is written out in the source, or named as a constant."""
    names = [it.id for it in ast.walk(node) if isinstance(it, ast.Name)]
    return all(name.isupper() or name == "range" for name in names)


class Rewriter(ast.NodeTransformer):
    def __init__(self, shuffles: bool) -> None:
        self.shuffles = shuffles

    def watched(self, node: ast.expr, is_first: bool) -> ast.expr:
        flags = ast.Constant(is_fixed(node)), ast.Constant(is_first)
        return call("_seen_", self.visit(node), *flags)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        node.left = self.watched(node.left, True)
        node.comparators = [self.watched(it, False) for it in node.comparators]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        # `guess - secret` compares too.
        if isinstance(node.op, ast.Sub):
            node.left, node.right = self.watched(node.left, True), self.watched(node.right, False)
            return node
        return self.as_deck(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        return self.as_deck(node) if name in NEW_LISTS else self.generic_visit(node)

    def visit_List(self, node: ast.List) -> ast.AST:
        return self.as_deck(node) if isinstance(node.ctx, ast.Load) else node

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        return self.as_deck(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_copy = isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load)
        return self.as_deck(node) if is_copy else self.generic_visit(node)

    def as_deck(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return call("_deck_", node) if self.shuffles else node

    def visit_While(self, node: ast.While) -> ast.stmt:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(call("_tick_")))
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        if node.type is None or getattr(node.type, "id", None) == "BaseException":
            node.type = ast.Name("_catchable_", ast.Load())
        return node


def compiled(name: str, source: str, shuffles: bool) -> CodeType:
    tree = Rewriter(shuffles).visit(ast.parse(source, name))
    return compile(ast.fix_missing_locations(tree), name, "exec", dont_inherit=True)


def constants(source: str) -> list[ast.Constant]:
    return [it for it in ast.walk(ast.parse(source)) if isinstance(it, ast.Constant)]
