"""Collects the evidence that one branch gives while it runs."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mmos_tui.model.evidence import NO_REASON, Candidate, Check
from mmos_tui.model.motion import Point
from mmos_tui.model.scalar import Scalar
from mmos_tui.sim.brain.values import MAX_TEXT

MAX_CANDIDATES = 12


class Aim(Struct, gc=False):
    """What a branch's result is aimed at. The candidate that matches is marked as chosen."""

    name: str
    actor: int | None = None
    places: Sequence[Point] = ()


class TraceBuilder(Struct, gc=False):
    """One call of one branch: what it returned, and the evidence that becomes its `Check`."""

    branch: str
    result: Any = None
    reason: str = ""
    inputs: dict[str, Scalar] = {}
    candidates: list[Candidate] = []
    roll: tuple[str, float, float] | None = None  # purpose, roll, chance
    was_passed_over: bool = False  # it applied, but `try` let another branch win

    def full_reason(self) -> str:
        if self.reason:
            return self.reason[:MAX_TEXT]
        return "does not apply" if self.result is None else NO_REASON

    def close(self, aim_of: Callable[[Any], Aim]) -> Check:
        purpose, roll, chance = self.roll or (None, None, None)
        taken, reason, inputs = self.result is not None, self.full_reason(), self.inputs or None
        shortlist = self._shortlist(aim_of) if self.candidates else ()
        return Check(self.branch, taken, reason, roll, chance, purpose, inputs, shortlist)

    def _shortlist(self, aim_of: Callable[[Any], Aim]) -> tuple[Candidate, ...]:
        """The first few candidates. The chosen one is always among them."""
        shortlist = self.candidates[:MAX_CANDIDATES]
        if self.result:
            aim = aim_of(self.result)
            for index, found in enumerate(self.candidates):
                is_there = found.at in aim.places or found.name == aim.name
                if found.id == aim.actor if found.id else is_there:
                    shortlist[min(index, MAX_CANDIDATES - 1)] = replace(found, chosen=True)
                    break
        return tuple(shortlist)
