"""Checks a condition that a user has typed against the run, and warns if it can never match."""

import ast
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from mmos_tui.game.description import Game, GameNames
from mmos_tui.game.fields import FieldType
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import Decision
from mmos_tui.model.feed import GameEvent, LogLine
from mmos_tui.model.text import printable
from mmos_tui.query.expressions import Condition
from mmos_tui.query.shortcuts import required_kinds
from mmos_tui.query.syntax import ACTOR_FOR_ID, comparisons_in, equalities_in, tests_in, word_hint
from mmos_tui.query.vocabulary import (
    ACTOR_NAMES,
    FUNCTIONS,
    Scope,
    event_scope,
    kinds_with,
    plain_field,
    text_of,
)

_RECENT_TICKS, _RECENT_EVENTS = 3000, 20_000  # in which the fields of a feed's events are sought
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class CheckedCondition(NamedTuple):
    """A condition that can be used, and any doubt about it."""

    condition: Condition
    warning: str | None  # one line for the user, if a part of it can never be true or never false


def check_condition(
    text: str,
    game: Game,
    *,
    selected: int | None = None,
    has_brain: bool = False,
    timeline: Timeline | None = None,
) -> CheckedCondition:
    """Read a user's condition. Raises InputError for a mistake.

    With a user's brain, a branch or an intent may have any name. With a timeline, names are also
    compared with those in its newest frame.
    """
    condition = Condition(text, game, selected)
    tree, words = condition.tree, dict(game.words)
    if not (has_brain or game.has_open_names):
        built_in = {"branch": game.branches, "intent": game.intents}
        _refuse_unknown_words(tree, built_in)
        words |= built_in | {"mob_branch": game.mob_branches}
    scope = event_scope(game, condition.kinds)
    warnings = [*_kind_warnings(tree, game), *_constant_warnings(tree)]
    warnings += _actor_type_warnings(tree, game)
    for node in ast.walk(tree):
        warnings += _comparison_warnings(node, scope, words)
    if timeline and not warnings:
        warnings += _spelling_warnings(tree, game, timeline)
    return CheckedCondition(condition, printable(warnings[0]) if warnings else None)


def row_warning(
    text: str, types: Mapping[str, FieldType], words: Mapping[str, Collection[str]]
) -> str | None:
    """A line for the user if a part of a valid condition on a table's row can never match."""
    scope = Scope({name: [plain_field(name, type)] for name, type in types.items()})
    nodes = ast.walk(ast.parse(f"({text}\n)", mode="eval"))
    return next((printable(w) for n in nodes for w in _comparison_warnings(n, scope, words)), None)


def _refuse_unknown_words(tree: ast.expr, words: Mapping[str, Collection[str]]) -> None:
    for node in ast.walk(tree):
        for field, operator, other in comparisons_in(node):
            name, word = _last_name(field), text_of(other)
            is_tested = isinstance(operator, ast.Eq | ast.NotEq) and word is not None
            if is_tested and name in words and word not in words[name]:
                raise InputError(printable(_never(field, str(word), words[name])))


def _kind_warnings(node: ast.expr, game: GameNames) -> Iterator[str]:
    """Tests that are joined by `and`, though no kind of event can pass them all."""
    if not isinstance(node, ast.BoolOp):
        return
    for part in node.values:
        yield from _kind_warnings(part, game)
    if isinstance(node.op, ast.Or) or required_kinds(node, game) != frozenset():
        return
    limited = [(part, kinds) for part in node.values if (kinds := required_kinds(part, game))]
    narrowest = min((kinds for _, kinds in limited), key=len, default=frozenset())
    for name in (n.id for part, _ in limited for n in ast.walk(part) if isinstance(n, ast.Name)):
        if (having := kinds_with(game, name)) and not having & narrowest:
            hint = f"Only these have one: {', '.join(sorted(having))}."
            if name in game.fields:
                hint = f"Did you mean me.{name}?"
            yield f'No {" or ".join(sorted(narrowest))} event has a field "{name}". {hint}'
    yield 'No event is of two kinds at once. Did you mean "or" in place of "and"?'


def _actor_type_warnings(tree: ast.expr, game: Game) -> Iterator[str]:
    """A field that the chosen type of actor lacks, as in `death and me.species == "witch"`."""
    required = list(_joined_by_and(tree))
    is_death = any(ast.unparse(part) == "kind == 'death'" for part in required)
    hint = ' To match the death of anybody, write kind == "death".' if is_death else ""
    for part in required:
        match part:
            case ast.Compare(
                ast.Attribute(ast.Name(who), "type"), [ast.Eq()], [ast.Constant(str(actor_type))]
            ) if fields := game.fields_by_type.get(actor_type):
                for name in sorted(_compared_fields(required, who) - fields.keys()):
                    yield f'No {actor_type} has a field "{name}".{hint}'


