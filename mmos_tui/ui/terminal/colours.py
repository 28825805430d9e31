"""Fits a cell's colours to what the terminal can show."""

import colorsys
from functools import lru_cache
from typing import Literal, NamedTuple

from mmos_tui.ui.terminal.cells import RGB, Cell

Colours = Literal["truecolor", "256", "16", "none"]

_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_BLACK, _RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN, _WHITE = range(8)
_BRIGHT = 60
# Each colour with the hue, in degrees, at which the next one takes over.
_HUES = ((20, _RED), (75, _YELLOW), (170, _GREEN), (190, _CYAN), (260, _BLUE), (335, _MAGENTA))


class Pen(NamedTuple):
    """SGR parameters. An empty colour is one that the cell does not need."""

    foreground: str = ""
    background: str = ""
    attributes: frozenset[int] = frozenset()


def pen_for(cell: Cell, colours: Colours) -> Pen:
    """Return the pen that draws a cell on a terminal with these colours."""
    foreground = background = ""
    bold, reverse, faint = cell.bold, cell.reverse, False
    if colours == "truecolor":
        foreground, background = f"38;{_exact(cell.foreground)}", f"48;{_exact(cell.background)}"
    elif colours == "256":
        foreground = f"38;5;{xterm_index(cell.foreground)}"
        background = f"48;5;{xterm_index(cell.background)}"
    elif colours == "16":
        ink, paper = _basic_pair(cell.foreground, cell.background)
        foreground, background = str(30 + ink), str(40 + paper)
        faint = _RED <= ink <= _WHITE and _is_quiet(cell)
        bold = bold and ink != _BLACK  # xterm and others draw bold as bright, so black as grey
    else:
        reverse = reverse if _is_dark(cell.background) else not reverse
        faint = _is_quiet(cell)
    if cell.text == " " and not (reverse or cell.underline or cell.strike):
        return Pen(background=background)
    flags = {1: bold, 2: faint, 3: cell.italic, 4: cell.underline, 7: reverse, 9: cell.strike}
    return Pen(foreground, background, frozenset(code for code, on in flags.items() if on))


@lru_cache(maxsize=4096)
def xterm_index(rgb: RGB) -> int:
    """Return the nearest of colours 16 to 255. The first 16 are left out: themes change them."""
    red, green, blue = (_nearest_level(channel) for channel in rgb)
    in_cube = _CUBE_LEVELS[red], _CUBE_LEVELS[green], _CUBE_LEVELS[blue]
    step = min(23, max(0, round((sum(rgb) / 3 - 8) / 10)))
    grey = 8 + 10 * step
    if _distance(rgb, (grey, grey, grey)) < _distance(rgb, in_cube):
        return 232 + step
    return 16 + 36 * red + 6 * green + blue


def _exact(rgb: RGB) -> str:
    """The shortest way to write a colour: by its number, if the 256-colour palette has it."""
    is_grey = len(set(rgb)) == 1 and rgb[0] in range(8, 239, 10)
    if is_grey or set(rgb) <= set(_CUBE_LEVELS):
        return f"5;{xterm_index(rgb)}"
    return "2;{};{};{}".format(*rgb)


def _nearest_level(channel: int) -> int:
    return min(range(6), key=lambda level: abs(_CUBE_LEVELS[level] - channel))


def _distance(one: RGB, other: RGB) -> int:
    return sum((a - b) ** 2 for a, b in zip(one, other, strict=True))


def _luma(rgb: RGB) -> float:
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]


def _is_dark(rgb: RGB) -> bool:
    return max(rgb) <= 135 and _luma(rgb) < 110


def _is_quiet(cell: Cell) -> bool:
    """Whether its ink is dull, as terrain's is. With few colours, faint text keeps it behind."""
    is_plain = _is_dark(cell.background) and not (cell.bold or cell.reverse)
    return is_plain and max(cell.foreground) <= 175 and _luma(cell.foreground) < 145


def _hue(rgb: RGB) -> int:
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)
    if saturation < 0.25:
        return _WHITE
    return next((colour for limit, colour in _HUES if hue * 360 < limit), _RED)


def _basic_pair(foreground: RGB, background: RGB) -> tuple[int, int]:
    """Return two different basic colours, as offsets from black's SGR code."""
    if not _is_dark(background):
        # Few pairs of basic hues can be read on each other.
        paper = _hue(background)
        return (_WHITE + _BRIGHT if paper in (_RED, _BLUE, _MAGENTA) else _BLACK), paper
    ink = _hue(foreground)
    # Grey is faint white, never bright black, which some themes make the same as the background.
    # Plain blue is too dark to read on black in most themes.
    is_bright = ink == _BLUE or max(foreground) >= 215
    return ink + _BRIGHT if is_bright else ink, _BLACK
