"""Rewrites a table, a JSON array or indented JSON as JSON lines."""

import csv
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from io import TextIOWrapper
from itertools import chain, groupby, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from mmos_tui.model.errors import InputError
from mmos_tui.model.feed import OWN_TABLE, Key
from mmos_tui.model.text import encoding_of
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.database import database, rows_of
from mmos_tui.sources.feed.naming import is_usual
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.shapes import as_key
from mmos_tui.sources.feed.unpacking import most_unpacked

PARQUET_START = b"PAR1"

_MEGABYTES, _CSV_MEGABYTES = 256, 32
_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 5_000
_MOST_TITLE_ROWS = 50
_USUAL_ROW_BYTES = 4_000
_PIECE_CHARACTERS = 2**20
_BLANK_LINE = re.compile(r"(?m)^[ \t]+\n")
_WORDS = {"true": True, "false": False} | dict.fromkeys(("", "na", "n/a", "#n/a", "null", r"\n"))
_WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,19})(\.0+)?")
# With a leading zero, it is a label.
_NUMBER = re.compile(r"(?i)[-+]?((\d+\.\d*|\.\d+|0|[1-9]\d{0,19})(e[-+]?\d+)?|nan|inf|infinity)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, '’\xa0\u202f]\d{3})+(\.\d+)?")
_COMMA_DECIMAL = re.compile(r"(?i)[-+]?\d[\d. \xa0\u202f]*,\d+(e[-+]?\d+)?")
_SWAP_MARKS = str.maketrans(",.", ".,")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def header_row(head: str, options: FeedOptions) -> int | None:
    """The index of the first line that names an id among other columns."""
    for index, line in enumerate(head.splitlines()[:_MOST_TITLE_ROWS]):
        cells = [cell.strip(" \"'") for cell in re.split(f"[{_DELIMITERS}]", line)]
        if sum(map(bool, cells)) > 1 and any(_is_id(cell, options) for cell in cells):
            return index
    return None


def has_rows(head: str, header: int | None) -> bool:
    """Whether most of the next lines have as many columns as the header, as a log's would not."""
    lines = head.splitlines()[header or 0 :][:_MOST_TITLE_ROWS]
    delimiter = max(_DELIMITERS, key=lines[0].count)
    alike = sum(line.count(delimiter) >= lines[0].count(delimiter) > 0 for line in lines[1:])
    return "{" not in lines[0] and 2 * alike >= len(lines) - 1 > 0


def from_json(file: IO[bytes], is_array: bool) -> IO[bytes]:
    with database(_MEGABYTES, "It must be one list of objects, or only objects.") as (db, folder):
        query = "from read_json_objects(?, format = ?)"
        db.execute(query, [str(_as_utf8(file, folder)), "array" if is_array else "unstructured"])
        return _written(re.sub(r"[\r\n]\s*", " ", text or "") for (text,) in rows_of(db))


