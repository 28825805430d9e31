"""What the environment says about the terminal."""

import os
import re

from mmos_tui.model.environment import users_lc_ctype
from mmos_tui.model.glyphs import Glyphs
from mmos_tui.ui.terminal.colours import Colours

_TERMS_WITH_256_COLOURS = ("256", "direct", "alacritty", "foot", "ghostty", "kitty", "wezterm")
_TERM_WITHOUT_COLOUR = re.compile(r"^(vt\d|xterm-(r\d|old)$|sun$|wy\d)|-(m|mono|nc|basic)(-|$)")


def detect_colours() -> Colours:
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or _TERM_WITHOUT_COLOUR.search(term):
        return "none"
    if _is_linux_console():
        return "16"
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        # GNU screen passes the variable on from the terminal outside, but garbles RGB colours.
        return "256" if _is_gnu_screen() else "truecolor"
    return "256" if any(name in term for name in _TERMS_WITH_256_COLOURS) else "16"


def detect_glyphs() -> Glyphs:
    if not locale_is_utf8():
        return "ascii"
    return "console" if _is_linux_console() else "all"


def may_have_true_colour() -> bool:
    """Whether it is worth asking the terminal, because the environment has not settled it."""
    is_ruled_out = _is_gnu_screen() or _is_linux_console()
    return detect_colours() in ("16", "256") and not is_ruled_out


def is_in_tmux() -> bool:
    return bool(os.environ.get("TMUX"))


def _is_gnu_screen() -> bool:
    """tmux may call itself screen too. Over SSH, only TERM is left to go by."""
    is_named = os.environ.get("TERM", "").startswith("screen") and not is_in_tmux()
    return is_named or bool(os.environ.get("STY"))


def _is_linux_console() -> bool:
    return bool(re.match(r"(screen\.)?linux", os.environ.get("TERM", "")))


def is_remote() -> bool:
    return bool(os.environ.get("SSH_CONNECTION"))


def is_multiplexed() -> bool:
    """Whether tmux or screen stands between the app and the user's terminal."""
    return is_in_tmux() or bool(os.environ.get("STY"))


def locale_is_utf8() -> bool:
    """Go by the locale's name, since a server often lacks the locale that SSH passed on.

    No name at all, as in a container, says nothing of the terminal, and most are UTF-8.
    """
    name = os.environ.get("LC_ALL") or users_lc_ctype() or os.environ.get("LANG")
    return not name or "utf8" in name.lower().replace("-", "")
