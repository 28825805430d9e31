"""Conditions on events, and watched values of an actor."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from math import isnan
from typing import Any

from msgspec import Struct
from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes, InvalidExpression

from mmos_tui.game.snapshot import values_for
from mmos_tui.model.entities import Actor
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.frame import Frame
from mmos_tui.query import syntax
from mmos_tui.world.world import World

# Conditions that have a name of their own.
READY = {
    "timeout": 'kind == "intent_end" and outcome == "timeout"',
    "failure": 'kind == "intent_end" and outcome == "failed"',
    "death": 'kind == "death" and me.type == "adventurer"',
    "level-up": 'kind == "level_up"',
    "exhausted": 'kind == "kite" and phase == "exhausted"',
}
CONDITION_NAMES = (*syntax.EVENT_FIELDS, "me", "other", "selected")
WATCH_NAMES = (*syntax.ACTOR_FIELDS, "me", "other", "selected")


class _Missing:
    """A field that this event or actor lacks, and anything computed from one."""

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "nothing"


MISSING = _Missing()


@dataclass(slots=True, eq=False)
class _Someone:
    actor: Actor
    tick: int
    world: World

    def field(self, name: str) -> object:
        get = values_for(self.actor).get(name)
        return get(self.actor, self.tick, self.world) if get else MISSING


def _someone(frame: Frame, actor_id: int | None, world: World) -> _Someone | _Missing:
    actor = frame.actor(actor_id)
    return _Someone(actor, frame.tick, world) if actor else MISSING


def _field(owner: object, name: str) -> object:
    if isinstance(owner, _Someone):
        return owner.field(name)
    if isinstance(owner, dict):
        return owner.get(name, MISSING)
    if not isinstance(owner, Struct) or (name != "kind" and name not in owner.__struct_fields__):
        return MISSING
    value = getattr(owner, name, MISSING)
    # An optional field that is None is left out of the event's JSON, so the event lacks it.
    return MISSING if value is None and name != "previous" else value


def _item(owner: object, key: object) -> object:
    return _field(owner, key) if isinstance(key, str) else _element(owner, key)


def _lenient(function: Callable[..., object], otherwise: object) -> Callable[..., object]:
    def call(*values: object) -> object:
        if MISSING in values:
            return otherwise
        try:
            return function(*map(_plain, values))
        except (TypeError, ValueError, ArithmeticError, LookupError, InvalidExpression):
            return otherwise

    return call


def _plain(value: object) -> object:
    """As JSON has it, so that `goals == ["move_to", "attack"]` and `actor in (me, other)` hold."""
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value.actor.id if type(value) is _Someone else value


# A unary plus refuses text and lists, which * and % could grow without limit.
def _product(number: float, factor: float) -> float:
    return +number * +factor


def _remainder(number: float, divisor: float) -> float:
    return +number % divisor


def _rounded(number: float, digits: int | None = None) -> float:
    return round(float(+number), digits)  # an int would work out 10 ** -digits


_OWN_OPERATORS = {
    ast.Mult: _product,
    ast.Mod: _remainder,
    # Whether two equal numbers are one object is an accident.
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
}
_OPERATORS = {
    node: _lenient(function, False if issubclass(node, ast.cmpop) else MISSING)
    for node, function in (DEFAULT_OPERATORS | _OWN_OPERATORS).items()
} | {ast.Not: operator.not_}
_FUNCTIONS = {
    "len": _lenient(len, MISSING),
    "abs": _lenient(abs, MISSING),
    "min": _lenient(min, MISSING),
    "max": _lenient(max, MISSING),
    "round": _lenient(_rounded, MISSING),
}
_element = _lenient(operator.getitem, MISSING)


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    def _eval_attribute(self, node: ast.Attribute) -> object:
        return _field(self._eval(node.value), node.attr)

    def _eval_subscript(self, node: ast.Subscript) -> object:
        return _item(self._eval(node.value), self._eval(node.slice))

    def _eval_set(self, node: ast.Set) -> object:
        return [self._eval(item) for item in node.elts]  # which need not be hashable


def _names_in(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


class Condition:
    """An EXPR over an event. Raises InputError if it has a mistake."""

    def __init__(self, text: str, selected: int | None = None) -> None:
        if not isinstance(text, str):
            raise InputError("""An expression is text, such as 'kind == "death"'.""")
        self.text, self.selected = READY.get(text.strip(), text.strip()), selected
        self._tree = syntax.parse(self.text, CONDITION_NAMES)
        syntax.refuse_bare_text(self._tree)
        self._names = _names_in(self._tree) - set(syntax.FUNCTIONS)
        if "selected" in self._names and selected is None:
            raise InputError('Nobody is selected, so "selected" has no value. Give an id.')
        self.kinds = syntax.required_kinds(self._tree)
        self.actor = syntax.required_actor(self._tree, selected)
        self._involved: tuple[int | None, ...] = ()
        functions = _FUNCTIONS | {"involves": _lenient(self._involves, False)}
        self._evaluator = _Evaluator(_OPERATORS, functions)

    def matches(self, event: AnyEvent, frame_at: Callable[[int], Frame], world: World) -> bool:
        """`frame_at` gives the frame after a tick. It is called only if `me` or `other` is used."""
        if self.kinds is not None and event.kind not in self.kinds:
            return False
        self._involved = event.actor, other_id(event)
        if self.actor is not None and self.actor not in self._involved:
            return False

        def value_of(name: ast.Name) -> object:
            if name.id in ("me", "other"):
                return _someone(frame_at(event.tick), self._involved[name.id == "other"], world)
            return self.selected if name.id == "selected" else _field(event, name.id)

        self._evaluator.names = value_of
        return bool(self._evaluator.eval("", self._tree))

    def _involves(self, actor_id: object) -> bool:
        return actor_id is not None and actor_id in self._involved


class ActorExpression:
    """An EXPR over one actor. Its fields need no `me.`, and `other` is its target."""

    def __init__(self, text: str, actor: int | None) -> None:
        self._tree = syntax.parse(text, WATCH_NAMES)
        if actor is None:
            raise InputError("Select an actor to watch first.")
        if "involves" in _names_in(self._tree):
            raise InputError("A watch has no event for involves to look at.")
        self.text, self.actor = text.strip(), actor
        self._evaluator = _Evaluator(_OPERATORS, dict(_FUNCTIONS))

    def value(self, frame: Frame, world: World) -> Any:
        me = _someone(frame, self.actor, world)

        def value_of(name: ast.Name) -> object:
            if name.id == "other" and isinstance(me, _Someone):
                return _someone(frame, me.actor.target, world)
            return me if name.id in ("me", "selected") else _field(me, name.id)

        self._evaluator.names = value_of
        value = _plain(self._evaluator.eval("", self._tree))
        # NaN differs from itself, so it would count as a change on every tick.
        return MISSING if isinstance(value, float) and isnan(value) else value
