"""`:send`, which turns typed words into the JSON of a command for another game."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from mmos_tui.debug.commands.changing import named_actor
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.model.as_json import shown
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.feed import FeedActor
from mmos_tui.model.text import printable

_WORD = re.compile(r"""[^\s"'\[{]\S*""")
_EQUALS = re.compile(r"""^([^"'\[{=]*)=""")


def for_the_game(session: Session, name: str, actor: int | None, **values: Any) -> Change:
    """The command of that name, about that actor."""
    entity = session.head.frame.entities.get(actor or 0)
    named = {"id": entity.key} if type(entity) is FeedActor else {}
    if not named and "args" not in values:
        raise InputError("That actor is not in the game on this tick.")
    change = Change(name)
    change.text = printable(" ".join([name, *map(_written, values.get("args", values.values()))]))
    change.done = f"Done: {change.text}"
    change.actor, change.sent = actor if named else None, {"command": name, **named, **values}
    return change


def _written(value: object) -> str:
    is_word = isinstance(value, str) and _WORD.fullmatch(value) and _values(value) == [value]
    return str(value) if is_word else shown(value)


def _values(text: str) -> list[Any]:
    """Each word as JSON, or else as text. Quotes and brackets may hold spaces."""
    values = []
    while text := text.lstrip():
        try:
            end = (
                word.end()
                if (word := _WORD.match(text))
                else json.JSONDecoder().raw_decode(text)[1]
            )
            value = text[:end] if word else msgspec.json.decode(text[:end])
        except (ValueError, RecursionError):
            advice = 'Write text in double quotes, as in "go home", and a list as [1, 2].'
            raise InputError(printable(f"{text[:40]} is not JSON. {advice}")) from None
        with suppress(ValueError):
            value = msgspec.json.decode(value) if word else value
        values.append(value)
        text = text[end:]
    return values


def _send(line: CommandLine, text: str) -> Change:
    session, (name, _, rest) = line.session, text.partition(" ")
    if name not in session.source.listed_commands:
        raise InputError(session.source.lack(Capability.FORK, printable(name)))
    if name == "try":
        if not rest.strip():
            raise UsageError
        return for_the_game(session, name, named_actor(line, []), branch=rest.strip())
    if name != "set":
        return for_the_game(session, name, session.head.selected, args=_values(rest))
    if len(values := _values(_EQUALS.sub(r"\1 ", rest))) < 2:
        raise UsageError
    *who, field, value = values
    actor = named_actor(line, list(map(str, who)))
    return for_the_game(session, name, actor, field=str(field).removeprefix("me."), value=value)


COMMANDS = (
    Command(
        "send",
        "NAME [VALUE ...]",
        "Send your game one of the commands that it lists",
        _send,
        lambda line, before: [] if before else line.session.source.listed_commands,
        Capability.CONTROL,
    ),
)
