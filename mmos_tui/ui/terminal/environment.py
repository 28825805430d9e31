"""What the environment says about the terminal."""

import os
import sys
from pathlib import Path

from mmos_tui.ui.terminal.colours import Colours

_TERMS_WITH_256_COLOURS = ("256", "direct", "alacritty", "foot", "ghostty", "kitty", "wezterm")
_COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")


def detect_colours() -> Colours:
    if os.environ.get("NO_COLOR"):
        return "none"
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return "truecolor"
    term = os.environ.get("TERM", "")
    return "256" if any(name in term for name in _TERMS_WITH_256_COLOURS) else "16"


def is_remote() -> bool:
    return bool(os.environ.get("SSH_CONNECTION"))


def is_multiplexed() -> bool:
    """Whether tmux or screen stands between the app and the user's terminal."""
    return bool(os.environ.get("TMUX") or os.environ.get("STY"))


def locale_is_utf8() -> bool:
    """Go by the locale's name, since a server often lacks the locale that SSH passed on.

    No name at all, as in a container, says nothing of the terminal, and most are UTF-8.
    """
    name = os.environ.get("LC_ALL") or _users_lc_ctype() or os.environ.get("LANG")
    return not name or "utf8" in name.lower().replace("-", "")


def _users_lc_ctype() -> str:
    """Return LC_CTYPE as it was before Python, finding the C locale, overwrote it (PEP 538)."""
    name = os.environ.get("LC_CTYPE", "")
    if not (sys.flags.utf8_mode and name in _COERCED_LOCALES):
        return name
    at_start = Path("/proc/self/environ")
    entries = os.fsdecode(at_start.read_bytes()).split("\0") if at_start.exists() else []
    return next((entry for entry in entries if entry.startswith("LC_CTYPE=")), "")
