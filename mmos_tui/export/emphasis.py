"""What a demo draws over the app's screen: a title card, and a highlight."""

import re
from collections.abc import Callable
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region

from mmos_tui.export.limits import Size
from mmos_tui.model.errors import InputError
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, wrap
from mmos_tui.ui.terminal import RGB, Cell, Grid, Row
from mmos_tui.ui.terminal.cells import cells_of, splice

_CARD = Style(bgcolor=theme.PAPER)
_CARD_MARGIN = 4  # columns between a title and its frame
_WIDEST_TITLE = 64
_BEHIND_A_TITLE, _BESIDE_A_HIGHLIGHT = 0.25, 0.4  # the share of its brightness that a cell keeps
# In cells. A cell is twice as tall as it is wide, so the pool of light is round.
_SPOT_COLUMNS, _SPOT_ROWS = 8.5, 4.25
_WORDS = re.compile(r"\w{2,}(?:(?:,? |\.)\w+)*")


def title_lines(text: str, size: Size) -> list[Line]:
    """The title, and the subtitle after a ` | `. Raises InputError if they do not fit."""
    title, _, subtitle = text.partition(" | ")
    width = min(_WIDEST_TITLE, size[0] - 2 * _CARD_MARGIN - 4)
    lines = wrap(title, width, theme.GOLD + theme.BOLD)
    if subtitle:
        lines += [[], *wrap(subtitle, width, theme.TEXT)]
    if len(lines) > size[1] - 4:
        raise InputError(f"This title needs {len(lines)} rows, and there are {size[1] - 4}.")
    return lines


def with_title(grid: Grid, text: str) -> Grid:
    """The screen dimmed, behind a framed card in its middle."""
    columns, rows = len(grid[0]), len(grid)
    lines = [[], *title_lines(text, (columns, rows)), []]
    inner = max(map(Segment.get_line_length, lines)) + 2 * _CARD_MARGIN
    card = [[ink(f"╭{'─' * inner}╮", theme.GOLD)]]
    for line in lines:
        spare = inner - Segment.get_line_length(line)
        before, after = " " * (spare // 2), " " * (spare - spare // 2)
        card.append([ink(f"│{before}", theme.GOLD), *line, ink(f"{after}│", theme.GOLD)])
    card.append([ink(f"╰{'─' * inner}╯", theme.GOLD)])

    shown = _dimmed(grid, _BEHIND_A_TITLE, lambda x, y: False)
    left, top = (columns - inner - 2) // 2, (rows - len(card)) // 2
    for y, line in enumerate(card, top):
        shown[y] = splice(shown[y], left, cells_of(Segment.apply_style(line, _CARD), inner + 2))
    return shown


def with_region_lit(grid: Grid, region: Region) -> Grid:
    return _dimmed(grid, _BESIDE_A_HIGHLIGHT, region.contains)


def with_spot_lit(grid: Grid, spot: tuple[int, int], within: Region) -> Grid:
    """Dim a region, except for a pool of light around one cell of the screen."""

    def is_in_the_pool(x: int, y: int) -> bool:
        dx, dy = (x - spot[0]) / _SPOT_COLUMNS, (y - spot[1]) / _SPOT_ROWS
        return dx * dx + dy * dy <= 1

    # A label that reaches into the pool is lit whole, so that it can be read.
    labels = {
        (x, y)
        for y, row in enumerate(grid)
        for words in _WORDS.finditer("".join(cell.text[:1] or "_" for cell in row))
        if any(is_in_the_pool(x, y) for x in range(*words.span()))
        for x in range(*words.span())
    }

    def is_lit(x: int, y: int) -> bool:
        return is_in_the_pool(x, y) or (x, y) in labels or not within.contains(x, y)

    return _dimmed(grid, _BESIDE_A_HIGHLIGHT, is_lit)


def _dimmed(grid: Grid, share: float, is_lit: Callable[[int, int], bool]) -> list[Row]:
    return [
        [cell if is_lit(x, y) else _dim_cell(cell, share) for x, cell in enumerate(row)]
        for y, row in enumerate(grid)
    ]


@lru_cache(maxsize=16384)
def _dim_cell(cell: Cell, share: float) -> Cell:
    def dim(colour: RGB) -> RGB:
        red, green, blue = (round(channel * share) for channel in colour)
        return red, green, blue

    return cell._replace(foreground=dim(cell.foreground), background=dim(cell.background))
