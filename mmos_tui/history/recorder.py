"""Writes ticks into a journal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from time import monotonic

from msgspec import msgpack

from mmos_tui.history.format import records
from mmos_tui.history.format.blocks import Block, BlockPacker, Chunk, Draft
from mmos_tui.history.format.packing import MAX_UNPACKED_BYTES
from mmos_tui.history.format.schema import (
    Entities,
    Keyframe,
    RecordType,
    SavedView,
    StoredBrain,
    TimelineOrigin,
)
from mmos_tui.history.format.segment import OverwrittenError, Segment
from mmos_tui.history.frames import ENTITY
from mmos_tui.history.journal import Journal
from mmos_tui.history.marks import MARKED_CLASSES, marks_of
from mmos_tui.history.rescue import rescue_file
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step

KEYFRAME_TICKS = 300  # counting only those that the game reported
FLUSH_SECONDS = 0.5
# Packing this much takes about a millisecond, which a key press can wait for.
_CHUNK_BYTES = 300_000
_BYTES_PER_EVENT = 200  # about
# A seek unpacks one block, so a busy game gets keyframes more often. They are never so frequent
# that they make up more than a small part of the file.
_BLOCK_BYTES = 4 * 2**20
_BLOCK_BYTES_PER_KEYFRAME_BYTE = 30
_MOST_BLOCK_BYTES = MAX_UNPACKED_BYTES // 4

_encode = msgpack.Encoder().encode


class SegmentStore:
    """Where a recorder's segments go. This one has a single segment, which is never trimmed."""

    def __init__(self, segment: Segment | None = None) -> None:
        self._segment = segment or Segment()

    def new_segment(self) -> Segment:
        return self._segment

    def is_full(self, segment: Segment) -> bool:
        return False

    def rescue(self, segments: Sequence[Segment]) -> str | None:
        """Write again any segment whose file has gone. Returns words for the user if one had."""
        return rescue_file(self._segment)