def _joined_by_and(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            yield from _joined_by_and(part)
    else:
        yield node


def _compared_fields(tests: list[ast.expr], who: str) -> set[str]:
    sides = [side for test in tests for a, _, b in comparisons_in(test) for side in (a, b)]
    return {s.attr for s in sides if isinstance(s, ast.Attribute) and ast.unparse(s.value) == who}


def _constant_warnings(tree: ast.expr) -> Iterator[str]:
    """A number where a test should be, as in `actor == 1 or 2`."""
    for test in tests_in(tree):
        if isinstance(test, ast.Constant) and type(test.value) in (int, float) and test.value:
            number = ast.unparse(test)
            yield f"{number} on its own is always true. Compare it, as in actor == {number}."


def _comparison_warnings(
    node: ast.AST, scope: Scope, words: Mapping[str, Collection[str]]
) -> Iterator[str]:
    match node:
        case ast.Call(ast.Name("involves"), [ast.Constant(str(name))]):
            yield f'involves takes an id, not a name. Write "{name}" in (me.name, other.name).'
    for field, other in equalities_in(node):
        if mismatch := _type_mismatch(field, other, scope):
            yield mismatch
        known = scope.words_of(field) or words.get(_last_name(field))
        word = text_of(other)
        # The keys of a table such as `memory` are the user's own, so they can hold anything.
        is_ours = scope.fields_of(field.value if isinstance(field, ast.Subscript) else field)
        if word and known is not None and word not in known and is_ours:
            yield _never(field, word, known)
    for left, operator, right in comparisons_in(node):
        if isinstance(operator, _ORDERINGS):
            if mismatch := _type_mismatch(left, right, scope) or _type_mismatch(right, left, scope):
                yield mismatch
        elif isinstance(operator, ast.In | ast.NotIn) and (word := text_of(left)):
            known = words.get(_last_name(right))
            is_listing = any(f.type in ("list", "table") for f in scope.fields_of(right))
            if is_listing and known is not None and word not in known:
                yield f'{ast.unparse(right)} never has "{word}".{word_hint(word, known)}'


def _type_mismatch(field: ast.expr, other: ast.expr, scope: Scope) -> str | None:
    """Words on a field that is compared with a constant of a type that it never has."""
    types = {each.type for each in scope.fields_of(field)}
    if not types or not isinstance(other, ast.Constant) or other.value is None:
        return None
    name, word = ast.unparse(field), text_of(other)
    written = ast.unparse(other) if word is None else f'"{word}"'
    if types == {"id"} and word is not None:
        if word.lstrip("#").isdecimal():
            return f"{name} is an id, which is a number. Write {word.lstrip('#')} with no quotes."
        who = name if name in ("me", "other") else ACTOR_FOR_ID.get(name)
        hint = f"Write {who}.name == {written}." if who else "Give the number of the actor."
        if f"{name}_name" in scope.names:
            hint = f"Write {name}_name == {written}."
        return f"{name} is an id, so it is never {written}. {hint}"
    if scope.is_open:
        return None
    if types == {"list"}:
        return f"{name} is a list, so it is never {written}. Write {written} in {name}."
    if types == {"switch"} and word is not None:
        return f"{name} is True or False, so it is never {written}. Write {name}, or not {name}."
    if types <= {"number", "whole"} and word is not None:
        return f"{name} is a number, so it is never {written}. Write a number with no quotes."
    if types == {"text"} and word is None:
        return f"{name} is text, so it is never {written}. Write a word in quotes."
    return None


def _spelling_warnings(tree: ast.expr, game: Game, timeline: Timeline) -> Iterator[str]:
    """Names that may yet turn up in the run, but that are very like one which it has now."""
    named = [
        word
        for node in ast.walk(tree)
        for field, other in equalities_in(node)
        if ast.unparse(field) in ("me.name", "other.name") and (word := text_of(other))
    ]
    if not (named or game.has_open_names):
        return
    views = game.views(timeline.frame(timeline.newest, FrameReader()))
    names = {view.name for view in views}
    for word in named:
        close = [name for name in names if word.casefold() in name.casefold().split()]
        if word not in names and (hint := suggest(min(close, default=word), names)):
            yield f'No actor is called "{word}" at the newest tick.{hint}'
    if game.has_open_names:
        yield from _feed_warnings(tree, views, timeline.recent_kinds())
        yield from _event_field_warnings(tree, views, timeline)


def _feed_warnings(tree: ast.expr, views: list[ActorView], kinds: set[str]) -> Iterator[str]:
    names, fields = {view.name for view in views}, {name for view in views for name in view.fields}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("me" | "other"), name) if name not in fields:
                if hint := suggest(name, fields):
                    yield f'No actor has a field "{name}" at the newest tick.{hint}'
        for field, other in equalities_in(node):
            name, word = ast.unparse(field), text_of(other) or ""
            if name == "kind" and word not in kinds and (hint := suggest(word, kinds)):
                yield f'No recent event is of the kind "{word}".{hint}'
            if name == "target" and word in names:
                yield f'A target that is an actor is its id. Write other.name == "{word}".'


def _event_field_warnings(
    tree: ast.expr, views: list[ActorView], timeline: Timeline
) -> Iterator[str]:
    """A bare name that is an actor's field, or that is very like a field of a feed's events."""
    known = {"kind", *ACTOR_NAMES, *FUNCTIONS, *Decision.__struct_fields__}
    known |= {*LogLine.__struct_fields__, "damage", "killer"}
    names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    if known.issuperset(names):
        return
    events = timeline.events(timeline.newest - _RECENT_TICKS, backwards=True, traces=False)
    for event in islice(events, _RECENT_EVENTS):
        known |= event.fields.keys() if isinstance(event, GameEvent) else set()
    for name in names:
        if name not in known:
            is_an_actors = any(name in view.fields for view in views)
            if hint := f" Did you mean me.{name}?" if is_an_actors else suggest(name, known):
                yield f'No recent event has a field "{name}".{hint}'


def _never(field: ast.expr, word: str, known: Collection[str]) -> str:
    return f'{ast.unparse(field)} is never "{word}".{word_hint(word, known)}'


def _last_name(node: ast.expr) -> str:
    """The name of the field that a node reads, or reads an item of."""
    if isinstance(node, ast.Subscript):
        return text_of(node.slice) or _last_name(node.value)
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
