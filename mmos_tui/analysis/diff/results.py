"""What one of the two runs came to, as a whole or for one actor."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field

from mmos_tui.game.view import ActorView
from mmos_tui.model.events import Death, in_common_form
from mmos_tui.model.words import who
from mmos_tui.query.scanning import Scan
from mmos_tui.query.totals import Tally


@dataclass
class Totals:
    """The sums over every episode of a run."""

    episodes: int
    ticks: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    intents: Counter[str] = field(default_factory=Counter)
    game_events: Counter[str] = field(default_factory=Counter)


def totals_of(episodes: Sequence[Scan], until: int) -> Generator[int, None, Totals]:
    totals = Totals(len(episodes))
    for scan in episodes:
        tally = Tally(scan.game, scan.view)
        for page in scan.timeline.pages(0, until, traces=False):
            tally.add(page.events)
            yield page.last
        totals.ticks += sum(max(0, min(b, until) - a) for a, b in scan.timeline.spans())
        # A game with its own kinds of event has none of ours, from which the rest are counted.
        names = ("deaths", "decisions") if scan.game.has_open_names else tally.outcomes
        totals.outcomes.update({name: tally.outcomes[name] for name in names})
        totals.intents.update(tally.intents)
        totals.game_events.update(tally.game_events)
    return totals


@dataclass(frozen=True)
class Fate:
    """What became of one actor over some ticks."""

    who: str
    outcomes: dict[str, float]
    died_at: int | None  # the first time
    end: ActorView | None  # None if it is gone


def fate_of(scan: Scan, actor: int, first: int, last: int) -> Fate:
    tally = Tally(scan.game, scan.view, actor)
    events = list(scan.timeline.events(first, last, actor=actor, traces=False))
    tally.add(events)
    deaths = (e.tick for e in map(in_common_form, events) if type(e) is Death and tally.counts(e))
    end = scan.game.view(scan.timeline.frame(min(last, scan.timeline.newest)), actor)
    start = scan.view(first - 1, actor) or end
    return Fate(start.who if start else who("", actor), tally.outcomes, next(deaths, None), end)
