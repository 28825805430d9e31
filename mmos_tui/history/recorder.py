"""Writes ticks into a journal."""

from __future__ import annotations

from collections import defaultdict
from time import monotonic

import zstandard
from msgspec import Raw, msgpack

from mmos_tui.history import records
from mmos_tui.history.blocks import Block, Chunk, Draft, dictionary_of
from mmos_tui.history.frames import ENTITY, GONE
from mmos_tui.history.journal import Journal
from mmos_tui.history.schema import (
    ChunkHead,
    Entities,
    Keyframe,
    Mark,
    RecordType,
    StoredBrain,
    Timeline,
    View,
)
from mmos_tui.history.segment import Segment
from mmos_tui.history.timeline import History
from mmos_tui.model.events import AnyEvent, Death, IntentEnd, KitePhase, LevelUp, other_id
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step

KEYFRAME_TICKS = 300
FLUSH_SECONDS = 0.5
# Packing this much takes about a millisecond, which a key press can wait for.
_CHUNK_BYTES = 400_000

_encode = msgpack.Encoder().encode


class Shelf:
    """Where a recorder's segments go. This one has a single segment, which is never trimmed."""

    def __init__(self, segment: Segment | None = None) -> None:
        self._segment = segment or Segment()

    def new_segment(self) -> Segment:
        return self._segment

    def is_full(self, segment: Segment) -> bool:
        return False


