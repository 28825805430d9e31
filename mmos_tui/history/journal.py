"""The index of a run: which timelines it has, and where each of their records stands."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

import msgspec
import zstandard
from msgspec import msgpack

from mmos_tui.history import records
from mmos_tui.history.blocks import Block, Chunk
from mmos_tui.history.records import Flaw, Record, RecordingError
from mmos_tui.history.schema import (
    ChunkHead,
    Header,
    Keyframe,
    Mark,
    RecordType,
    StoredBrain,
    StoredWorld,
    Timeline,
    View,
)
from mmos_tui.history.segment import Segment
from mmos_tui.history.timeline import History
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import format_time
from mmos_tui.model.version import VERSION
from mmos_tui.world.spec import WorldSpec
from mmos_tui.world.world import World

_HEADS = {
    (RecordType.HEADER, 1): msgpack.Decoder(Header),
    (RecordType.TIMELINE, 0): msgpack.Decoder(Timeline),
    (RecordType.KEYFRAME, 1): msgpack.Decoder(Keyframe),
    (RecordType.CHUNK, 3): msgpack.Decoder(ChunkHead),
    (RecordType.VIEW, 0): msgpack.Decoder(View),
    (RecordType.BRAIN, 0): msgpack.Decoder(StoredBrain),
}
_MARKS = frozenset(Mark)


class Journal:
    def __init__(self) -> None:
        self.header = Header("", 0, VERSION)
        self.packed_world = b""
        self.segments: list[Segment] = []
        self.histories: dict[int, History] = {}
        self.brains: dict[str, StoredBrain] = {}
        self.view: View | None = None
        self.active = 1  # the timeline that was last written or looked at
        self.flaws: list[Flaw] = []
        self._scanned = 0  # bytes of the last segment
        self._last_block: Block | None = None

    @staticmethod
    def begin(world: World, seed: int) -> Journal:
        """An empty journal, for a `Recorder` to fill."""
        journal = Journal()
        journal.header = Header(world.name, seed, VERSION)
        stored = StoredWorld(msgspec.to_builtins(world.spec), world.source)
        journal.packed_world = zstandard.compress(msgpack.encode(stored))
        journal.world = world
        journal.add_timeline(Timeline())
        return journal

    @staticmethod
    def open(path: Path) -> Journal:
        """Read a recording. `warning` says what is wrong with one that opens only in part."""
        journal = Journal()
        journal._read(Segment.open(path))
        return journal._checked()

    @staticmethod
    def open_segments(paths: Sequence[Path]) -> Journal:
        """Read a live run, whose process may be dropping or starting a segment just now."""
        journal = Journal()
        for path in paths:
            try:
                journal._read(Segment.open(path))
            except InputError:
                if path == paths[-1] and not journal.segments:
                    raise
        journal.flaws = [flaw for flaw in journal.flaws if not flaw.is_unfinished]
        return journal._checked()

    @property
    def seed(self) -> int:
        return self.header.seed

    @cached_property
    def world(self) -> World:
        """As it was at the start. A frame's `setup` has the changes since."""
        stored = records.decode(msgpack.Decoder(StoredWorld), records.unpack(self.packed_world))
        try:
            return World(msgspec.convert(stored.spec, WorldSpec), stored.source)
        except (ValueError, AssertionError, msgspec.MsgspecError) as error:
            raise RecordingError(f"The recording's world is damaged: {error}.") from None

    @property
    def timelines(self) -> list[History]:
        """Those of which something is kept."""
        return [history for history in self.histories.values() if history.blocks]

    def history(self, timeline: int | None = None) -> History:
        """One timeline; by default the last that was active."""
        kept = {history.id: history for history in self.timelines}
        if timeline is None:
            return kept.get(self.active) or kept[max(kept)]
        if timeline not in kept:
            raise InputError(f"There is no timeline {timeline}. There is {_listed(kept)}.")
        return kept[timeline]

    @property
    def warning(self) -> str | None:
        if not self.flaws:
            return None
        spans = self.history().spans()
        intact = ", ".join(f"{format_time(a)} to {format_time(b)}" for a, b in spans[:5])
        return f"{self._flaw_words()}. Intact: {intact}{' and more' * (len(spans) > 5)}."

    def catch_up(self) -> None:
        """Take in what another process has written since."""
        self.segments[-1].look_again()
        self.flaws = [flaw for flaw in self.flaws if not flaw.is_unfinished]
        self._scan(self.segments[-1])

    def add_timeline(self, timeline: Timeline) -> History:
        parent = self.histories.get(timeline.parent or 0)
        return self.histories.setdefault(timeline.id, History(timeline, parent))

    def forget(self, segment: Segment) -> None:
        self.segments.remove(segment)
        for history in self.histories.values():
            history.blocks = [block for block in history.blocks if block.segment is not segment]
            values, oldest = history.mark_values, history.blocks[0].first if history.blocks else -1
            stale = next((i for i in range(0, len(values), 3) if values[i] >= oldest), len(values))
            history.mark_values = values[stale:] if history.blocks else array("q")

    def _read(self, segment: Segment) -> None:
        records.check_preamble(segment)
        self.segments.append(segment)
        self._scanned, self._last_block = len(records.PREAMBLE), None
        self._scan(segment)

    def _scan(self, segment: Segment) -> None:
        for found in records.scan(segment, self._scanned):
            if isinstance(found, Flaw):
                self.flaws.append(found)
                if found.is_unfinished:
                    return
            else:
                try:
                    self._take(segment, found)
                except (RecordingError, OverflowError):
                    self.flaws.append(Flaw(found.offset, found.end))
            self._scanned = found.end

    def _take(self, segment: Segment, record: Record) -> None:
        decoder = _HEADS.get((record.type, len(record.parts)))  # type: ignore[arg-type]
        head = decoder and records.decode(decoder, record.head)  # type: ignore[arg-type]
        match head:
            case Header() if not self.packed_world:
                self.header, self.packed_world = head, record.parts[0]
            case Timeline():
                self.add_timeline(head)
            case Keyframe():
                # If the record of its timeline was lost, it stands alone.
                history = self.add_timeline(Timeline(head.timeline))
                self._last_block = None
                if not history.blocks or head.tick >= history.newest:
                    self._last_block = Block(segment, record.offset, head)
                    history.blocks.append(self._last_block)
                    self.active = head.timeline
            case ChunkHead() if (block := self._last_block) and _follows(head, block):
                block.chunks.append(Chunk(segment, head.first, head.last, record.offset))
                marks = array("q", chain(*(mark for mark in head.marks if mark[2] in _MARKS)))
                self.histories[head.timeline].mark_values += marks
            case View():
                self.view, self.active = head, head.timeline
            case StoredBrain():
                self.brains[head.digest] = head

    def _checked(self) -> Journal:
        if not self.timelines:
            raise RecordingError(f"{self._flaw_words()}, and no frame of it is intact.")
        if not self.packed_world:
            raise RecordingError(f"{self._flaw_words()}, and its world is lost.")
        return self

    def _flaw_words(self) -> str:
        name = self.segments[-1].name
        with suppress(StopIteration):
            flaw = next(flaw for flaw in self.flaws if not flaw.is_unfinished)
            return f"{name} is damaged at byte {flaw.offset:,}"
        return f"{name} is truncated, or still being written"


def _follows(head: ChunkHead, block: Block) -> bool:
    keyframe = block.keyframe
    expected = keyframe.timeline, keyframe.tick, len(block.chunks)
    return (head.timeline, head.keyframe, head.number) == expected and head.last >= block.last


def _listed(kept: dict[int, History]) -> str:
    return "only timeline " * (len(kept) == 1) + ", ".join(map(str, kept))
