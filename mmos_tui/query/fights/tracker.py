"""Follows who is fighting whom through a run's events. Every view of a fight starts from here."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Fight, Hit, KitePhase
from mmos_tui.model.ticks import NEVER, TimeScale
from mmos_tui.query.scanning import Handlers, Scan

LULL_SECONDS = 10  # with no blow for this long, a fight that no event will end is over


@dataclass(slots=True, eq=False, weakref_slot=True)
class Pair:
    """Two actors who fight each other.

    A mob *declares* the fight with its target, by `fight` events. Any other pair begins with a
    blow, and ends with a death or a lull.
    """

    attacker: int
    defender: int
    start: int
    end: int  # until it is over, the tick of its latest blow
    declared_by: str  # the reason of the `fight` event, or "earlier". Empty if it is undeclared.
    blows: list[Hit]  # every blow that either took meanwhile, from anybody
    outcome: str = ""
    known_at: int = NEVER  # the tick on which it proved to be over
    deaths: tuple[Death, ...] = ()  # those that ended it
    kite_ticks: int = 0
    exhaustions: int = 0

    def other_than(self, actor: int) -> int:
        return self.defender if actor == self.attacker else self.attacker


class FightTracker:
    """Takes the events of one unbroken stretch of ticks, and reports each pair as it ends."""

    def __init__(
        self,
        times: TimeScale,
        first: int,
        ended: Callable[[Pair], object] = lambda pair: None,
        begun: Callable[[Pair], object] = lambda pair: None,
    ) -> None:
        self.lull = times.ticks(LULL_SECONDS)
        self._first = self._tick = first
        self._ended, self._begun = ended, begun
        self._pairs: dict[int, dict[int, Pair]] = {}  # by the id of either, and then the other's
        self._undeclared: dict[Pair, None] = {}  # the one with the oldest last blow is first
        self._declared: dict[int, Pair] = {}  # by mob, until its `fight` event says that it ended
        self._kiting_since: dict[int, int] = {}
        # The order of events within a tick is up to the game, so a death waits for the tick's end.
        self._blows: list[Hit] = []
        self._deaths: dict[int, Death] = {}
        self.handlers: Handlers = {
            Hit: self._on_hit,
            Death: self._on_death,
            Fight: self._on_fight,
            KitePhase: self._on_kite,
        }

    def pairs_of(self, actor: int | None) -> list[Pair]:
        """The fights that it is in now."""
        return list(self._pairs.get(actor or 0, {}).values())

    def attackers_at(self, death: Death) -> int:
        """How many of those whom the victim was still fighting had struck it."""
        self._reach(death.tick)
        victim, pairs = death.actor, self._pairs.get(death.actor, {})
        struck = {b.actor for pair in pairs.values() for b in pair.blows if b.target == victim}
        return len((struck & pairs.keys() | {death.killer}) - {0, victim})

    def take_up(self, views: Iterable[ActorView]) -> None:
        """Add the fights of mobs that these views show, and that began before the first tick."""
        for mob in views:
            if not mob.is_principal and mob.id not in self._declared and (target := mob.target):
                self._declared[mob.id] = pair = self._begin(
                    self._first, mob.id, target.id, "earlier"
                )
                if target.is_dead:
                    self._forget(pair)
                elif any(gauge.phase == "kiting" for gauge in mob.gauges):
                    self._kiting_since.setdefault(mob.id, self._first + 1)

    def settle(self, tick: int) -> None:
        """Say that every event up to the end of that tick has been given."""
        deaths, self._deaths = self._deaths, {}
        for pair in [pair for victim in deaths for pair in self.pairs_of(victim)]:
            pair.deaths = tuple(deaths[a] for a in (pair.attacker, pair.defender) if a in deaths)
            if self._declared.get(pair.attacker) is pair:  # it had its turn before the death
                self._stop_kiting(pair, self._tick + 1)
            side = "attacker" if pair.attacker in deaths else "defender"
            self._end(pair, self._tick, f"{side}_died")
        while (quiet := next(iter(self._undeclared), None)) and tick - quiet.end > self.lull:
            self._end(quiet, quiet.end, "broke_off", quiet.end + self.lull + 1)

    def end_all(self, tick: int) -> None:
        self.settle(tick)
        for pair in [pair for pairs in self._pairs.values() for pair in pairs.values()]:
            self._stop_kiting(pair, tick + 1)
            self._end(pair, tick, "unfinished", NEVER)

    def _reach(self, tick: int) -> None:
        if tick != self._tick:
            self.settle(tick)
            self._tick, self._blows = tick, []

    def _on_hit(self, hit: Hit) -> None:
        self._reach(hit.tick)
        actor, target = hit.actor, hit.target
        if actor and actor != target:
            pair = self._pairs.get(target, {}).get(actor) or self._begin(
                hit.tick, actor, target, ""
            )
            pair.end = hit.tick
            if not pair.declared_by:
                self._undeclared.pop(pair, None)
                self._undeclared[pair] = None
        self._blows.append(hit)
        for pair in self._pairs.get(target, {}).values():
            pair.blows.append(hit)

    def _on_death(self, death: Death) -> None:
        self._reach(death.tick)
        self._deaths[death.actor] = death

    def _on_fight(self, event: Fight) -> None:
        self._reach(event.tick)
        mob, tick, reason = event.actor, event.tick, event.reason
        if event.phase == "start":
            self._declared[mob] = self._begin(tick, mob, event.target, reason)
            if mob in self._kiting_since:  # it turned to another target as it backed away
                self._kiting_since[mob] = tick
            return
        pair = self._declared.pop(mob, None) or self._begin(
            self._first, mob, event.target, "earlier"
        )
        was_kiting = mob in self._kiting_since
        if not (mob in self._deaths or event.target in self._deaths):
            self._end(pair, tick, "attacker_died" if reason == "died" else reason)
        if reason == "switched" and not pair.deaths:
            # Its old target is likely to fight on, and should not count that as a new bout.
            self._undeclared[self._begin(tick, event.target, mob, "")] = None
            if was_kiting:
                self._kiting_since[mob] = tick
        elif reason not in ("target_gone", "died", "switched"):  # it is out of everybody's reach
            for other in self.pairs_of(mob):
                self._end(other, tick, reason)

    def _on_kite(self, event: KitePhase) -> None:
        self._reach(event.tick)
        if (pair := self._declared.get(event.actor)) is None or pair.outcome:
            return
        if event.phase == "start":
            self._kiting_since[event.actor] = event.tick
        elif event.phase == "exhausted":
            pair.exhaustions += 1
            self._stop_kiting(pair, event.tick + 1)  # it still backed away on this tick
        else:
            self._stop_kiting(pair, event.tick)

    def _begin(self, tick: int, attacker: int, defender: int, declared_by: str) -> Pair:
        if old := self._pairs.get(attacker, {}).get(defender):
            if old.start >= tick:  # as when a blow provokes a mob: the new pair takes it over
                self._forget(old)
            else:
                self._end(old, tick, "switched")
        blows = [blow for blow in self._blows if blow.target in (attacker, defender)]
        pair = Pair(attacker, defender, tick, tick, declared_by, blows)
        self._pairs.setdefault(attacker, {})[defender] = pair
        self._pairs.setdefault(defender, {})[attacker] = pair
        self._begun(pair)
        return pair

    def _end(self, pair: Pair, tick: int, outcome: str, known_at: int | None = None) -> None:
        if not pair.outcome:
            self._stop_kiting(pair, tick)
            self._forget(pair)
            pair.end, pair.outcome, pair.known_at = tick, outcome, known_at or tick
            pair.blows = [blow for blow in pair.blows if blow.tick <= tick]
            self._ended(pair)

    def _forget(self, pair: Pair) -> None:
        pair.outcome = "forgotten"
        self._undeclared.pop(pair, None)
        for actor in (pair.attacker, pair.defender):
            del self._pairs[actor][pair.other_than(actor)]
            if not self._pairs[actor]:
                del self._pairs[actor]

    def _stop_kiting(self, pair: Pair, tick: int) -> None:
        if pair.declared_by and (since := self._kiting_since.pop(pair.attacker, None)) is not None:
            pair.kite_ticks += tick - since


def scan_pairs(
    scan: Scan,
    spans: Iterable[tuple[int, int]],
    ended: Callable[[Pair], object],
    begun: Callable[[Pair], object] = lambda pair: None,
) -> Iterator[int]:
    """Follow every pair in those stretches of ticks. Yields the tick reached, now and then."""
    for first, last in spans:
        tracker = FightTracker(scan.times, first, ended, begun)
        tracker.take_up(scan.game.views(scan.frame(first)))
        yield from scan.dispatch(first, last, tracker.handlers)
        tracker.end_all(last)


class FightsNow:
    """Keeps a tracker of everybody's fights up with a playhead, reading only the new ticks."""

    _latest: tuple[Timeline, int, FightTracker] | None = None

    def at(
        self, game: Game, timeline: Timeline, tick: int, views: Iterable[ActorView]
    ) -> FightTracker:
        """`views` are those of that tick."""
        first = tick - game.times.ticks(LULL_SECONDS)
        if (latest := self._latest) and latest[0] is timeline and first <= latest[1] <= tick:
            first, tracker = latest[1] + 1, latest[2]
        else:
            tracker = FightTracker(game.times, first)
        deque(Scan(game, timeline).dispatch(first, tick, tracker.handlers), maxlen=0)
        tracker.settle(tick)
        tracker.take_up(views)
        self._latest = timeline, tick, tracker
        return tracker