class Recorder:
    """Only `flush` touches the disk, so a full disk never leaves a tick half recorded."""

    def __init__(self, journal: Journal, shelf: Shelf, also: Segment | None = None) -> None:
        """`also` gets the same records, in one file."""
        self.journal, self.shelf, self._also = journal, shelf, also
        self._block: Block | None = None
        self._chunk: Chunk | None = None
        self._latest: Entities = {}
        self._next_seq = 0
        self._packer = self._change_packer = zstandard.ZstdCompressor()
        self._flushed_at = monotonic()
        self._unsynced: list[Segment] = []
        self._segment = self._open_segment()
        if also:
            also.append(opening(journal))

    def is_at_end_of(self, history: History) -> bool:
        return bool(history.blocks) and history.blocks[-1] is self._block

    def begin(self, history: History, frame: Frame, next_seq: int = 0) -> None:
        """Write a full frame. What is appended from now on follows it, on that timeline."""
        self._seal()
        self._latest = {key: Raw(_encode(entity)) for key, entity in frame.entities.items()}
        self._next_seq = next_seq
        self._start_block(history, frame)

    def fork(self, history: History, frame: Frame, next_seq: int, cause: str) -> History:
        """Begin a timeline that shares the past of another up to that frame."""
        parent = history.owner(frame.tick)
        timeline = Timeline(max(self.journal.histories) + 1, parent.id, frame.tick, cause)
        self._write(records.encode(RecordType.TIMELINE, timeline))
        forked = self.journal.add_timeline(timeline)
        self.begin(forked, frame, next_seq)
        return forked

    def append(self, step: Step, frame: Frame) -> None:
        """Add a tick, or a command in the newest tick. `frame` is the state after it."""
        block, tick, latest = self._block, step.tick, self._latest
        assert block is not None, "begin comes first"
        if tick > block.last:
            self._next_seq = 0
        if self._chunk is None:
            self._chunk = Chunk(self._segment, tick, tick, draft=Draft())
            block.chunks.append(self._chunk)
        draft, history = self._chunk.draft, self.journal.histories[block.keyframe.timeline]
        assert draft is not None
        self._chunk.last = tick
        if step.events:
            self._note_events(draft, history, step.events, frame)

        changes: Entities = {}
        for key in sorted(step.changed):
            entity = frame.entities.get(key)
            if entity is None:
                changes[key] = GONE
                latest.pop(key, None)
            elif (packed := Raw(_encode(entity))) != latest.get(key):
                changes[key] = latest[key] = packed
                draft.byte_count += len(packed)
        if changes:
            draft.changes.append((tick, changes))

        if tick - block.first >= KEYFRAME_TICKS:
            self._seal()
            self._start_block(history, frame)
        elif draft.byte_count > _CHUNK_BYTES:
            self._seal()

    def note_view(self, view: View) -> None:
        if view != self.journal.view:
            self.journal.view, self.journal.active = view, view.timeline
            self._seal()
            self._write(records.encode(RecordType.VIEW, view))

    def note_brain(self, brain: StoredBrain) -> None:
        if brain.digest not in self.journal.brains:
            self.journal.brains[brain.digest] = brain
            self._write(records.encode(RecordType.BRAIN, brain))

    @property
    def flush_is_due(self) -> bool:
        return monotonic() - self._flushed_at >= FLUSH_SECONDS

    def flush(self) -> None:
        """Put everything on disk. After a `StorageError` it is all still there to try again."""
        self._flushed_at = monotonic()
        self._seal()
        while self._unsynced:
            self._unsynced[0].sync()
            del self._unsynced[0]
        self._segment.sync()
        if self._also:
            self._also.sync()

    def _note_events(
        self, draft: Draft, history: History, events: list[AnyEvent], frame: Frame
    ) -> None:
        self._next_seq = events[-1].seq + 1
        draft.happenings.events += events
        names = draft.happenings.names
        for event in events:
            for key in (event.actor, other_id(event)):
                if key and key not in names:
                    entity = frame.entities.get(key) or self._last_seen(key)
                    names[key] = getattr(entity, "name", "")
            if (mark := _mark_of(event)) is not None and event.actor:
                draft.marks.append((event.tick, event.actor, mark))
                history.mark_values.extend(draft.marks[-1])

    def _last_seen(self, key: int) -> object:
        return ENTITY.decode(self._latest[key]) if key in self._latest else None

    def _start_block(self, history: History, frame: Frame) -> None:
        if self.shelf.is_full(self._segment):
            self._unsynced.append(self._segment)
            self._segment = self._open_segment()
        keyframe = Keyframe(history.id, frame.tick, self._next_seq, frame.census())
        packed = _encode(self._latest)
        record = records.encode(RecordType.KEYFRAME, keyframe, [self._packer.compress(packed)])
        self._block = Block(self._segment, self._write(record), keyframe)
        self._change_packer = zstandard.ZstdCompressor(dict_data=dictionary_of(packed))
        history.blocks.append(self._block)
        self.journal.active = history.id

    def _seal(self) -> None:
        block, chunk = self._block, self._chunk
        if block is None or chunk is None or (draft := chunk.draft) is None:
            return
        involved: dict[str, set[int | None]] = defaultdict(set)
        for event in draft.happenings.events:
            involved[event.kind].update((event.actor, other_id(event)))
        index = {kind: sorted(filter(None, actors)) for kind, actors in involved.items()}
        parts = [
            self._packer.compress(_encode(index)),
            self._packer.compress(_encode(draft.happenings)),
            self._change_packer.compress(_encode(draft.changes)),
        ]
        timeline, number = block.keyframe.timeline, len(block.chunks) - 1
        head = ChunkHead(timeline, block.first, number, chunk.first, chunk.last, draft.marks)
        chunk.offset = self._write(records.encode(RecordType.CHUNK, head, parts))
        chunk.keep(draft.happenings)
        chunk.draft = self._chunk = None

    def _open_segment(self) -> Segment:
        segment = self.shelf.new_segment()
        segment.append(opening(self.journal))
        self.journal.segments.append(segment)
        return segment

    def _write(self, record: bytes) -> int:
        if self._also:
            self._also.append(record)
        return self._segment.append(record)


def opening(journal: Journal) -> bytes:
    """All that a file needs before its first frame, to be complete in itself."""
    found = [records.encode(RecordType.HEADER, journal.header, [journal.packed_world])]
    found += [records.encode(RecordType.TIMELINE, h.timeline) for h in journal.histories.values()]
    found += [records.encode(RecordType.BRAIN, brain) for brain in journal.brains.values()]
    if journal.view:
        found.append(records.encode(RecordType.VIEW, journal.view))
    return records.PREAMBLE + b"".join(found)


def _mark_of(event: AnyEvent) -> Mark | None:
    if type(event) is IntentEnd:
        return Mark.TIMEOUT if event.outcome == "timeout" else None
    if type(event) is KitePhase:
        return Mark.EXHAUSTED if event.phase == "exhausted" else None
    if type(event) is Death:
        return Mark.DEATH
    return Mark.LEVEL_UP if type(event) is LevelUp else None
