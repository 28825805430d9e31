"""The map's colours: how they are written and mixed, and which set a terminal gets."""

from contextlib import suppress
from functools import lru_cache
from typing import Literal

from textual.color import Color, ColorParseError

from mmos_tui.ui.terminal import RGB, Colours

# With "few" colours the terminal shows no dark backgrounds, so glyphs have to say everything.
Palette = Literal["truecolor", "256", "few"]

_DARKEST_INK = 0.45  # of full brightness; anything darker would vanish on the map


def palette_for(colours: Colours) -> Palette:
    return "few" if colours == "16" or colours == "none" else colours


def rgb(colour: int) -> RGB:
    return colour >> 16, colour >> 8 & 255, colour & 255


def mix(base: RGB, other: RGB, share: float) -> RGB:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, other, strict=True))
    return red, green, blue


@lru_cache(maxsize=1024)
def games_ink(text: str | None) -> RGB | None:
    """The colour that a game asked for, if it is one, lightened if it is too dark to see."""
    with suppress(ColorParseError, ValueError):
        colour = Color.parse((text or "").strip().lower()).clamped
        if colour.brightness >= _DARKEST_INK:
            return colour.rgb
        share = (_DARKEST_INK - colour.brightness) / (1 - colour.brightness)
        return mix(colour.rgb, (255, 255, 255), share)
    return None
