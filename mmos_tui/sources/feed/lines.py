"""Cuts a game's output into lines, and tells its JSON from its log."""

import codecs
import io
import re
from typing import Any

import msgspec

from mmos_tui.model.text import (
    BYTE_ORDER_MARKS,
    MARK_ERRORS,
    NOT_TEXT,
    clipped,
    encoding_of,
    printable,
)
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.odd_values import with_odd_values
from mmos_tui.sources.feed.problems import BadLine

Message = dict[str, Any]

_decode = msgspec.json.Decoder().decode
# A program that finds a terminal on its output may colour its log, or set the terminal up.
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[=>]|\(B)")
_MEANT_AS_JSON = re.compile(r"""\[?\s*\{\s*(?:["'“]|\\"|\w+\s*:|$)""")
_TICK_OR_TYPE = re.compile(r'"tick": ?\d|"type": ?"(?:hello|map|actor|decision|event|tick|wait)"')
_OBJECT_START = re.compile(r'\{ ?"')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_EXCERPT_CHARACTERS = 60
_DIAGNOSED_CHARACTERS = 10_000  # of a longer line, only the excerpt is searched for a cause
# Each pattern is tried on the line with its strings emptied, and the first that is found wins.
_LIKELY_CAUSES = [
    (re.compile(pattern), cause)
    for pattern, cause in (
        (r"^\[?\s*\{\s*$", "an object is spread over several lines; print each on one line"),
        (r"^\[", "a line must hold one object, not a list"),
        (r"[{,]\s*['“]|:\s*['“]", "JSON needs straight double quotes around names and text"),
        (r"[{,]\s*\\?\w*\\?\s*:|^\{\s*\\", "JSON needs plain double quotes around each name"),
        (r"[:,\[]\s*(True|False|None)\b", "JSON writes True, False and None as true, false, null"),
        (
            r":\s*-?\d+,\d",
            "a number has a decimal comma, probably from the locale; JSON needs a point",
        ),
        (r",\s*[}\]]", "there is a comma before a closing bracket"),
        (r"\}\s*\{", "two objects share a line; end each with a line break"),
        (r"\}\s*,\s*$", "a comma follows the object; end each with a line break only"),
        (r"[^}]$", "the line does not end where its object ends"),
    )
]


class LineCutter:
    """Turns bytes, which arrive in pieces of any size, into lines of text.

    A line that passes the limit is cut short just beyond it, so memory stays bounded. NULs at the
    start of a line are dropped: a log that was emptied under a running game begins with them.
    """

    def __init__(self) -> None:
        self._start = b""
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._pieces: list[str] = []
        self._length = 0

    def cut(self, data: bytes) -> list[str]:
        """Return the lines that these bytes complete."""
        text = self._text(data, is_last=False)
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*self._pieces, lines[0]]).lstrip("\0")
            self._pieces, self._length = [], 0
        if not self._length:
            self._pieces, rest = [], rest.lstrip("\0")
        if self._length <= limits.LINE_CHARACTERS:
            self._pieces.append(rest)
            self._length += len(rest)
        return [line.lstrip("\0") for line in lines] if "\0" in text else lines

    def rest(self) -> list[str]:
        """At the end of the input, return what is left. Its last line had no line break."""
        text = "".join([*self._pieces, self._text(b"", is_last=True)])
        self._pieces, self._length = [], 0
        return text.split("\n")

    def _text(self, data: bytes, is_last: bool) -> str:
        if self._decoder is None:
            data = self._start = self._start + data
            if not is_last and any(mark.startswith(data) for mark in BYTE_ORDER_MARKS):
                return ""
            decoder = codecs.getincrementaldecoder(encoding_of(data))(MARK_ERRORS)
            self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        return self._decoder.decode(data, is_last)


def parse(line: str) -> Message | str:
    """Return the JSON object on a line, or else its text for the log, which may be empty.

    Raises BadLine if the line was meant as JSON and cannot be read.
    """
    if len(line) > limits.LINE_CHARACTERS:
        raise BadLine(f"a line may have at most {limits.LINE_CHARACTERS:,} characters")
    try:
        message = _decode(line)
    except (ValueError, RecursionError):
        return _parse_untidy(line)
    if type(message) is not dict:
        return _parse_untidy(line)
    if len(line) > 2 * limits.NESTING and line.count("[") + line.count("{") > limits.NESTING:
        _check_nesting(message)
    return message


def after_prefix(line: str) -> str:
    """The object that ends a line of the log, or nothing if there seems to be none."""
    if not (start := _OBJECT_START.search(line)):
        return ""
    text = _ESCAPE_SEQUENCE.sub("", line[start.start() :]).rstrip()
    return text if text.endswith("}") else ""


def has_tick_or_type(text: str) -> bool:
    return bool(_TICK_OR_TYPE.search(text))


def log_text(line: str) -> str:
    """A line of the game's own log, without its colours, and safe to show."""
    plain = _ESCAPE_SEQUENCE.sub("", line[: 4 * limits.TEXT_CHARACTERS]).rstrip().expandtabs(4)
    return printable(clipped(plain, limits.TEXT_CHARACTERS))


def _parse_untidy(line: str) -> Message | str:
    bare = _ESCAPE_SEQUENCE.sub("", line).strip().strip("\ufeff\x1e").replace(NOT_TEXT, "\ufffd")
    if "\0" in bare and _MEANT_AS_JSON.match(bare.replace("\0", "")):
        cause = "it has NUL bytes in it, as UTF-16 with no byte order mark does; write UTF-8"
        raise BadLine(cause, "The line is skipped.")
    if not _MEANT_AS_JSON.match(bare):
        return log_text(line)
    try:
        message = _decode(bare)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        if (message := with_odd_values(bare)) is None:
            raise _diagnosis(bare, str(error)) from None
    if type(message) is not dict:
        raise _diagnosis(bare, "")
    _check_nesting(message)
    return message


def _check_nesting(message: Message) -> None:
    level: list[Any] = [message]
    for _ in range(limits.NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> BadLine:
    return BadLine(f"lists and objects may be nested at most {limits.NESTING} deep")


def _diagnosis(line: str, complaint: str) -> BadLine:
    """Name the likeliest mistake, and quote the line around the place where reading stopped."""
    stopped = re.search(r"\(byte (\d+)\)", complaint)
    at = len(line.encode()[: int(stopped[1])].decode(errors="ignore")) if stopped else len(line)
    start = max(0, at - _EXCERPT_CHARACTERS * 2 // 3)
    excerpt = line[start : start + _EXCERPT_CHARACTERS]
    before, after = "…" if start else "", "…" if start + len(excerpt) < len(line) else ""
    suspect = line if len(line) < _DIAGNOSED_CHARACTERS else f"{{{excerpt}{line[-1]}"
    outline = " ".join(_STRING.sub('""', suspect).split())
    likely = (cause for pattern, cause in _LIKELY_CAUSES if pattern.search(outline))
    plain = re.sub(r"^JSON is malformed: | \(byte \d+\)| - at .*", "", complaint).lower()
    cause = next(likely, f"it is not valid JSON ({plain})")
    return BadLine(cause, f"Skipped: {before}{excerpt}{after}")