def from_parquet(file: IO[bytes]) -> IO[bytes]:
    size = os.fstat(file.fileno()).st_size
    with database(_MEGABYTES, "It is not a Parquet file that can be read.") as (db, folder):
        with (folder / "table").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        ((count,),) = db.execute("select count(*) from read_parquet(?)", [copy.name]).fetchall()
        if count > (most := limits.PARQUET_ROWS * max(1, size // 10**6)):
            raise InputError(f"it has more than {most:,} rows, the limit for its size. Split it.")
        marks = "from parquet_kv_metadata(?) where key = ?"
        is_ours = db.execute(marks, [copy.name, OWN_TABLE.encode()]).fetchall()
        db.execute("select to_json(mmos_row) from read_parquet(?) mmos_row", [copy.name])
        rows = (_nested(json.loads(text)) for (text,) in rows_of(db))
        lines = map(_encode, _with_departures(rows) if is_ours else rows)
        return _written(lines, most_unpacked(size))


def _with_departures(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """`mmos table` lists everybody on each tick, so whoever is missing has left."""
    for _, episode in groupby(rows, lambda row: row.get("episode")):
        before: dict[Key | None, None] = {}
        for _, tick in groupby(episode, lambda row: row.get("tick")):
            here: dict[Key | None, None] = {}
            for row in tick:
                here[as_key(row.get("id"))] = None
                yield row
            when = {name: row[name] for name in ("episode", "tick") if name in row}
            yield from ({**when, "id": key, "gone": True} for key in before if key not in here)
            before = here


def from_csv(file: IO[bytes], skip: int, options: FeedOptions, notes: list[str]) -> IO[bytes]:
    """`skip` lines stand above the header. They stay, blank, so that rows keep their numbers."""
    cure = "Each row needs the header's columns, with commas, semicolons or tabs between them."
    with database(_CSV_MEGABYTES, cure) as (db, folder):
        path = _as_utf8(file, folder)
        with path.open(encoding="utf-8") as text:
            titles = next(islice(text, skip, None), "")[: csv.field_size_limit()]
        # Left to guess, DuckDB takes a table with one ragged row for a single column.
        delimiter = max(_DELIMITERS, key=titles.count)
        header = [name.strip() for name in next(csv.reader([titles], delimiter=delimiter), [])]
        if len(header) < 2:
            raise InputError(f"its columns cannot be told apart. {cure} Spaces will not do.")
        if not any(_is_id(name, options) for name in header) and any(
            map(_NUMBER.fullmatch, header[:2])
        ):
            raise InputError("it has no header. Add a first row of names, such as tick,id,x,y.")
        how = "auto_detect = false, header = false, buffer_size = 4000000"
        how += ", quote = '\"', escape = '\"'"
        columns = {f"c{index}": "varchar" for index in range(len(header))}
        query = f"from read_csv(?, {how}, columns = {columns}, delim = ?, skip = ?)"
        rows = rows_of(db.execute(query, [str(path), delimiter, skip + 1]))
        if twice := next((name for name in header if name and header.count(name) > 1), None):
            raise InputError(f'two columns are called "{twice}". Rename one.')
        sample = list(islice(rows, _SAMPLE_ROWS))
        cells = _Cells(options.decimal, (cell.strip() for row in sample for cell in row if cell))
        if cells.mark == "comma" and not options.decimal:
            notes.append("Reading 1,5 as one and a half. To change that, add --decimal point.")
        # Most cells repeat an earlier one.
        label, value = lru_cache(_SAMPLE_ROWS)(_label), lru_cache(_SAMPLE_ROWS)(cells.value)
        optional = dict.fromkeys(("name", "target"), lru_cache(_SAMPLE_ROWS)(_optional_label))
        readers = [label if _is_id(name, options) else optional.get(name, value) for name in header]

        def line(row: tuple[str | None, ...]) -> str:
            texts = [(cell or "").strip() for cell in row]
            if texts == header or not any(texts):  # files that were joined repeat their header
                return ""
            each = zip(header, readers, texts, strict=True)
            return _encode(_nested({name: read(text) for name, read, text in each if name}))

        return _written(chain([""] * (skip + 1), map(line, chain(sample, rows))))


class _Cells:
    """Gives each cell its own type, so that one odd cell does not turn its column into text."""

    def __init__(self, mark: str | None, sample: Iterable[str]) -> None:
        marks = set()
        for text in () if mark else sample:
            for name, written in (("comma", text), ("point", text.translate(_SWAP_MARKS))):
                if _COMMA_DECIMAL.fullmatch(written) and not re.fullmatch(
                    r"-?[1-9]\d{0,2},\d{3}", written
                ):
                    marks.add(name)
        self.mark = mark or (marks.pop() if len(marks) == 1 else None)

    def value(self, text: str) -> Any:
        number = (text.translate(_SWAP_MARKS) if self.mark == "comma" else text).replace("−", "-")
        if not _NUMBER.fullmatch(number):
            if self.mark is None and _COMMA_DECIMAL.fullmatch(text):
                raise InputError(f'"{text}" can be read in two ways. Add --decimal comma or point.')
            if _GROUPED.fullmatch(number):
                number = re.sub(r"[^-\d.]", "", number)
            elif text[:1] + text[-1:] in ("[]", "{}") or re.fullmatch(r"\(.*,.*\)", text):
                with suppress(ValueError, RecursionError):
                    return json.loads(f"[{text[1:-1]}]" if text[:1] == "(" else text)
        if not _NUMBER.fullmatch(number):
            return _WORDS.get(text.lower(), text)
        return int(number) if number.lstrip("-+").isdecimal() else float(number)


def _is_id(name: str, options: FeedOptions) -> bool:
    return name == options.fields["id"] if "id" in options.fields else is_usual(name, "id")


def _label(text: str) -> int | str | None:
    """As ids, 1.1 and 1.10 are not the same."""
    return int(text.partition(".")[0]) if _WHOLE.fullmatch(text) else text or None


def _optional_label(text: str) -> int | str | None:
    return None if _WORDS.get(text.lower(), text) is None else _label(text)


def _nested(row: dict[str, Any]) -> dict[str, Any]:
    """Gather columns such as `bag.gold` into objects. One whose columns are all empty is null."""
    for name in [name for name in row if "." in name.strip(".")]:
        (*outer, last), value, holder = name.split("."), row.pop(name), row
        row.setdefault(outer[0], None)
        if value is None:
            continue
        for part in outer:
            inner = {} if holder.get(part) is None else holder[part]
            if type(inner) is not dict:  # another column has that name
                holder, last = row, name
                break
            holder[part] = holder = inner.copy()  # other rows may share a cell's object
        holder[last] = value
    return row


def _as_utf8(file: IO[bytes], folder: Path) -> Path:
    text = TextIOWrapper(file, encoding_of(os.pread(file.fileno(), 4, 0)))
    try:
        with (folder / "text").open("w", encoding="utf-8") as copy:
            while piece := text.read(_PIECE_CHARACTERS) + text.readline(_PIECE_CHARACTERS):
                copy.write(_BLANK_LINE.sub("\n", piece))
    except UnicodeError:
        raise InputError("it is not UTF-8. Save it as UTF-8, or convert it with iconv.") from None
    finally:
        text.detach()
    return folder / "text"


def _written(lines: Iterator[str], most_bytes: float = float("inf")) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115
    for line in lines:
        most_bytes += _USUAL_ROW_BYTES - file.write(f"{line}\n".encode(errors="replace"))
        if most_bytes < 0:
            raise InputError("its rows unpack past the limit for its size. Save it as CSV.")
    file.seek(0)
    return file
