"""Notices an actor that should be going somewhere, and is not.

Looking at everybody often would be slow. So everybody is looked at every few seconds, and only an
actor that then seems not to have moved is looked at closely, starting from a little before.
"""

from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.analysis.check.movers import Movers
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.words import duration
from mmos_tui.query.scanning import Scan

# Tiles and seconds. A healthy wander can stay within a tile or so for half a minute.
STILLNESSES = ((0.5, 20), (1.5, 90))
# A prime number of ticks, so that it does not keep step with pacing to and fro.
_CLOSE_SECONDS = 0.7
_CLOSE_LOOKS_PER_ROUND = 9


class _Anchors:
    """For each of the `STILLNESSES`, the place that an actor has stayed near, and since when."""

    def __init__(self, at: Point, tick: int) -> None:
        self.anchors = [(at, tick)] * len(STILLNESSES)

    def see(self, at: Point, tick: int) -> None:
        for index, (tiles, _) in enumerate(STILLNESSES):
            if distance(at, self.anchors[index][0]) > tiles:
                self.anchors[index] = at, tick

    def first_to_last(self, limits: list[int], tick: int) -> int | None:
        """The index of the first anchor that has held for its limit of ticks."""
        for index, (_, since) in enumerate(self.anchors):
            if tick - since >= limits[index]:
                return index
        return None


class Stillness:
    """Samples positions through one unbroken stretch of ticks."""

    def __init__(self, scan: Scan, findings: Findings, movers: Movers, first: int) -> None:
        self._scan, self._findings, self._movers, self._first = scan, findings, movers, first
        self._close_step = max(1, scan.times.ticks(_CLOSE_SECONDS))
        self._round = self._close_step * _CLOSE_LOOKS_PER_ROUND
        self._limits = [max(2, scan.times.ticks(seconds)) for _, seconds in STILLNESSES]
        # Stillness can begin before it is first seen, and end after it is last seen.
        self._suspicious = [limit - 2 * self._round for limit in self._limits]
        self._next_round = self._tidied_at = first
        self._rough: dict[int, _Anchors] = {}
        self._close: dict[int, _Anchors] = {}
        self.progress: dict[int, int] = {}  # the latest tick on which each actor got something done

    def look(self, tick: int) -> int:
        """Sample that tick, and return the next tick to sample."""
        if tick >= self._next_round:
            self._look_at_everybody(tick)
            self._next_round = tick + self._round
        for actor in list(self._close):
            self._look_closely(actor, tick)
        return tick + self._close_step if self._close else self._next_round

    def _look_at_everybody(self, tick: int) -> None:
        frame, place, progress = self._scan.frame(tick), self._movers.place, self.progress
        before, self._rough, suspects = self._rough, {}, []
        last_round = tick - self._round
        for actor in self._movers.candidates(frame):
            # One that has just got something done is not stuck, and need not be decoded.
            if progress.get(actor, -1) > last_round or (at := place(frame, actor)) is None:
                continue
            anchors = before.get(actor)
            if anchors is None:  # for all that is known, it has been here since the last round
                self._rough[actor] = _Anchors(at, max(self._first, last_round))
                continue
            self._rough[actor] = anchors
            anchors.see(at, tick)
            if (index := anchors.first_to_last(self._suspicious, tick)) is not None:
                suspects.append((actor, anchors.anchors[index][1]))
        self._close = {actor: self._close[actor] for actor, _ in suspects if actor in self._close}
        self._look_back({a: since for a, since in suspects if a not in self._close}, tick)
        remembered = self._limits[-1] + self._round
        if tick >= self._tidied_at + remembered:
            self._tidied_at = tick
            self.progress = {a: at for a, at in progress.items() if at >= tick - remembered}

    def _look_back(self, suspects: dict[int, int], tick: int) -> None:
        """Catch up on the close looks that the new suspects missed, all in one pass."""
        if not suspects:
            return
        past = max(self._first, min(suspects.values()) - self._round)
        while past < tick and (past := self._scan.timeline.nearest(past)) < tick:
            for actor, since in suspects.items():
                if past >= max(since - self._round, self.progress.get(actor, 0)):
                    self._look_closely(actor, past)
            past += self._close_step

    def _look_closely(self, actor: int, tick: int) -> None:
        frame = self._scan.frame(tick)
        at, anchors = self._movers.place(frame, actor), self._close.get(actor)
        if at is None:
            self._close.pop(actor, None)
        elif anchors is None or self.progress.get(actor, -1) > anchors.anchors[-1][1]:
            self._close[actor] = _Anchors(at, tick)
        else:
            anchors.see(at, tick)
            if (index := anchors.first_to_last(self._limits, tick)) is not None:
                (x, y), since = anchors.anchors[index]
                spot = f"{x:.1f}, {y:.1f}" if self._scan.game.has_mobs else "one spot"
                detail = (
                    f"within {STILLNESSES[index][0]} tiles of {spot} for "
                    f"{duration(self._scan.times, tick - since, is_round=True)} "
                    "with nothing to show, "
                    f"{self._movers.doing(frame, actor)}"
                )
                self._findings.note(Fault.STUCK, actor, since, tick, detail)
