"""Rebuilds the frame for a tick from a block's keyframe and the changes that follow it."""

from collections.abc import Iterator, Mapping

from msgspec import msgpack

from mmos_tui.history.format.blocks import Block, States, states_of
from mmos_tui.history.format.packing import RecordingError, damage, decode
from mmos_tui.history.format.schema import GONE, Entities
from mmos_tui.model.entities import Entity, Setup
from mmos_tui.model.frame import Frame

ENTITY: "msgpack.Decoder[Entity]" = msgpack.Decoder(Entity)
_ENTITY_OR_GONE: "msgpack.Decoder[Entity | None]" = msgpack.Decoder(Entity | None)

# By id: the count of changes in the frame where it was last looked up, its bytes, and the entity.
_Decoded = dict[int, tuple[int, bytes | None, Entity | None]]
_NOT_SEEN = (-1, None, None)


class FrameReader:
    """Reads whole frames, decoding only the entities that differ from the last one read.

    It is fastest going forwards. Its frames share their entities, so nobody may change them.
    """

    def __init__(self) -> None:
        self._states: States | None = None
        self._applied = 0  # how many of its changes the last frame includes
        self.packed: Entities = {}  # the entities of the frame last read, as they are stored
        self._frame = Frame(-1, {})

    def read(self, block: Block, tick: int) -> Frame:
        states, applied = self._states, self._applied
        try:
            if states is None or states.block is not block:
                states, applied = states_of(block), -1
            count = states.count_up_to(tick)
            if 0 <= applied <= count:
                self._move_on(_merged({}, states.changes[applied:count]), tick)
            else:
                self._start_over(_merged(states.keyframe, states.changes[:count]), tick)
            self._states, self._applied = states, count
            if type(self._frame.entities.get(0)) is not Setup:
                raise damage("a frame has no setup")
        except (RecordingError, MemoryError):
            self._states, self.packed = None, {}
            raise
        return self._frame

    def _move_on(self, changes: Entities, tick: int) -> None:
        if not changes and tick == self._frame.tick:
            return
        entities = self._frame.entities.copy() if changes else self._frame.entities
        for key, packed in changes.items():
            if packed == GONE:
                entities.pop(key, None)
                self.packed.pop(key, None)
            else:
                entities[key] = decode(ENTITY, packed)
                self.packed[key] = packed
        self._frame = Frame(tick, entities)

    def _start_over(self, stored: Entities, tick: int) -> None:
        was_packed, known = self.packed, self._frame.entities
        self.packed = {key: packed for key, packed in stored.items() if packed != GONE}
        entities = {
            key: known[key] if was_packed.get(key) == packed else decode(ENTITY, packed)
            for key, packed in self.packed.items()
        }
        self._frame = Frame(tick, entities)


class LazyFrameReader:
    """Reads frames that decode an entity only when it is looked up by its id.

    Use it in place of a `FrameReader` to look at a few entities on many ticks, in any order.
    """

    def __init__(self) -> None:
        self._states: States | None = None
        self._decoded: _Decoded = {}

    def read(self, block: Block, tick: int) -> Frame:
        states = self._states
        if states is None or states.block is not block:
            states = self._states = states_of(block)
            self._decoded = {}
        entities = _LazyEntities(states, states.count_up_to(tick), self._decoded)
        return Frame(tick, entities)  # type: ignore[arg-type]  # nobody changes a stored frame


class _LazyEntities(Mapping[int, Entity]):
    """The entities of one frame, by id."""

    __slots__ = ("_count", "_decoded", "_states")

    def __init__(self, states: States, count: int, decoded: _Decoded) -> None:
        self._states, self._count, self._decoded = states, count, decoded

    def get(self, key: int, default: None = None) -> Entity | None:  # type: ignore[override]
        count, changes = self._count, self._states.changes
        seen_at, was_packed, entity = self._decoded.get(key, _NOT_SEEN)
        # What was found for an earlier frame still holds, unless it has changed since.
        searched = seen_at if 0 <= seen_at <= count else 0
        index = count - 1
        while index >= searched and key not in changes[index]:
            index -= 1
        if index >= searched:
            packed = changes[index][key]
        elif searched and was_packed:
            packed = was_packed
        else:
            packed = self._states.keyframe.get(key, GONE)
        if packed is not was_packed:
            entity = decode(_ENTITY_OR_GONE, packed)
        self._decoded[key] = count, packed, entity
        return entity

    def __getitem__(self, key: int) -> Entity:
        if (entity := self.get(key)) is None:
            raise KeyError(key)
        return entity

    def __iter__(self) -> Iterator[int]:
        stored = _merged(self._states.keyframe, self._states.changes[: self._count])
        return (key for key, packed in stored.items() if packed != GONE)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _merged(start: Entities, changes: list[Entities]) -> Entities:
    merged = start.copy()
    for entities in changes:
        merged.update(entities)
    return merged


def unpack_entity(packed: bytes) -> Entity | None:
    """Decode a stored entity. Returns None for the mark that says it is gone."""
    return decode(_ENTITY_OR_GONE, packed)
