"""Decodes the events of a chunk: all of them, or only some kinds."""

from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any, get_args

from msgspec import Raw, Struct, defstruct, msgpack

from mmos_tui.history.format.packing import RecordingError, decode
from mmos_tui.history.format.schema import ChunkEvents
from mmos_tui.model.events import EVENT_TYPES, AnyEvent

_CLASSES: dict[str, type] = {each.__struct_config__.tag: each for each in get_args(AnyEvent)}


class _Skipped(Struct, tag_field="kind", gc=False):
    """Takes the place of an event that is not wanted. It has no fields, so it costs little."""

    kind = None


class _Tag(Struct):
    kind: str


class _Undecoded(Struct, array_like=True):
    events: list[Raw]
    names: dict[int, str]


_ALL = msgpack.Decoder(ChunkEvents)
_UNDECODED = msgpack.Decoder(_Undecoded)
_TAG = msgpack.Decoder(_Tag)
_EVENT: "msgpack.Decoder[AnyEvent]" = msgpack.Decoder(AnyEvent)


def decode_events(data: bytes, kinds: frozenset[str] | None = None) -> ChunkEvents:
    """With `kinds`, an event of another kind may come as a stand-in whose `kind` is None."""
    try:
        events: ChunkEvents = decode(_ALL if kinds is None else _decoder_of(kinds), data)
    except RecordingError:
        # A later release may have added kinds of event. Decode one by one, and leave those out.
        undecoded = decode(_UNDECODED, data)
        known = [event for event in undecoded.events if decode(_TAG, event).kind in _CLASSES]
        return ChunkEvents([decode(_EVENT, event) for event in known], undecoded.names)
    return events


@lru_cache(32)
def _decoder_of(kinds: frozenset[str]) -> "msgpack.Decoder[Any]":
    # A feed's events are always decoded, since their kind is not their tag.
    classes = [
        _stand_in(tag) if tag in EVENT_TYPES and tag not in kinds else each
        for tag, each in _CLASSES.items()
    ]
    any_event: Any = reduce(or_, classes)
    fields = [("events", list[any_event]), ("names", dict[int, str])]
    return msgpack.Decoder(defstruct("SomeEvents", fields, array_like=True))


@cache
def _stand_in(tag: str) -> type:
    return defstruct("Skipped", [], bases=(_Skipped,), tag=tag)
