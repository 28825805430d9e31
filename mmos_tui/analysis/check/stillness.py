"""Follows the trails of the built-in game's actors.

Looking at everybody often would be slow. So everybody is looked at every few seconds, and only an
actor that then seems not to have gone far is looked at closely, starting from a little before.
"""

from mmos_tui.analysis.check.findings import Findings
from mmos_tui.analysis.check.movers import BuiltInMovers
from mmos_tui.analysis.check.trail import LAP_SECONDS, Trail
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.query.scanning import Scan

SPOT_TILES, PACING_TILES = 0.5, 3
_CLOSE_STEP, _ROUND = 3, 63  # in ticks. A longer step could keep time with pacing to and fro.
_LAP = to_ticks(LAP_SECONDS)


class Stillness:
    """Samples positions through one unbroken stretch of ticks."""

    def __init__(self, scan: Scan, findings: Findings, movers: BuiltInMovers, first: int) -> None:
        self._scan, self._findings, self._movers, self._first = scan, findings, movers, first
        # Stillness can begin before it is first seen, and end after it is last seen.
        self._suspicious = [(SPOT_TILES, findings.patience - 2 * _ROUND)]
        # Any wanderer stays within a few tiles for a while, so it is given longer.
        self._suspicious.append((PACING_TILES, 2 * findings.patience))
        self._next_round = first
        # For each of those limits, the place that an actor has stayed near, and since when.
        self._rough: dict[int, list[tuple[Point, int]]] = {}
        self._suspects: dict[int, int] = {}  # with the tick since which each is suspected
        self._close: dict[int, Trail] = {}
        self.progress: dict[int, int] = {}  # the latest tick on which each actor got something done

    def look(self, tick: int) -> int:
        """Sample that tick, and return the next tick to sample."""
        if tick >= self._next_round:
            self._look_at_everybody(tick)
            self._next_round = tick + _ROUND
        for actor in list(self._close):
            self._look_closely(actor, tick)
        return tick + _CLOSE_STEP if self._close else self._next_round

    def _look_at_everybody(self, tick: int) -> None:
        frame, place, progress = self._scan.frame(tick), self._movers.place, self.progress
        before, self._rough, suspects = self._rough, {}, {}
        last_round = tick - _ROUND
        for actor in list(self._movers.watched):
            # One that has just got something done is not stuck, and need not be decoded.
            if progress.get(actor, -1) > last_round or (at := place(frame, actor)) is None:
                continue
            if actor not in before:  # for all that is known, it has been here since the last round
                self._rough[actor] = [(at, max(self._first, last_round))] * len(self._suspicious)
                continue
            anchors = self._rough[actor] = before[actor]
            for index, (tiles, ticks) in enumerate(self._suspicious):
                near, since = anchors[index]
                if distance(at, near) > tiles:
                    anchors[index] = at, tick
                elif tick - since >= ticks:
                    suspects[actor] = since
        # One that is now suspected from an earlier tick must be looked at from there.
        known = (a for a, since in suspects.items() if since >= self._suspects.get(a, tick))
        self._close = {actor: self._close[actor] for actor in known if actor in self._close}
        self._suspects = suspects
        self._look_back({a: since for a, since in suspects.items() if a not in self._close}, tick)
        forgotten = last_round - _ROUND - 2 * self._findings.patience
        self.progress = {actor: at for actor, at in progress.items() if at >= forgotten}

    def _look_back(self, suspects: dict[int, int], tick: int) -> None:
        """Catch up on the close looks that the new suspects missed, all in one pass."""
        if not suspects:
            return
        for past in range(max(self._first, min(suspects.values()) - _ROUND), tick, _CLOSE_STEP):
            for actor, since in suspects.items():
                if past >= max(since - _ROUND, self.progress.get(actor, 0)):
                    self._look_closely(actor, past)

    def _look_closely(self, actor: int, tick: int) -> None:
        frame = self._scan.frame(tick)
        at, trail = self._movers.place(frame, actor), self._close.get(actor)
        if at is None:
            self._close.pop(actor, None)
        elif trail is None or self.progress.get(actor, -1) > trail.began:
            self._close[actor] = Trail(at, tick, SPOT_TILES)
        else:
            trail.see(at, tick, None, _LAP)  # its walks always arrive, so it has no aim to miss
            if found := trail.fault(tick, self._findings.patience):
                self._findings.note_idle(*found, actor, tick, self._movers.doing(frame, actor))
