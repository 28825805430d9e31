"""Notices an actor that repeats the same few steps, at any pace, and gains nothing by it."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.model.events import Decision, Fight, Plan
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.model.words import duration
from mmos_tui.query.scanning import Scan

LONGEST_CYCLE = 12  # in steps
LAPS = 5
FIGHT_LAPS = 4
_SAME_PLACE_TILES = 3
# After a longer pause, a fight with an adventurer that has got on with its life is a new affair.
_SAME_AFFAIR_SECONDS = 30

_FIGHT_ENDINGS = {
    "leash": "gives up at its leash",
    "unreachable": "finds no way to it",
    "went_home": "goes home",
    "escaped": "escapes",
}


class Cycle(NamedTuple):
    first: int  # the tick of its first step
    laps: int
    steps: list[Hashable]  # one lap, starting where the first lap started
    lap_ticks: list[int]  # when it took this same step in each of the latest laps


class Steps:
    """One actor's latest steps. It finds the shortest cycle that they have repeated enough."""

    def __init__(self, laps: int = LAPS) -> None:
        self._laps = laps
        self._latest: list[tuple[Hashable, int]] = []  # with their ticks, the newest first
        # For each length of cycle that still fits: its first tick, and how many steps it has had.
        self._runs: dict[int, tuple[int, int]] = {}

    @property
    def last(self) -> Hashable:
        return self._latest[0][0] if self._latest else None

    def add(self, tick: int, step: Hashable) -> Cycle | None:
        before, runs, found = self._runs, {}, 0
        for length, (earlier, then) in enumerate(self._latest[:LONGEST_CYCLE], 1):
            if earlier == step:
                first, count = before.get(length) or (then, length)
                runs[length] = first, count + 1
                if not found and count + 1 >= length * self._laps:
                    found = length
        self._runs = runs
        self._latest.insert(0, (step, tick))
        del self._latest[LONGEST_CYCLE * self._laps :]
        return self._cycle(found) if found else None

    def _cycle(self, length: int) -> Cycle:
        first, count = self._runs[length]
        laps, into_lap = divmod(count, length)
        latest = self._latest
        steps = [step for step, _ in reversed(latest[into_lap : into_lap + length])]
        return Cycle(first, laps, steps, [tick for _, tick in latest[::length][: self._laps]])


class _Reporter:
    def __init__(self, scan: Scan, findings: Findings) -> None:
        self._scan, self._findings = scan, findings

    def _report(self, fault: Fault, actor: int, tick: int, cycle: Cycle) -> None:
        took = duration(self._scan.times, tick - cycle.first, is_round=True)
        lap = " → ".join(map(str, cycle.steps))
        detail = f"{cycle.laps} times in {took}, with nothing gained: {lap}"
        self._findings.note(fault, actor, cycle.first, tick, detail)


class ChoiceCycles(_Reporter):
    """Watches adventurers' decisions, both exactly and by their intents alone.

    The second way finds a cycle whose aims differ a little on each lap, as a flight's do.
    """

    def __init__(self, scan: Scan, findings: Findings) -> None:
        super().__init__(scan, findings)
        self._exact: dict[int, Steps] = defaultdict(Steps)
        self._loose: dict[int, Steps] = defaultdict(Steps)

    def forgive(self, actor: int) -> None:
        self._exact.pop(actor, None)
        self._loose.pop(actor, None)

    def see(self, decision: Decision, choice: str | None) -> None:
        """`choice` is the decision with its aim in words, or None if its aim is a random one."""
        actor, tick = decision.actor, decision.tick
        cycle = None
        if choice is None:
            self._exact.pop(actor, None)
        else:
            cycle = self._exact[actor].add(tick, choice)
        step = f"{decision.intent} #{decision.target}" if decision.target else decision.intent
        loose = self._loose[actor]
        rough = None if step == loose.last else loose.add(tick, step)
        # To repeat a single choice is to be stuck or to keep failing, which others report.
        if cycle and len(cycle.steps) > 1:
            self._report(Fault.CYCLES, actor, tick, cycle)
        elif rough and self._keeps_returning(actor, rough):
            self._report(Fault.CYCLES, actor, tick, rough)

    def _keeps_returning(self, actor: int, cycle: Cycle) -> bool:
        views = (self._scan.view(tick, actor) for tick in sorted(cycle.lap_ticks))
        places = [view.at for view in views if view and view.at]
        pairs = [*pairwise(places), (places[0], places[-1])]
        return all(distance(*pair) <= _SAME_PLACE_TILES for pair in pairs)


class MobCycles(_Reporter):
    """Watches each mob's plans within a fight, and its fights one after another."""

    def __init__(self, scan: Scan, findings: Findings) -> None:
        super().__init__(scan, findings)
        self.plans: dict[int, Steps] = defaultdict(Steps)  # since the last blow either way
        self._fights: dict[int, Steps] = {}
        self.started: dict[int, int] = {}
        self._ended: dict[int, int] = {}
        self._fleeing: set[int] = set()

    def see_plan(self, event: Plan) -> None:
        mob = event.actor
        if event.plan == "flee":
            self._fleeing.add(mob)
        elif self._fleeing and event.plan != "go_home":
            self._fleeing.discard(mob)
        plans = self.plans[mob]
        if event.plan != plans.last and (cycle := plans.add(event.tick, event.plan)):
            is_at_the_edge = set(cycle.steps) == {"attack", "close_in"}
            self._report(Fault.SHUDDERS if is_at_the_edge else Fault.CYCLES, mob, event.tick, cycle)

    def see_start(self, event: Fight, target_gained_at: int) -> None:
        ended = self._ended.pop(event.actor, event.tick)
        if ended < target_gained_at and event.tick - ended > to_ticks(_SAME_AFFAIR_SECONDS):
            self._fights.pop(event.actor, None)
        self.started[event.actor] = event.tick

    def see_end(self, event: Fight) -> None:
        mob, ending = event.actor, _FIGHT_ENDINGS.get(event.reason)
        started, fled = self.started.pop(mob, event.tick), mob in self._fleeing
        self.plans.pop(mob, None)
        self._fleeing.discard(mob)
        if ending is None:  # somebody died or left, so it was not for nothing
            self._fights.pop(mob, None)
            return
        self._ended[mob] = event.tick
        foe = f"{self._scan.names.get(event.target, '')} #{event.target}"
        step = f"fights {foe}, flees and {ending}" if fled else f"fights {foe} and {ending}"
        if cycle := self._fights.setdefault(mob, Steps(FIGHT_LAPS)).add(started, step):
            self._report(Fault.FLEE_LOOP if fled else Fault.LEASH_LOOP, mob, event.tick, cycle)

    def forget(self, mob: int) -> None:
        self._fights.pop(mob, None)
        self._ended.pop(mob, None)
