"""Rebuilds the frame for a tick from a block's keyframe and the changes that follow it."""

from collections.abc import Iterator, Mapping
from typing import cast

from msgspec import Raw, msgpack

from mmos_tui.history.format.blocks import Block, States, states_of
from mmos_tui.history.format.packing import RecordingError, damage, decode
from mmos_tui.history.format.schema import Entities
from mmos_tui.model.entities import Entity, Setup
from mmos_tui.model.frame import Frame

GONE = Raw(msgpack.encode(None))
ENTITY: "msgpack.Decoder[Entity]" = msgpack.Decoder(Entity)


class _Cursor:
    """A place in one block's changes, which moves only forwards."""

    def __init__(self, block: Block) -> None:
        self.states: States = states_of(block)
        self._chunk = self._entry = 0  # the next change to apply

    def apply_up_to(self, tick: int, entities: Entities) -> Entities:
        """Put the changes from here to that tick into `entities`, and return it."""
        states = self.states
        chunks = states.block.chunks
        while self._chunk < len(chunks) and chunks[self._chunk].first <= tick:
            entries = states.changes(self._chunk)
            while self._entry < len(entries) and entries[self._entry][0] <= tick:
                entities.update(entries[self._entry][1])
                self._entry += 1
            # The last chunk may still grow.
            if self._entry < len(entries) or self._chunk == len(chunks) - 1:
                break
            self._chunk, self._entry = self._chunk + 1, 0
        return entities


class FrameReader:
    """Reads whole frames, decoding only the entities that differ from the last one read.

    It is fastest going forwards. Its frames share their entities, so nobody may change them.
    """

    def __init__(self) -> None:
        self._cursor: _Cursor | None = None
        self._packed: Entities = {}
        self._frame = Frame(-1, {})

    @property
    def packed(self) -> Entities:
        """The entities of the frame last read, as they are stored."""
        return self._packed

    def read(self, block: Block, tick: int) -> Frame:
        cursor = self._cursor
        try:
            if cursor and cursor.states.block is block and tick >= self._frame.tick:
                self._move_on(cursor.apply_up_to(tick, {}), tick)
            else:
                cursor = self._cursor = _Cursor(block)
                self._start_over(cursor.apply_up_to(tick, cursor.states.keyframe.copy()), tick)
            if type(self._frame.entities.get(0)) is not Setup:
                raise damage("a frame has no setup")
        except RecordingError:
            self._cursor, self._packed = None, {}
            raise
        return self._frame

    def _move_on(self, changes: Entities, tick: int) -> None:
        if not changes and tick == self._frame.tick:
            return
        entities = self._frame.entities.copy() if changes else self._frame.entities
        for key, packed in changes.items():
            if packed == GONE:
                entities.pop(key, None)
                self._packed.pop(key, None)
            else:
                entities[key] = decode(ENTITY, packed)
                self._packed[key] = packed
        self._frame = Frame(tick, entities)

    def _start_over(self, stored: Entities, tick: int) -> None:
        was_packed, known = self._packed, self._frame.entities
        self._packed = {key: packed for key, packed in stored.items() if packed != GONE}
        entities = {
            key: known[key] if was_packed.get(key) == packed else decode(ENTITY, packed)
            for key, packed in self._packed.items()
        }
        self._frame = Frame(tick, entities)


class LazyFrameReader:
    """Reads frames that decode an entity only when it is looked up by its id.

    Use it in place of a `FrameReader` to look at a few entities on many ticks. A frame from it is
    valid only until the next is read, though the entities taken from that frame stay valid.
    """

    def __init__(self) -> None:
        self._cursor: _Cursor | None = None
        self._entities = _LazyEntities({})
        self._tick = -1

    def read(self, block: Block, tick: int) -> Frame:
        cursor = self._cursor
        if not cursor or cursor.states.block is not block or tick < self._tick:
            cursor = self._cursor = _Cursor(block)
            self._entities = _LazyEntities(cursor.states.keyframe.copy())
        self._tick = tick
        cursor.apply_up_to(tick, self._entities.packed)
        return Frame(tick, cast("dict[int, Entity]", self._entities))


class _LazyEntities(Mapping[int, Entity]):
    """A frame's entities by id. Each is decoded on first use, and again only once it changes."""

    def __init__(self, packed: Entities) -> None:
        self.packed = packed
        self._decoded: dict[int, tuple[Raw, Entity | None]] = {}

    def get(self, key: int, default: None = None) -> Entity | None:  # type: ignore[override]
        packed = self.packed.get(key, GONE)
        known = self._decoded.get(key)
        if known is None or known[0] is not packed:
            known = self._decoded[key] = packed, unpack_entity(packed)
        return known[1]

    def __getitem__(self, key: int) -> Entity:
        if (entity := self.get(key)) is None:
            raise KeyError(key)
        return entity

    def __iter__(self) -> Iterator[int]:
        return (key for key, packed in self.packed.items() if packed != GONE)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def unpack_entity(packed: Raw) -> Entity | None:
    """Decode a stored entity. Returns None for the mark that says it is gone."""
    return None if packed == GONE else decode(ENTITY, packed)
