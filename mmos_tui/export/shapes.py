"""Box, block and Braille characters as geometry. A font's own do not meet their neighbours."""

import re
import unicodedata
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from mmos_tui.export.typeface import CELL_HEIGHT, CELL_WIDTH, STRIKE, UNDERLINE
from mmos_tui.model.glyphs import BRAILLE_DOTS
from mmos_tui.ui.terminal import Cell

# Where lines cross: the middle of a pixel, so that a line one pixel wide is sharp.
MIDDLE_X, MIDDLE_Y = CELL_WIDTH // 2 + 0.5, CELL_HEIGHT // 2 + 0.5
CORNER_RADIUS = 4.5
# For each round corner, the way that its ends point: right or left, and down or up.
CORNERS = {"╭": (1, 1), "╮": (-1, 1), "╯": (-1, -1), "╰": (1, -1)}

_WAYS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}
_WEIGHTS = "LIGHT", "SINGLE", "HEAVY", "DOUBLE"
_DASHES = {"DOUBLE DASH": 2, "TRIPLE DASH": 3, "QUADRUPLE DASH": 4}
_HALVES = {"UPPER": 0, "LOWER": 0.5, "LEFT": 0, "RIGHT": 0.5}  # where each begins
_BRAILLE = range(0x2800, 0x2900)


class Box(NamedTuple):
    """A filled rectangle, in pixels from a cell's upper left corner."""

    left: float
    top: float
    right: float
    bottom: float
    opacity: float = 1.0


def _part(left: float, top: float, right: float, bottom: float, opacity: float = 1.0) -> Box:
    return Box(
        left * CELL_WIDTH, top * CELL_HEIGHT, right * CELL_WIDTH, bottom * CELL_HEIGHT, opacity
    )


_BLOCKS = {
    **{block: _part(0, 1 - n / 8, 1, 1) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: _part(0, 0, n / 8, 1) for n, block in enumerate("▏▎▍▌▋▊▉", 1)},
    **{block: _part(0, 0, 1, 1, n / 4) for n, block in enumerate("░▒▓", 1)},
    "▀": _part(0, 0, 1, 1 / 2),
    "▔": _part(0, 0, 1, 1 / 8),
    "▐": _part(1 / 2, 0, 1, 1),
    "▕": _part(7 / 8, 0, 1, 1),
}


def is_shape(text: str) -> bool:
    is_drawing = "─" <= text <= "▟" and text not in "╱╲╳"
    return len(text) == 1 and (is_drawing or ord(text) in _BRAILLE)


def boxes_of(cell: Cell) -> list[Box]:
    """All that is square in a cell: a shape other than a round corner, and lines through text."""
    rules = ((UNDERLINE, cell.underline), (STRIKE, cell.strike))
    lines = [Box(0, y, CELL_WIDTH, y + 1) for y, is_on in rules if is_on]
    return _shape(cell.text) + lines if is_shape(cell.text) else lines


@lru_cache(maxsize=256)
def _shape(character: str) -> list[Box]:
    if character in CORNERS:
        return []
    if character in _BLOCKS:
        return [_BLOCKS[character]]
    if ord(character) in _BRAILLE:
        dots = [dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(character) >> bit & 1]
        return [Box(1 + 4 * x, 1 + 4.5 * y, 4 + 4 * x, 4 + 4.5 * y) for x, y in dots]
    name = unicodedata.name(character).removeprefix("BOX DRAWINGS ")
    if name.startswith("QUADRANT"):
        corners = re.findall("(UPPER|LOWER) (LEFT|RIGHT)", name)
        places = [(_HALVES[across], _HALVES[down]) for down, across in corners]
        return [_part(x, y, x + 0.5, y + 0.5) for x, y in places]
    for words, dashes in _DASHES.items():
        if words in name:
            return _dashed(dashes, "HEAVY" in name, "VERTICAL" in name)
    return _joined(_arms(name))


def _dashed(count: int, is_heavy: bool, is_vertical: bool) -> list[Box]:
    half, step = 1 if is_heavy else 0.5, (CELL_HEIGHT if is_vertical else CELL_WIDTH) / count
    spans = [(n * step + 0.5, (n + 1) * step - 0.5) for n in range(count)]
    if is_vertical:
        return [Box(MIDDLE_X - half, start, MIDDLE_X + half, end) for start, end in spans]
    return [Box(start, MIDDLE_Y - half, end, MIDDLE_Y + half) for start, end in spans]


def _arms(name: str) -> dict[tuple[int, int], str]:
    """The weight of each arm, from a name such as `DOWN LIGHT AND HORIZONTAL HEAVY`."""
    name = name.replace("HORIZONTAL", "LEFT RIGHT").replace("VERTICAL", "UP DOWN")
    arms, weight = dict[tuple[int, int], str](), ""
    for words in map(str.split, name.split(" AND ")):
        weight = next((word for word in words if word in _WEIGHTS), weight)
        arms |= {_WAYS[word]: weight for word in words if word in _WAYS}
    return arms


def _joined(arms: dict[tuple[int, int], str]) -> list[Box]:
    """Fill squares of a grid, five by five, whose middle lines are as narrow as the strokes."""
    filled, hollow = set[tuple[int, int]](), set[tuple[int, int]]()
    for (dx, dy), weight in arms.items():
        across = (0,) if weight in ("LIGHT", "SINGLE") else (-1, 0, 1)
        meets = {arms.get((dy, dx)), arms.get((-dy, -dx))}
        start = -1 if len(across) > 1 and meets & {"HEAVY", "DOUBLE"} else 0
        for along, side in product(range(start, 3), across):
            square = dx * along + dy * side, dy * along + dx * side
            filled.add(square)
            if weight == "DOUBLE" and side == 0 and along >= 0:
                hollow.add(square)
    half = 1.5 if hollow else 1.0
    xs = 0, MIDDLE_X - half, MIDDLE_X - 0.5, MIDDLE_X + 0.5, MIDDLE_X + half, CELL_WIDTH
    ys = 0, MIDDLE_Y - half, MIDDLE_Y - 0.5, MIDDLE_Y + 0.5, MIDDLE_Y + half, CELL_HEIGHT
    return [Box(xs[x + 2], ys[y + 2], xs[x + 3], ys[y + 3]) for x, y in sorted(filled - hollow)]
