"""The answer to `:why-not`: every branch of one decision as a ladder, with its evidence."""

from __future__ import annotations

from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType

from mmos_tui.debug.source import Capability
from mmos_tui.debug.trying import may_win
from mmos_tui.debug.why import Answer
from mmos_tui.model.evidence import Check
from mmos_tui.query.branch_counts import BranchCount
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.ladder import Verdict, shape_of
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, heading, ink, plain, spread, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import MOVES, pointed_at
from mmos_tui.ui.panels.evidence import candidate_lines, figure_lines
from mmos_tui.ui.panels.trace import count_cells, count_words, ladder_lines, name_width
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.theme import DIM, FAINT, STRONG, badge

_VERDICT_WIDTH, _COUNT_WIDTH = 16, 8
_MOST_CANDIDATES = 6
_VERDICTS: dict[Verdict, Segment] = {
    "won": ink(" WON ", badge(theme.GREEN)),
    "declined": ink("did not apply", DIM),
    "passed_over": ink("passed over", DIM),
    "skipped": ink("not tried", FAINT),
    "would_apply": ink("would apply", theme.BLUE),
    "would_decline": ink("would not apply", DIM),
    "would_raise": ink("would raise", theme.RED),
}
_ASKED = ink(" ASKED ", badge(theme.GOLD))
_LATER = ("would_apply", "would_decline", "would_raise", "unreached")


class WhyNotSheet(Sheet):
    """The verdict in a sentence, and under it the branches in the order in which they are tried."""

    IS_DOCKED = True
    HINTS = ("try",)
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        bind("enter", "try", "Try this branch in a fork"),
    ]

    def __init__(self, scene: Scene, answer: Answer) -> None:
        super().__init__(scene)
        self._answer, self._rungs = answer, answer.rungs
        asked = (i for i, rung in enumerate(self._rungs) if rung.branch in answer.branches)
        self._index = next(asked, 0)
        self._top = 0
        self._counts: list[BranchCount] = []
        self._rung_on_line: list[int | None] = []
        self._can_try = self.session.source.can(Capability.FORK, "try")
        self._actor_name = me.name if (me := self.head.view) else ""

    @property
    def readers(self) -> list[GradualReader]:
        return [self.scene.counts] if self.scene.counts else []

    @property
    def hinted_actions(self) -> tuple[str, ...]:
        return self.HINTS if self._can_try else ()

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return columns, len(self._verdict(columns - 4)) + len(self._ladder(columns - 4)) + 2

    def lines(self, width: int, height: int) -> list[Line]:
        self._counts = self.scene.branch_counts(self._answer.choice, self._rungs)
        verdict, ladder = self._verdict(width), self._ladder(width)
        room = max(1, height - len(verdict))
        own = [y for y, (index, _) in enumerate(ladder) if index == self._index] or [0]
        self._top = max(0, min(max(self._top, own[-1] + 1 - room), own[0], len(ladder) - room))
        self._rung_on_line = [*(None for _ in verdict), *(i for i, _ in ladder[self._top :])]
        below = len(ladder) - self._top - room
        can_try = self._rungs and may_win(self.session, self._rungs[self._index])
        advice = f"enter tries {self._rungs[self._index].branch}" if can_try else ""
        title = f"Why not {self._answer.asked}? · {self._actor_name} #{self._answer.choice.actor}"
        self.label(title, f"↓ {below} more" if below > 0 else advice)
        return verdict + [line for _, line in ladder[self._top :]]

    def action_move(self, steps: int) -> None:
        self._index = max(0, min(self._index + steps, len(self._rungs) - 1))

    @property
    def branch(self) -> str:
        return self._rungs[self._index].branch if self._rungs else ""

    def action_try(self) -> None:
        if self._rungs:
            self.scene.run_command(f"try {self._rungs[self._index].branch}")
            self.is_done = True

    def clicked(self, x: int, y: int) -> None:
        if y < len(self._rung_on_line) and (index := self._rung_on_line[y]) is not None:
            self._index = index

    def _verdict(self, width: int) -> list[Line]:
        # The ladder gives the winner's reason, so the sentence can do without it.
        reason = next((rung.check.reason for rung in self._rungs if rung.verdict == "won"), "")
        lines = wrap(self._answer.verdict.replace(f" ({reason})", ""), width, STRONG)
        if not self._counts:
            return [*lines, []]
        note = f"{self._rungs[self._index].branch}: {count_words(self._counts[self._index])}"
        return [*lines, spread([], [ink(note, DIM)], width)]

    def _ladder(self, width: int) -> list[tuple[int | None, Line]]:
        """Each line, with the index of the rung that it belongs to."""
        rungs, asked = self._rungs, self._answer.branches
        is_list = shape_of(rungs) == "list"  # a tree or scores give their own verdicts
        room = width - 1 - _VERDICT_WIDTH - (_ASKED.cell_length + 1 if is_list else 0)
        # The room for the counts is kept while they are read, so that no line moves.
        cells = count_cells(self._counts)
        room -= max(_COUNT_WIDTH, cells[0].cell_length + 1 if cells else 0)
        indent = name_width(rungs, room) + 2 if is_list else 4
        later = next(
            (i for i, rung in enumerate(rungs) if is_list and rung.verdict in _LATER), None
        )
        lines: list[tuple[int | None, Line]] = []
        for index, (first, *rest) in enumerate(ladder_lines(rungs, room, asked)):
            rung = rungs[index]
            if index == later:
                lines.append((None, [ink(" "), *heading("never reached", width - 1, style=FAINT)]))
            marks = [_ASKED, ink(" ")] if rung.branch in asked else []
            if rung.verdict == "won" or (is_list and rung.verdict in _VERDICTS):
                marks.append(_VERDICTS[rung.verdict])
            if cells:
                marks += [ink(" " * max(1, _COUNT_WIDTH - cells[index].cell_length)), cells[index]]
            is_key = rung.branch in asked or rung.verdict == "won"
            evidence = (
                _evidence(rung.check, width - 1 - indent, is_key) if is_key or is_list else []
            )
            rest += [[ink(" " * indent), *line] for line in evidence]
            lines.append(
                (index, pointed_at(spread(first, marks, width - 1), width, index == self._index))
            )
            lines += [(index, [ink(" "), *line]) for line in rest]
        return lines


def _evidence(check: Check, width: int, is_key: bool) -> list[Line]:
    lines = figure_lines(check, width)
    if not is_key:
        return [[ink(plain(line), FAINT)] for line in lines]
    for found in check.candidates[:_MOST_CANDIDATES]:
        lines += candidate_lines(found, min(width, 56))
    if (more := len(check.candidates) - _MOST_CANDIDATES) > 0:
        lines.append([ink(f"  and {more} more", FAINT)])
    return lines
