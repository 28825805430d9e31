"""Makes the table of an actor's fields from whatever the game has sent about it."""

from collections.abc import Mapping
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from mmos_tui.game.fields import Field, FieldType, Getter
from mmos_tui.model.as_json import shown
from mmos_tui.model.shape import shapes_as_table
from mmos_tui.model.text import printable

_TYPES: dict[type, FieldType] = {
    bool: "switch",
    int: "number",  # JSON does not tell a whole number from one that happens to be whole
    float: "number",
    str: "text",
    list: "list",
    dict: "table",
}
# These have a place of their own on the screen, so the stats panel leaves them out.
_SHOWN_ELSEWHERE = frozenset(["kind", "glyph", "color", "path", "gauges"])
_SENT = "Sent by the game"


def _sent(name: str) -> Getter:
    return lambda view: view.actor.fields.get(name)


_own = partial(Field, is_optional=True)

# Every actor has these. A game's own `intent` or `distance` takes the place of ours.
COMMON_FIELDS = {
    field.name: field
    for field in (
        _own("id", "id", "The number that mmos gave it", attrgetter("id")),
        _own("key", "text", "The game's own id for it", attrgetter("actor.key")),
        _own("name", "text", "What it is called", attrgetter("name")),
        _own("intent", "text", "What it last decided to do", attrgetter("actor.intent")),
        _own("distance", "number", "How far away its target is", attrgetter("gap_to_target")),
        _own(
            "goals",
            "list",
            "The kind of each of its goals, with the running one first",
            lambda view: [goal.kind for goal in view.goals],
        ),
        _own("shapes", "table", "Its outlines", lambda view: shapes_as_table(view.actor.shapes)),
    )
}


def fields_of(sent: Mapping[str, Any]) -> Mapping[str, Field]:
    return _table(tuple(sent), tuple(map(type, sent.values())))


@lru_cache(256)
def _table(names: tuple[str, ...], types: tuple[type, ...]) -> Mapping[str, Field]:
    """Actors of one kind mostly have the same fields, so they share one table."""
    typed = {name: _TYPES[kind] for name, kind in zip(names, types, strict=True)}
    numbers = {name for name, kind in typed.items() if kind == "number"}
    bars = {name for name in numbers if f"max_{name}" in numbers}
    hidden = _SHOWN_ELSEWHERE | {f"max_{name}" for name in bars}
    return COMMON_FIELDS | {
        name: _row(name, kind, name in bars, name in hidden)
        for name, kind in typed.items()
        if name not in ("name", "goals")
    }


def _row(name: str, type: FieldType, is_bar: bool, is_hidden: bool) -> Field:
    get, is_number = _sent(name), type == "number" and name != "target"
    describe: Getter | None = None if is_number else lambda view: words_for(get(view))
    if name == "target":
        describe = _target_words
    if is_bar:
        group = "Bars"
    elif is_hidden:
        group = ""
    else:
        group = "Figures" if is_number else "Details"
    return Field(
        name=name,
        type=type,
        meaning=_SENT,
        get=get,
        label=name,  # exactly as an expression must spell it
        group=group,
        maximum=_sent(f"max_{name}") if is_bar else None,
        describe=describe,
        in_roster=is_number and not is_hidden,
    )


def _target_words(view: Any) -> str:
    return str(view.target.name) if view.target else words_for(view.actor.fields.get("target"))


def words_for(value: object) -> str:
    """Any value that a game has sent, as one printable line."""
    if type(value) is str:
        return value if value.isprintable() else printable(value)
    if isinstance(value, list) and value and not any(isinstance(v, list | dict) for v in value):
        return ", ".join(map(words_for, value))
    return shown(value)
