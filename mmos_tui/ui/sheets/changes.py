"""The answer to `:why FIELD`: a chart of the value, and its changes with their causes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.style import Style

from mmos_tui.query.changes import Changes, Row
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, ink, spread, width_of
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, FAINT, GOLD, GREEN, RED, RULE, STRONG, TEXT

_LEAST_HEIGHT = 11  # at 80×24, this ends just under the middle of the map
_CHART = Style(color="#5f87af")


class ChangesSheet(Menu[Row]):
    """The chart spans the rows in view, and lights the one under the cursor."""

    IS_DOCKED = True

    def __init__(self, scene: Scene, changes: Changes) -> None:
        super().__init__(scene)
        self._changes, self._steps = changes, changes.steps[::-1]
        self._ticks = [step.tick for step in self._steps]
        self._cells = {id(row): changes.cells(row) for row in changes.rows}
        self._widths = [
            max(map(cell_len, words)) for words in zip(*self._cells.values(), strict=True)
        ]
        self._has_amounts = any(map(changes.difference, changes.rows))
        self._chart_rows = 3 if self._has_amounts else 1

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        needed = len(self.items()) + self._chart_rows + 4 if self.items() else 3
        return columns, min(needed, max(_LEAST_HEIGHT, rows // 2))

    def items(self) -> Sequence[Row]:
        return self._changes.rows

    def above(self, items: Sequence[Row], width: int) -> list[Line]:
        return [[]] * (self._chart_rows + 1)  # the chart's place, until the rows in view are known

    def lines(self, width: int, height: int) -> list[Line]:
        changes = self._changes
        self.label(changes.question, changes.extent if changes.rows else "")
        if (row := self.current) is None:
            return [[ink(f"{changes.extent}.")]]
        # The last line has what the row under the cursor has no room for, if any row needs that.
        room = width - 1 - width_of(self._figures(row, width - 1))
        has_overflow = any(cell_len(each.cause) > room for each in changes.rows)
        listed = super().lines(width, height - has_overflow)[self._rows_start :]
        shown = changes.rows[self._top : self._top + len(listed)]
        chart = self._chart(
            shown[-1].since, shown[0].last_tick if self._top else changes.last, width
        )
        if cell_len(row.cause) > room:
            kept = set_cell_size(row.cause, max(0, room - 1)).rpartition(" ")[0]
            listed.append([ink(f" …{row.cause.removeprefix(kept)}", DIM)])
        return chart + listed

    def row(self, item: Row, width: int) -> Line:
        return [*self._figures(item, width), ink(item.cause)]

    def choose(self, item: Row) -> None:
        self.session.seek(item.tick)
        self.scene.select(self._changes.actor)
        self.is_done = True

    def _figures(self, row: Row, width: int) -> Line:
        when, before, after, difference = self._cells[id(row)]
        times, befores, afters, differences = self._widths
        befores, afters = min(befores, width // 5), min(afters, width // 5)
        return [
            column(when, times + 2, DIM),
            column(" " * (befores - cell_len(before)) + before, befores + 1, TEXT),
            ink("→ ", FAINT),
            column(after, afters + 1, STRONG),
            ink(f"{difference:>{differences}}  ", RED if difference.startswith("-") else GREEN),
        ]

    def _value_at(self, tick: int) -> Any:
        index = bisect_right(self._ticks, tick)
        return self._steps[index - 1].after if index else self._steps[0].before

    def _chart(self, first: int, last: int, width: int) -> list[Line]:
        changes, row, times = self._changes, self.items()[self.index], self.head.game.times
        first = max(changes.first, first - max(1, (last - first) // 12))  # to show where it began
        within = self._steps[bisect_left(self._ticks, first) : bisect_right(self._ticks, last)]
        amounts = [v for step in within for v in (step.before, step.after) if changes.is_amount(v)]
        low, high = min(amounts, default=0), max(amounts, default=0)
        low = 0 if 0 < low < high / 2 else low
        labels = [changes.words(high), "", changes.words(low)] if self._has_amounts else [""]
        margin = max(map(len, labels)) + 1
        count = max(2, width - margin - 2)
        ticks = [first + (last - first) * x // (count - 1) for x in range(count)]
        lit = range(bisect_left(ticks, row.tick), bisect_right(ticks, row.last_tick))
        lit = lit or range(lit.start, lit.start + 1)
        values = list(map(self._value_at, ticks))
        if self._has_amounts:
            points = [
                ((v - low) / (high - low or 1), GOLD if x in lit else _CHART)
                if changes.is_amount(v)
                else None
                for x, v in enumerate(values)
            ]
            plot = curve(points, self._chart_rows)
        else:
            styles = (RULE if v is None else theme.intent_style(str(v)) for v in values)
            plot = [[ink("█" if x in lit else "━", style) for x, style in enumerate(styles)]]
        lines = [
            [ink(label.rjust(margin), DIM), ink(" ┤" if label else " │", RULE), *line]
            for label, line in zip(labels, plot, strict=True)
        ]
        start = [ink(" " * (margin + 2) + times.format(first), FAINT)]
        return [*lines, spread(start, [ink(times.format(last), FAINT)], width)]
