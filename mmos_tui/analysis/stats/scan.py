"""Gathers the figures that `mmos stats` prints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from statistics import fmean
from typing import Any

from msgspec import Struct

from mmos_tui.analysis.attackers import Attackers
from mmos_tui.analysis.stats.activities import ActivityTracker
from mmos_tui.history.format.schema import Mark
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Decision, Fight, Gold, Hit, Kill, Plan, Spawn
from mmos_tui.model.feed import GameEvent
from mmos_tui.query.scanning import Scan

LEVEL_SAMPLES = 13
PVP = "adventurers"
NOT_FIGHTING = "not fighting"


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


def gather_stats(
    journal: Journal, timeline: Timeline, actor: int | None = None
) -> Generator[int, None, Stats]:
    """Sum up one actor, or everybody. Yields the tick reached, now and then."""
    scan, spans = Scan(journal.game, timeline), timeline.spans()
    totals, levels = _Totals(scan, actor), []
    samples = _sample_ticks(timeline, actor)
    for first, last in spans:
        totals.begin(first)
        start = first
        for reached in scan.dispatch(first, last, totals.handlers):
            totals.activities.drop_departed(start, reached)
            totals.attackers.forget_before(reached)
            while samples and samples[0] <= reached:
                levels += _levels_at(scan, samples.pop(0), actor)
            start = reached
            yield reached
        totals.end_activities(last)
    return totals.as_stats(spans, levels)


def _sample_ticks(timeline: Timeline, actor: int | None) -> list[int]:
    """Evenly spaced ticks, and for one actor also those on which it gained a level."""
    gains = {tick for tick, mark in timeline.marks(actor or 0) if mark is Mark.LEVEL_UP}
    first, length = timeline.oldest, timeline.newest - timeline.oldest
    even = (first + length * step // (LEVEL_SAMPLES - 1) for step in range(LEVEL_SAMPLES))
    return sorted(gains | {timeline.nearest(tick) for tick in even})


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
        self._decisions: Counter[str] = Counter()
        self._gold: dict[str, GoldFlow] = defaultdict(GoldFlow)
        self._xp: dict[str, float] = defaultdict(float)
        self._killers: Counter[str] = Counter()
        self._crowds: Counter[int] = Counter()
        self.attackers = Attackers(scan.times)
        self.activities = ActivityTracker(scan, self._on_activity)
        self._track_decision = self.activities.handlers[Decision]
        self.handlers: dict[type, Callable[[Any], object]] = {
            **self.activities.handlers,
            Decision: self._on_decision,
            Hit: self._on_hit,
            Death: self._on_death,
            Kill: self._on_kill,
            Gold: self._on_gold,
            GameEvent: lambda event: None,
        }

        if actor is not None:  # it may be a mob, whose plans stand for intents
            self.handlers |= {
                Spawn: self._on_mob_event,
                Plan: self._on_mob_event,
                Fight: self._on_mob_event,
            }

    def begin(self, tick: int) -> None:
        self.activities.begin(tick)
        view = self._scan.view(tick, self._actor)
        if view and not view.is_principal and not view.is_dead:
            self._on_activity(view.id, tick, view.activity if view.target else NOT_FIGHTING)

    def end_activities(self, tick: int) -> None:
        for actor in list(self._doing):
            self._on_activity(actor, tick, None)

    def as_stats(self, spans: list[tuple[int, int]], levels: list[Levels]) -> Stats:
        times, whole = self._scan.times, self._ticks.total() or 1
        time = {
            intent: TimeSpent(
                ticks,
                round(times.seconds(ticks), 6) if times.tick_seconds else None,
                round(ticks / whole, 4),
                self._decisions[intent],
            )
            for intent, ticks in self._ticks.most_common()
            if ticks or self._decisions[intent]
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
        )

    def _counts(self, actor: int | None) -> bool:
        return self._actor is None or actor == self._actor

    def _on_activity(self, actor: int, tick: int, activity: str | None) -> None:
        if before := self._doing.pop(actor, None):
            self._ticks[before[0]] += tick - before[1]
        if activity is None or not self._counts(actor):
            return
        self._doing[actor] = activity, tick
        if self._actor and self._name is None and (view := self._scan.view(tick, actor)):
            self._name = view.name

    def _on_decision(self, event: Decision) -> None:
        if self._counts(event.actor):
            self._decisions[event.intent] += 1
            self._track_decision(event)

    def _on_mob_event(self, event: Spawn | Plan | Fight) -> None:
        if event.actor != self._actor:
            return
        if isinstance(event, Plan):
            self._decisions[event.plan] += 1
            self._on_activity(event.actor, event.tick, event.plan)
        elif isinstance(event, Fight) and event.reason in ("died", "removed"):
            self._on_activity(event.actor, event.tick, None)
        else:
            self._on_activity(event.actor, event.tick, NOT_FIGHTING)

    def _on_hit(self, event: Hit) -> None:
        self.attackers.note_hit(event.tick, event.actor, event.target)

    def _on_death(self, event: Death | GameEvent) -> None:
        victim = event.actor
        if victim is None or not self._counts(victim):
            return
        if (
            self._actor is None
            and self._scan.game.has_mobs
            and victim not in self.activities.actors
        ):
            return  # the deaths of mobs would drown those of adventurers
        if victim in self.activities.actors:
            self.activities.on_death(event)
        else:
            self._on_activity(victim, event.tick, None)
        self._crowds[self.attackers.count_at_death(event.tick, victim)] += 1
        self._killers[self._killer_name(event)] += 1

    def _killer_name(self, event: Death | GameEvent) -> str:
        """Killers are grouped by their sort, so a feed's `wolf 7` counts as `wolf`."""
        killer = self._scan.view(event.tick, event.killer)
        if killer is None:
            return self._scan.names.get(event.killer or 0, "unknown")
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
