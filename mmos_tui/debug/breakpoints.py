"""Breakpoints and watchpoints, and the hits that they make."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from mmos_tui.game.description import GameNames
from mmos_tui.history.format.schema import SavedBreakpoint
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.query.expressions import ActorExpression, Condition
from mmos_tui.query.search import Match, Test
from mmos_tui.query.syntax import MAX_LENGTH

MAX_BREAKPOINTS = 100


def branch_taken(branch: str, is_mobs: bool = False) -> str:
    """The condition that an adventurer's branch, or a mob's, has won a decision."""
    quoted = f'"{branch}"' if branch.isidentifier() else repr(branch)
    return f"mob_branch == {quoted}" if is_mobs else f'kind == "decision" and branch == {quoted}'


class RefusedTest(NamedTuple):
    """A stored breakpoint's expression that has a mistake. It is kept, so that it can be seen."""

    saved: SavedBreakpoint
    problem: str

    @property
    def text(self) -> str:
        return printable(self.saved.text[:MAX_LENGTH])


@dataclass(eq=False)
class Breakpoint:
    """A condition to stop on, or an actor's value to watch, with its number and count of hits."""

    number: int
    test: Test | RefusedTest
    hits: int = 0
    _is_on: bool = True
    _counted: set[tuple[int, int, int]] = field(default_factory=set)

    @property
    def enabled(self) -> bool:
        """One whose test was refused stays off."""
        return self._is_on and not isinstance(self.test, RefusedTest)

    @enabled.setter
    def enabled(self, is_on: bool) -> None:
        self._is_on = is_on

    @property
    def problem(self) -> str | None:
        """A sentence on why it cannot be switched on."""
        if isinstance(self.test, RefusedTest):
            return f"Breakpoint {self.number} is off. {self.test.problem}"
        return None

    @property
    def is_watch(self) -> bool:
        return isinstance(self.test, ActorExpression)

    @property
    def label(self) -> str:
        test = self.test
        if isinstance(test, ActorExpression):
            return f"watch {test.text} of #{test.actor}"
        if isinstance(test, Condition) and test.uses_selected:
            return f"{test.text} (selected is #{test.selected})"
        return test.text

    def count(self, timeline: int, hit: Match) -> None:
        """A hit counts once, however often the user goes back over it."""
        key = timeline, hit.tick, hit.event.seq if hit.event else -1
        if key not in self._counted:
            self.hits += 1
            self._counted.add(key)

    def saved(self) -> SavedBreakpoint:
        test = self.test
        if isinstance(test, RefusedTest):
            return replace(test.saved, enabled=False)
        actor = test.actor if isinstance(test, ActorExpression) else test.selected
        return SavedBreakpoint(test.text, actor, self.is_watch, self.enabled, self.hits)


class Breakpoints:
    """The breakpoints of one session, numbered from 1."""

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

    @property
    def tests(self) -> list[Test]:
        """What to search for: the tests of those that are on."""
        return [p.test for p in self._all if p._is_on and not isinstance(p.test, RefusedTest)]

    def behind(self, hit: Match) -> list[Breakpoint]:
        """Those that are on, and whose tests made that match."""
        return [point for point in self.enabled if point.test in hit.tests]

    def restore(self, saved: SavedBreakpoint, game: GameNames) -> None:
        """If its text has a mistake, add it switched off, and raise InputError to say why."""
        test: Test | RefusedTest
        try:
            test = (ActorExpression if saved.is_watch else Condition)(
                saved.text, game, saved.selected
            )
        except InputError as error:
            test = RefusedTest(saved, str(error))
        point = self.add(test)
        point.enabled, point.hits = saved.enabled, saved.hits
        if point.problem:
            raise InputError(point.problem)

    def add(self, test: Test | RefusedTest) -> Breakpoint:
        """Adding one again switches it on."""
        point = Breakpoint(self._numbered + 1, test)
        if same := next((old for old in self._all if old.label == point.label), None):
            same.enabled = True
            return same
        if len(self._all) >= MAX_BREAKPOINTS:
            raise InputError(f"There can be at most {MAX_BREAKPOINTS} breakpoints.")
        self._numbered += 1
        self._all.append(point)
        return point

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
