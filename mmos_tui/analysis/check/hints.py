"""Counts behaviour that is within the rules, but foolish."""

from dataclasses import dataclass

from msgspec import Struct

from mmos_tui.model.events import Death, Decision, Sail
from mmos_tui.query.scanning import Scan

LOW_HEALTH = 0.25
FEWEST_CASES = 3  # fewer are bad luck, and not a habit


class Hint(Struct):
    """A habit of the whole run, with the moment at which it was first seen."""

    kind: str
    count: int
    out_of: int
    detail: str
    advice: str
    actor: int | None  # None for a branch of which no try is stored
    name: str
    tick: int
    branch: str | None = None  # the one that never won


@dataclass(slots=True)
class _Habit:
    """Counts the occasions for one habit, and how many of them showed it."""

    kind: str
    wording: str  # follows "3 of 10"
    advice: str
    count: int = 0
    out_of: int = 0
    first: tuple[int, str, int] = (0, "", 0)  # the actor, its name and the tick


class Hints:
    """Watches adventurers' decisions, voyages and deaths."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._decisions: dict[int, Decision] = {}  # each adventurer's latest
        self._left_from: dict[int, str] = {}  # the dock at which its latest voyage began
        self._explored_from: dict[int, str] = {}  # the same, until it decides to stay ashore
        self._hurt = _Habit(
            "fights_when_hurt",
            f"attacks were chosen with under {LOW_HEALTH:.0%} health",
            "A branch before combat could rest or wait until health is back.",
        )
        self._reversed = _Habit(
            "reversed_voyages",
            "exploring voyages were reversed by the very next decision",
            "A branch could remember the island that it has just left, in turn.memory.",
        )
        self._outnumbered = _Habit(
            "outnumbered_deaths",
            "deaths had two or more attackers at the time",
            "A branch could avoid mobs that stand together, or an interrupt could flee.",
        )

    def see_decision(self, decision: Decision) -> None:
        actor = decision.actor
        self._decisions[actor] = decision
        if "sail" not in decision.goals:
            self._explored_from.pop(actor, None)
        if "attack" in decision.goals:
            self._count(self._hurt, self._is_hurt(actor, decision.tick), decision)

    def _is_hurt(self, actor: int, tick: int) -> bool:
        # A decision is made on the frame before, and that tick's blows come after it.
        frame = self._scan.frame_before(tick)
        me = frame.actor(actor)
        return me is not None and me.hp.at(frame.tick) < LOW_HEALTH * me.max_hp

    def see_sail(self, event: Sail) -> None:
        actor, decision = event.actor, self._decisions.get(event.actor)
        if event.phase == "start":
            self._left_from[actor] = event.place
        elif decision:
            if self._explored_from.pop(actor, None) == event.place:
                self._note_case(self._reversed, decision)
            if decision.intent == "exploreDock" and actor in self._left_from:
                self._reversed.out_of += 1
                self._explored_from[actor] = self._left_from[actor]

    def see_adventurer_die(self, death: Death, attackers: int) -> None:
        self._count(self._outnumbered, attackers > 1, death)

    def worth_giving(self) -> list[Hint]:
        return [
            Hint(
                habit.kind,
                habit.count,
                habit.out_of,
                f"{habit.count:,} of {habit.out_of:,} {habit.wording}",
                habit.advice,
                *habit.first,
            )
            for habit in (self._hurt, self._outnumbered, self._reversed)
            if habit.count >= FEWEST_CASES
        ]

    def _count(self, habit: _Habit, shows_it: bool, event: Decision | Death) -> None:
        habit.out_of += 1
        if shows_it:
            self._note_case(habit, event)

    def _note_case(self, habit: _Habit, event: Decision | Death) -> None:
        habit.count += 1
        if habit.count == 1:
            habit.first = event.actor, self._scan.names.get(event.actor, ""), event.tick
