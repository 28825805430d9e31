"""A list with columns, which can be sorted by any of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.style import Style
from textual.binding import BindingType

from mmos_tui.ui.ink import Line, column, fit, ink
from mmos_tui.ui.keys import bind
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, KEY, TEXT

T = TypeVar("T")


@dataclass(frozen=True)
class Column(Generic[T]):
    """One column of a table."""

    name: str
    width: int
    value: Callable[[T], Any]  # what it sorts by
    words: Callable[[T], str]
    is_count: bool = False  # stands to the right, and sorts highest first
    drawn: Callable[[T], Line | None] = lambda item: None  # in place of its words

    def cell(self, words: str, style: Style) -> Line:
        if self.is_count and len(words) < self.width:
            return [ink(f"{words}  ".rjust(self.width)[: self.width], style)]
        return [column(words, self.width, style)]


class Table(Menu[T]):
    """The columns on the right are left out if they do not fit."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("s", "sort(1)", "Sort, by the next column"),
        bind("S", "reverse", "Reverse"),
    ]
    columns: list[Column[T]]
    order = 0, False  # the index of the column that it is sorted by, and whether in reverse

    @property
    def sorted_by(self) -> Column[T]:
        return self.columns[min(self.order[0], len(self.columns) - 1)]

    def in_order(self, items: Iterable[T]) -> list[T]:
        by = self.sorted_by
        return sorted(items, key=by.value, reverse=by.is_count != self.order[1])

    def headings(self, width: int) -> Line:
        """Call it from `above`, since it also chooses the columns for the rows."""
        shown, by = list(self.columns), self.sorted_by
        while sum(c.width for c in shown) > width and len(shown) > 3:
            shown.remove(next(c for c in reversed(shown) if c is not by))
        self._shown, arrow = shown, "↓" if by.is_count != self.order[1] else "↑"
        names = (c.cell(c.name + arrow, KEY) if c is by else c.cell(c.name, DIM) for c in shown)
        return [ink(" "), *(part for name in names for part in name)]

    def row(self, item: T, width: int) -> Line:
        line: Line = []
        for shown in self._shown:
            if drawn := shown.drawn(item):
                line += fit(drawn, shown.width)
            else:
                words = shown.words(item)
                line += shown.cell(words, DIM if words in ("0", "0.0", "-") else TEXT)
        return line

    def action_sort(self, step: int) -> None:
        self.items()
        self.order = (self.order[0] + step) % len(self.columns), False
        self.reordered()

    def action_reverse(self) -> None:
        self.order = self.order[0], not self.order[1]
        self.reordered()

    def reordered(self) -> None:
        """The order has changed."""
