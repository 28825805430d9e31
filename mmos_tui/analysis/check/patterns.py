"""Notices an actor that keeps changing its mind, or keeps failing."""

from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from mmos_tui.analysis.check.findings import Findings
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import Decision, Fight, IntentEnd, Plan
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import to_seconds, to_ticks

# A mob's plan flickers if it goes to and fro this many times, each within that many seconds.
# An ordinary chase crosses the edge of a reach a dozen times, but more slowly.
PLAN_FLICKERS = ((12, 0.2), (30, 1.0))
FIGHT_FLICKER = (12, 2.0)
CHOICE_FLICKER = (8, 5.0)
SAME_FAILURES = 4
SAME_DEATHS = 8  # in a dangerous world, a few deaths on one road are bad luck
ANY_FAILURES = 12


@dataclass(slots=True)
class _Swing:
    """A run of changes, each of which goes back to the value before last."""

    needed: int
    seconds: float
    values: deque[Hashable] = field(default_factory=lambda: deque(maxlen=2))
    changes: int = 0
    first: int = 0
    last: int = 0

    def add(self, tick: int, value: Hashable) -> bool:
        """Returns whether it has gone on for long enough to report."""
        values = self.values
        if not values or value == values[-1] or tick - self.last > to_ticks(self.seconds):
            values.clear()
            self.changes, self.first = 0, tick
        elif len(values) == 2 and value == values[0]:
            self.changes += 1
        else:
            self.changes, self.first = 1, self.last
        values.append(value)
        self.last = tick
        return self.changes >= self.needed

    def report(self, findings: Findings, actor: int, between: list[str]) -> None:
        seconds, (one, other) = to_seconds(self.last - self.first), sorted(between)
        detail = f"switched between {one} and {other} {self.changes} times in {seconds:g} s"
        findings.note("flicker", actor, self.first, self.last, detail)


class Flickering:
    """Mobs' plans, and their fights."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._plans: dict[int, list[_Swing]] = defaultdict(
            lambda: [_Swing(*limits) for limits in PLAN_FLICKERS]
        )
        self._fights: dict[int, _Swing] = defaultdict(lambda: _Swing(*FIGHT_FLICKER))

    def see(self, event: Plan | Fight) -> None:
        if isinstance(event, Fight):
            if event.reason == "target_gone":
                self._fights.pop(event.actor, None)
            elif (swing := self._fights[event.actor]).add(event.tick, event.phase):
                swing.report(self._findings, event.actor, ["starting a fight", "leaving it"])
            return
        swings = [swing for swing in self._plans[event.actor] if swing.add(event.tick, event.plan)]
        if swings:
            swings[0].report(self._findings, event.actor, [event.plan, str(event.previous)])


class Dithering:
    """Adventurers' choices."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._choices: dict[int, _Swing] = defaultdict(lambda: _Swing(*CHOICE_FLICKER))

    def forgive(self, actor: int) -> None:
        self._choices.pop(actor, None)

    def see(self, decision: Decision, frame: Frame) -> None:
        me, swing = frame.actor(decision.actor), self._choices[decision.actor]
        goals = me.goals if isinstance(me, Adventurer) else ()
        aim = next((goal.label for goal in goals if goal.to), decision.label)
        aim += f" #{decision.target}" if decision.target else ""
        if swing.add(decision.tick, f"{decision.intent} {aim}".strip()):
            swing.report(self._findings, decision.actor, [f'"{name}"' for name in swing.values])


@dataclass(slots=True)
class _Streak:
    aim: Hashable
    first: int
    failures: int = 0
    deaths: int = 0  # among those failures


class Looping:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._decisions: dict[int, Decision] = {}
        self._by_intent: dict[tuple[int, str], _Streak] = {}  # until that intent succeeds
        self._in_a_row: dict[int, _Streak] = {}  # until anything succeeds

    def forgive(self, actor: int) -> None:
        self._in_a_row.pop(actor, None)

    def see_start(self, decision: Decision) -> None:
        self._decisions[decision.actor] = decision

    def see_end(self, end: IntentEnd) -> None:
        decision, key = self._decisions.pop(end.actor, None), (end.actor, end.intent)
        if decision is None or end.outcome in ("done", "dropped"):
            self._by_intent.pop(key, None)
            self.forgive(end.actor)
            return
        aim = decision.target, decision.label
        same = self._by_intent.get(key)
        if same is None or same.aim != aim:
            same = self._by_intent[key] = _Streak(aim, decision.tick)
        row = self._in_a_row.setdefault(end.actor, _Streak(None, decision.tick))
        same.failures += 1
        row.failures += 1
        same.deaths += end.outcome == "died"
        if same.failures >= (SAME_DEATHS if same.deaths else SAME_FAILURES):
            streak, what = same, f"{end.intent} {decision.label}".strip()
        elif row.failures >= ANY_FAILURES:
            streak, what = row, "its intent"
        else:
            return
        detail = f"{what} failed {streak.failures} times running; last, {end.reason}"
        self._findings.note("loop", end.actor, streak.first, end.tick, detail)
