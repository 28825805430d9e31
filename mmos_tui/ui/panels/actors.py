"""The small pieces with which any panel shows an actor: its glyph, its health, its activity."""

from math import ceil

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from mmos_tui.debug.playhead import Playhead
from mmos_tui.game.view import ActorView
from mmos_tui.model.words import number
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink
from mmos_tui.ui.map.looks import look_of


def glyph_of(view: ActorView, head: Playhead) -> Line:
    """Its glyph, as the map draws it."""
    look = look_of(view, head.game.world(head.frame))
    return [ink(look.glyph, Style(color=Color.from_rgb(*look.ink)))]


def health_style(share: float) -> Style:
    if share > 0.6:
        return theme.GREEN
    return theme.GOLD if share > 0.3 else theme.RED


def health_words(view: ActorView) -> str:
    """Return words such as `86/100`. They are rounded up, so that nobody alive shows 0."""
    if view.health is None:
        return ""
    is_small = view.health[1] < 10
    return "/".join(number(value if is_small else ceil(value)) for value in view.health)


def activity_of(view: ActorView) -> Segment:
    if view.is_principal:
        return ink(view.activity_words, theme.intent_style(view.activity))
    return ink(view.activity_words, theme.ORANGE if view.target_id else theme.DIM)