class Recorder:
    """Appends a game's ticks to a journal, and to the files behind it.

    Only `flush` touches the disk, so a full disk never leaves a tick half recorded.
    """

    def __init__(
        self,
        journal: Journal,
        store: SegmentStore,
        also: Segment | None = None,
        tell: Callable[[str], object] | None = None,
    ) -> None:
        """`also` is a further file that gets every record, and is never trimmed.

        Given `tell`, it flushes by itself as ticks are appended, and passes its warnings there.
        """
        self.journal, self.store, self._tell = journal, store, tell
        self._warnings: list[str] = []
        journal.also = also
        self._block: Block | None = None
        self._chunk: Chunk | None = None
        self._latest: Entities = {}
        self._next_seq = 0
        self._ticks_in_block = self._most_block_bytes = 0
        self._packer = BlockPacker(journal.header.is_feed)
        self._flushed_at = -inf  # its files do not exist until the first flush
        self._unsynced: list[Segment] = []
        self._segment = self._open_segment()
        if also:
            also.append(opening_records(journal))

    def is_at_end_of(self, timeline: Timeline) -> bool:
        """Whether `append` would add to that timeline."""
        return bool(timeline.blocks) and timeline.blocks[-1] is self._block

    def begin(self, timeline: Timeline, frame: Frame, next_seq: int = 0) -> None:
        """Write a keyframe on that timeline. The ticks that are appended next follow it."""
        assert not timeline.blocks or frame.tick >= timeline.newest, (
            "the past changes only by a fork"
        )
        self._seal()
        self._latest = {key: _encode(entity) for key, entity in frame.entities.items()}
        self._next_seq = next_seq
        self._start_block(timeline, frame)

    def fork(self, timeline: Timeline, frame: Frame, next_seq: int, cause: str) -> Timeline:
        """Begin a timeline that shares the past of another up to that frame."""
        pages = list(timeline.pages(frame.tick, frame.tick))
        forked = self._add_timeline(timeline.owner(frame.tick).id, frame.tick, cause)
        self.begin(forked, frame, next_seq)
        # It has its own copy of that tick's events, since its parent may yet add to them.
        for page in pages:
            if page.events:
                self._note_events(self._draft_at(frame.tick), page.events, frame, page.names)
        return forked

    def begin_episode(
        self,
        frame: Frame,
        cause: str,
        follows: Timeline | None = None,
        redoes: Timeline | None = None,
    ) -> Timeline:
        """Begin a timeline that shares no past with any other, even one that it `redoes`."""
        parent, tick = (redoes.id, 0) if redoes else (None, frame.tick)
        episode = self._add_timeline(parent, tick, cause, follows.id if follows else None)
        self.begin(episode, frame)
        return episode

    def append(self, step: Step, frame: Frame) -> None:
        """Add any later tick, or more to the newest one. `frame` is the state after the step."""
        block, tick, latest = self._block, step.tick, self._latest
        assert block is not None, "begin comes first"
        if tick > block.last:
            self._next_seq = 0
            self._ticks_in_block += 1
        draft = self._draft_at(tick)
        if step.events:
            self._note_events(draft, step.events, frame, {})

        keys = sorted(step.changed)
        stored = zip(keys, map(_encode, map(frame.entities.get, keys)), strict=True)
        changes = {key: packed for key, packed in stored if packed != latest.get(key)}
        latest.update(changes)
        draft.byte_count += sum(map(len, changes.values()))
        for key in step.changed.difference(frame.entities):  # None was encoded, which is GONE
            del latest[key]
        if changes:
            draft.changes.append((tick, changes))

        if self._ticks_in_block >= KEYFRAME_TICKS or self._packer.size > self._most_block_bytes:
            self._seal()
            self._start_block(self.journal.timelines_by_id[block.keyframe.timeline], frame)
        elif draft.byte_count > _CHUNK_BYTES:
            self._seal()
        if self._tell and self.flush_is_due:
            self.flush()

    def note_view(self, view: SavedView) -> None:
        if view != self.journal.view or view.timeline != self.journal.active:
            self._seal()
            self._write(records.encode(RecordType.VIEW, view))
            self.journal.view, self.journal.active = view, view.timeline

    def note_brain(self, brain: StoredBrain) -> None:
        if brain.digest not in self.journal.brains:
            self._write(records.encode(RecordType.BRAIN, brain))
            self.journal.brains[brain.digest] = brain

    @property
    def flush_is_due(self) -> bool:
        return monotonic() - self._flushed_at >= FLUSH_SECONDS

    def flush(self) -> None:
        """Put everything on disk. After a `StorageError` it is all still there to try again.

        A file that has been deleted or replaced is written again, with a warning.
        """
        self._flushed_at = monotonic()
        self._seal()
        try:
            self._warn(self.store.rescue(self.journal.segments))
            while self._unsynced:
                self._unsynced[0].sync()
                del self._unsynced[0]
            self._segment.sync()
        finally:
            if self.journal.also:  # it may be on a disk that still has room
                self._flush_also(self.journal.also)

    def take_warning(self) -> str | None:
        """What has happened to its files since the last call, in words for the user."""
        warnings, self._warnings = self._warnings, []
        return " ".join(warnings) or None

    def close(self) -> None:
        """Say that it will write no more, so that another run may replace its files."""
        for segment in (self._segment, self.journal.also):
            if segment:
                segment.unlock()

    def _warn(self, words: str | None) -> None:
        if words and self._tell:
            self._tell(words)
        elif words and words not in self._warnings:
            self._warnings.append(words)

    def _flush_also(self, also: Segment) -> None:
        try:
            self._warn(rescue_file(also))
            also.sync()
        except OverwrittenError as error:
            self.journal.also = None
            self._warn(f"{error} The run itself is safe: write it to a file with :save FILE.")

    def _draft_at(self, tick: int) -> Draft:
        assert self._block is not None
        chunk, newest = self._chunk, self._block.last
        if chunk is None:
            chunk = self._chunk = Chunk(min(tick, newest + 1), tick, draft=Draft())
            self._block.chunks.append(chunk)
        draft = chunk.draft
        assert draft is not None
        if tick > newest or not draft.ticks:
            draft.ticks.append(tick)
        if tick > newest + 1:
            chunk.skips_ticks = True
        chunk.last = tick
        return draft

    def _add_timeline(
        self, parent: int | None, tick: int, cause: str, follows: int | None = None
    ) -> Timeline:
        origin = TimelineOrigin(self.journal.highest_id + 1, parent, tick, cause, follows)
        self._seal()
        self._write(records.encode(RecordType.TIMELINE, origin))
        return self.journal.add_timeline(origin)

    def _note_events(
        self, draft: Draft, events: list[AnyEvent], frame: Frame, known: dict[int, str]
    ) -> None:
        assert self._block is not None
        self._next_seq = max(self._next_seq, events[-1].seq + 1)
        draft.chunk_events.events += events
        draft.byte_count += _BYTES_PER_EVENT * len(events)
        names, marks = draft.chunk_events.names, []
        for event in events:
            for key in (event.actor, other_id(event)):
                if key and key not in names:
                    entity = frame.entities.get(key) or self._last_seen(key)
                    names[key] = getattr(entity, "name", None) or known.get(key, "")
            if type(event) in MARKED_CLASSES:
                marks += marks_of(event)
        if marks:
            draft.marks += marks
            self.journal.timelines_by_id[self._block.keyframe.timeline].add_marks(marks)

    def _last_seen(self, key: int) -> object:
        return ENTITY.decode(self._latest[key]) if key in self._latest else None

    def _start_block(self, timeline: Timeline, frame: Frame) -> None:
        if self.store.is_full(self._segment):
            self._unsynced.append(self._segment)
            self._segment = self._open_segment()
        keyframe = Keyframe(timeline.id, frame.tick, self._next_seq)
        offset = self._write(self._packer.keyframe(keyframe, self._latest))
        self._block = Block(self._segment, offset, keyframe)
        self._ticks_in_block = 0
        roomy = max(_BLOCK_BYTES, _BLOCK_BYTES_PER_KEYFRAME_BYTE * self._packer.size)
        self._most_block_bytes = min(roomy, _MOST_BLOCK_BYTES)
        timeline.blocks.append(self._block)
        self.journal.active = timeline.id

    def _seal(self) -> None:
        """Compress the chunk that is being drafted, and add it to the segment."""
        chunk = self._chunk
        if chunk is None or (draft := chunk.draft) is None:
            return
        assert self._block is not None
        self._block.seal(self._write(self._packer.chunk(chunk.first, chunk.last, draft)))
        self._chunk = None

    def _open_segment(self) -> Segment:
        segment = self.store.new_segment()
        segment.append(opening_records(self.journal))
        self.journal.segments.append(segment)
        return segment

    def _write(self, record: bytes) -> int:
        if self.journal.also:
            self.journal.also.append(record)
        return self._segment.append(record)


def opening_records(journal: Journal, view: SavedView | None = None) -> bytes:
    """The records that a file needs before its first keyframe, to be a recording on its own."""
    found = []
    if journal.packed_world:
        found.append(records.encode(RecordType.HEADER, journal.header, [journal.packed_world]))
    found += [
        records.encode(RecordType.TIMELINE, each.origin)
        for each in journal.timelines_by_id.values()
    ]
    found += [records.encode(RecordType.BRAIN, brain) for brain in journal.brains.values()]
    if view := view or journal.view:
        found.append(records.encode(RecordType.VIEW, view))
    return records.PREAMBLE + b"".join(found)
