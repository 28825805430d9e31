"""Events as the JSON that users see, and the first place where two plain values differ."""

from typing import Any, NamedTuple

import msgspec

from mmos_tui.model.events import AnyEvent

_JSON = msgspec.json.Encoder()


def _ordered(event: AnyEvent) -> dict[str, Any]:
    return {"tick": event.tick, "seq": event.seq, **msgspec.to_builtins(event)}


def json_lines(events: list[AnyEvent]) -> bytes:
    return _JSON.encode_lines([_ordered(event) for event in events])


def plain(value: object) -> Any:
    """As it reads back from JSON."""
    return msgspec.json.decode(_JSON.encode(value))


def plain_event(event: AnyEvent) -> dict[str, Any]:
    values: dict[str, Any] = plain(_ordered(event))
    return values


def shown(value: object) -> str:
    return _JSON.encode(value).decode()


def event_words(event: AnyEvent) -> str:
    """Its kind and its own fields, on one line."""
    left_out = ("tick", "seq", "kind", "actor", "trace")
    fields = [f"{k}={shown(v)}" for k, v in plain_event(event).items() if k not in left_out]
    return " ".join([event.kind, *fields])


class Mismatch(NamedTuple):
    path: str  # such as stack[0].label
    one: Any
    other: Any


def first_mismatch(one: Any, other: Any, *, path: str = "") -> Mismatch | None:
    """What one side lacks counts as None."""
    if one == other:
        return None
    if isinstance(one, dict) and isinstance(other, dict):
        parts = [(one.get(k), other.get(k), f"{path}.{k}".lstrip(".")) for k in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        parts = [(a, b, f"{path}[{i}]") for i, (a, b) in enumerate(zip(one, other, strict=False))]
    else:
        parts = []
    inner = (first_mismatch(a, b, path=at) for a, b, at in parts)
    return next(filter(None, inner), Mismatch(path, one, other))
