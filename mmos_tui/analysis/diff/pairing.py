"""Pairs the actors of two runs by the game's own ids, whatever order they appeared in."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from mmos_tui.model.events import AnyEvent, Decision
from mmos_tui.model.evidence import Check
from mmos_tui.model.feed import FeedActor
from mmos_tui.query.scanning import Scan


class Numbers(dict[object, int]):
    """The number that a comparison gives each key. It is the first run's id, if that has one."""

    def __init__(self) -> None:
        self._taken: set[int] = set()
        self._free = (number for number in count(1) if number not in self._taken)

    def claim(self, key: object, wanted: int) -> int:
        if key not in self:
            self[key] = next(self._free) if wanted in self._taken else wanted
            self._taken.add(self[key])
        return self[key]


class Renumbering:
    """Turns one run's ids into the shared numbers. Actors that have no keys keep their ids."""

    def __init__(self, scan: Scan, shared: Numbers) -> None:
        seen = scan.timeline.first_sightings() if scan.game.has_open_names else ()
        self.numbers = {e.id: shared.claim(e.key, e.id) for e in seen if type(e) is FeedActor}
        self._shared, self._unseen = shared, count()

    def number(self, actor: int | None) -> int | None:
        if actor and self.numbers and actor not in self.numbers:
            # It came and went within a tick, so no frame has its key. Those pair in order.
            self.numbers[actor] = self._shared.claim(("unseen", next(self._unseen)), actor)
        return self.numbers.get(actor or 0, actor)

    def own_id(self, number: int | None) -> int | None:
        ids = (actor for actor, shared in self.numbers.items() if shared == number)
        return next(ids, None) if self.numbers else number

    def event(self, event: AnyEvent) -> AnyEvent:
        if not self.numbers:
            return event
        roles = (role for role in ("actor", "target", "killer") if hasattr(event, role))
        changes: dict[str, Any] = {role: self.number(getattr(event, role)) for role in roles}
        if type(event) is Decision:
            changes["trace"] = tuple(map(self._check, event.trace))
        return replace(event, **changes)

    def _check(self, check: Check) -> Check:
        weighed = tuple(replace(each, id=self.number(each.id)) for each in check.candidates)
        return replace(check, candidates=weighed)
