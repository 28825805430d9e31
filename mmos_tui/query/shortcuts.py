"""Works out what a condition can match and what it reads, so that a search can skip the rest."""

import ast
from collections.abc import Iterable

from mmos_tui.game.description import GameNames
from mmos_tui.query.syntax import items_of
from mmos_tui.query.vocabulary import kinds_with, text_of

Kinds = frozenset[str] | None  # None is any kind


def required_kinds(node: ast.expr, game: GameNames) -> Kinds:
    """The only kinds of event for which a test can be true."""
    match node:
        case ast.Compare(ast.Name("kind"), [ast.Eq()], [ast.Constant(str(kind))]):
            return frozenset([kind])
        case ast.Compare(ast.Name("kind"), [ast.In()], [listed]) if items := items_of(listed):
            words = [text_of(item) for item in items]
            return frozenset(filter(None, words)) if all(words) else None
        case ast.Compare(left, _, others):
            return _common(_kinds_with_value(side, game) for side in (left, *others))
        case ast.BoolOp(ast.And(), parts):
            return _common(required_kinds(part, game) for part in parts)
        case ast.BoolOp(ast.Or(), parts):
            return any_of(required_kinds(part, game) for part in parts)
    return _kinds_with_value(node, game)


def required_actor(node: ast.expr, selected: int | None, game: GameNames) -> int | None:
    """The actor that every matching event mentions, if the expression says."""
    match node:
        # A feed's event can have both, and then its target does not count as mentioned.
        case ast.Compare(ast.Name("target")) if game.has_open_names:
            return None
        case ast.Compare(ast.Name("actor" | "target" | "killer"), [ast.Eq()], [who]) | ast.Call(
            ast.Name("involves"), [who]
        ):
            if isinstance(who, ast.Constant) and type(who.value) is int and who.value > 0:
                return who.value
            return selected if isinstance(who, ast.Name) and who.id == "selected" else None
        case ast.BoolOp(ast.And(), parts):
            return next(
                filter(None, (required_actor(part, selected, game) for part in parts)), None
            )
    return None


def without_kind_tests(node: ast.expr) -> ast.expr:
    """What is left to test of an event that is known to be of one of the `required_kinds`."""
    match node:
        case ast.Compare(ast.Name("kind"), [ast.Eq()], [ast.Constant(str())]):
            return ast.Constant(True)
        case ast.BoolOp(ast.And() as operator, parts):
            left = [without_kind_tests(part) for part in parts]
            left = [p for p in left if not (isinstance(p, ast.Constant) and p.value is True)]
            return ast.BoolOp(operator, left or [ast.Constant(True)])
    return node


def any_of(each: Iterable[Kinds]) -> Kinds:
    """The kinds that at least one of several tests can match."""
    found: set[str] = set()
    for kinds in each:
        if kinds is None:
            return None
        found |= kinds
    return frozenset(found)


def _common(each: Iterable[Kinds]) -> Kinds:
    known = [kinds for kinds in each if kinds is not None]
    return frozenset.intersection(*known) if known else None


def _kinds_with_value(node: ast.expr, game: GameNames) -> Kinds:
    """Whatever is computed from a field has no value in an event that lacks the field."""
    match node:
        case ast.Name(name):
            return kinds_with(game, name)
        case ast.Attribute(owner) | ast.Subscript(owner):
            return _kinds_with_value(owner, game)
        case ast.BinOp(left, _, right):
            return _common(_kinds_with_value(side, game) for side in (left, right))
        case ast.Call(_, arguments):
            return _common(_kinds_with_value(each, game) for each in arguments)
    return None
