"""A cursor on the steps of one decision, and the words that stand beside each."""

from __future__ import annotations

import re
from typing import NamedTuple

from mmos_tui.model.code import MAX_STEPS, Call, CodeStep, DecisionCode, copy_words
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.words import aim
from mmos_tui.query.choices import Choice
from mmos_tui.query.compiling import MISSING
from mmos_tui.query.expressions import RowExpression

_MOST_ITEMS_PRINTED = 20


class Stepper:
    """One decision's steps, with a cursor on one of them. Moving it runs nothing."""

    def __init__(
        self, choice: Choice, code: DecisionCode, note: str = "", is_run: bool = True
    ) -> None:
        """Unless it `is_run`, the steps are only the lines of a stored file."""
        self.choice, self.steps, self.is_run = choice, code.steps, is_run
        self.branches = list(dict.fromkeys(step.call.branch for step in self.steps))
        self.note, self.index = note, 0
        if code.cut_short:
            self.note += (
                f" Only the first steps of {code.cut_short[0]} are kept: {MAX_STEPS:,} at most."
            )
        self.failure = None
        if is_run and code.made is None:
            self.failure = self.steps[-1]
        self.made = code.made

    @property
    def step(self) -> CodeStep:
        return self.steps[self.index]

    @property
    def outcome(self) -> str:
        """Such as `combat → kill witch #2`."""
        made = self.made if self.is_run else self.choice
        if made is None:
            return "an error"
        won = next((check.branch for check in made.trace if check.taken), "")
        chosen = aim(made.name, made.label, made.target if made.label else None)
        return (chosen if chosen == won else f"{won} → {chosen}") or "no branch applies"

    def by_line(self, way: int) -> None:
        """To the next or the previous line of this function, or else of the one that called it."""
        depth = self.step.call.depth
        onward = range(self.index + way, len(self.steps) if way > 0 else -1, way)
        here = self.step.call
        stops = (i for i in onward if (c := self.steps[i].call) is here or c.depth < max(1, depth))
        self.index = next(stops, self.index)

    def into(self) -> None:
        self.index = min(self.index + 1, len(self.steps) - 1)

    def out(self) -> None:
        """Back to the line that called this function. In a branch itself, it is the line before."""
        depth = max(1, self.step.call.depth)
        callers = (i for i in range(self.index - 1, -1, -1) if self.steps[i].call.depth < depth)
        self.index = next(callers, self.index)

    def by_branch(self, way: int) -> None:
        place = self.branches.index(self.step.call.branch) + way
        self.to_branch(self.branches[place % len(self.branches)])

    def to_branch(self, branch: str) -> None:
        self.index = next(
            (i for i, s in enumerate(self.steps) if s.call.branch == branch), self.index
        )

    def to_the_like_of(self, old: CodeStep) -> None:
        """After an edit, go to the same run of the same function, as near to its line as can be."""
        calls = list(dict.fromkeys(s.call for s in self.steps if _is_like(s.call, old.call)))
        if calls:
            call = calls[min(old.call.number, len(calls) - 1)]
            line = old.lines.start - old.call.lines.start + call.lines.start
            visit = old.call.steps.index(old)
            gaps = {
                s: (abs(s.lines.start - line), abs(n - visit)) for n, s in enumerate(call.steps)
            }
            self.index = self.steps.index(min(gaps, key=gaps.__getitem__))
        else:
            self.to_branch(old.call.branch)

    def value_of(self, text: str) -> str | None:
        """An expression's value before this step, or None if it names none of its variables."""
        # What the line assigns stands beside it, so that should be known too.
        names = dict(self.step.assigned) | dict(self.step.names)
        variables = {name for step in self.step.call.steps for name in step.names} | names.keys()
        if variables.isdisjoint(re.findall(r"(?<![.\w])[^\W\d]\w*", text)):
            return None
        value = RowExpression(text, variables).value_of(names)
        if value is MISSING:
            causes = "A variable may not be set yet, and a property of your own class is not run."
            raise InputError(printable(f"{text} has no value at this step. {causes}"))
        return copy_words(value, _MOST_ITEMS_PRINTED)


def _is_like(one: Call, other: Call) -> bool:
    return (one.branch, one.function) == (other.branch, other.function)


class Remark(NamedTuple):
    """A part of what is said beside a line."""

    words: str
    role: str  # label, value, assigned, yes, no, result or error


def remarks_on(step: CodeStep) -> list[Remark]:
    """Such as `hp 22, max_hp 100 → health 0.22`."""

    def pairs(values: list[tuple[str, object]], role: str) -> list[Remark]:
        parts = []
        for index, (label, value) in enumerate(values):
            parts += [
                Remark(f"{', ' * bool(index)}{label} ", "label"),
                Remark(copy_words(value), role),
            ]
        return parts

    verdict = [Remark(step.verdict, "yes" if step.verdict == "yes" else "no")]
    after = [verdict * bool(step.verdict), pairs(step.assigned, "assigned")]
    if step.returned and (step.is_return or step.is_yield or step.returned[0] is not None):
        after.append(
            [
                Remark("yields " if step.is_yield else "returns ", "label"),
                Remark(copy_words(*step.returned), "result"),
            ]
        )
    if step.error:
        after.append([Remark(step.error, "error")])
    # A call's result need not be said twice, if it is what the line assigns or returns.
    results = [*(value for _, value in step.assigned), *(step.returned or ())]
    read = [
        (label, value)
        for label, value in step.read
        if not (value in results if label.endswith("()") else (label, value) in step.assigned)
    ]
    line = pairs(read, "value")
    for part in filter(None, after):
        line += [Remark(" → " if line else "→ ", "label"), *part]
    if line and step.turn_of_loop and step.verdict != "done":
        is_bare = line[0].words == "→ "
        line[:is_bare] = [Remark(f"{_ordinal(step.turn_of_loop)} time: ", "label")]
    return line


def _ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
