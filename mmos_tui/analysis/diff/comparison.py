"""How two runs differ."""

from dataclasses import dataclass
from typing import Any

from mmos_tui.analysis.diff.results import Totals
from mmos_tui.model.entities import Goal
from mmos_tui.model.events import AnyEvent, Plan
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import moment, who
from mmos_tui.query.choices import choice_in
from mmos_tui.query.ladder import Rung, ladder_of


@dataclass(frozen=True)
class Side:
    """What one of the two runs did at a divergence."""

    event: AnyEvent | None
    doing: str  # the actor's intent or plan after that tick, or else its state
    goals: tuple[Goal, ...] = ()
    # Only a change of a mob's plan is stored. With no event, this plan is still in force.
    standing: Plan | None = None

    @property
    def ladder(self) -> list[Rung]:
        event = self.event or self.standing
        return ladder_of(choice) if event and (choice := choice_in(event)) else []


@dataclass(frozen=True)
class Divergence:
    """A tick on which one actor did something different in the two runs."""

    tick: int
    actor: int | None
    name: str
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class FieldDifference:
    """A field of one of a feed's actors that has different values in the two runs."""

    tick: int
    actor: int
    name: str
    field: str
    values: tuple[Any, Any]


@dataclass(frozen=True)
class Comparison:
    """The first differences between two runs, and their totals. Each pair is in their order."""

    timelines: tuple[int, int]  # the ids of those that the differences are about
    spans: list[tuple[int, int]]  # the ticks that both hold
    extents: tuple[tuple[int, int], tuple[int, int]]
    event: Divergence | None  # the first event that differs in more than its trace
    decision: Divergence | None  # the first choice that differs; failing that, the first trace
    field: FieldDifference | None  # only if it differs no later than any event
    own_ids: tuple[int | None, int | None]  # each run's id for the actor of the `parting`
    same_choices: bool
    same_end: bool
    times: TimeScale
    episode: int | None = None  # the first that differs, if there are several
    totals: tuple[Totals, Totals] = (Totals(1), Totals(1))

    @property
    def parting(self) -> Divergence | FieldDifference | None:
        return self.decision or self.event or self.field

    def counts(self, group: str) -> tuple[dict[str, float], dict[str, float]]:
        """One of the tables of `Totals`, with the same names for both runs."""
        ours, theirs = (getattr(totals, group) for totals in self.totals)
        names = {**ours, **theirs}
        return {name: ours[name] for name in names}, {name: theirs[name] for name in names}

    @property
    def tick(self) -> int | None:
        return self.decision.tick if self.decision else None

    @property
    def same(self) -> bool:
        covers_both = self.spans == [self.extents[0]] == [self.extents[1]]
        covers_both = covers_both and self.totals[0].episodes == self.totals[1].episodes
        return covers_both and self.same_end and not self.parting

    @property
    def verdict(self) -> str:
        """A sentence on how the runs differ."""
        if not self.spans:
            return "The runs have no tick in common."
        if decision := self.decision:
            where = f"{who(decision.name, decision.actor)} at {moment(decision.tick, self.times)}"
            if self.same_choices:
                return f"Every choice is the same. The first trace that differs: {where}."
            return f"The first decision that differs: {where}."
        if self.event or self.field:
            return "No decision differs."
        if not self.same_end:
            return "No event differs, but the actors' last state does."
        return "The runs are the same." if self.same else "The runs agree wherever both are kept."
