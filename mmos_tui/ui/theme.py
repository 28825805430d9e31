"""The app's colours. Each is one of xterm's 256, so it looks the same over SSH."""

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
KEY = GOLD + BOLD
CHANGED = Style(color=_GOLD, underline=True)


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
}
USERS_OWN = VIOLET  # a branch or an intent that is not built in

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
