"""Events as the JSON that users see, and the first place where two plain values differ."""

import re
from typing import Any, NamedTuple

import msgspec

from mmos_tui.model.events import AnyEvent
from mmos_tui.model.feed import GameEvent

_JSON = msgspec.json.Encoder()
# JSON may hold these as they are, but a terminal would act on them: the C1 controls, line
# separators and direction overrides.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _escaped(json: bytes) -> bytes:
    if json.isascii() and b"\x7f" not in json:
        return json
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.decode()).encode()


def _ordered(event: AnyEvent) -> dict[str, Any]:
    if type(event) is GameEvent:
        ids = {"actor": event.actor, "target": event.target}
        named = {name: actor for name, actor in ids.items() if actor is not None}
        return {"tick": event.tick, "seq": event.seq, "kind": event.kind, **named, **event.fields}
    return {"tick": event.tick, "seq": event.seq, **msgspec.to_builtins(event)}


def json_lines(events: list[AnyEvent]) -> bytes:
    return _escaped(_JSON.encode_lines([_ordered(event) for event in events]))


def plain(value: object) -> Any:
    """Return a value as it would be read back from JSON."""
    return msgspec.json.decode(_JSON.encode(value))


def plain_event(event: AnyEvent) -> dict[str, Any]:
    values: dict[str, Any] = plain(_ordered(event))
    return values


def shown(value: object) -> str:
    """Any plain value as JSON on one line, which is safe to print."""
    return "NaN" if value != value else _escaped(_JSON.encode(value)).decode()


def same(one: object, other: object) -> bool:
    """Whether two values are equal, if NaN counts as equal to itself."""
    return one == other or repr(one) == repr(other)


def event_words(event: AnyEvent) -> str:
    """Return an event's kind and its own fields, on one line."""
    left_out = ("tick", "seq", "kind", "actor", "trace")
    fields = [f"{k}={shown(v)}" for k, v in plain_event(event).items() if k not in left_out]
    return " ".join([event.kind, *fields])


class Mismatch(NamedTuple):
    """The place where two values differ, and what each of them has there."""

    path: str  # such as stack[0].label
    one: Any
    other: Any


def first_mismatch(one: Any, other: Any, *, path: str = "") -> Mismatch | None:
    """Find the first difference between two plain values. A missing key counts as None."""
    if same(one, other):
        return None
    if isinstance(one, dict) and isinstance(other, dict):
        parts = [(one.get(k), other.get(k), f"{path}.{k}".lstrip(".")) for k in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        parts = [(a, b, f"{path}[{i}]") for i, (a, b) in enumerate(zip(one, other, strict=False))]
    else:
        parts = []
    inner = (first_mismatch(a, b, path=at) for a, b, at in parts)
    return next(filter(None, inner), Mismatch(path, one, other))
