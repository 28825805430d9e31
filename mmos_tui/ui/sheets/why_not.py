"""The answer to `:why-not`: every branch of one decision as a ladder, with its evidence."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import BindingType

from mmos_tui.debug.source import Capability
from mmos_tui.debug.why import Answer, Rung
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, heading, ink, plain, spread, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import MOVES, pointed_at
from mmos_tui.ui.panels.evidence import CROSS, TICK, candidate_lines, figure_lines
from mmos_tui.ui.panels.trace import is_ladder, name_cell, name_width, trace_rows
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.theme import DIM, FAINT, STRONG, TEXT, badge

_WIDTH = 100
_VERDICT_WIDTH = 16
_MOST_CANDIDATES = 6
# For each state of a rung: its mark, its words, and their style.
_STATES = {
    "won": (TICK, "WON", badge(theme.GREEN)),
    "failed": (CROSS, "did not apply", DIM),
    "would_win": (ink("○ ", theme.BLUE), "would apply", theme.BLUE),
    "would_fail": (CROSS, "would not apply", DIM),
    "raised": (ink("! ", theme.RED), "would raise", theme.RED),
    "skipped": (ink("· ", FAINT), "not tried", FAINT),
    "unreached": (ink("· ", FAINT), "not reached", FAINT),
}
_ASKED = ink(" ASKED ", badge(theme.GOLD))
_LATER = ("would_win", "would_fail", "raised", "unreached")


class WhyNotSheet(Sheet):
    """The verdict in a sentence, and under it the branches in the order in which they are tried."""

    HINTS = ("try",)
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        bind("enter", "try", "Try this branch in a fork"),
    ]

    def __init__(self, scene: Scene, answer: Answer) -> None:
        super().__init__(scene)
        self._answer, self._rungs = answer, answer.rungs
        self._is_ladder = is_ladder(answer.choice.trace)
        if not self._is_ladder:  # a tree or scores, in the order in which they are drawn
            asked = {rung.branch for rung in answer.rungs if rung.is_asked}
            checks = (check for check, _ in trace_rows(answer.choice.trace, _WIDTH))
            self._rungs = [Rung(c.branch, "failed", c, is_asked=c.branch in asked) for c in checks]
        self._index = next((i for i, rung in enumerate(self._rungs) if rung.is_asked), 0)
        self._top = 0
        self._rung_on_line: list[int | None] = []
        self._can_try = self.session.source.can(Capability.FORK)
        self._actor_name = me.name if (me := self.head.view) else ""

    @property
    def hinted_actions(self) -> tuple[str, ...]:
        return self.HINTS if self._can_try else ()

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        width = self.fitted_width(_WIDTH, columns)
        return width, len(self._verdict(width - 4)) + len(self._ladder(width - 4)) + 2

    def lines(self, width: int, height: int) -> list[Line]:
        verdict, ladder = self._verdict(width), self._ladder(width)
        room = max(1, height - len(verdict))
        own = [y for y, (index, _) in enumerate(ladder) if index == self._index] or [0]
        self._top = max(0, min(max(self._top, own[-1] + 1 - room), own[0], len(ladder) - room))
        self._rung_on_line = [*(None for _ in verdict), *(i for i, _ in ladder[self._top :])]
        below = len(ladder) - self._top - room
        can_try = self._can_try and self._rungs and self._rungs[self._index].state == "would_win"
        advice = f"enter tries {self._rungs[self._index].branch}" if can_try else ""
        title = f"Why not {self._answer.asked}? · {self._actor_name} #{self._answer.choice.actor}"
        self.label(title, f"↓ {below} more" if below > 0 else advice)
        return verdict + [line for _, line in ladder[self._top :]]

    def action_move(self, steps: int) -> None:
        self._index = max(0, min(self._index + steps, len(self._rungs) - 1))

    def action_try(self) -> None:
        if self._rungs:
            self.scene.run_command(f"try {self._rungs[self._index].branch}")
            self.is_done = True

    def clicked(self, x: int, y: int) -> None:
        if y < len(self._rung_on_line) and (index := self._rung_on_line[y]) is not None:
            self._index = index

    def _verdict(self, width: int) -> list[Line]:
        # The ladder gives the winner's reason, so the sentence can do without it.
        verdict = self._answer.verdict.replace(f" ({self._answer.choice.reason})", "")
        return [*wrap(verdict, width, STRONG), []]

    def _ladder(self, width: int) -> list[tuple[int | None, Line]]:
        """Each line, with the index of the rung that it belongs to."""
        if not self._is_ladder:
            return self._tree_or_scores(width)
        names = name_width([rung.branch for rung in self._rungs], width)
        lines: list[tuple[int | None, Line]] = []
        is_past_winner = False
        for index, rung in enumerate(self._rungs):
            if rung.state in _LATER and not is_past_winner:
                is_past_winner = True
                rule = heading("never reached", width - 1, style=FAINT)
                lines.append((None, [ink(" "), *rule]))
            first, *rest = self._rung_lines(rung, names, width - 1)
            lines.append((index, pointed_at(first, width, index == self._index)))
            lines += [(index, [ink(" "), *line]) for line in rest]
        return lines

    def _tree_or_scores(self, width: int) -> list[tuple[int | None, Line]]:
        choice, room = self._answer.choice, width - 1 - _VERDICT_WIDTH
        lines: list[tuple[int | None, Line]] = []
        for index, (check, row) in enumerate(trace_rows(choice.trace, room)):
            marks = [_ASKED, ink(" ")] if self._rungs[index].is_asked else []
            if check.taken and check.branch == choice.branch:
                marks.append(ink(" WON ", badge(theme.GREEN)))
            line = spread(row, marks, width - 1)
            lines.append((index, pointed_at(line, width, index == self._index)))
            if marks:
                lines += [(index, [ink("     "), *more]) for more in figure_lines(check, room)]
        return lines

    def _rung_lines(self, rung: Rung, names: int, width: int) -> list[Line]:
        mark, words, style = _STATES[rung.state]
        is_key = rung.is_asked or rung.state == "won"
        name = theme.branch_style(rung.branch) + theme.BOLD if is_key else DIM
        lead = [mark, name_cell(rung.branch, names, name)]
        check, room = rung.check, width - _VERDICT_WIDTH - (8 if rung.is_asked else 0)
        reason = check.reason if check else ""
        reason = f"{reason} → {rung.choice}" if rung.choice not in (None, rung.branch) else reason
        first, *rest = wrap(reason, room, TEXT if is_key else DIM, lead)
        asked = [_ASKED, ink(" ")] if rung.is_asked else []
        state = ink(f" {words} " if rung.state == "won" else words, style)
        lines = [spread(first, [*asked, state], width), *rest]
        if check:
            indent, room = ink(" " * (names + 2)), width - names - 2
            evidence = figure_lines(check, room)
            evidence = evidence if is_key else [[ink(plain(line), FAINT)] for line in evidence]
            for found in check.candidates[:_MOST_CANDIDATES] if is_key else ():
                evidence += candidate_lines(found, min(room, 56))
            if is_key and (more := len(check.candidates) - _MOST_CANDIDATES) > 0:
                evidence.append([ink(f"  and {more} more", FAINT)])
            lines += [[indent, *line] for line in evidence]
        return lines
