"""One run with no screen: it counts events, and notices the one that it waits for."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msgspec import Struct

from mmos_tui.analysis.sweep.measures import Measure
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.game.builtin.views import view_of
from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import plain_event
from mmos_tui.model.errors import InputError, about
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.text import printable
from mmos_tui.query.checking import check_condition
from mmos_tui.query.expressions import Condition
from mmos_tui.query.fights.rows import fight_warning
from mmos_tui.query.totals import Tally
from mmos_tui.sources.live.brains import BrainFault
from mmos_tui.sources.live.runner import Runner

_NAMED = re.compile(r"\s*(\w[\w .-]{0,39}?)\s*=(?!=)(.*)", re.DOTALL)
Warn = Callable[[str], object]


class Question(Struct, frozen=True):
    """How long to run, and the expressions to look for."""

    ticks: int
    until: tuple[str, ...] = ()  # any one of them ends the run
    counts: tuple[tuple[str, str], ...] = ()
    measures: tuple[tuple[str, str], ...] = ()  # only a sweep takes these


def read_question(
    ticks: int,
    until: Iterable[str],
    count_flags: Iterable[str],
    measure_flags: Iterable[str] = (),
    *,
    game: Game,
    has_brain: bool,
    warn: Warn,
) -> Question:
    """Check the flags of `run` or `sweep`. Raises InputError for a mistake in any of them."""
    counts = _named(count_flags, "--count", "NAME=EXPR, such as 'hits=kind == \"hit\"'")
    measures = read_measures(measure_flags, game, has_brain, warn)
    checked = partial(_checked, game, has_brain, warn)
    return Question(
        ticks,
        tuple(checked(text, "--until") for text in until),
        tuple((name, checked(text, f"--count {name}")) for name, text in counts.items()),
        tuple(measures.items()),
    )


def read_measures(
    flags: Iterable[str], game: Game, has_brain: bool, warn: Warn, timeline: Timeline | None = None
) -> dict[str, str]:
    """Check each `--measure`. A timeline shows which names a feed's game really uses."""
    measures = _named(flags, "--measure", "NAME=MEASURE, such as 'length=mean(fight.seconds)'")
    for name, text in measures.items():
        with about(f"--measure {name}"):
            measure = Measure(text, game)
        if measure.kind != "fight":
            names = f"{measure.condition.text} and {measure.field or 'tick'}"
            _checked(game, has_brain, warn, names, f"--measure {name}", timeline)
        elif warning := fight_warning(measure.where, game):
            warn(f"--measure {name}: {warning}")
    return measures


def _checked(
    game: Game, has_brain: bool, warn: Warn, text: str, flag: str, timeline: Timeline | None = None
) -> str:
    with about(flag):
        condition, warning = check_condition(text, game, has_brain=has_brain, timeline=timeline)
    if warning:
        warn(f"{flag}: {warning}")
    return condition.text


def _named(flags: Iterable[str], option: str, form: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for flag in flags:
        if not (match := _NAMED.fullmatch(flag)):
            raise InputError(printable(f"{option}: {flag} is not {form}."))
        if match[1] in named:
            raise InputError(f'{option}: the name "{match[1]}" is used twice.')
        named[match[1]] = match[2].strip()
    return named


def deciding(fault: BrainFault) -> int | None:
    """The actor whose decision failed."""
    return getattr(fault.__cause__, "actor", None)


class Summary(Struct):
    """What a run came to, as `mmos run --json` prints it."""

    seed: int
    ticks: int
    events: int
    outcomes: dict[str, float]
    intents: dict[str, int]
    counts: dict[str, int]
    match: dict[str, Any] | None  # the first event that `until` matched


class Trial:
    """Steps a runner until a question is answered, and keeps the totals."""

    def __init__(self, runner: Runner, question: Question) -> None:
        self.runner, self.question = runner, question
        self.tick = runner.frame.tick
        self.match: AnyEvent | None = None
        self._until = [Condition(text, BUILT_IN) for text in question.until]
        self._counted = {name: Condition(text, BUILT_IN) for name, text in question.counts}
        self._counts = dict.fromkeys(self._counted, 0)
        self._tally, self._events = Tally(BUILT_IN, self._view_at), 0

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
        return [event for event in events if condition.holds(event, self._view_at)]

    def _view_at(self, tick: int, actor: int | None) -> ActorView | None:
        return view_of(self.runner.frame, actor, lambda frame: self.runner.world)
