"""Notices an actor that switches quickly to and fro between two things."""

from collections.abc import Sequence
from dataclasses import dataclass

from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration

# It is a flicker to switch this many times, each within that many seconds of the one before.
# An ordinary chase crosses the edge of a mob's reach a dozen times too, but more slowly.
PLAN_FLICKERS = ((12, 0.2), (30, 1.0))
FIGHT_FLICKER = (12, 2.0)
CHOICE_FLICKER = (8, 5.0)


@dataclass(slots=True)
class _Swing:
    """One actor's latest two values, and for each limit the run of switches that is within it."""

    value: str
    tick: int
    before: str | None
    runs: list[tuple[int, int]]  # the first tick, and the number of switches


class Flicker:
    """Watches one value of each actor, such as its plan, against some limits."""

    def __init__(
        self,
        findings: Findings,
        times: TimeScale,
        limits: Sequence[tuple[int, float]],
        fault: Fault = Fault.DITHERS,
    ) -> None:
        self._findings, self._times, self._fault = findings, times, fault
        self._limits = [(count, max(1, times.ticks(seconds))) for count, seconds in limits]
        self._swings: dict[int, _Swing] = {}

    def forgive(self, actor: int) -> None:
        self._swings.pop(actor, None)

    def see(self, actor: int, tick: int, value: str) -> None:
        swing = self._swings.get(actor)
        if swing is None:
            self._swings[actor] = _Swing(value, tick, None, [(tick, 0)] * len(self._limits))
            return
        if value == swing.value:
            return
        too_many = None
        for index, (count, ticks) in enumerate(self._limits):
            first, switches = swing.runs[index]
            if tick - swing.tick > ticks:
                swing.runs[index] = tick, 0
            elif value != swing.before:
                swing.runs[index] = swing.tick, 1
            else:
                swing.runs[index] = first, switches + 1
                if switches + 1 >= count:
                    too_many = too_many or swing.runs[index]
        swing.value, swing.before, swing.tick = value, swing.value, tick
        if too_many:
            self._report(actor, swing, *too_many)

    def _report(self, actor: int, swing: _Swing, first: int, switches: int) -> None:
        one, other = sorted([swing.value, str(swing.before)])
        fault = Fault.SHUDDERS if (one, other) == ("attack", "close_in") else self._fault
        if "#" in one and "#" in other and one.split()[0] == other.split()[0]:
            fault = Fault.SWITCHES  # one intent, aimed at two actors
        took = duration(self._times, swing.tick - first, is_round=True)
        detail = f"switched between {one} and {other} {switches} times in {took}"
        self._findings.note(fault, actor, first, swing.tick, detail)
