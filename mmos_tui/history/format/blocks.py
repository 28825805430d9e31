"""A block is a full frame, and the chunks of ticks that follow it. Both stay on disk."""

from __future__ import annotations

from bisect import bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from weakref import ref

from msgspec import Raw, msgpack

from mmos_tui.history.format import records
from mmos_tui.history.format.event_decoding import decode_events
from mmos_tui.history.format.packing import Packer, RecordingError, Unpacker, decode
from mmos_tui.history.format.schema import (
    Changes,
    ChunkEvents,
    ChunkHead,
    Entities,
    Involved,
    Keyframe,
    RecordType,
)
from mmos_tui.history.format.segment import Segment
from mmos_tui.model.events import other_id

EVENTS_PART, CHANGES_PART = 0, 1
_KEPT_DECODED = 12
_KEPT_UNPACKED = 4


_HEAD = msgpack.Decoder(ChunkHead)
_INVOLVED = msgpack.Decoder(Involved)
_CHANGES = msgpack.Decoder(Changes)
_ENTITIES = msgpack.Decoder(Entities)
_VERSION_1_ENTITIES = msgpack.Decoder(dict[int, Raw])
_VERSION_1_CHANGES = msgpack.Decoder(list[tuple[int, dict[int, Raw]]])
_FIRST = attrgetter("first")


@dataclass(slots=True)
class Draft:
    """The contents of a chunk that is still being written."""

    chunk_events: ChunkEvents = field(default_factory=lambda: ChunkEvents([], {}))
    changes: Changes = field(default_factory=list)
    marks: list[tuple[int, int, int]] = field(default_factory=list)
    ticks: list[int] = field(default_factory=list)
    byte_count: int = 0


@dataclass(slots=True, eq=False)
class Chunk:
    """Where a short run of ticks is stored: at an offset in its block's file, or in a draft."""

    first: int
    last: int
    offset: int = 0
    skips_ticks: bool = False
    draft: Draft | None = None

    def keep(self, chunk_events: ChunkEvents) -> ChunkEvents:
        """Cache its decoded events, since those last read or written are often read again."""
        _decoded[self] = chunk_events
        if len(_decoded) > _KEPT_DECODED:
            _decoded.popitem(last=False)
        return chunk_events


_decoded: OrderedDict[Chunk, ChunkEvents] = OrderedDict()


@dataclass(slots=True, eq=False)
class Block:
    """The index of one keyframe and its chunks. It reads their contents when asked."""

    segment: Segment
    offset: int
    keyframe: Keyframe
    chunks: list[Chunk] = field(default_factory=list)
    mark_count: int = 0
    first: int = field(init=False)
    unpacked: ref[States] | None = None  # for as long as any reader holds them

    def __post_init__(self) -> None:
        self.first = self.keyframe.tick

    @property
    def last(self) -> int:
        return self.chunks[-1].last if self.chunks else self.keyframe.tick

    def seal(self, offset: int) -> None:
        """Let go of its newest chunk's draft, which has been written at that offset."""
        chunk = self.chunks[-1]
        assert chunk.draft is not None
        chunk.keep(chunk.draft.chunk_events)
        if self.unpacked and (states := self.unpacked()):
            states.keep_up()
        chunk.offset, chunk.draft = offset, None

    def head(self, number: int) -> ChunkHead:
        record = records.read_at(self.segment, self.chunks[number].offset)
        return decode(_HEAD, record.contents().head)

    def ticks(self, number: int) -> Sequence[int]:
        """The ticks of that chunk that the game reported."""
        chunk = self.chunks[number]
        if chunk.skips_ticks:
            return (chunk.draft or self.head(number)).ticks or ()
        return range(chunk.first, chunk.last + 1)

    def involved(self, number: int) -> Involved:
        """For each kind of event in that chunk, the actors that such events mention."""
        draft = self.chunks[number].draft
        return _involved_in(draft) if draft else decode(_INVOLVED, self.head(number).involved)

    def may_hold(self, number: int, kinds: Collection[str] | None, actor: int | None) -> bool:
        """False if that chunk surely has no event of those kinds that mentions that actor."""
        chunk = self.chunks[number]
        if chunk.draft or chunk in _decoded or (kinds is None and actor is None):
            return True
        return any(
            actor is None or actor in actors
            for kind, actors in self.involved(number).items()
            if kinds is None or kind in kinds
        )

    def chunk_events(self, number: int) -> ChunkEvents:
        """All the events of a chunk. The last few chunks that were read stay decoded."""
        chunk = self.chunks[number]
        if chunk.draft:
            return chunk.draft.chunk_events
        known = _decoded.pop(chunk, None)
        return chunk.keep(known if known is not None else decode_events(_events_of(self)[number]))

    def some_events(self, number: int, kinds: Collection[str] | None, traces: bool) -> ChunkEvents:
        """At least a chunk's events of those kinds. It decodes no more, and keeps nothing."""
        chunk = self.chunks[number]
        if chunk.draft or chunk in _decoded:
            return self.chunk_events(number)
        return decode_events(_events_of(self)[number], kinds, traces)


def _involved_in(draft: Draft) -> Involved:
    by_kind: dict[str, set[int | None]] = defaultdict(set)
    for event in draft.chunk_events.events:
        actors = by_kind[event.kind]
        actors.add(event.actor)
        actors.add(other_id(event))
    return {kind: sorted(filter(None, actors)) for kind, actors in by_kind.items()}


