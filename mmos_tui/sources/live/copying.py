"""Copies a running function's values, so that a step keeps them as they were.

It calls nothing that a user wrote: no property, `__repr__`, `__len__` or `__iter__`. So looking
cannot change what a decision does.
"""

from collections import deque
from contextlib import suppress
from enum import Enum
from inspect import getattr_static
from itertools import islice
from types import GetSetDescriptorType, MappingProxyType, MemberDescriptorType, ModuleType
from typing import Any

from msgspec import Struct

from mmos_tui.model.code import Opaque, Record, copy_words
from mmos_tui.model.entities import Goal
from mmos_tui.model.evidence import Candidate
from mmos_tui.model.text import printable
from mmos_tui.model.words import who
from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.errands import Errand
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.views import Me, Seen
from mmos_tui.sim.mobs.plan import MobPlan
from mmos_tui.sim.mobs.views import MobMe
from mmos_tui.world.map.land import Place
from mmos_tui.world.rules import Rules
from mmos_tui.world.spec import MobSpec

_MOST_ITEMS, _DEEPEST = 500, 4
_LARGEST_INT = 10**100  # Python refuses to write one with thousands of digits
_ROWS: tuple[Any, ...] = (list, tuple, set, frozenset, deque)
CODE = Opaque("code")  # a function or a class, which is not shown


class Copier:
    """Makes the copies for one decision."""

    def __init__(self) -> None:
        self.count = 0  # of the values that it has copied
        self._frozen: dict[int, tuple[object, Record]] = {}  # it holds each, so that ids stay apart

    def copy(self, value: Any, depth: int = 0) -> object:
        self.count += 1
        kind = type(value)
        if value is None or kind in (bool, float, str):
            return value
        if kind is int:
            return value if abs(value) < _LARGEST_INT else Opaque("a huge number")
        if known := self._frozen.get(id(value)):
            return known[1]
        if issubclass(kind, BaseTurn):
            return self._turn(value)
        if issubclass(kind, Enum):
            return Opaque(f"{kind.__name__}.{vars(value)['_name_']}")
        if (
            kind.__module__ == "numpy"
            and not getattr(value, "shape", None)
            and hasattr(value, "item")
        ):
            return self.copy(value.item())
        if callable(value):
            return CODE
        if depth < _DEEPEST and (copied := self._collection(value, depth + 1)) is not None:
            return copied
        if depth >= _DEEPEST or not (attributes := _attributes(value)):
            return Opaque(f"<{kind.__name__}>")
        record = Record({name: self.copy(item, depth + 1) for name, item in attributes.items()})
        record.kind = "" if kind is ModuleType else kind.__name__
        _describe(record, value)
        if issubclass(kind, Struct) and kind.__struct_config__.frozen and _is_ours(kind):
            self._frozen[id(value)] = value, record
        return record

    def _collection(self, value: Any, depth: int) -> object:
        """Read through the built-in type, whatever a subclass has overridden."""
        kind = type(value)
        base = next(
            (base for base in (dict, MappingProxyType, *_ROWS) if issubclass(kind, base)), None
        )
        if base is None:
            return None
        if (size := base.__len__(value)) > _MOST_ITEMS:
            return Opaque(f"<{kind.__name__} of {size:,}>")
        if base not in _ROWS:
            pairs = ((self.copy(k, depth), self.copy(v, depth)) for k, v in base.items(value))
            return {
                k if isinstance(k, str | int | float) else Opaque(copy_words(k)): v
                for k, v in pairs
            }
        items = [self.copy(item, depth) for item in base.__iter__(value)]
        if type(names := getattr_static(kind, "_fields", None)) is tuple:  # a named tuple
            return Record(zip(names, items, strict=False))
        return tuple(items) if base is tuple else items

    def _turn(self, turn: BaseTurn) -> Record:
        """Its properties change nothing, and within one decision only `memory` changes."""
        if id(type(turn)) not in self._frozen:
            public = (name for name in dir(turn) if not name.startswith("_"))
            self._frozen[id(type(turn))] = (
                turn,
                Record({n: self.copy(getattr(turn, n)) for n in public}),
            )
        record = Record(self._frozen[id(type(turn))][1], memory=self.copy(turn.memory))
        record.title, record.is_shown = "the turn", False
        return record


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("mmos_tui.")


def _attributes(value: object) -> dict[str, object]:
    """Those that it stores. They are read through Python's own slots, and not by their names."""
    found: dict[Any, object] = {}
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items():
            if name == "__dict__" and type(slot) in (GetSetDescriptorType, MemberDescriptorType):
                found.update(islice(dict.items(slot.__get__(value)), _MOST_ITEMS))
            elif type(slot) is MemberDescriptorType and kind.__module__ != "builtins":
                with suppress(AttributeError):  # a slot may be empty
                    found[name] = slot.__get__(value)
    return {
        name: item
        for name, item in found.items()
        if type(name) is str and not name.startswith("__")
        if not (callable(item) or type(item) is ModuleType)
    }


def _describe(record: Record, value: Any) -> None:
    kind = type(value)
    if kind in (Seen, Me, MobMe):
        record.title = who(value.name, value.id)
        record.on_map = Candidate(value.name, value.id, chosen=True) if kind is Seen else None
    elif kind is Place:
        record.title, record.on_map = value.name, Candidate(value.name, at=value.at, chosen=True)
    elif kind in (Intent, Goal):
        name = record.get("name") or record.get("kind")
        words = (word for word in (name, record["label"]) if type(word) is str and word)
        record.title = printable(" ".join(words))
    elif kind is Errand or (issubclass(kind, MobPlan) and _is_ours(kind)):
        record.title = value.name
    elif kind in (ModuleType, MobSpec, Rules):
        record.is_shown = False
