"""Answers "why?" for any name: with a field's changes, or as `why-not` does."""

from collections.abc import Iterator, Mapping
from typing import Any

from mmos_tui.debug import why
from mmos_tui.debug.describe import event_sentence, event_words
from mmos_tui.debug.session import Session
from mmos_tui.game.view import ActorView
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import AnyEvent, CommandEvent
from mmos_tui.model.text import printable
from mmos_tui.query.changes import Changes
from mmos_tui.query.scanning import Scan

_DEEPEST = 4  # how far into a feed's nested tables completion goes


def names(session: Session) -> list[str]:
    """All that can be asked about the selected actor."""
    view = session.head.view
    return [*(_fields(view) if view else ()), *_choices(session)]


def ask(session: Session, name: str) -> why.Answer | Changes:
    """A branch or an intent comes before a field of the same name. Changes are yet to be read."""
    head = session.head
    if (me := head.view) is None:
        raise InputError("Select an actor first.")
    if name in _choices(session):
        return why.ask(session, name)
    fields = _fields(me)
    if (path := _path(me, fields, name.removeprefix("me."))) is None:
        try:
            return why.ask(session, name)  # it knows of more intents than the actor's own
        except InputError as error:
            rest = suggest(name, fields) or f" {error}"
            raise InputError(printable(f'{me.who} has no field "{name}".{rest}')) from None

    def describe(event: AnyEvent, names: Mapping[int, str]) -> str:
        if isinstance(event, CommandEvent):
            return f":{event.text}"
        return (event_words if event.actor == me.id else event_sentence)(event, names)

    return Changes(Scan(head.game, head.timeline), me, path, describe)


def _choices(session: Session) -> list[str]:
    return [*why.branch_names(session), *why.choice_names(session)]


def _fields(view: ActorView) -> dict[str, tuple[str, ...]]:
    """Each field by its dotted name, with its path."""

    def inside(table: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        for key, value in table.items():
            yield (path := (*above, key))
            if isinstance(value, dict) and len(path) < _DEEPEST:
                yield from inside(value, path)

    values = {name: field.get(view) for name, field in view.fields.items()}
    return {".".join(path): path for path in inside(values, ())}


def _path(me: ActorView, fields: dict[str, tuple[str, ...]], name: str) -> tuple[str, ...] | None:
    """The last part of a name will do if it fits one field. A table's key may be gone by now."""
    fitting = [fields[name]] if name in fields else [p for p in fields.values() if p[-1] == name]
    if len(fitting) == 1:
        return fitting[0]
    table, *keys = name.split(".")
    field = me.fields.get(table)
    is_open = field and field.type == "table" and not field.parts
    return (table, *keys) if is_open else None
