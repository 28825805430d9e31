"""What `check` reports."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from mmos_tui.model.frame import Frame
from mmos_tui.query.reading import name_in

Fault = Literal["stuck", "flicker", "loop"]


class Finding(Struct):
    kind: Fault
    actor: int
    name: str
    tick: int  # where it began
    last_tick: int
    detail: str
    episodes: int = 1  # how often this actor had this fault; the other fields tell of the first


class Findings:
    """One for each actor and kind of fault, so that a lasting fault cannot bury the others."""

    def __init__(self, frame: Callable[[], Frame]) -> None:
        self._frame = frame
        self._found: dict[tuple[Fault, int], Finding] = {}
        self._episodes: set[tuple[Fault, int, int]] = set()

    def note(self, kind: Fault, actor: int, first: int, last: int, detail: str) -> None:
        """Noting an episode again, with the same first tick, brings it up to date."""
        known = self._found.get((kind, actor))
        if known is None:
            name = name_in(self._frame(), actor)
            self._found[kind, actor] = Finding(kind, actor, name, first, last, detail)
        elif known.tick == first:
            known.last_tick, known.detail = last, detail
        elif (kind, actor, first) not in self._episodes:
            known.episodes += 1
            self._episodes.add((kind, actor, first))

    def in_order(self) -> list[Finding]:
        return sorted(self._found.values(), key=lambda found: (found.tick, found.actor))
