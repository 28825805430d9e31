"""Splits the bytes that a terminal sends into keys, mouse events, pastes and replies.

Textual's parser types out whatever it does not recognise, and here most characters are commands.
So this module finds where each escape sequence ends, and Textual only names the complete ones.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from textual.events import Key, Paste
from textual.message import Message

from mmos_tui.ui.terminal.textual_private import InputParser


class Reply(NamedTuple):
    """A complete escape sequence that is not a key, such as the answer to a question."""

    text: str


# A slow link delivers Escape and the next key together, which is also how Alt with that key is
# sent. Only these, which edit a line of text, are read as Alt. Each has the plain key beside it.
ALT_KEYS = {
    "alt+b": "b",
    "alt+f": "f",
    "alt+d": "d",
    "alt+backspace": "\x7f",
}

_ESCAPE = b"\x1b"
_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_ESCAPE_SECONDS = 0.025
# VTE sends Alt's Escape and its key apart, and an Escape alone would discard the typed line.
_ALT_SECONDS = 0.1
_AMBIGUOUS_SECONDS = 0.4
_UNFINISHED_SECONDS = 2.0

_COORDINATE = rb"([\xc2-\xdf][\x80-\xbf]|[^\x1b])"  # one byte, or two from a UTF-8 terminal
_OLD_MOUSE = re.compile(rb"\x1b\[M([^\x1b])" + _COORDINATE * 2)
_STRING_START = rb"(?:P[\d;]*[$+>!=]|\]\d+;|_G)"
_COMPLETE = re.compile(
    rb"""\x1b(?:
        \[<[^Mm\x00-\x20]{0,40}[Mm]              # a mouse report, even with NaN for a number
      | \[\[[A-E] | \[\d+\$(?!y)                 # keys of the Linux console and of rxvt
      | \[(?!<)[0-?]+[ -/]*[@-~]                 # any control sequence with parameters
      | \[[A-LN-Za-d] | O\d*[A-Za-z]             # cursor and function keys
      | %b[^\x1b\x07\x03]*(?:\x1b\\|\x07)        # a control string
    )"""
    % _STRING_START,
    re.VERBOSE,
)
# The start of a sequence that nobody would type, and the start of one that somebody might.
_UNFINISHED = re.compile(
    rb"\x1b(?:\[<[^\x00-\x20]{0,40}|\[M[^\x1b]{0,3}|\[[0-?]+[ -/]*|%b[^\x1b\x03]*(?:\x1b\Z)?)"
    % _STRING_START
)
_AMBIGUOUS = re.compile(rb"\x1b(?:\[\[?|O\d*|P[\d;]*|\]\d*|_)?")
_ALT = re.compile(rb"\x1b([bfd\x7f\x08])")
_TEXT = re.compile(rb"[^\x1b]+")
_PART_OF_A_CHARACTER = re.compile(
    rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z"
)


class InputReader:
    """Turns input into messages, however it is cut into pieces. The caller keeps the time."""

    def __init__(self) -> None:
        self._parser = InputParser()
        self._pending = b""
        self._follows_a_report = False
        # What was last given up on and delivered as keys, in case the rest of it is only late.
        self._given_up, self._given_up_at = b"", 0.0

    def seconds_to_wait(self, is_taking_text: bool = False) -> float | None:
        """How long to wait for more input before calling `give_up`, if anything is unfinished."""
        if not self._pending.startswith(_ESCAPE):
            return None
        if self._pending == _ESCAPE and not self._follows_a_report:
            return _ALT_SECONDS if is_taking_text else _ESCAPE_SECONDS
        return _AMBIGUOUS_SECONDS if _AMBIGUOUS.fullmatch(self._pending) else _UNFINISHED_SECONDS

    def feed(self, data: bytes, now: float) -> list[Message | Reply]:
        found: list[Message | Reply] = []
        late, self._given_up = self._given_up + data, b""
        is_recent = now - self._given_up_at < _UNFINISHED_SECONDS
        if is_recent and len(data) > 1 and (_COMPLETE.match(late) or _UNFINISHED.match(late)):
            data = late
        self._follows_a_report = False
        self._pending += data
        while self._pending and (length := self._take(found)):
            self._pending = self._pending[length:]
        return found

    def give_up(self, now: float) -> list[Message | Reply]:
        """Stop waiting. What somebody could have typed becomes keys, and the rest is dropped."""
        pending, self._pending = self._pending, b""
        self._given_up, self._given_up_at = pending, now
        if pending.startswith(_PASTE_START):
            self._given_up = _PASTE_START
            return [_paste(pending)]
        return [*self._keys(pending)] if _AMBIGUOUS.fullmatch(pending) else []

    def _take(self, found: list[Message | Reply]) -> int:
        """Add what the pending input begins with. Returns its length, or 0 if it is unfinished."""
        data = self._pending
        if match := _TEXT.match(data):
            text = _PART_OF_A_CHARACTER.sub(b"", match[0]) if match[0] == data else match[0]
            found += self._keys(text)
            return len(text)
        if data.startswith(_PASTE_START):
            pasted, end, _ = data.partition(_PASTE_END)
            if end:
                found.append(_paste(pasted))
            return len(pasted + end) if end else 0
        if match := _OLD_MOUSE.match(data):
            found += self._sequence(_as_new_mouse_report(*match.groups()))
        elif match := _COMPLETE.match(data):
            found += self._sequence(match[0].decode(errors="replace"))
        elif _AMBIGUOUS.fullmatch(data) or _UNFINISHED.fullmatch(data):
            return 0
        elif match := _ALT.match(data):
            found.append(
                Key(f"alt+{match[1].decode() if match[1].isalpha() else 'backspace'}", None)
            )
        elif not (match := _UNFINISHED.match(data)):  # one that was cut short is dropped
            found += self._keys(_ESCAPE)
            return 1
        return match.end()

    def _keys(self, text: bytes) -> Iterator[Key]:
        for character in text.decode(errors="ignore"):
            yield from self._parser.keys_for(character)

    def _sequence(self, text: str) -> list[Message | Reply]:
        if text.startswith("\x1b[<"):
            self._follows_a_report = True
            event = self._parser.parse_mouse_code(text)
            return [event] if event else []
        # A cursor position report has the form of F3 with a modifier, which nothing here uses.
        keys = [] if text.endswith("R") else self._parser.keys_for(text)
        return [*keys] or [Reply(text)]


def _paste(data: bytes) -> Paste:
    return Paste(data.removeprefix(_PASTE_START).decode(errors="ignore").replace("\0", ""))


def _as_new_mouse_report(*parts: bytes) -> str:
    """Rewrite an X10 report, in which each number is a character, in the SGR form."""
    button, x, y = ((ord(part.decode()) if len(part) > 1 else part[0]) - 32 for part in parts)
    is_release = button & 0b1100011 == 3  # it does not say which button, so assume the left
    return f"\x1b[<{button - 3};{x};{y}m" if is_release else f"\x1b[<{button};{x};{y}M"
