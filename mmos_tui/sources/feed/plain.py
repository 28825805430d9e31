"""A short cut for the lines that only give new values to fields that an actor already has."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct, json

from mmos_tui.model.feed import FARTHEST
from mmos_tui.sources.feed.population import Population

_MOST_FIELDS = 40  # each is looked for on every line
_FAR = int(FARTHEST)
_WHOLE = Annotated[int, Meta(gt=-_FAR, lt=_FAR)]
# Where only a float is allowed, msgspec would make one of a whole number.
_NUMBER = _WHOLE | Annotated[float, Meta(gt=-_FAR, lt=_FAR)]
_CHECKED = {int: _WHOLE, float: _NUMBER, str: str, bool: bool}
# A name or a target is plain only if it is the same text as before.
_OWN = {"tick": int, "id": int | str, "type": Literal["actor"], "name": str, "target": str}


class PlainLines:
    """Does what `Population.update` would do with such a line, but the decoder makes the checks.

    It takes only the fields and types of value that the population has found to be plain.
    """

    def __init__(self, population: Population, changed: set[int]) -> None:
        self._population, self._changed = population, changed
        self._learned = -1
        self._slots: list[tuple[str, str]] = []  # each field's name, and its name in the struct
        self._learn()

    def take(self, lines: list[str], start: int, tick: int | None) -> int:
        """Apply the plain lines of that tick, from `start` on. Returns where they end.

        The next line may have been applied in part, which reading it again does not show.
        """
        decode, slots, present = self._decode, self._slots, self._population.present
        note_change = self._changed.add
        for at in range(start, len(lines)):
            try:
                line = decode(lines[at])
                actor = present[line.id]
            except (ValueError, KeyError):
                self._learn()
                return at
            fields = actor.fields
            if (
                (line.tick != tick and line.tick is not None)
                or (line.name is not None and line.name != fields.get("name"))
                or (line.target is not None and line.target != fields.get("target"))
            ):
                return at
            for name, slot in slots:
                if (value := getattr(line, slot)) is not None:
                    if name not in fields:  # new fields are stored in the order of their line
                        return at
                    fields[name] = value
            note_change(actor.id)
        return len(lines)

    def _learn(self) -> None:
        plain = self._population.plain
        known = sum(map(len, plain.values()))
        if known == self._learned or len(self._slots) == _MOST_FIELDS:
            return
        names = sorted(filter(str.isidentifier, set().union(*plain.values()) - _OWN.keys()))
        self._slots = [(name, f"field{n}") for n, name in enumerate(names[:_MOST_FIELDS])]
        types = _OWN | {
            slot: reduce(or_, [_CHECKED[kind] for kind in _CHECKED if name in plain[kind]])
            for name, slot in self._slots
        }
        layout = [(slot, kind, None) for slot, kind in types.items()]
        rename = {slot: name for name, slot in self._slots}
        line = defstruct("Line", layout, rename=rename, forbid_unknown_fields=True, gc=False)
        self._decode: Callable[[str], Any] = json.Decoder(line).decode
        self._learned = known
