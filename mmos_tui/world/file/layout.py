"""Finds where each key and value stands in valid TOML, which no TOML library records."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mmos_tui.world.file.problems import KeyPath

_TOKEN = re.compile(
    r"""
    \#[^\n]*
    | '''.*?'{3,5} | "{3}(?:[^\\]|\\.)*?"{3,5} | '[^']*' | "(?:[^"\\]|\\.)*+"
    | [\[\]{}=,\n]
    | \d{4}-\d\d-\d\d[ ]\d\d:[\w:.+-]+
    | [^\s\[\]{}=,\#'"]+
    """,
    re.VERBOSE | re.DOTALL,
)


class Span(NamedTuple):
    start: int
    end: int


class Layout:
    """The places of a file's keys: as lines for messages, and as offsets for editing its text.

    A statement is a header or a `key = value`. A section is a header with the statements under
    it, or the top of the file, whose path is empty.
    """

    def __init__(self, text: str) -> None:
        self.values: dict[KeyPath, Span] = {}
        self.statements: list[tuple[KeyPath, Span]] = []
        # For each table that a header or a dotted key defines, the section that can add to it.
        self.sections: dict[KeyPath, KeyPath] = {(): ()}
        self.section_ends: dict[KeyPath, int] = {(): 0}
        self._token = Span(0, 0)  # the latest
        self._starts: dict[KeyPath, int] = {}
        # Where the characters of a multi-line string begin, if each of its lines is the file's.
        self._texts: dict[KeyPath, int] = {}
        self._entries: Counter[KeyPath] = Counter()
        self._line = 1
        self._tokens = self._scan(text)
        table: KeyPath = ()
        for token in self._tokens:
            if token == "\n":
                continue
            start = self._token.start
            if token == "[":
                path = table = self._header()
                self.sections[table] = table
            else:
                path = self._pair(table, token)
                self.sections |= {path[:n]: table for n in range(len(table) + 1, len(path))}
            self.statements.append((path, Span(start, self._token.end)))
            self.section_ends[table] = text.find("\n", self._token.end) + 1

    def find(self, path: KeyPath, *others: KeyPath, row: int | None = None) -> int | None:
        """Return the line of a key, or of a `row` of its text, or else of the nearest key."""
        if row is not None and path in self._texts:
            return self._texts[path] + row
        siblings = (other for other in others if other[:-1] == path[:-1])
        around = (path[:length] for length in range(len(path) - 1, 0, -1))
        nearest = (path, *siblings, *around, *others)
        return next((self._starts[one] for one in nearest if one in self._starts), None)

    def _scan(self, text: str) -> Iterator[str]:
        for match in _TOKEN.finditer(text):
            if not match[0].startswith("#"):
                self._token = Span(*match.span())
                yield match[0]
            self._line += match[0].count("\n")

    def _until(self, end: str) -> str:
        return "".join(iter(self._tokens.__next__, end))

    def _note(self, path: KeyPath) -> KeyPath:
        for length in range(1, len(path) + 1):
            self._starts.setdefault(path[:length], self._line)
        return path

    def _header(self) -> KeyPath:
        written = self._until("]")
        *outer, last = _keys(written.removeprefix("["))
        path: KeyPath = ()
        for key in outer:
            path += (key,)
            if self._entries[path]:
                path += (self._entries[path] - 1,)
        path += (last,)
        if written.startswith("["):
            next(self._tokens)
            self._entries[path] += 1
            path += (self._entries[path] - 1,)
        return self._note(path)

    def _pair(self, table: KeyPath, first: str) -> KeyPath:
        path = self._note(table + _keys(first + self._until("=")))
        self._value(path, next(self._tokens))
        return path

    def _value(self, path: KeyPath, first: str) -> None:
        start = self._token.start
        if first == "[":
            number = 0
            for token in iter(self._tokens.__next__, "]"):
                if token == ",":
                    number += 1
                elif token != "\n":
                    self._value(self._note((*path, number)), token)
        elif first == "{":
            for token in iter(self._tokens.__next__, "}"):
                if token not in ",\n":
                    self._pair(path, token)
        elif first[:3] in ("'''", '"""'):
            self._texts[path] = self._line + 1 if first[3] == "\n" else self._line
        self.values[path] = Span(start, self._token.end)


def _keys(written: str) -> KeyPath:
    if "'" not in written and '"' not in written:
        return tuple(written.split("."))
    keys, table = [], tomllib.loads(f"{written} = 0")
    while table:
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)
