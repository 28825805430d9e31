"""The two kinds of sheet: text to read, and a list to choose from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from textual.binding import BindingType

from mmos_tui.debug.commands.line import Report
from mmos_tui.ui.ink import Line, ink, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import MOVES, Framed, TextPanel, pointed_at
from mmos_tui.ui.scene import Scene

T = TypeVar("T")


class Sheet(Framed):
    """A panel that opens over the others, which are dimmed until it closes."""

    DEFAULT_CLASSES = "sheet"
    IS_DOCKED = False  # then it opens under the map, as the Code view does, and dims nothing
    is_done = False  # then the workbench closes it

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        """With its border, given the room that there is."""
        return 116, rows

    @staticmethod
    def fitted_width(width: int, columns: int) -> int:
        """The width that it gets. A sliver of the panels on each side would only be clutter."""
        return width if width < columns - 16 else columns


class Page(TextPanel, Sheet):
    """A sheet of text, which is as tall as its lines."""

    def wanted_width(self, columns: int) -> int:
        return 116

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        width = (
            columns if self.IS_DOCKED else self.fitted_width(self.wanted_width(columns), columns)
        )
        return width, len(self.content(width - 4, rows)[1]) + 2


class ReportSheet(Page):
    """Shows a command's answer that is too long for the footer."""

    def __init__(self, scene: Scene, report: Report) -> None:
        super().__init__(scene)
        self._report = report

    def wanted_width(self, columns: int) -> int:
        return max(50, *(len(line) + 4 for line in self._report.lines))

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        lines: list[Line] = []
        for text in self._report.lines:
            indent = " " * min(len(text) - len(text.lstrip(" ")), width // 2)
            if len(text) <= width:
                lines.append([ink(text)])
            else:
                lines += wrap(text.lstrip(), width, lead=[ink(indent)])
        return self._report.title, lines


class Menu(Sheet, Generic[T]):
    """A list to choose from. Only the rows in view are drawn, so a long one costs no more."""

    HINTS: ClassVar[tuple[str, ...]] = ("choose",)
    BINDINGS: ClassVar[list[BindingType]] = [*MOVES, bind("enter", "choose", "Choose")]
    index = 0
    _top = _rows_start = 0

    def items(self) -> Sequence[T]:
        raise NotImplementedError

    def row(self, item: T, width: int) -> Line:
        raise NotImplementedError

    def choose(self, item: T) -> None:
        raise NotImplementedError

    def above(self, items: Sequence[T], width: int) -> list[Line]:
        """The lines over the list. This is also the place to set the title."""
        raise NotImplementedError

    @property
    def current(self) -> T | None:
        items = self.items()
        return items[min(self.index, len(items) - 1)] if items else None

    def lines(self, width: int, height: int) -> list[Line]:
        items = self.items()
        self.index = max(0, min(self.index, len(items) - 1))
        lines = self.above(items, width)
        self._rows_start, room = len(lines), max(1, height - len(lines))
        self._top = max(0, min(self._top, self.index, len(items) - room), self.index - room + 1)
        for index in range(self._top, min(len(items), self._top + room)):
            lines.append(pointed_at(self.row(items[index], width - 1), width, index == self.index))
        return lines

    def action_move(self, steps: int) -> None:
        self.index = max(0, min(self.index + steps, len(self.items()) - 1))

    def action_choose(self) -> None:
        if (item := self.current) is not None:
            self.choose(item)

    def row_at(self, y: int) -> int | None:
        index = self._top + y - self._rows_start
        return index if y >= self._rows_start and index < len(self.items()) else None

    def clicked(self, x: int, y: int) -> None:
        if (index := self.row_at(y)) is not None:
            self.action_move(index - self.index)
            self.action_choose()
