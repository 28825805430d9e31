"""Finds the line of each key in valid TOML, which neither tomllib nor tomlkit records."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator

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


class Lines:
    def __init__(self, text: str) -> None:
        self._starts: dict[KeyPath, int] = {}
        # Where the characters of a multi-line string begin, if each of its lines is the file's.
        self._texts: dict[KeyPath, int] = {}
        self._entries: Counter[KeyPath] = Counter()
        self._line = 1
        self._tokens = self._scan(text)
        table: KeyPath = ()
        for token in self._tokens:
            if token == "[":
                table = self._header()
            elif token != "\n":
                self._pair(table, token)

    def find(self, path: KeyPath, *others: KeyPath, row: int | None = None) -> int | None:
        """The line of a key, or of a `row` of its text. Failing that, of the nearest to it."""
        if row is not None and path in self._texts:
            return self._texts[path] + row
        siblings = (other for other in others if other[:-1] == path[:-1])
        around = (path[:length] for length in range(len(path) - 1, 0, -1))
        nearest = (path, *siblings, *around, *others)
        return next((self._starts[one] for one in nearest if one in self._starts), None)

    def _scan(self, text: str) -> Iterator[str]:
        for match in _TOKEN.finditer(text):
            if not match[0].startswith("#"):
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

    def _pair(self, table: KeyPath, first: str) -> None:
        path = self._note(table + _keys(first + self._until("=")))
        self._value(path, next(self._tokens))

    def _value(self, path: KeyPath, first: str) -> None:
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
            self._texts[path] = self._line + (first[3] == "\n")


def _keys(written: str) -> KeyPath:
    if "'" not in written and '"' not in written:
        return tuple(written.split("."))
    keys, table = [], tomllib.loads(f"{written} = 0")
    while table:
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)
