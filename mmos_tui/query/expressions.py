"""The three kinds of expression: over an event, over an actor, and over a row of a table."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from functools import lru_cache
from math import isnan
from typing import Any

from mmos_tui.game.description import Game, GameNames
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.event_decoding import TRACE_FIELDS
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.feed import GameEvent
from mmos_tui.model.frame import Frame
from mmos_tui.query import shortcuts, syntax
from mmos_tui.query.compiling import MISSING, Compiled, compile_tree, field_of, plain
from mmos_tui.query.vocabulary import Scope, actor_scope, event_scope

# Gives an actor, by tick and id, as it is after that tick.
ViewAt = Callable[[int, int | None], ActorView | None]

_FEED_EVENT_FIELDS = ("tick", "seq", "actor", "target")


class Condition:
    """A test of one event. Making one raises InputError if its text has a mistake.

    `selected` is the id that the name `selected` stands for. `game` says which fields exist.
    """

    def __init__(self, text: str, game: GameNames, selected: int | None = None) -> None:
        self.tree = syntax.parse_test(text, event_scope(game), game.named_conditions)
        self.text = game.named_conditions.get(text.strip(), text.strip())
        self.selected = selected
        self.uses_selected = "selected" in _names_in(self.tree)
        # Every event that it matches is of one of these kinds, and mentions this actor.
        self.kinds = shortcuts.required_kinds(self.tree, game)
        self.actor = shortcuts.required_actor(self.tree, selected, game)
        self.reads_traces = not _names_in(self.tree).isdisjoint(TRACE_FIELDS)
        # For a search, which has checked the kind already. It returns anything true or false.
        self.test_of_kind = _compile_for_events(
            shortcuts.without_kind_tests(self.tree), game.has_open_names, selected
        )

    def holds(self, event: AnyEvent, view_at: ViewAt) -> bool:
        """Test an event. `view_at` is called only if the answer depends on `me` or `other`."""
        if self.kinds is not None and event.kind not in self.kinds:
            return False
        if self.actor is not None and self.actor != event.actor and self.actor != other_id(event):
            return False
        return bool(self.test_of_kind(event, view_at))


class EventExpression:
    """A value that is computed from one event, such as `damage / other.max_hp`."""

    def __init__(self, text: str, game: GameNames) -> None:
        tree = syntax.parse_value(text, event_scope(game))
        self._compute = _compile_for_events(tree, game.has_open_names, None)

    def value_of(self, event: AnyEvent, view_at: ViewAt) -> Any:
        return _result(self._compute(event, view_at))


class ActorExpression:
    """A value that is computed from one actor. Its fields need no `me.`, and `other` is its target.

    `actor` is the id of the actor that it stays with, as a watch does. With `is_test`, it must be
    a condition and not a list.
    """

    def __init__(
        self, text: str, game: GameNames, actor: int | None, is_test: bool = False
    ) -> None:
        parse = syntax.parse_test if is_test else syntax.parse_value
        tree = parse(text, actor_scope(game))
        if actor is None:
            raise InputError("Select an actor first.")
        _refuse_involves(tree)
        self.text, self.actor = text.strip(), actor
        self._compute = compile_tree(tree, _actor_reader)

    def value_of(self, view: ActorView | None) -> Any:
        """Its value for an actor. That is MISSING if it cannot be worked out, or there is none."""
        return plain(self._compute(view or MISSING, None))

    def value_in(self, game: Game, frame: Frame) -> Any:
        """Its value for the actor that it stays with."""
        return self.value_of(game.view(frame, self.actor))


class RowExpression:
    """A value that is computed from one row of a table, which is a dict or a Struct."""

    def __init__(self, text: str, columns: Collection[str], is_test: bool = False) -> None:
        parse = syntax.parse_test if is_test else syntax.parse_value
        tree = parse(text, Scope(dict.fromkeys(columns, ())))
        _refuse_involves(tree)
        self._compute = compile_tree(tree, _row_reader)

    def value_of(self, row: object) -> Any:
        return _result(self._compute(row, None))


def _result(value: object) -> Any:
    # NaN would spoil a sum or an order.
    return MISSING if isinstance(value, float) and isnan(value) else plain(value)


def _names_in(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _refuse_involves(tree: ast.expr) -> None:
    if "involves" in _names_in(tree):
        raise InputError("There is no event here for involves to look at.")


def _compile_for_events(tree: ast.expr, is_open: bool, selected: int | None) -> Compiled:
    if selected is None and "selected" in _names_in(tree):
        raise InputError('Nobody is selected, so "selected" has no value. Give an id.')

    def reader_of(node: ast.expr) -> Compiled | None:
        match node:
            case ast.Name("selected"):
                return lambda event, view_at: selected
            case ast.Name("me"):
                return lambda event, view_at: view_at(event.tick, event.actor) or MISSING
            case ast.Name("other"):
                return lambda event, view_at: view_at(event.tick, other_id(event)) or MISSING
            case ast.Name(name):
                return _event_field_reader(name, is_open)
            case ast.Attribute(ast.Name("me" | "other" as who), name):
                return _actor_field_reader(who, name)
            case ast.Call(ast.Name("involves"), [argument]):
                return _involves(compile_tree(argument, reader_of))
        return None

    return compile_tree(tree, reader_of)


@lru_cache(256)
def _actor_field_reader(who: str, name: str) -> Compiled:
    """Conditions share it, so a hundred breakpoints on `other.hp` work it out once for an event."""
    is_me = who == "me"
    latest: tuple[object, object, object, object] = None, None, None, MISSING

    def read(event: AnyEvent, view_at: ViewAt) -> object:
        nonlocal latest
        last_event, last_view_at, last_view, value = latest
        if event is not last_event or view_at is not last_view_at:
            view = view_at(event.tick, event.actor if is_me else other_id(event))
            if view is not last_view:  # an actor often has several events in a row
                field = None if view is None else view.fields.get(name)
                value = MISSING if field is None else field.get(view)
            latest = event, view_at, view, value
        return value

    return read


def _event_field_reader(name: str, is_open: bool) -> Compiled:
    if name == "kind":
        return lambda event, view_at: event.kind
    if is_open:
        return lambda event, view_at: _feed_field(event, name)
    # From here on the name is known to be that of a field, so it is safe to ask for.
    if name == "previous":  # the one field that the JSON keeps when it is None
        return lambda event, view_at: getattr(event, name, MISSING)

    def read(event: AnyEvent, view_at: ViewAt) -> object:
        value = getattr(event, name, None)
        return MISSING if value is None else value

    return read


def _feed_field(event: object, name: str) -> object:
    """Read a field of a feed's event, as its JSON has it."""
    if not isinstance(event, GameEvent):
        return field_of(event, name)
    value = field_of(event, name) if name in _FEED_EVENT_FIELDS else MISSING
    return event.fields.get(name, MISSING) if value is MISSING else value


def _involves(who: Compiled) -> Compiled:
    def involves(event: AnyEvent, view_at: ViewAt) -> bool:
        actor_id = plain(who(event, view_at))
        return actor_id is not None and actor_id in (event.actor, other_id(event))

    return involves


def _actor_reader(node: ast.expr) -> Compiled | None:
    match node:
        case ast.Name("me" | "selected"):
            return lambda view, _: view
        case ast.Name("other"):
            return lambda view, _: (view and view.target) or MISSING
    return _row_reader(node)


def _row_reader(node: ast.expr) -> Compiled | None:
    match node:
        case ast.Name(name):
            return lambda row, _: field_of(row, name)
    return None
