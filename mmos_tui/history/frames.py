"""Rebuilds the frame for a tick, decoding only the entities that differ from the last one read."""

from msgspec import Raw, msgpack

from mmos_tui.history.format.blocks import Block, States
from mmos_tui.history.format.packing import RecordingError, damage, decode
from mmos_tui.history.format.schema import Entities
from mmos_tui.model.entities import Entity, Setup
from mmos_tui.model.frame import Frame

GONE = Raw(msgpack.encode(None))
ENTITY: "msgpack.Decoder[Entity]" = msgpack.Decoder(Entity)


class FrameReader:
    """The frames that it returns share their entities, and nobody may change them."""

    def __init__(self) -> None:
        self._states: States | None = None
        self._chunk = self._entry = 0  # the next change to apply
        self._packed: Entities = {}
        self._frame = Frame(-1, {})

    @property
    def packed(self) -> Entities:
        """The entities of the frame last read, as they are stored."""
        return self._packed

    def read(self, block: Block, tick: int) -> Frame:
        try:
            if self._states is None or self._states.block is not block:
                self._states = States(block)
                self._start_over(self._states, tick)
            elif tick < self._frame.tick:
                self._start_over(self._states, tick)
            else:
                self._move_on(self._states, tick)
            if type(self._frame.entities.get(0)) is not Setup:
                raise damage("a frame has no setup")
        except RecordingError:
            self._states, self._packed = None, {}
            raise
        return self._frame

    def _move_on(self, states: States, tick: int) -> None:
        changes = self._changes_up_to(states, tick)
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

    def _start_over(self, states: States, tick: int) -> None:
        self._chunk = self._entry = 0
        was_packed, known = self._packed, self._frame.entities
        merged = states.keyframe | self._changes_up_to(states, tick)
        self._packed = {key: packed for key, packed in merged.items() if packed != GONE}
        entities = {
            key: known[key] if was_packed.get(key) == packed else decode(ENTITY, packed)
            for key, packed in self._packed.items()
        }
        self._frame = Frame(tick, entities)

    def _changes_up_to(self, states: States, tick: int) -> Entities:
        merged: Entities = {}
        chunks = states.block.chunks
        while self._chunk < len(chunks) and chunks[self._chunk].first <= tick:
            entries = states.changes(self._chunk)
            while self._entry < len(entries) and entries[self._entry][0] <= tick:
                merged.update(entries[self._entry][1])
                self._entry += 1
            # The last chunk may still grow.
            if self._entry < len(entries) or self._chunk == len(chunks) - 1:
                break
            self._chunk, self._entry = self._chunk + 1, 0
        return merged
