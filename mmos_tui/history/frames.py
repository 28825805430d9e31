"""Rebuilds the frame for a tick, decoding only the entities that differ from the last one read."""

from msgspec import Raw, msgpack

from mmos_tui.history import records
from mmos_tui.history.blocks import Block, dictionary_of
from mmos_tui.history.schema import Changes, Entities
from mmos_tui.model.entities import Entity
from mmos_tui.model.frame import Frame

GONE = Raw(msgpack.encode(None))
ENTITY: "msgpack.Decoder[Entity]" = msgpack.Decoder(Entity)


class FrameReader:
    """The frames that it returns share their entities, and nobody may change them."""

    def __init__(self) -> None:
        self._block: Block | None = None
        self._keyframe: Entities = {}
        self._dictionary = dictionary_of(b"")
        self._unpacked: list[Changes] = []
        self._chunk = self._entry = 0  # the next change to apply
        self._packed: Entities = {}
        self._frame = Frame(-1, {})

    def read(self, block: Block, tick: int) -> Frame:
        try:
            if block is self._block and tick >= self._frame.tick:
                self._move_on(block, tick)
            else:
                self._start_over(block, tick)
        except records.RecordingError:
            self._block, self._packed = None, {}
            raise
        return self._frame

    def _move_on(self, block: Block, tick: int) -> None:
        changes = self._changes_up_to(block, tick)
        if not changes and tick == self._frame.tick:
            return
        entities = self._frame.entities.copy() if changes else self._frame.entities
        for key, packed in changes.items():
            if packed == GONE:
                entities.pop(key, None)
                self._packed.pop(key, None)
            else:
                entities[key] = records.decode(ENTITY, packed)
                self._packed[key] = packed
        self._frame = Frame(tick, entities)

    def _start_over(self, block: Block, tick: int) -> None:
        if block is not self._block:
            self._keyframe, self._dictionary = block.unpack()
            self._block, self._unpacked = block, []
        self._chunk = self._entry = 0
        was_packed, known = self._packed, self._frame.entities
        merged = self._keyframe | self._changes_up_to(block, tick)
        self._packed = {key: packed for key, packed in merged.items() if packed != GONE}
        entities = {
            key: known[key] if was_packed.get(key) == packed else records.decode(ENTITY, packed)
            for key, packed in self._packed.items()
        }
        self._frame = Frame(tick, entities)

    def _changes_up_to(self, block: Block, tick: int) -> Entities:
        merged: Entities = {}
        chunks = block.chunks
        while self._chunk < len(chunks) and chunks[self._chunk].first <= tick:
            if self._chunk == len(self._unpacked):
                self._unpacked.append(chunks[self._chunk].changes(self._dictionary))
            entries = self._unpacked[self._chunk]
            while self._entry < len(entries) and entries[self._entry][0] <= tick:
                merged.update(entries[self._entry][1])
                self._entry += 1
            # The last chunk may still grow.
            if self._entry < len(entries) or self._chunk == len(chunks) - 1:
                break
            self._chunk, self._entry = self._chunk + 1, 0
        return merged
