"""The changes of one field of one actor, each with its cause."""

from collections import defaultdict
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, reduce
from math import isclose
from typing import Any, cast

from mmos_tui.game.causes import UNEXPLAINED, Cause, Transition
from mmos_tui.game.view import ActorView
from mmos_tui.model.as_json import same
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.words import number, plural, signed, value_words, who
from mmos_tui.query.compiling import MISSING, field_of, plain
from mmos_tui.query.scanning import Scan

LATEST_ROWS = 100  # how many are read, unless a first tick is given
_STEADY_SECONDS = 5  # equal steps that are no further apart than this are a drift
_TICKS_AT_ONCE = 30


@dataclass(slots=True)
class Row:
    """One change, or a run of them with one cause."""

    since: int  # the tick before the first change
    tick: int
    last_tick: int
    before: Any
    after: Any
    reason: Cause
    count: int = 1

    @property
    def cause(self) -> str:
        words, several = self.reason
        return several.replace("{n}", str(self.count), 1) if several and self.count > 1 else words


class Changes:
    """A field's past up to the tick of a view. Each row begins where the one before it ends."""

    def __init__(
        self,
        scan: Scan,
        view: ActorView,
        path: tuple[str, ...],
        describe: Callable[[AnyEvent, Mapping[int, str]], str],
    ) -> None:
        self._scan, self._path, self._describe = scan, path, describe
        self.actor, self.name, self.field = view.id, view.name, ".".join(path)
        self.first = self.last = view.frame.tick  # the ticks that have been read
        self.value = self._value_in(view)
        self.rows: list[Row] = []  # newest first
        self.steps: list[Row] = []  # the same, before any were joined into runs
        self._is_id = path[-1] in ("id", "target")
        self._names: dict[int, str] = {}

    def read(self, first: int | None = None) -> Generator[int, None, None]:
        """Read back to the frame of that tick, a block at a time. Yields the tick reached.

        It stops sooner at the actor's arrival, or at a tick that is not kept.
        """
        floor = first or 0
        while self.first > floor and (block := self._scan.timeline.block_at(self.first - 1)):
            start = max(floor, block.first)
            steps, arrival = yield from self._steps_between(start, self.first)
            for step in reversed(steps):
                if not self._extend_run(step):
                    if first is None and len(self.rows) == LATEST_ROWS:
                        self.first = step.tick
                        return
                    self.rows.append(replace(step))
                self.steps.append(step)
            self.first = arrival
            if arrival > start:
                return

    def is_amount(self, value: object) -> bool:
        return type(value) in (int, float) and not self._is_id and abs(value) < 1e300  # type: ignore[arg-type]

    def difference(self, row: Row) -> float | None:
        is_known = self.is_amount(row.before) and self.is_amount(row.after)
        return row.after - row.before if is_known else None

    @property
    def question(self) -> str:
        return f"Why is {self.name}'s {self.field} {self.words(self.value)}?"

    @cached_property
    def extent(self) -> str:
        """A few words on how far back the rows go, once they have been read."""
        count = plural(len(self.rows), "row") if self.rows else "No change"
        # Tick 0 has no frame before it, so its commands can have no row.
        early = () if self.first else self._scan.timeline.events(0, 0, kinds=("command",))
        texts = [self._describe(event, {}) for event in early if event.actor in (None, self.actor)]
        after = f", after {'; '.join(texts)}" if texts else ""
        if not self.rows and self.value is None and len(self._path) > 1:
            table = reduce(
                field_of, self._path[:-1], cast(object, self._scan.view(self.last, self.actor))
            )
            near = get_close_matches(
                self._path[-1], map(str, table) if isinstance(table, dict) else (), 1
            )
            after += f". It has no such key, but it has {near[0]}" if near else ""
        return f"{count} since {self._scan.times.format(self.first)}{after}"

    def words(self, value: Any) -> str:
        if self._is_id and type(value) is int and not self._scan.game.has_open_names:
            return who(self._names.get(value) or self._scan.name(self.last, value), value)
        if self.is_amount(value):
            return number(value)
        return "nothing" if value is None else value_words(value)

    def cells(self, row: Row) -> tuple[str, str, str, str]:
        """In words: a row's time, its values before and after, and their difference."""
        times = map(self._scan.times.format, sorted({row.tick, row.last_tick}))
        before, after, difference = (
            self.words(row.before),
            self.words(row.after),
            self.difference(row),
        )
        if before == after and difference:
            before, after = value_words(row.before), value_words(row.after)
        return "–".join(times), before, after, "" if difference is None else signed(difference)

    def _value_in(self, view: ActorView) -> Any:
        value = reduce(field_of, self._path, cast(object, view))
        return None if value is MISSING else plain(value)

    def _steps_between(self, start: int, end: int) -> Generator[int, None, tuple[list[Row], int]]:
        """The steps after `start`, oldest first, and the tick from which the actor was there."""
        scan, events = self._scan, defaultdict[int, list[AnyEvent]](list)
        for page in scan.timeline.pages(start + 1, end, traces=False):
            self._names |= page.names
            for event in page.events:
                if event.actor in (None, self.actor) or other_id(event) == self.actor:
                    events[event.tick].append(event)
            yield end
        steps: list[Row] = []
        old, arrival = scan.view(start, self.actor), start
        before = old and self._value_in(old)
        for count, tick in enumerate(scan.timeline.ticks(start + 1, end)):
            new = scan.view(tick, self.actor)
            after = new and self._value_in(new)
            if old is None:
                steps, arrival = [], tick
            elif new and (not same(after, before) or tick in events):
                steps += self._steps_of(old, new, before, after, events.get(tick, []))
            old, before = new, after
            if count % _TICKS_AT_ONCE == 0:
                yield end
        return steps, arrival

    def _steps_of(
        self, old: ActorView, new: ActorView, value: Any, after: Any, events: list[AnyEvent]
    ) -> list[Row]:
        def describe(event: AnyEvent) -> str:
            return self._describe(event, self._names)

        tick, steps = new.frame.tick, []
        asked = Transition(self._path, self._value_in, old, new, events, self._names, describe)
        for reached, cause in (*self._scan.game.explain(asked), (after, UNEXPLAINED)):
            # A game's sums may differ from the stored value in their last digits.
            if type(reached) is type(after) is float and isclose(reached, after, abs_tol=1e-6):
                reached = after
            if not same(reached, value):
                steps.append(Row(old.frame.tick, tick, tick, value, reached, cause))
                value = reached
        return steps

    def _extend_run(self, step: Row) -> bool:
        """Join an earlier step to the oldest row, if they belong together."""
        if not self.rows:
            return False
        row, next_step = self.rows[-1], self.steps[-1]
        size, next_size = self.difference(step), self.difference(next_step)
        is_unbroken = step.tick >= row.since
        if size and next_size:
            is_near = self._scan.times.seconds(row.tick - step.tick) <= _STEADY_SECONDS
            is_steady = is_unbroken or (is_near and isclose(size, next_size))
            fits = (size > 0) == (next_size > 0) and (is_steady or step.reason.several)
        else:  # a run of words would hide those in the middle
            fits = is_unbroken and all(isinstance(v, list | dict) for v in (step.before, row.after))
        if not fits or (step.reason.several or step.reason) != (row.reason.several or row.reason):
            return False
        row.since, row.tick, row.before, row.count = (
            step.since,
            step.tick,
            step.before,
            row.count + 1,
        )
        return True
