"""A finished file of any form, read as the lines that a game would have sent."""

import os
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import encoding_of
from mmos_tui.sources.feed import tables
from mmos_tui.sources.feed.inputs import FileInput
from mmos_tui.sources.feed.lines import LineCutter, Message, has_tick_or_type
from mmos_tui.sources.feed.naming import CLOCKS, Naming, value_at
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.ordering import Ordering, seems_in_order
from mmos_tui.sources.feed.reader import ABOUT_EPISODES, FeedReader
from mmos_tui.sources.feed.seconds import is_in_milliseconds
from mmos_tui.sources.feed.shapes import as_key
from mmos_tui.sources.feed.unpacking import unpacked

_HEAD_BYTES = 2**16
_SAMPLE_LINES = 2_500
_SAMPLE_CHARACTERS = 2**21
_SLICE_LINES = 500
_TABLE_NAME = re.compile(r"(?i)\.[ct]sv(\.\w+)?$")
_SPREAD_JSON = re.compile(r"\s*(?:(\[)\s*\{|\{\s*\n)")


class FinishedInput(FileInput):
    """Looks a file over first. One that is in our own form and in order is then read as it is."""

    def __init__(self, title: str, name: str, descriptor: int, options: FeedOptions) -> None:
        self._notes: list[str] = []
        with unpacked(os.fdopen(descriptor, "rb")) as file:
            lines, is_table = self._as_lines(file, name, options)
            with lines:
                super().__init__(title, os.dup(lines.fileno()))
        self._start = self._file.tell()
        self._naming = naming = Naming(options, is_table)
        self._ordering: Ordering | None = None
        self._has_begun, self._episode, self._lines_read = False, -float("inf"), 0
        snapshots = is_table if options.snapshots is None else options.snapshots
        sample = self._learn_names()
        self._looks_like_rows = (
            options.snapshots is None and len({tuple(row) for row in sample}) == 1
        )
        if is_table and options.snapshots is None:
            self._notes.append(
                "An actor leaves after its last row. To keep it, add --no-snapshots."
            )
        if snapshots or naming.paths.keys() & {*CLOCKS} or not self._seems_in_order(sample):
            self._ordering = self._surveyed(snapshots)
        self._sorted = (
            self._ordering.sorted_lines()
            if self._ordering
            and (snapshots or is_table or self._ordering.is_mixed or self._ordering.is_by_field)
            else None
        )

    @property
    def position(self) -> int:
        if self._ordering and self._sorted:
            return self.size * self._lines_read // max(1, self._ordering.line_count)
        return super().position

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        if not self._has_begun:
            self._has_begun, self._naming.has_prefix = True, False
            reader.prepare(self._naming, is_in_order=self._ordering is not None)
            for words in self._notes:
                reader.note(words)
        has_read = self._read_sorted(reader) if self._sorted else super().read_into(reader)
        if self.is_over and self._looks_like_rows and (silent := reader.silent_actors):
            cause = f"The lines of {silent:,} of the actors end early, but none says it is gone"
            reader.note(f"{cause}. If they have left, add --snapshots.")
        return has_read

    def close(self) -> None:
        if self._sorted:
            self._sorted.close()
        if self._ordering:
            self._ordering.close()
        super().close()

    def _as_lines(self, file: IO[bytes], name: str, options: FeedOptions) -> tuple[IO[bytes], bool]:
        """Returns JSON lines, and whether they are the rows of a table."""
        start = os.pread(file.fileno(), _HEAD_BYTES, 0)
        if start.startswith(tables.PARQUET_START):
            return tables.from_parquet(file), True
        head = start.decode(encoding_of(start), "replace")
        if spread := _SPREAD_JSON.match(head):
            try:
                return tables.from_json(file, is_array=bool(spread[1])), False
            except InputError:  # a log may only begin so
                if not any(map(has_tick_or_type, re.findall(r"(?m)^\{.*\}\r?$", head))):
                    raise
                file.seek(0)
                return file, False
        header, is_named = tables.header_row(head, options), _TABLE_NAME.search(name)
        has_json = re.search(r'(?m)^\s*\{\s*"' if is_named else r'\{\s*"\w', head)
        if head.strip() and not has_json and (is_named or tables.has_rows(head, header)):
            return tables.from_csv(file, header or 0, options, self._notes), True
        return file, False

    def _lines(self) -> Iterator[str]:
        self._naming.has_prefix = False  # each pass must read the lines alike
        cutter, at = LineCutter(), self._start
        while data := os.pread(self._file.fileno(), _HEAD_BYTES, at):
            at += len(data)
            yield from cutter.cut(data)
        yield from filter(None, cutter.rest())

    def _learn_names(self) -> list[Message]:
        """Returns the first objects. It reads on while a clock, or a flag's name, may yet come."""
        naming, sample, characters = self._naming, list[Message](), 0
        unseen = {ours: path for ours, path in naming.paths.items() if path != ours}
        for line in self._lines():
            if message := naming.message_on(line):
                naming.see(message)
                unseen = {
                    o: p
                    for o, p in unseen.items()
                    if value_at(message, p, ...) is ... and p not in naming.names
                }
                if len(sample) < _SAMPLE_LINES and characters < _SAMPLE_CHARACTERS:
                    sample.append(message)
                    characters += len(line)
                elif not unseen and (naming.has_clock or naming.is_table):
                    break
        if sample and unseen:
            ours, path = next(iter(unseen.items()))
            raise InputError(naming.ask_for(ours, f'no line has "{path}"'))
        naming.choose(with_clock=True)
        if naming.question:
            raise InputError(naming.question[0].lower() + naming.question[1:])
        if sample and not naming.has_clock:
            if naming.is_table:
                raise InputError(naming.ask_for("tick", 'no column is called "tick"'))
            if len(sample) > 1:
                self._notes.append(naming.ask_for("tick", 'With no "tick", this is all one tick'))
        self._look_for_seconds(sample)
        return sample

    def _look_for_seconds(self, sample: list[Message]) -> None:
        """One fraction is a bad line, but a clock that is full of them counts seconds."""
        naming = self._naming
        time, clock = naming.paths.get("time"), naming.paths.get("tick", "tick")
        if time and any(is_in_milliseconds(value_at(row, time)) for row in sample):
            cause = f'"{time}" is so large that it is read as milliseconds since 1970'
            self._notes.append(f"{cause}. To read it as ticks, add --field tick={time}.")
        ticks = {tick for row in sample if type(tick := value_at(row, clock)) in (int, float)}
        is_told = naming.has_hello or naming.has_wait or naming.options.fields.keys() & {*CLOCKS}
        if not is_told and sum(tick % 1 > 0 for tick in ticks) > max(1, len(ticks) / 4):
            naming.paths.pop("tick", None)
            naming.paths["time"] = clock
            flag = f"--field tick={clock}"
            self._notes.append(
                f'Reading "{clock}" as seconds, as it has fractions. To refuse them, add {flag}.'
            )

    def _seems_in_order(self, sample: list[Message]) -> bool:
        naming = self._naming
        if naming.options.episodes or naming.has_wait:
            return True
        keys = (as_key(naming.value_in(row, "id")) for row in sample)
        turns = [key for key, _ in groupby(key for key in keys if key is not None)]
        is_by_tick = len(turns) > len(set(turns)) and "episode" not in naming.names
        is_wide = b"\0" in os.pread(self._file.fileno(), 4, 0)  # UTF-16 cannot be searched as bytes
        return not (naming.is_table or is_wide) and seems_in_order(self._file.fileno(), is_by_tick)

    def _surveyed(self, snapshots: bool) -> Ordering:
        naming = self._naming
        ordering = Ordering(self._lines(), naming, snapshots)
        if naming.options.snapshots and naming.has_wait and not ordering.has_moments:
            raise InputError('--snapshots needs lines that give their "tick".')
        if ordering.is_mixed:
            self._notes.append(f"The lines were put in order of time. {ABOUT_EPISODES}")
        if naming.is_table and ordering.is_by_field:
            naming.paths.setdefault("episode", "episode")
            naming.drops_episode = True
        if "time" in naming.paths:
            naming.seconds.fit()
            if naming.seconds.origin:
                self._notes.append("Times are counted from the earliest one.")
        return ordering

    def _read_sorted(self, reader: FeedReader) -> bool:
        assert self._sorted and self._ordering
        naming, lines = self._naming, list(islice(self._sorted, _SLICE_LINES))
        for episode, number, line, is_last in lines:
            if episode != self._episode and reader.has_ticks:
                reader.begin_episode()
            self._episode = episode
            leaving = as_key(naming.translated(line).get("id")) if is_last else None
            reader.read_sorted(number, line, leaving)
        self._lines_read += len(lines)
        if not lines:
            self.is_over, reader.line_number = True, self._ordering.line_count
        return bool(lines)
