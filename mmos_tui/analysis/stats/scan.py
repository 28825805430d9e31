"""Gathers the figures that `mmos stats` prints."""

from collections import Counter, defaultdict
from collections.abc import Generator
from statistics import fmean

from msgspec import Struct

from mmos_tui.history.format.schema import Mark
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Gold, Kill, Plan
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.activities import ActivityTracker
from mmos_tui.query.branch_counts import CHOICE_EVENTS, BranchCount, BranchTally
from mmos_tui.query.fights.tracker import FightTracker
from mmos_tui.query.scanning import Handlers, Scan, combined
from mmos_tui.query.totals import Tally

LEVEL_SAMPLES = 13
PVP = "adventurers"


class TimeSpent(Struct):
    """The time that went on one intent."""

    ticks: int
    seconds: float | None  # None for a feed whose ticks have no length
    share: float
    decisions: int


class GoldFlow(Struct):
    gained: int = 0
    spent: int = 0


class Levels(Struct):
    """The levels of the actors at one tick."""

    tick: int
    mean: float
    min: int
    max: int


class Stats(Struct):
    """The totals of one actor, or of all those that make decisions. Each has its largest first."""

    spans: list[tuple[int, int]]
    actor: int | None
    name: str | None
    time: dict[str, TimeSpent]
    gold: dict[str, GoldFlow]
    xp: dict[str, float]
    deaths: int
    deaths_by_killer: dict[str, int]
    deaths_by_attackers: dict[int, int]
    levels: list[Levels]
    branches: list[BranchCount] = []  # for everybody, those of mobs too


def gather_stats(
    journal: Journal,
    timeline: Timeline,
    actor: int | None = None,
    first: int = 0,
    last: int = NEVER,
) -> Generator[int, None, Stats]:
    """Sum up one actor, or everybody. Yields the tick reached, now and then."""
    scan, spans = Scan(journal.game, timeline), timeline.spans(first, last)
    totals, levels = _Totals(scan, actor), []
    samples, branches = (
        _sample_ticks(timeline, actor, spans[0][0], spans[-1][1]),
        BranchTally(journal, actor),
    )
    for first, last in spans:
        handlers = totals.begin(first)
        for page in scan.pages(first, last, {*handlers, *CHOICE_EVENTS}, traces=True):
            totals.activities.read(page, handlers)
            totals.tally.add(page.events)
            branches.add(page.events)
            while samples and samples[0] <= page.last:
                levels += _levels_at(scan, samples.pop(0), actor)
            yield page.last
        totals.activities.end(last)
    return totals.as_stats(spans, levels, branches.all(timeline))


def _sample_ticks(timeline: Timeline, actor: int | None, first: int, last: int) -> list[int]:
    """Evenly spaced ticks, and for one actor also those on which it gained a level."""
    gains = {tick for tick, mark in timeline.marks(actor or 0) if mark is Mark.LEVEL_UP}
    even = (first + (last - first) * step // (LEVEL_SAMPLES - 1) for step in range(LEVEL_SAMPLES))
    ticks = gains | {min(timeline.nearest(tick), last) for tick in even}
    return sorted(tick for tick in ticks if first <= tick <= last)


def _levels_at(scan: Scan, tick: int, actor: int | None) -> list[Levels]:
    """One sample, or none if nobody has a level."""
    views = scan.game.views(scan.frame(tick)) if actor is None else [scan.view(tick, actor)]
    levels = [view.level for view in views if view and view.is_principal and view.level is not None]
    return [Levels(tick, round(fmean(levels), 3), min(levels), max(levels))] if levels else []


class _Totals:
    """The running totals of one pass."""

    def __init__(self, scan: Scan, actor: int | None) -> None:
        self._scan, self._actor = scan, actor
        self._name: str | None = None
        self._doing: dict[int, tuple[str, int]] = {}  # each actor's activity, and its first tick
        self._ticks: Counter[str] = Counter()
        self._plans: Counter[str] = Counter()
        self._gold: dict[str, GoldFlow] = defaultdict(GoldFlow)
        self._xp: dict[str, float] = defaultdict(float)
        self._killers: Counter[str] = Counter()
        self._crowds: Counter[int] = Counter()
        self.tally = Tally(scan.game, scan.view, actor)
        self.activities = ActivityTracker(scan, self._on_activity)

    def begin(self, tick: int) -> Handlers:
        """Return the handlers for an unbroken stretch of ticks."""
        self.activities.begin(tick)
        self._fights = FightTracker(self._scan.times, tick)
        own: Handlers = {
            Death: self._on_death,
            Kill: self._on_kill,
            Gold: self._on_gold,
            Plan: self._on_plan,
        }
        return combined(self.activities.handlers, self._fights.handlers, own)

    def as_stats(
        self, spans: list[tuple[int, int]], levels: list[Levels], branches: list[BranchCount]
    ) -> Stats:
        times, whole = self._scan.times, self._ticks.total() or 1
        chosen = self._plans + Counter(self.tally.intents)  # a mob's plans stand for intents
        self._ticks.update(dict.fromkeys(chosen, 0))
        time = {
            intent: TimeSpent(
                ticks,
                round(times.seconds(ticks), 6) if times.tick_seconds else None,
                round(ticks / whole, 4),
                chosen[intent],
            )
            for intent, ticks in self._ticks.most_common()
            if ticks or chosen[intent]
        }
        gold = sorted(self._gold.items(), key=lambda item: -item[1].gained - item[1].spent)
        xp = sorted(self._xp.items(), key=lambda item: -item[1])
        return Stats(
            spans=spans,
            actor=self._actor,
            name=self._name,
            time=time,
            gold=dict(gold),
            xp={source: round(amount, 3) for source, amount in xp},
            deaths=self._killers.total(),
            deaths_by_killer=dict(self._killers.most_common()),
            deaths_by_attackers=dict(sorted(self._crowds.items())),
            levels=levels,
            branches=branches,
        )

    def _counts(self, actor: int | None) -> bool:
        return actor == self._actor if self._actor else actor not in self.activities.mobs

    def _on_activity(self, actor: int, tick: int, activity: str | None) -> None:
        if before := self._doing.pop(actor, None):
            self._ticks[before[0]] += tick - before[1]
        if activity is None or not self._counts(actor):
            return
        self._doing[actor] = activity, tick
        if self._actor and self._name is None and (view := self._scan.view(tick, actor)):
            self._name = view.name

    def _on_plan(self, event: Plan) -> None:
        if event.actor == self._actor:
            self._plans[event.plan] += 1

    def _on_death(self, death: Death) -> None:
        if self.tally.counts(death):
            self._crowds[self._fights.attackers_at(death)] += 1
            self._killers[self._killer_name(death)] += 1

    def _killer_name(self, death: Death) -> str:
        """Killers are grouped by their sort, so a feed's `wolf 7` counts as `wolf`."""
        killer = self._scan.view(death.tick, death.killer)
        if killer is None:
            return self._scan.names.get(death.killer, "unknown")
        if self._scan.game.has_mobs:
            return PVP if killer.is_principal else killer.name
        return killer.kind if "kind" in killer.fields else killer.name

    def _on_kill(self, event: Kill) -> None:
        if event.xp and self._counts(event.actor):
            self._xp[self._scan.names.get(event.target, "unknown")] += event.xp

    def _on_gold(self, event: Gold) -> None:
        # The gold that an adventurer starts with was not earned.
        if event.reason != "start" and self._counts(event.actor):
            flow = self._gold[event.action or event.reason]
            flow.gained += max(0, event.amount)
            flow.spent += max(0, -event.amount)
