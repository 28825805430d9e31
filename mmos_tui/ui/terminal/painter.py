"""Turns successive grids into the least text that takes a terminal from one to the next."""

from functools import lru_cache
from itertools import compress, count
from operator import is_not

from mmos_tui.model.text import printable
from mmos_tui.ui.terminal.cells import Cell, Grid, Row
from mmos_tui.ui.terminal.colours import Colours, Pen, pen_for
from mmos_tui.ui.terminal.glyphs import Glyphs, fit_glyph

# A cell as the terminal holds it. With fewer colours, two different cells can be the same glyph.
Glyph = tuple[str, Pen]

_CLEAR = "\x1b[0m\x1b[2J"
_PLAIN = Pen()
_CLEARED: Glyph = (" ", _PLAIN)
_SHORTEST_MOVE = len("\x1b[2C")


class Painter:
    """Remembers what a terminal shows. Everything that it returns must be sent, in order."""

    def __init__(self, colours: Colours = "truecolor", glyphs: Glyphs = "all") -> None:
        self._colours: Colours = colours
        self._glyphs: Glyphs = glyphs
        self._glyph = lru_cache(maxsize=16384)(self._make_glyph)
        self.is_behind = False
        """Whether a budget left some rows of the last grid unpainted."""
        self.size = (0, 0)
        self._rows: list[Row] = []
        self._shown: list[list[Glyph]] = []
        self._turns_waited: list[int] = []
        self._pen = _PLAIN
        self._cursor: tuple[int, int] | None = None

    def reset(self) -> None:
        """Make the next `paint` a full repaint."""
        self.size = (0, 0)

    def paint(self, grid: Grid, budget: int | None = None) -> str:
        """Return the text that shows `grid`: all of it at first or at a new size, then changes.

        With a budget, stop at the row that takes the text past that many characters.
        The top row goes first, outside the budget.
        """
        text = self._fit(grid)
        stale = [y for y, row in enumerate(grid) if row != self._rows[y]]
        if budget is not None:
            if 0 in stale:  # it says whether the clock runs, so it waits for no other row
                top = self._paint_row(stale.pop(0), grid[0])
                text, budget = text + top, budget + len(top)
            stale.sort(key=lambda y: self._cost(y, grid[y]))
        self.is_behind = False
        for y in stale:
            if budget is not None and len(text) > budget:
                self._turns_waited[y] += 1
                self.is_behind = True
            else:
                text += self._paint_row(y, grid[y])
        return text

    def _fit(self, grid: Grid) -> str:
        width, height = size = (len(grid[0]) if grid else 0, len(grid))
        if size == self.size:
            return ""
        self.size = size
        self._rows = [[] for _ in grid]
        self._shown = [[_CLEARED] * width for _ in grid]
        self._turns_waited = [0] * height
        self._pen, self._cursor = _PLAIN, None
        return _CLEAR

    def _cost(self, y: int, row: Row) -> float:
        """Rank a row for sending. Small changes go first, and a row that has waited moves up."""
        changed = sum(map(is_not, row, self._rows[y])) or len(row)
        return changed / (1 + self._turns_waited[y])

    def _paint_row(self, y: int, row: Row) -> str:
        before, shown = self._rows[y], self._shown[y]
        changed = []
        for x in compress(count(), map(is_not, row, before)) if before else range(len(row)):
            glyph = self._glyph(row[x])
            if glyph != shown[x]:
                shown[x] = glyph
                changed.append(x)
        self._rows[y] = list(row)
        self._turns_waited[y] = 0
        return "".join([self._draw(x, y) for x in changed])

    def _make_glyph(self, cell: Cell) -> Glyph:
        return fit_glyph(printable(cell.text), self._glyphs), pen_for(cell, self._colours)

    def _draw(self, x: int, y: int) -> str:
        shown = self._shown[y]
        text, pen = shown[x]
        if not text:  # drawn with its first half
            return ""
        move = "" if self._cursor == (x, y) else self._move(x, y)
        change, self._pen = _change_pen(self._pen, pen)
        # Terminals differ on where the cursor is after the last column, or an unusual character.
        is_certain = x + 1 < len(shown) and shown[x + 1][0] and len(text) == 1
        self._cursor = (x + 1, y) if is_certain else None
        return move + change + text

    def _move(self, x: int, y: int) -> str:
        if self._cursor is None or self._cursor[1] != y or self._cursor[0] > x:
            return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"
        gap = self._shown[y][self._cursor[0] : x]
        if len(gap) < _SHORTEST_MOVE and all(map(self._is_cheap_to_redraw, gap)):
            return "".join(text for text, _ in gap)
        return f"\x1b[{len(gap)}C" if len(gap) > 1 else "\x1b[C"

    def _is_cheap_to_redraw(self, glyph: Glyph) -> bool:
        text, pen = glyph
        return len(text) == 1 and text.isascii() and not _change_pen(self._pen, pen)[0]


@lru_cache(maxsize=16384)
def _change_pen(current: Pen, wanted: Pen) -> tuple[str, Pen]:
    """Return the SGR sequence that readies the terminal for `wanted`, and its pen after that."""
    codes = []
    if current.attributes - wanted.attributes:
        codes.append("0")
        current = _PLAIN
    codes += map(str, sorted(wanted.attributes - current.attributes))
    if wanted.foreground not in ("", current.foreground):
        codes.append(wanted.foreground)
    if wanted.background != current.background:
        codes.append(wanted.background or "49")
    after = wanted._replace(foreground=wanted.foreground or current.foreground)
    return f"\x1b[{';'.join(codes)}m" if codes else "", after
