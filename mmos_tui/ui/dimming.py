"""Fades what lies behind a sheet. It uses greys, which every palette can show."""

from functools import lru_cache

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

_PAPER_LEVEL = 18
_INK_KEPT, _PAPER_KEPT = 0.36, 0.2  # the share of a colour's brightness that is left


def dimmed(strip: Strip) -> Strip:
    segments = (Segment(text, style and _faded(style)) for text, style, _ in strip)
    return Strip(segments, strip.cell_length)


@lru_cache(maxsize=4096)
def _faded(style: Style) -> Style:
    return Style(color=_grey(style.color, _INK_KEPT), bgcolor=_grey(style.bgcolor, _PAPER_KEPT))


def _grey(colour: Color | None, kept: float) -> Color | None:
    if colour is None:
        return None
    red, green, blue = colour.get_truecolor()
    above_paper = max(0.0, 0.3 * red + 0.59 * green + 0.11 * blue - _PAPER_LEVEL)
    level = _PAPER_LEVEL + 10 * round(above_paper * kept / 10)  # xterm's greys are 10 apart
    return Color.from_rgb(level, level, level)
