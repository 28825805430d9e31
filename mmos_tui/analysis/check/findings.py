"""What `check` reports."""

from enum import Enum

from msgspec import Struct

from mmos_tui.model.words import duration
from mmos_tui.query.scanning import Scan


class Fault(Enum):
    """Each thing that can be wrong: the kind of finding that it makes, and its name in words."""

    STUCK = "stuck", "is not getting anywhere"
    RUNS_FOR_EVER = "stuck", "runs one node of its tree for ever"
    PACES = "pacing", "paces or circles without arriving"
    JUMPS = "jump", "jumps"
    LOST = "position", "has a position that is not a number"
    SWITCHES = "flicker", "keeps switching between two targets"
    DITHERS = "flicker", "keeps changing its mind"
    SHUDDERS = "flicker", "shudders at the edge of its range"
    RESTARTS = "flicker", "keeps starting a fight and leaving it"
    FAILS = "loop", "keeps failing"
    CYCLES = "loop", "goes round in a cycle"
    LEASH_LOOP = "loop", "goes home, heals and runs back, again and again"
    FLEE_LOOP = "loop", "flees, calms down and fights again, again and again"
    UNCATCHABLE = "kiting", "is never caught"
    ONLY_RETREATS = "passive", "retreats and never attacks"
    STANDS = "passive", "stands there and never attacks"
    FLEES_FOR_EVER = "fleeing", "flees for ever"

    def __init__(self, kind: str, title: str) -> None:
        self.kind, self.title = kind, title


class Finding(Struct):
    """One actor's fault. If it had that kind more than once, this describes the first episode."""

    kind: str
    actor: int
    name: str
    tick: int  # where it began
    last_tick: int
    detail: str
    episodes: int = 1
    title: str = ""  # completes a sentence that begins with the actor's name


class Findings:
    """Keeps one finding for each actor and kind, so that a lasting fault cannot bury the others."""

    def __init__(self, scan: Scan, patience: int) -> None:
        self._scan = scan
        self.patience = patience  # how many ticks without progress are too many
        self._found: dict[tuple[str, int], Finding] = {}
        self._reported: dict[tuple[str, int], tuple[int, int]] = {}  # each one's latest episode

    def note(self, fault: Fault, actor: int, first: int, last: int, detail: str) -> None:
        """Report an episode. One that overlaps the episode before only brings it up to date."""
        key = fault.kind, actor
        known = self._found.get(key)
        if known is None:
            view = self._scan.view(last, actor)
            name = view.name if view else self._scan.names.get(actor, "")
            self._found[key] = Finding(fault.kind, actor, name, first, last, detail, 1, fault.title)
        elif first >= self._reported[key][1] and first != self._reported[key][0]:
            known.episodes += 1
        elif (known.tick, known.title) == (first, fault.title):
            known.last_tick, known.detail = last, detail
        self._reported[key] = first, last

    def note_idle(
        self, fault: Fault, first: int, words: str, actor: int, last: int, doing: str
    ) -> None:
        """Report what a `Trail` found."""
        took = duration(self._scan.times, last - first, is_round=True)
        self.note(fault, actor, first, last, f"{words} for {took} with nothing to show, {doing}")

    def in_order(self) -> list[Finding]:
        """In the order in which they began, without those that another explains better."""
        kept = (found for found in self._found.values() if not self._is_explained(found))
        return sorted(kept, key=lambda found: (found.tick, found.actor, found.kind))

    def _is_explained(self, found: Finding) -> bool:
        """A quick cycle is also a flicker, for example, and one report of it is enough."""
        others = (self._found.get((kind, found.actor)) for kind in _BETTER.get(found.title, ()))
        return any(o and o.tick <= found.last_tick and found.tick <= o.last_tick for o in others)


_BETTER = {
    Fault.PACES.title: ("stuck", "flicker", "loop"),
    Fault.CYCLES.title: ("flicker", "passive", "fleeing"),
    Fault.UNCATCHABLE.title: ("passive",),
}
