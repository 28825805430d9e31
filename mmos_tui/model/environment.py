"""The environment as the user gave it, before Python and mmos changed it for their own ends."""

import os
import sys
from pathlib import Path

_COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")
_own_names: set[str] = set()


def set_own_default(name: str, value: str) -> None:
    """Set a variable for mmos and its workers, unless the user has set it."""
    if name not in os.environ:
        os.environ[name] = value
        _own_names.add(name)


def users_environment() -> dict[str, str]:
    """The variables that a program would have had if the user had started it."""
    ours = {"LC_CTYPE", *_own_names}
    variables = {name: value for name, value in os.environ.items() if name not in ours}
    return variables | ({"LC_CTYPE": locale} if (locale := users_lc_ctype()) else {})


def users_lc_ctype() -> str:
    """Return LC_CTYPE as it was before Python, finding the C locale, overwrote it (PEP 538)."""
    name = os.environ.get("LC_CTYPE", "")
    if not (sys.flags.utf8_mode and name in _COERCED_LOCALES):
        return name
    at_start = Path("/proc/self/environ")
    entries = os.fsdecode(at_start.read_bytes()).split("\0") if at_start.exists() else []
    return next((entry.partition("=")[2] for entry in entries if entry.startswith("LC_CTYPE=")), "")
