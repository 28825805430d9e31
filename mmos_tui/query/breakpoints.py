"""Breakpoints and watchpoints, and the hits that they make."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mmos_tui.history.format.schema import SavedBreakpoint
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.text import printable
from mmos_tui.query.expressions import ActorExpression, Condition

MAX_BREAKPOINTS = 100


def branch_taken(branch: str) -> str:
    quoted = f'"{branch}"' if branch.isidentifier() else repr(branch)
    return f'kind == "decision" and branch == {quoted}'


@dataclass(eq=False)
class Breakpoint:
    number: int
    test: Condition | ActorExpression
    enabled: bool = True
    hits: int = 0
    _counted: set[tuple[int, int, int]] = field(default_factory=set)

    @property
    def is_watch(self) -> bool:
        return isinstance(self.test, ActorExpression)

    @property
    def label(self) -> str:
        if isinstance(self.test, ActorExpression):
            return f"watch {self.test.text} of #{self.test.actor}"
        bound = f" (selected is #{self.test.selected})" * ("selected" in self.test.text)
        return self.test.text + bound

    def count(self, timeline: int, hit: BreakpointHit) -> None:
        """A hit counts once, however often the user goes back over it."""
        key = timeline, hit.tick, hit.event.seq if hit.event else -1
        self.hits += key not in self._counted
        self._counted.add(key)

    def saved(self) -> SavedBreakpoint:
        test = self.test
        actor = test.actor if isinstance(test, ActorExpression) else test.selected
        return SavedBreakpoint(test.text, actor, self.is_watch, self.enabled, self.hits)


class BreakpointHit(NamedTuple):
    tick: int
    actor: int | None
    breakpoints: tuple[Breakpoint, ...]
    event: AnyEvent | None = None
    names: dict[int, str] | None = None  # of the event's actors
    change: tuple[object, object] | None = None  # a watched value, before and after


class Breakpoints:
    def __init__(self) -> None:
        self._all: list[Breakpoint] = []
        self._numbered = 0

    def __iter__(self) -> Iterator[Breakpoint]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @property
    def enabled(self) -> list[Breakpoint]:
        return [point for point in self._all if point.enabled]

    def add(self, text: str, selected: int | None, is_watch: bool = False) -> Breakpoint:
        """`text` is an EXPR, or the name of a ready one. Adding one again switches it on."""
        text = text.strip()
        test = ActorExpression(text, selected) if is_watch else Condition(text, selected)
        point = Breakpoint(self._numbered + 1, test)
        if same := next((old for old in self._all if old.label == point.label), None):
            same.enabled = True
            return same
        if len(self._all) >= MAX_BREAKPOINTS:
            raise InputError(f"There can be at most {MAX_BREAKPOINTS} breakpoints.")
        self._numbered += 1
        self._all.append(point)
        return point

    def restore(self, saved: SavedBreakpoint) -> None:
        point = self.add(saved.text, saved.selected, saved.is_watch)
        point.enabled, point.hits = saved.enabled, saved.hits

    def remove(self, point: Breakpoint) -> None:
        self._all.remove(point)

    def named(self, written: str) -> list[Breakpoint]:
        """By number, or `all`."""
        found = [point for point in self._all if written in ("all", str(point.number))]
        if not found:
            raise InputError(
                printable(f'There is no breakpoint "{written}". Press b to list them.')
            )
        return found
