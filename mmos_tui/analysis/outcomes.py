"""The outcomes of a run, such as kills and deaths, counted from its events."""

from collections import Counter
from collections.abc import Iterable

from mmos_tui.model.events import AnyEvent, Death, Decision, IntentEnd, Kill, LevelUp
from mmos_tui.model.feed import GameEvent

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
    """Totals over all adventurers."""

    def __init__(self) -> None:
        self._totals: dict[str, float] = dict.fromkeys(OUTCOMES, 0)
        self._intents: Counter[str] = Counter()
        self.game_events: Counter[str] = Counter()  # a feed's own events, by kind

    def add(self, events: Iterable[AnyEvent]) -> None:
        totals = self._totals
        for event in events:
            if type(event) is Decision:
                totals["decisions"] += 1
                self._intents[event.intent] += 1
            elif type(event) is IntentEnd and event.outcome in _BAD_ENDS:
                totals[_BAD_ENDS[event.outcome]] += 1
            elif type(event) is Death:
                totals["deaths"] += 1
            elif type(event) is Kill:
                totals["xp"] += event.xp
                totals["pvp_kills" if event.pvp else "kills"] += 1
            elif type(event) is LevelUp:
                totals["level_ups"] += 1
            elif isinstance(event, GameEvent):
                self.game_events[event.kind] += 1

    @property
    def outcomes(self) -> dict[str, float]:
        totals = self._totals
        # A mob dies only by being killed, so the other deaths are adventurers'.
        return totals | {
            "xp": round(float(totals["xp"]), 6),
            "deaths": totals["deaths"] - totals["kills"],
        }

    @property
    def intents(self) -> dict[str, int]:
        """How often each was chosen, the commonest first."""
        return dict(sorted(self._intents.items(), key=lambda pair: (-pair[1], pair[0])))
