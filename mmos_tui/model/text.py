"""Users' text: which encoding it has, and how it is kept from acting on a terminal."""

import codecs
import re

# UTF-32's come first, since one of them begins like UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}

# Stands for a byte that is not text. No decoded text can hold it, as it is half of a character.
NOT_TEXT = "\udcff"
MARK_ERRORS = "mmos-mark"  # the name of the error handler that puts it in
codecs.register_error(MARK_ERRORS, lambda error: (NOT_TEXT, getattr(error, "end", 0)))

# C0 and C1 controls, line separators, direction overrides, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def encoding_of(start: bytes) -> str:
    """The codec for text that begins so: the one that its byte order mark names, or else UTF-8."""
    return next(
        (name for mark, name in BYTE_ORDER_MARKS.items() if start.startswith(mark)), "utf-8"
    )


def decoded(raw: bytes) -> str:
    """A whole file's text, with `NOT_TEXT` in place of any bytes that are not text."""
    return raw.decode(encoding_of(raw), MARK_ERRORS)


def printable(text: str) -> str:
    """Return one line of text, with each control character replaced by a visible mark."""
    return _UNPRINTABLE.sub("\ufffd", text)


def clipped(text: str, most: int) -> str:
    """That many characters of the text at most, and then a mark if there were more."""
    return f"{text[:most]}…" if len(text) > most else text


def printable_lines(text: str) -> str:
    """Like `printable`, but keep the line breaks."""
    return "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))
