"""Tells behaviour, which is what happened, from evidence, which is what a brain noted down."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.events import Decision, Fight, Plan
from mmos_tui.model.feed import FeedActor

S = TypeVar("S", bound=Struct | None)

# The fields of each type that are evidence, each with its empty value.
_EVIDENCE: dict[type, dict[str, Any]] = {
    Decision: {"trace": (), "reason": None},
    Plan: {"mob_trace": (), "reason": ""},
    Fight: {"mob_trace": ()},
    Adventurer: {"memory": (), "gauges": (), "shapes": ()},
    Mob: {"memory": (), "gauges": (), "shapes": (), "reason": ""},
    FeedActor: {"shapes": ()},
}


def behaviour_of(stored: S) -> S:
    """Return an event or an entity with its evidence emptied."""
    empty = _EVIDENCE.get(type(stored))
    return replace(stored, **empty) if empty else stored  # type: ignore[type-var]


def evidence_of(stored: Struct) -> dict[str, Any]:
    fields = {name: getattr(stored, name) for name in _EVIDENCE.get(type(stored), ())}
    return {name: dict(value) if name == "memory" else value for name, value in fields.items()}
