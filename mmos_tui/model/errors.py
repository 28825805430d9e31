"""The error for anything that the user can mend."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from mmos_tui.model.text import printable
from mmos_tui.model.version import RECORDING_MAGIC

_MOST_LISTED = 24


class InputError(ValueError):
    """Bad input. Its message is complete, and is shown without a traceback."""


@contextmanager
def about(flag: str) -> Iterator[None]:
    """Begin the message of any InputError with the flag that brought it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


@contextmanager
def trying_to(verb: str, file: object) -> Iterator[None]:
    """Turn the system's refusal to read or write a file into an InputError."""
    try:
        yield
    except FileExistsError:
        raise InputError(printable(f"{file} exists. Add --force to replace it.")) from None
    except OSError as error:
        raise InputError(printable(f"Cannot {verb} {file}: {error.strerror or error}.")) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """Return ` Did you mean "x"?` to end a message with, or nothing if no name is close."""
    close = get_close_matches(word[:80], list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def no_such(noun: str, name: str, known: Collection[str], if_many: str = "") -> InputError:
    """The error for an unknown name. It offers the closest, or else lists them if they are few."""
    listing = f" There are {', '.join(known)}." if 0 < len(known) <= _MOST_LISTED else if_many
    return InputError(printable(f'There is no {noun} "{name}".{suggest(name, known) or listing}'))


def refuse_recording(start: bytes, name: str) -> None:
    """For a file that should be text, given its first bytes."""
    if start.startswith(RECORDING_MAGIC):
        raise InputError(printable(f"{name} is a recording. Open it with: mmos replay {name}"))
