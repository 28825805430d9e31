"""The error for anything that the user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches

from mmos_tui.model.text import printable
from mmos_tui.model.version import RECORDING_MAGIC


class InputError(ValueError):
    """Bad input. Its message is complete, and is shown without a traceback."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return ` Did you mean "x"?` to end a message with, or nothing if no name is close."""
    close = get_close_matches(word[:80], list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def refuse_recording(start: bytes, name: str) -> None:
    """For a file that should be text, given its first bytes."""
    if start.startswith(RECORDING_MAGIC):
        raise InputError(printable(f"{name} is a recording. Open it with: mmos replay {name}"))
