"""The totals of a run, such as kills and deaths, counted from its events."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from mmos_tui.game.description import GameNames
from mmos_tui.history.timeline import EventPage
from mmos_tui.model.events import (
    AnyEvent,
    Death,
    Decision,
    IntentEnd,
    Kill,
    LevelUp,
    in_common_form,
)
from mmos_tui.model.feed import GameEvent
from mmos_tui.query.expressions import ViewAt
from mmos_tui.query.gradual import Follower
from mmos_tui.query.scanning import Scan

# Each outcome, with whether more of it is better (1), worse (-1) or neither (0).
OUTCOMES = {
    "xp": 1,
    "level_ups": 1,
    "kills": 1,
    "pvp_kills": 0,
    "deaths": -1,
    "timeouts": -1,
    "failures": -1,
    "decisions": 0,
}
_BAD_ENDS = {"timeout": "timeouts", "failed": "failures"}


class Tally:
    """The totals of one actor, or of all adventurers. Every actor of a feed counts as one."""

    def __init__(self, game: GameNames, view_at: ViewAt, actor: int | None = None) -> None:
        self._game, self._view_at, self._actor = game, view_at, actor
        self._totals: dict[str, float] = dict.fromkeys(OUTCOMES, 0)
        self._intents: Counter[str] = Counter()
        self.game_events: Counter[str] = Counter()  # a feed's own events, by kind

    def add(self, events: Iterable[AnyEvent]) -> None:
        totals, actor = self._totals, self._actor
        for event in events:
            if actor and event.actor != actor:
                continue
            if type(event) is Decision:
                totals["decisions"] += 1
                self._intents[event.intent] += 1
            elif type(event) is IntentEnd and event.outcome in _BAD_ENDS:
                totals[_BAD_ENDS[event.outcome]] += 1
            elif type(event) is Death:
                totals["deaths"] += self.counts(event)
            elif type(event) is Kill:
                totals["xp"] += event.xp
                totals["pvp_kills" if event.pvp else "kills"] += 1
            elif type(event) is LevelUp:
                totals["level_ups"] += 1
            elif type(event) is GameEvent:
                self.game_events[event.kind] += 1
                if type(twin := in_common_form(event)) is Death:
                    totals["deaths"] += self.counts(twin)

    def counts(self, death: Death) -> bool:
        """The deaths of mobs would drown those of adventurers, so they are left out."""
        if self._actor:
            return death.actor == self._actor
        if not self._game.has_mobs:
            return True
        victim = self._view_at(death.tick, death.actor)
        return victim is not None and victim.is_principal

    @property
    def outcomes(self) -> dict[str, float]:
        return self._totals | {"xp": round(float(self._totals["xp"]), 6)}

    @property
    def intents(self) -> dict[str, int]:
        """How often each was chosen, the commonest first."""
        return dict(sorted(self._intents.items(), key=lambda pair: (-pair[1], pair[0])))


class RunningTotals(Follower):
    """Everybody's deaths and timeouts up to any tick that has been read."""

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan, {Death, IntentEnd})
        self._tally = Tally(scan.game, scan.view)
        self._ticks: dict[str, list[int]] = {"deaths": [], "timeouts": []}

    def at(self, name: str, tick: int) -> int | None:
        return bisect_right(self._ticks[name], tick) if tick <= self.reached else None

    def _take(self, page: EventPage) -> None:
        for tick, events in groupby(page.events, attrgetter("tick")):
            self._tally.add(events)
            totals = self._tally.outcomes
            for name, ticks in self._ticks.items():
                ticks += [tick] * (int(totals[name]) - len(ticks))
