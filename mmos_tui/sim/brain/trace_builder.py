"""Collects the evidence that one branch gives while it runs."""

from collections.abc import Sequence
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
    inputs: dict[str, Scalar] | None = None
    candidates: list[Candidate] | None = None
    roll: tuple[str, float, float] | None = None  # purpose, roll, chance
    was_passed_over: bool = False  # it applied, but `try` let another branch win

    def full_reason(self) -> str:
        if self.reason:
            return self.reason[:MAX_TEXT]
        return "does not apply" if self.result is None else NO_REASON

    def close(self, aim: Aim | None) -> Check:
        purpose, roll, chance = self.roll or (None, None, None)
        shortlist = _shortlist(self.candidates, aim) if self.candidates else ()
        reason = self.reason[:MAX_TEXT] or self.full_reason()
        taken = self.result is not None
        return Check(self.branch, taken, reason, roll, chance, purpose, self.inputs, shortlist)


def _shortlist(candidates: list[Candidate], aim: Aim | None) -> tuple[Candidate, ...]:
    """The first few candidates. The chosen one is always among them."""
    shortlist = candidates[:MAX_CANDIDATES]
    if aim is not None:
        for index, found in enumerate(candidates):
            if (
                found.id == aim.actor
                if found.id
                else found.at in aim.places or found.name == aim.name
            ):
                shortlist[min(index, MAX_CANDIDATES - 1)] = replace(found, chosen=True)
                break
    return tuple(shortlist)
