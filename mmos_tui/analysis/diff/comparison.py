"""How two runs differ."""

from dataclasses import dataclass
from typing import Any

from mmos_tui.model.entities import Goal
from mmos_tui.model.events import AnyEvent, Plan
from mmos_tui.model.ticks import TENTHS, TimeScale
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

    spans: list[tuple[int, int]]  # the ticks that both hold, over which the outcomes are counted
    extents: tuple[tuple[int, int], tuple[int, int]]
    event: Divergence | None  # the first event that differs in more than its trace
    decision: Divergence | None  # the first choice that differs; failing that, the first trace
    same_choices: bool
    same_end: bool
    outcomes: tuple[dict[str, float], dict[str, float]]
    intents: tuple[dict[str, int], dict[str, int]]
    field: FieldDifference | None = None  # only if it differs no later than any event
    times: TimeScale = TENTHS
    has_more_episodes: bool = False  # one feed goes on after the other has ended

    @property
    def tick(self) -> int | None:
        return self.decision.tick if self.decision else None

    @property
    def actor(self) -> int | None:
        return self.decision.actor if self.decision else None

    @property
    def same(self) -> bool:
        covers_both = self.spans == [self.extents[0]] == [self.extents[1]]
        covers_both = covers_both and not self.has_more_episodes
        return covers_both and self.same_end and not (self.event or self.decision or self.field)
