"""One row of a game's table of actor fields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

FieldType = Literal["number", "whole", "switch", "text", "id", "list", "table"]
# Works a value out from an `ActorView` of the game that the table describes.
Getter = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class Field:
    """Something that an actor has, such as its health.

    `mmos state`, expressions, completion, `:set`, the stats panel, the roster and the manual are
    all built from these rows.
    """

    name: str
    type: FieldType
    meaning: str
    get: Getter
    _: KW_ONLY
    label: str = ""  # what the screen calls it, if not by its name
    unit: str = ""
    group: str = ""  # its section of the stats panel; with none, the panel leaves it out
    maximum: Getter | None = None  # makes it a bar
    threshold: Getter | None = None  # a value to mark on that bar
    describe: Callable[[Any], str] | None = None  # its words on the screen, if a number will not do
    limits: tuple[float, float] | None = None  # the range in which `:set` may change it
    words: tuple[str, ...] = ()  # every value that it can have, if they are fixed
    parts: tuple[Field, ...] = ()  # the fields inside a table with fixed keys
    item_keys: tuple[str, ...] = ()  # the keys of each item of a list of tables
    is_optional: bool = False  # `mmos state` leaves it out when it is None
    in_roster: bool = False

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ")


def with_parts(fields: Iterable[Field]) -> Iterator[Field]:
    """Each field, followed by the fields inside it."""
    for field in fields:
        yield field
        yield from field.parts


def settable(fields: Iterable[Field]) -> dict[str, Field]:
    """The fields that `:set` may change, by name."""
    return {field.name: field for field in with_parts(fields) if field.limits}
