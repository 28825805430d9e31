"""A block is a full frame, and the chunks of ticks that follow it. Both stay on disk."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass, field

import zstandard
from msgspec import msgpack

from mmos_tui.history import records
from mmos_tui.history.schema import Changes, Entities, Happenings, Involved, Keyframe
from mmos_tui.history.segment import Segment

_INVOLVED = msgpack.Decoder(Involved)
_HAPPENINGS = msgpack.Decoder(Happenings)
_CHANGES = msgpack.Decoder(Changes)
_ENTITIES = msgpack.Decoder(Entities)
_KEPT_DECODED = 12


def dictionary_of(keyframe: bytes) -> zstandard.ZstdCompressionDict:
    """Changed entities are packed against their keyframe, from which most differ but little."""
    return zstandard.ZstdCompressionDict(keyframe, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


@dataclass(slots=True)
class Draft:
    """The contents of a chunk that is still being written."""

    happenings: Happenings = field(default_factory=lambda: Happenings([], {}))
    changes: Changes = field(default_factory=list)
    marks: list[tuple[int, int, int]] = field(default_factory=list)
    byte_count: int = 0


@dataclass(slots=True, eq=False)
class Chunk:
    segment: Segment
    first: int
    last: int
    offset: int = 0
    draft: Draft | None = None

    def may_hold(self, kinds: Collection[str] | None, actor: int | None) -> bool:
        """False if it surely has no event of those kinds that mentions that actor."""
        if self.draft or self in _decoded or (kinds is None and actor is None):
            return True
        involved = records.decode(_INVOLVED, records.unpack(self._part(0)))
        return any(
            actor is None or actor in actors
            for kind, actors in involved.items()
            if kinds is None or kind in kinds
        )

    def happenings(self) -> Happenings:
        if self.draft:
            return self.draft.happenings
        known = _decoded.pop(self, None)
        return self.keep(known or records.decode(_HAPPENINGS, records.unpack(self._part(1))))

    def keep(self, happenings: Happenings) -> Happenings:
        """The events that were last read or written are the likeliest to be read next."""
        _decoded[self] = happenings
        if len(_decoded) > _KEPT_DECODED:
            _decoded.popitem(last=False)
        return happenings

    def changes(self, dictionary: zstandard.ZstdCompressionDict) -> Changes:
        if self.draft:
            return self.draft.changes
        return records.decode(_CHANGES, records.unpack(self._part(2), dictionary))

    def _part(self, index: int) -> bytes:
        return records.read_at(self.segment, self.offset).parts[index]


_decoded: OrderedDict[Chunk, Happenings] = OrderedDict()


@dataclass(slots=True, eq=False)
class Block:
    segment: Segment
    offset: int
    keyframe: Keyframe
    chunks: list[Chunk] = field(default_factory=list)

    @property
    def first(self) -> int:
        return self.keyframe.tick

    @property
    def last(self) -> int:
        return self.chunks[-1].last if self.chunks else self.keyframe.tick

    def unpack(self) -> tuple[Entities, zstandard.ZstdCompressionDict]:
        packed = records.unpack(records.read_at(self.segment, self.offset).parts[0])
        return records.decode(_ENTITIES, packed), dictionary_of(packed)
