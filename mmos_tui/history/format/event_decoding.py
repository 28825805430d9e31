"""Decodes the events of a chunk: all of each, or only what a reader wants."""

from collections.abc import Collection
from functools import cache, lru_cache, reduce
from itertools import compress
from operator import or_
from typing import Any, get_args

from msgspec import Raw, Struct, defstruct, field, msgpack

from mmos_tui.history.format.packing import RecordingError, decode
from mmos_tui.history.format.schema import ChunkEvents
from mmos_tui.model.events import EVENT_TYPES, AnyEvent

TRACE_FIELDS = ("trace", "mob_trace")

_CLASSES: dict[str, type] = {each.__struct_config__.tag: each for each in get_args(AnyEvent)}

TRACED_CLASSES = frozenset(
    each for each in get_args(AnyEvent) if set(TRACE_FIELDS) & set(each.__struct_fields__)
)


class _Skipped(Struct, tag_field="kind", gc=False):
    """Takes the place of an event that is not wanted. It has no fields, so it costs little."""

    kind = None


class _Tag(Struct):
    kind: str


class _Undecoded(Struct, array_like=True):
    events: list[Raw]
    names: dict[int, str]


_UNDECODED = msgpack.Decoder(_Undecoded)
_TAG = msgpack.Decoder(_Tag)
_EVENT: "msgpack.Decoder[AnyEvent]" = msgpack.Decoder(AnyEvent)


def decode_events(
    data: bytes, kinds: Collection[str] | None = None, traces: bool = True
) -> ChunkEvents:
    """With `kinds`, an event of another kind may come as a stand-in whose `kind` is None.

    Without `traces`, each trace may come empty. They take two thirds of the time to decode.
    """
    try:
        decoder = _decoder_of(None if kinds is None else frozenset(kinds), traces)
        found: ChunkEvents = decode(decoder, data)
    except RecordingError:
        # A later release may have added kinds of event. Decode one by one, and leave those out.
        undecoded = decode(_UNDECODED, data)
        known = [event for event in undecoded.events if decode(_TAG, event).kind in _CLASSES]
        return ChunkEvents([decode(_EVENT, event) for event in known], undecoded.names)
    if not traces:
        # Callers compare classes with `is`, so each event gets its own class back.
        originals = {_without_traces(each): each for each in TRACED_CLASSES}
        for event in compress(found.events, map(originals.get, map(type, found.events))):
            event.__class__ = originals[type(event)]
    return found


@lru_cache(32)
def _decoder_of(kinds: frozenset[str] | None, traces: bool) -> "msgpack.Decoder[Any]":
    def class_for(tag: str) -> type:
        # A feed's events are always decoded, since their kind is not their tag.
        if kinds is not None and tag not in kinds and tag in EVENT_TYPES:
            return defstruct("Skipped", [], bases=(_Skipped,), tag=tag)
        return _CLASSES[tag] if traces else _without_traces(_CLASSES[tag])

    any_event: Any = reduce(or_, map(class_for, _CLASSES))
    fields = [("events", list[any_event]), ("names", dict[int, str])]
    return msgpack.Decoder(defstruct("SomeEvents", fields, array_like=True))


@cache
def _without_traces(event_class: Any) -> Any:
    """A subclass that looks for its traces under keys that are never stored, and so skips them."""
    names = [name for name in TRACE_FIELDS if name in event_class.__struct_fields__]
    if not names:
        return event_class
    fields = [(name, tuple, field(default=(), name=f"unread {name}")) for name in names]
    tag = event_class.__struct_config__.tag
    return defstruct(event_class.__name__, fields, bases=(event_class,), tag=tag, kw_only=True)
