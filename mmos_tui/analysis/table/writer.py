"""Writes batches of rows as one Parquet or CSV file, through DuckDB.

The columns and their types are known only at the end. So rows first go into numbered files in a
temporary folder, with a column for each field and kind of value, and those are then joined.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from mmos_tui.analysis.report_text import csv_cell
from mmos_tui.analysis.table.columns import FieldPath, Piece, blank, pieces_of
from mmos_tui.analysis.table.rows import Batch
from mmos_tui.model.errors import InputError
from mmos_tui.model.feed import OWN_TABLE
from mmos_tui.model.text import printable
from mmos_tui.sources.feed.database import connect

MOST_COLUMNS = 2_000
_CELLS = 400_000  # that are held in memory
# Looking for repeats among more values than this, as in positions, costs more than it saves.
_PARQUET = "parquet, dictionary_size_limit 2000, write_bloom_filter false"
_OWN = ("episode", "tick", "id", "name")
# Kinds of value that can share a column of an ordinary type. Any other mixture is JSON.
_TYPES = {
    "VARCHAR": {"text"},
    "BOOLEAN": {"switch"},
    "BIGINT": {"whole", "large"},
    "DOUBLE": {"whole", "number"},
}


class TableWriter:
    """Takes batches, and then writes the table. `fields` are dotted names, or None for all."""

    def __init__(self, folder: Path, fields: Sequence[str] | None, is_csv: bool) -> None:
        self._folder, self._fields, self._is_csv = folder, fields, is_csv
        self._duck = connect(folder, pandas_analyze_sample=0, enable_external_file_cache=False)
        # For each field and kind of value, its column in the numbered files.
        self._stored: dict[FieldPath, dict[str, str]] = {("tick",): {}, ("id",): {}, ("name",): {}}
        self._pieces: dict[str, list[tuple[int, Piece]]] = defaultdict(list)  # with first rows
        self._held = self._files = self.rows = 0

    def add(self, batch: Batch, episode: int | None) -> None:
        if not batch.states:
            return
        states = np.fromiter(batch.states, np.intp, len(batch.states))
        ticks = np.repeat(list(batch.ticks), list(batch.ticks.values()))
        self._hold(("tick",), {"whole": Piece(ticks)})
        if episode is not None:
            self._hold(("episode",), {"whole": Piece(np.full(len(states), episode))})
        fields = (
            field
            for name, values in batch.columns.items()
            if self._leads_to_column(top := ("game_episode" if name == "episode" else name,))
            for field in pieces_of(top, values, self._leads_to_column)
        )
        for path, pieces in fields:
            if self._rank(path) is None:
                continue
            if self._is_csv and "text" in pieces:
                texts = pieces["text"].values
                texts[:] = list(map({t: csv_cell(t) for t in set(texts)}.__getitem__, texts))
            self._hold(path, {kind: piece.take(states) for kind, piece in pieces.items()})
        self._held += len(states)
        self.rows += len(states)
        if self._held * len(self._pieces) >= _CELLS:
            self._store()

    def missing_fields(self) -> list[str]:
        names = [".".join(path) for path in self._stored]
        return [f for f in self._fields or () if not any(_covers(f, name) for name in names)]

    def write(self, path: Path) -> int:
        """Returns the number of columns."""
        self._store()
        tables = {field[:n] for field in self._stored for n in range(len(field))}
        fields = [field for field, kinds in self._stored.items() if kinds or field not in tables]
        columns = [
            f"{self._merged(self._stored[field])} as {self._title(field)}"
            for field in sorted(fields, key=lambda field: self._rank(field) or 0)
        ]
        files = [_quoted(self._folder / str(number)) for number in range(self._files)]
        source = f"read_parquet([{', '.join(files)}], union_by_name = true)"
        group = max(2048, _CELLS // len(columns))
        mark = f"kv_metadata {{{OWN_TABLE}: '1'}}"
        form = "csv" if self._is_csv else f"{_PARQUET}, row_group_size {group}, {mark}"
        select = f"select {', '.join(columns)} from {source if files else 'range(0)'}"
        self._copy(select, path, f"format {form}")
        return len(columns)

    def _leads_to_column(self, path: FieldPath) -> bool:
        is_outer = any(_covers(".".join(path), field) for field in self._fields or ())
        return is_outer or self._rank(path) is not None

    def _rank(self, path: FieldPath) -> int | None:
        """Where a field's column goes, or None if it is not wanted."""
        if path[0] in _OWN:
            return _OWN.index(path[0]) - len(_OWN)
        if self._fields is None:
            return 0
        name = ".".join(path)
        return next((n for n, field in enumerate(self._fields) if _covers(field, name)), None)

    def _hold(self, path: FieldPath, pieces: dict[str, Piece]) -> None:
        stored = self._stored.setdefault(path, {})
        if len(self._stored) > MOST_COLUMNS:
            cause = f'With "{".".join(path)}", the table has over {MOST_COLUMNS:,} columns.'
            raise InputError(printable(f"{cause} Choose some with --fields."))
        for kind, piece in pieces.items():
            if kind not in stored:
                stored[kind] = f"c{sum(map(len, self._stored.values()))}"
            self._pieces[stored[kind]].append((self._held, piece))

    def _store(self) -> None:
        if not self._held:
            return
        arrays, columns = dict[str, Any](), []
        for name, pieces in self._pieces.items():
            values, is_set = _joined(pieces, self._held)
            arrays |= {name: values} if is_set is None else {name: values, f"has_{name}": is_set}
            # DuckDB takes an array's NaN for a null.
            value = f"coalesce({name}, 'nan'::DOUBLE)" if values.dtype == float else name
            value = value if is_set is None else f"if(has_{name}, {value}, null)"
            columns.append(f"{value} as {name}")
        self._duck.register("held", arrays)
        file, form = self._folder / str(self._files), f"{_PARQUET}, compression uncompressed"
        self._copy(f"select {', '.join(columns)} from held", file, f"format {form}")
        self._duck.unregister("held")
        self._pieces.clear()
        self._held, self._files = 0, self._files + 1

    def _merged(self, stored: dict[str, str]) -> str:
        """The SQL for a field's value, from its columns in the numbered files."""
        mixed = "VARCHAR" if self._is_csv else "JSON"
        type = next((type for type, kinds in _TYPES.items() if kinds >= stored.keys()), mixed)
        values = [
            f"to_json({name})" if type == "JSON" and "json" not in kind else f"{name}::{type}"
            for kind, name in stored.items()
        ]
        return f"coalesce({', '.join(values)})" if values else "null::DOUBLE"

    def _title(self, path: FieldPath) -> str:
        name = printable(".".join(path)) or "_"
        return _quoted(csv_cell(name) if self._is_csv else name, '"')

    def _copy(self, select: str, path: Path, options: str) -> None:
        try:
            self._duck.execute(
                f"copy ({select}) to {_quoted(path)} ({options}, use_tmp_file false)"
            )
        except duckdb.IOException as error:
            raise InputError(printable(f"Cannot write the table: {error}")) from None
        except duckdb.OutOfMemoryException:
            raise MemoryError from None


def _joined(pieces: list[tuple[int, Piece]], size: int) -> Piece:
    """One piece of that size, from pieces that each have the number of their first row."""
    if sum(len(piece.values) for _, piece in pieces if piece.is_set is None) == size:
        return Piece(np.concatenate([piece.values for _, piece in pieces]))
    values, is_set = blank(pieces[0][1].values, size), np.zeros(size, bool)
    for first, piece in pieces:
        rows = slice(first, first + len(piece.values))
        values[rows] = piece.values
        is_set[rows] = True if piece.is_set is None else piece.is_set
    return Piece(values, is_set)


def _covers(field: str, name: str) -> bool:
    return name == field or name.startswith(f"{field}.")


def _quoted(text: object, mark: str = "'") -> str:
    return mark + str(text).replace(mark, mark * 2) + mark
