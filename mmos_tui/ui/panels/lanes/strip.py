"""Draws one lane, and the axis of time above the lanes."""

from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment

from mmos_tui.game.view import ActorView
from mmos_tui.model.ticks import TimeScale
from mmos_tui.query.activities import DEAD, DECIDING, NOT_FIGHTING, OFFLINE, Activities
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink

_USUAL_STRIDE = 16
_FLICKER = "▞"
_QUIET = {NOT_FIGHTING: "·", OFFLINE: "·", DECIDING: "·", DEAD: "─"}
_ROUND_SECONDS = (0.01, 0.05, 0.2, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MARGIN_SHARE = 8  # the window moves on once the playhead is within this part of its edge


class Window(NamedTuple):
    """The stretch of time that is in view. It starts on a multiple of `stride`."""

    first: int = 0
    stride: int = _USUAL_STRIDE  # ticks in each cell, a power of two
    cells: int = 0

    def cell_of(self, tick: int) -> int:
        return (tick - self.first) // self.stride

    def tick_at(self, cell: int) -> int:
        return self.first + cell * self.stride

    def around(self, now: int, oldest: int, newest: int, cells: int, stride: int) -> "Window":
        """It holds still while the playhead is well inside it."""
        while stride > _USUAL_STRIDE and 2 * newest // stride - 2 * oldest // stride < cells:
            stride //= 2  # no wider than the whole run needs
        low, cell = oldest // stride, now // stride
        start, margin = self.first // stride, cells // _MARGIN_SHARE
        if newest // stride - low < cells:
            start = low
        elif (stride, cells) != self[1:] or not margin <= cell - start < cells - margin:
            start = min(cell - cells // 2, newest // stride - cells * 4 // 5)
        return Window(max(low, start) * stride, stride, cells)


def usual_stride(times: TimeScale) -> int:
    """A log in seconds may have ticks of a microsecond, so a cell is never under 0.2 s."""
    return max(_USUAL_STRIDE, 1 << times.ticks(0.2).bit_length())


def lane(activities: Activities, actor: ActorView, window: Window) -> Line:
    """One segment for each cell. A span begins with its name, if it has room."""
    stride = window.stride
    starts = map(window.tick_at, range(window.cells))
    cells = [activities.during(actor.id, first, first + stride) for first in starts]
    line: Line = []
    for (word, is_mixed), group in groupby(cells, lambda cell: (cell[0], cell[1] > 1)):
        count, style = len(list(group)), theme.intent_style(word or "")
        if word is None:  # a mob has no activity once it has died
            has_died = actor.is_dead and not actor.is_principal and line
            text, style = ("×" if has_died else "").ljust(count), theme.RED
        elif is_mixed:
            text, style = _FLICKER * count, theme.PINK if word in _QUIET else style
        elif word == DEAD:
            text = ("×dead" if count > 6 else "×").ljust(count, _QUIET[word])
        elif word in _QUIET:
            text, style = _QUIET[word] * count, theme.RULE
        else:
            name = ink(word).text
            fits = cell_len(name) == len(name) < count - 1
            text = f"╺{name * fits}".ljust(count, "━")
        line += [Segment(glyph, style) for glyph in text]
    return line


def axis(window: Window, times: TimeScale) -> Line:
    """One segment for each cell, with round times where they fall."""
    label_cells = len(times.format(window.tick_at(window.cells))) + 6
    least = label_cells * window.stride
    steps = [times.ticks(seconds) for seconds in _ROUND_SECONDS] if times.tick_seconds else []
    steps += [max([1, *steps]) * factor * 10**power for power in range(19) for factor in (1, 2, 5)]
    step = next(step for step in steps if step >= least)
    line = [ink(" ")] * window.cells
    for tick in range(window.first + -window.first % step, window.tick_at(window.cells), step):
        cell, text = window.cell_of(tick), f"╷{times.format(tick)}"
        whole, _, fraction = text.partition(".")
        text = f"{whole}.{fraction[:2]}" if fraction and step < times.ticks(1) else whole
        if cell + len(text) <= window.cells:
            line[cell : cell + len(text)] = [ink(glyph, theme.DIM) for glyph in text]
    return line
