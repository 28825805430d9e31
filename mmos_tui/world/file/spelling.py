"""Guesses how TOML writes a value that a person wrote in another way."""

import re

_NUMBER = r"[-+]?(?:\d{1,12}\.?\d{0,12}|\.\d{1,12})"
_UNITS = {"": 1, "%": 0.01, "s": 1, "m": 60, "min": 60, "h": 3600}
_SWITCHES = {"true": "true yes on 1", "false": "false no off 0"}


def meant_number(text: str) -> str | None:
    """For `.5`, `25%` or `7m`."""
    match = re.fullmatch(rf"({_NUMBER}) ?({'|'.join(_UNITS)})", text.strip())
    return f"{float(match[1]) * _UNITS[match[2]]:.12g}" if match else None


def meant_switch(text: str) -> str | None:
    """For `True`, `yes` or `0`."""
    return next((toml for toml, words in _SWITCHES.items() if text.lower() in words.split()), None)


def meant_pair(text: str) -> str | None:
    """For `3, 5`, `(3, 5)`, `[3 5]` or `3-5`."""
    match = re.fullmatch(r"[(\[]? *(\d{1,9})(?: *(?:[,;–-]|\.\.) *| +)(\d{1,9}) *[)\]]?", text)
    return f"[{int(match[1])}, {int(match[2])}]" if match else None
