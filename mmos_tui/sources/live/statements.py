"""Finds in a file's syntax what each line reads, assigns and tests."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Spot = tuple[int, int]  # a line, and a column in bytes
Span = tuple[Spot, Spot]

OWN_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    """A simple statement, or the head of a block with any body that shares its line."""

    node: ast.AST
    lines: range
    reads: list[ast.expr]  # each is a name, with any attributes and items of it
    stores: list[ast.expr]
    test: ast.If | ast.While | ast.IfExp | None


def span_of(node: ast.AST) -> Span:
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]


class Syntax:
    """The statements and functions of one file, by line."""

    def __init__(self, text: str) -> None:
        self._nodes: dict[int, ast.stmt | ast.ExceptHandler] = {}
        self.functions: dict[
            int, tuple[str, range]
        ] = {}  # by first line, which may be a decorator's
        for node in ast.walk(ast.parse(text)):  # outer nodes come first
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                for line in _head_lines(node):
                    self._nodes.setdefault(line, node)
            if isinstance(node, ast.match_case):
                self._nodes.setdefault(node.pattern.lineno, _as_if(node))
            if isinstance(node, ast.FunctionDef):
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                self.functions[first] = node.name, range(first, span_of(node)[1][0] + 1)
        self.statement_at = lru_cache(None)(self._statement_at)

    def _statement_at(self, line: int) -> Statement:
        node = self._nodes.get(line)
        if node is None:
            return Statement(ast.Pass(), range(line, line + 1), [], [], None)
        lines = _head_lines(node)
        parts = [] if isinstance(node, _DEFINITIONS) else list(_parts_of(node, lines))
        # A name that is bound inside the statement does not yet have the value that is read.
        inner = {
            name.id
            for part in ast.walk(node)
            if isinstance(part, ast.comprehension | ast.NamedExpr) and part.target.lineno in lines
            for name in ast.walk(part.target)
            if isinstance(name, ast.Name)
        } | {
            part.arg
            for part in ast.walk(node)
            if isinstance(part, ast.arg) and part.lineno in lines
        }
        stores = [part for part in parts if type(getattr(part, "ctx", None)) is ast.Store]
        reads = [part for part in parts if part not in stores and root_of(part) not in inner]
        reads += [node.target] if isinstance(node, ast.AugAssign) else []
        test = node if isinstance(node, ast.If | ast.While) else getattr(node, "value", None)
        is_test = isinstance(test, ast.If | ast.While | ast.IfExp)
        return Statement(node, lines, sorted(reads, key=span_of), stores, test if is_test else None)


def _as_if(case: ast.match_case) -> ast.If:
    """A `case` goes one way or the other, as an `if` does. Its guard is what it reads."""
    bound = {name for part in ast.walk(case.pattern) if (name := getattr(part, "name", None))}
    guard = case.guard or ast.Constant(True)
    is_clear = case.guard and bound.isdisjoint(
        n.id for n in ast.walk(guard) if isinstance(n, ast.Name)
    )
    test = guard if is_clear else ast.copy_location(ast.Constant(True), case.pattern)
    return ast.copy_location(ast.If(test, case.body, []), case.pattern)


def root_of(node: ast.expr) -> str | None:
    """The name that a chain such as `turn.me.hp` or `mobs[0]` begins with."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner) | ast.Subscript(
            owner, ast.Constant() | ast.Name() | ast.Attribute()
        ):
            return root_of(owner)
    return None


def _head_lines(node: ast.stmt | ast.ExceptHandler) -> range:
    last = span_of(node)[1][0]
    if isinstance(node, ast.Match):
        last = span_of(node.subject)[1][0]
    elif body := getattr(node, "body", None):
        heads = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        heads += [item.context_expr for item in getattr(node, "items", ())]
        last = max([node.lineno, *(span_of(head)[1][0] for head in heads)])
        last = max(last, body[0].lineno - 1) if last > node.lineno else last
    return range(node.lineno, last + 1)


def _parts_of(node: ast.AST, lines: range, is_inner: bool = False) -> Iterator[ast.expr]:
    """The longest chains in those lines of a node."""
    for child in ast.iter_child_nodes(node):
        if getattr(child, "lineno", lines.start) not in lines:
            continue
        if isinstance(node, ast.Call) and child is node.func and isinstance(child, ast.Attribute):
            child = child.value  # a method reads its object
        if isinstance(child, ast.expr) and root_of(child):
            if not (is_inner and type(getattr(child, "ctx", None)) is ast.Store):
                yield child
        else:
            yield from _parts_of(child, lines, is_inner or isinstance(child, OWN_SCOPES))
