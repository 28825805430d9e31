"""Turns successive grids into the least text that takes a terminal from one to the next."""

from functools import lru_cache
from itertools import compress, count
from math import inf
from operator import is_not
from typing import NamedTuple

from rich.cells import cell_len

from mmos_tui.model.glyphs import Glyphs, fit_glyph
from mmos_tui.model.text import printable
from mmos_tui.ui.terminal.cells import Cell, Grid, Row
from mmos_tui.ui.terminal.colours import Colours, Pen, pen_for
from mmos_tui.ui.terminal.marks import is_spacing_mark

# A cell as the terminal holds it. With fewer colours, two different cells can be the same glyph.
Glyph = tuple[str, Pen]

_CLEAR = "\x1b[0m\x1b[2J"
_PLAIN = Pen()
_CLEARED: Glyph = (" ", _PLAIN)
_BYTES_PER_CELL = 12  # about what a changed cell costs, for guessing how many rows fit a budget
_SWITCH_OFF = {1: "22", 2: "22", 3: "23", 4: "24", 7: "27", 9: "29"}
_UNSEEN_ON_BLANKS = frozenset({1, 2, 3})
_SHORTEST_MOVE = len("\x1b[2C")


class _Run(NamedTuple):
    """Neighbouring cells of one row that can be drawn without changing the pen."""

    background: str
    foreground: str
    y: int
    columns: list[int]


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
        room: float = inf
        if budget is not None:
            if 0 in stale:  # it says whether the clock runs, so it waits for no other row
                top = self._draw_runs(self._take_row(stale.pop(0), grid[0]))
                text, budget = text + top, budget + len(top)
            stale.sort(key=lambda y: self._cost(y, grid[y]))
            room = budget
        while stale and len(text) <= room:
            runs, guess = [], len(text)
            while stale and guess <= room:
                y = stale.pop(0)
                taken = self._take_row(y, grid[y])
                runs += taken
                guess += _BYTES_PER_CELL * sum(len(run.columns) for run in taken)
            text += self._draw_runs(runs)
        for y in stale:
            self._turns_waited[y] += 1
        self.is_behind = bool(stale)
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

    def _take_row(self, y: int, row: Row) -> list[_Run]:
        """Note the row as shown, and return the runs of cells that must be drawn for that."""
        before, shown = self._rows[y], self._shown[y]
        runs: list[_Run] = []
        run = None
        for x in compress(count(), map(is_not, row, before)) if before else range(len(row)):
            glyph = self._glyph(row[x])
            if glyph == shown[x]:
                continue
            shown[x] = glyph
            foreground, background, _ = glyph[1]
            if (
                run is None
                or x - run.columns[-1] > _SHORTEST_MOVE
                or background != run.background
                or (foreground and run.foreground and foreground != run.foreground)
            ):
                runs.append(run := _Run(background, foreground, y, []))
            elif foreground and not run.foreground:
                run = runs[-1] = run._replace(foreground=foreground)
            run.columns.append(x)
        self._rows[y] = list(row)
        self._turns_waited[y] = 0
        return runs

    def _draw_runs(self, runs: list[_Run]) -> str:
        if self._colours in ("truecolor", "256"):
            # Moving the cursor takes fewer bytes than changing colour, so draw colour by colour.
            runs.sort()
        return "".join([self._draw(x, run.y) for run in runs for x in run.columns])

    def _make_glyph(self, cell: Cell) -> Glyph:
        return fit_glyph(printable(cell.text), self._glyphs), pen_for(cell, self._colours)

    def _draw(self, x: int, y: int) -> str:
        shown = self._shown[y]
        text, pen = shown[x]
        if not text:  # drawn with its first half
            return ""
        move = "" if self._cursor == (x, y) else self._move(x, y)
        change = ""
        if pen != self._pen:
            change, self._pen = _change_pen(self._pen, pen)
        # Terminals differ on where the cursor is after the last column, or an unusual character.
        is_certain = x + 1 < len(shown) and shown[x + 1][0] and len(text) == 1
        if not text.isascii() and any(map(is_spacing_mark, text)):
            # A few terminals give the mark no column, and would leave what was there.
            text, is_certain = " " * cell_len(text) + _move_to(x, y) + text, False
        self._cursor = (x + 1, y) if is_certain else None
        return move + change + text

    def _move(self, x: int, y: int) -> str:
        if self._cursor is None or self._cursor[1] != y or self._cursor[0] > x:
            return _move_to(x, y)
        gap = self._shown[y][self._cursor[0] : x]
        if len(gap) < _SHORTEST_MOVE and all(map(self._is_cheap_to_redraw, gap)):
            return "".join(text for text, _ in gap)
        return f"\x1b[{len(gap)}C" if len(gap) > 1 else "\x1b[C"

    def _is_cheap_to_redraw(self, glyph: Glyph) -> bool:
        text, pen = glyph
        return len(text) == 1 and text.isascii() and not _change_pen(self._pen, pen)[0]


def _move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"


@lru_cache(maxsize=16384)
def _change_pen(current: Pen, wanted: Pen) -> tuple[str, Pen]:
    """Return the SGR sequence that readies the terminal for `wanted`, and its pen after that."""
    is_blank = wanted == Pen(background=wanted.background) and wanted.background
    if is_blank:
        wanted = wanted._replace(attributes=current.attributes & _UNSEEN_ON_BLANKS)
    codes = []
    if ending := current.attributes - wanted.attributes:
        # Resetting everything is short, and works everywhere, but the colours must then be resent.
        if current.background:
            codes = sorted({_SWITCH_OFF[attribute] for attribute in ending})
            kept = {code for code in current.attributes if _SWITCH_OFF[code] not in codes}
            current = current._replace(attributes=frozenset(kept))
        else:
            codes, current = ["0"], _PLAIN
    codes += map(str, sorted(wanted.attributes - current.attributes))
    if wanted.foreground not in ("", current.foreground):
        codes.append(wanted.foreground)
    if wanted.background != current.background:
        codes.append(wanted.background or "49")
    after = wanted._replace(foreground=wanted.foreground or current.foreground)
    return f"\x1b[{';'.join(codes)}m" if codes else "", after
