"""The app's colours. Each is one of xterm's 256, so it looks the same over SSH."""

from zlib import crc32

from rich.style import Style
from textual.theme import Theme

PAPER, SHELF, RAISED = "#121212", "#262626", "#3a3a3a"
_GOLD, _GREEN, _RED, _BLUE = "#ffd75f", "#87d787", "#ff5f5f", "#5fafff"

BASE = Style(color="#d0d0d0", bgcolor=PAPER)
ON_SHELF = Style(color="#d0d0d0", bgcolor=SHELF)
ON_CURSOR = Style(bgcolor=RAISED)

TEXT = Style(color="#d0d0d0")
STRONG = Style(color="#eeeeee", bold=True)
DIM = Style(color="#949494")
FAINT = Style(color="#6c6c6c")
RULE = Style(color="#4e4e4e")  # lines and empty tracks, never words
GOLD = Style(color=_GOLD)
GREEN = Style(color=_GREEN)
RED = Style(color=_RED)
BLUE = Style(color=_BLUE)
CYAN = Style(color="#5fd7d7")
VIOLET = Style(color="#d787ff")
ORANGE = Style(color="#ffaf5f")
PINK = Style(color="#ff87af")
BOLD = Style(bold=True)
UNDERLINE = Style(underline=True)
KEY = GOLD + BOLD
CHANGED = Style(color=_GOLD, underline=True)
TRACK = Style(color=RAISED, bgcolor=SHELF)  # the empty part of a thick bar
LOST = Style(color="#eeeeee", bgcolor="#6c6c6c")  # the part of one that has only just gone


def badge(style: Style) -> Style:
    """Dark letters on that colour."""
    return Style(color=PAPER, bgcolor=style.color, bold=True)


BRANCHES = {
    "logout": DIM,
    "pvp": PINK,
    "combat": ORANGE,
    "rest": BLUE,
    "errand": GREEN,
    "explore": CYAN,
    "wander": DIM,
}
INTENTS = {
    "kill": ORANGE,
    "visitSettlement": BLUE,
    "travelDock": CYAN,
    "exploreDock": CYAN,
    "gather": GREEN,
    "learn": GREEN,
    "shop": GOLD,
    "auction": GOLD,
    "wander": DIM,
    "dead": RED,
    "offline": FAINT,
    "deciding": TEXT,
    "joining": DIM,
    "not fighting": DIM,
    "calm": FAINT,
    "returning": DIM,
}
MOB_BRANCHES = {
    "flee": PINK,
    "emergency_retreat": PINK,
    "back_away": ORANGE,
    "attack": GOLD,
    "hold": BLUE,
    "close_in": CYAN,
}
_OTHERS = (VIOLET, CYAN, GREEN, GOLD, PINK, BLUE, ORANGE)


def branch_style(name: str) -> Style:
    """A branch that is not built in is violet."""
    return BRANCHES.get(name) or MOB_BRANCHES.get(name, VIOLET)


def intent_style(name: str) -> Style:
    """An intent that is not built in gets a colour from its name, the same in every run."""
    known = INTENTS.get(name) or MOB_BRANCHES.get(name)
    return known or _OTHERS[crc32(name.encode(errors="replace")) % len(_OTHERS)]


THEME = Theme(
    name="mmos",
    primary=_GOLD,
    secondary=_BLUE,
    accent=_GOLD,
    foreground="#d0d0d0",
    background=PAPER,
    surface=SHELF,
    panel=SHELF,
    success=_GREEN,
    error=_RED,
    variables={"block-cursor-background": RAISED, "block-cursor-blurred-background": RAISED},
)
