"""One run with no screen: it counts events, and notices the one that it waits for."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from mmos_tui.analysis.outcomes import Tally
from mmos_tui.model.as_json import plain_event
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.text import printable
from mmos_tui.query.expressions import Condition
from mmos_tui.query.syntax import check_built_in_names
from mmos_tui.sources.live.brains import BrainFault
from mmos_tui.sources.live.runner import Runner

_COUNT = re.compile(r"\s*(\w[\w .-]{0,39}?)\s*=(?!=)(.*)", re.DOTALL)


class Question(Struct, frozen=True):
    """How long to run, and the expressions to look for."""

    ticks: int
    until: tuple[str, ...] = ()  # any one of them ends the run
    counts: tuple[tuple[str, str], ...] = ()


def read_question(
    ticks: int, until: Iterable[str], count_flags: Iterable[str], has_brain: bool = True
) -> Question:
    """Raises InputError for a mistake in any expression."""
    counts: dict[str, str] = {}
    for flag in count_flags:
        if not (match := _COUNT.fullmatch(flag)):
            example = "'hits=kind == \"hit\"'"
            raise InputError(printable(f"--count: {flag} is not NAME=EXPR, such as {example}."))
        if match[1] in counts:
            raise InputError(f'--count: the name "{match[1]}" is used twice.')
        counts[match[1]] = read_condition(match[2], f"--count {match[1]}", has_brain).text
    endings = tuple(read_condition(text, "--until", has_brain).text for text in until)
    return Question(ticks, endings, tuple(counts.items()))


def read_condition(text: str, flag: str, has_brain: bool = True) -> Condition:
    """With a user's brain, a branch or an intent may have any name."""
    try:
        if not has_brain:
            check_built_in_names(text)
        return Condition(text)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def deciding(fault: BrainFault) -> int | None:
    """The adventurer whose decision failed."""
    return getattr(fault.__cause__, "actor", None)


class Summary(Struct):
    seed: int
    ticks: int
    events: int
    outcomes: dict[str, float]
    intents: dict[str, int]
    counts: dict[str, int]
    match: dict[str, Any] | None  # the first event that `until` matched


class Trial:
    def __init__(self, runner: Runner, question: Question) -> None:
        self.runner, self.question = runner, question
        self.tick = runner.frame.tick
        self.match: AnyEvent | None = None
        self._until = [Condition(text) for text in question.until]
        self._counted = {name: Condition(text) for name, text in question.counts}
        self._counts = dict.fromkeys(self._counted, 0)
        self._tally, self._events = Tally(), 0

    @property
    def is_over(self) -> bool:
        return self.match is not None or self.tick >= self.question.ticks

    def step(self) -> list[AnyEvent]:
        step = self.runner.step()
        self.tick, events = step.tick, step.events
        if events:
            self._events += len(events)
            self._tally.add(events)
            for name, condition in self._counted.items():
                self._counts[name] += len(self._matches(condition, events))
            if found := [event for one in self._until for event in self._matches(one, events)]:
                self.match = min(found, key=events.index)
        return events

    def summary(self) -> Summary:
        return Summary(
            self.runner.engine.state.seed,
            self.tick,
            self._events,
            self._tally.outcomes,
            self._tally.intents,
            dict(self._counts),
            plain_event(self.match) if self.match else None,
        )

    def _matches(self, condition: Condition, events: list[AnyEvent]) -> list[AnyEvent]:
        world = self.runner.world
        return [event for event in events if condition.matches(event, self._frame_at, world)]

    def _frame_at(self, tick: int) -> Frame:
        return self.runner.frame