class _Stream:
    """One part of each of a block's chunks, unpacked as far as it has been asked for."""

    def __init__(self, block: Block, part: int) -> None:
        self._block, self._part = block, part
        self._unpacker = Unpacker()
        self._unpacked: list[bytes] = []
        self._failure: RecordingError | MemoryError | None = None

    def __getitem__(self, number: int) -> bytes:
        while len(self._unpacked) <= number:
            offset = self._block.chunks[len(self._unpacked)].offset
            self._unpacked.append(self.unpack(offset, self._part))
        return self._unpacked[number]

    def unpack(self, offset: int, part: int) -> bytes:
        if self._failure:  # after an error, the decompressor cannot go on
            raise copy(self._failure)
        parts = records.read_at(self._block.segment, offset).contents().parts
        try:
            return self._unpacker.unpack(parts[part])
        except (RecordingError, MemoryError) as error:
            self._failure = copy(error)  # without its traceback, which holds what was unpacked
            raise


@lru_cache(_KEPT_UNPACKED)
def _events_of(block: Block) -> _Stream:
    return _Stream(block, EVENTS_PART)


# Version 1 stored each entity in place, with no wrapping. An excerpt copies blocks as they are,
# so one file can hold both forms.


def _decode_entities(data: bytes) -> Entities:
    try:
        return decode(_ENTITIES, data)
    except RecordingError:
        return _wrapped(decode(_VERSION_1_ENTITIES, data))


def _decode_changes(data: bytes) -> Changes:
    try:
        return decode(_CHANGES, data)
    except RecordingError:
        return [(tick, _wrapped(entities)) for tick, entities in decode(_VERSION_1_CHANGES, data)]


def _wrapped(entities: dict[int, Raw]) -> Entities:
    return {key: bytes(packed) for key, packed in entities.items()}


class States:
    """A block's keyframe and the changes since, unpacked as far as they have been asked for.

    The entities stay undecoded.
    """

    def __init__(self, block: Block) -> None:
        self.block = block
        self._stream = _Stream(block, CHANGES_PART)
        self.keyframe = _decode_entities(self._stream.unpack(block.offset, 0))
        self.ticks: list[int] = []
        self.changes: list[Entities] = []  # one for each of `ticks`
        self._by_chunk: list[Changes] = []
        self._taken = 0  # how many entries of the last of those are in `changes`

    def of_chunk(self, number: int) -> Changes:
        while len(self._by_chunk) <= number:
            self._take_entries()
            index = len(self._by_chunk)
            draft = self.block.chunks[index].draft
            self._by_chunk.append(draft.changes if draft else _decode_changes(self._stream[index]))
            self._taken = 0
        return self._by_chunk[number]

    def count_up_to(self, tick: int) -> int:
        """How many of `changes` lead from the keyframe to the frame after that tick."""
        if not self.ticks or self.ticks[-1] <= tick:
            if count := bisect_right(self.block.chunks, tick, key=_FIRST):
                self.of_chunk(count - 1)
            self._take_entries()
        return bisect_right(self.ticks, tick)

    def keep_up(self) -> None:
        """Take the newest chunk from its draft, if it is next.

        Once it is packed, it could be read only by unpacking every chunk before it.
        """
        if len(self._by_chunk) == len(self.block.chunks) - 1:
            self.of_chunk(len(self._by_chunk))

    def _take_entries(self) -> None:
        """The newest chunk may be a draft, which grows between two calls."""
        if self._by_chunk and (entries := self._by_chunk[-1][self._taken :]):
            self.ticks += [tick for tick, _ in entries]
            self.changes += [entities for _, entities in entries]
            self._taken += len(entries)


@lru_cache(_KEPT_UNPACKED)
def states_of(block: Block) -> States:
    """Readers that are near each other in time share the work of unpacking."""
    states = (block.unpacked and block.unpacked()) or States(block)
    block.unpacked = ref(states)
    return states


class BlockPacker:
    """Makes the records of one block after another."""

    def __init__(self, is_feed: bool = False) -> None:
        # Level 2 packs a feed's actors both faster and smaller, but not the built-in game's.
        self._events, self._states = Packer(), Packer(level=2) if is_feed else Packer()
        self._timeline = self._tick = self._count = 0

    @property
    def size(self) -> int:
        """What the present block would unpack to."""
        return self._events.size + self._states.size

    def keyframe(self, keyframe: Keyframe, entities: Entities) -> bytes:
        self._events.restart()
        self._states.restart()
        self._timeline, self._tick, self._count = keyframe.timeline, keyframe.tick, 0
        return records.encode(RecordType.KEYFRAME, keyframe, [self._states.pack(entities)])

    def chunk(self, first: int, last: int, draft: Draft) -> bytes:
        involved = Raw(msgpack.encode(_involved_in(draft)))
        ticks = draft.ticks if len(draft.ticks) <= last - first else None
        head = ChunkHead(
            self._timeline, self._tick, self._count, first, last, draft.marks, involved, ticks
        )
        self._count += 1
        parts = [self._events.pack(draft.chunk_events), self._states.pack(draft.changes)]
        return records.encode(RecordType.CHUNK, head, parts)
