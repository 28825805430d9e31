"""Turns the values that users' code passes into plain ones that a recording can hold.

numpy's scalars and arrays are accepted wherever a number or a position is.
"""

from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from mmos_tui.model.motion import Point
from mmos_tui.model.scalar import Scalar

MAX_VALUES = 32
MAX_TEXT = 300

_PLAIN = frozenset((bool, int, float, str, type(None)))


def from_numpy(value: Any) -> Any:
    """The Python equivalent of a numpy scalar. Anything else is returned as it is."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if isinstance(value, np.floating):
        return float(value)
    return value.item() if isinstance(value, np.generic) else value


def as_number(what: str, value: Any, low: float, high: float) -> float:
    if type(value) is not float and type(value) is not int:
        value = from_numpy(value)
        if not isinstance(value, Real):
            raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    if not low <= value <= high:
        raise ValueError(f"{what} is {value}, and must be from {low:,.10g} to {high:,.10g}")
    return float(value)


def as_text(value: object) -> str:
    """`str(value)`. Raises UnicodeError for a lone surrogate, which cannot be stored."""
    text = str(value)
    if type(text) is not str:
        text = str.__str__(text)
    if not text.isascii():
        text.encode()
    return text


def as_name(what: str, value: object) -> str:
    """A short text that names something."""
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise TypeError(f"{what} must be text, of at most {MAX_TEXT} characters")
    return as_text(str.__str__(value))


def as_point(thing: Any) -> Point:
    """The position of an actor or a place, or any pair of numbers as an (x, y)."""
    position = thing if type(thing) is tuple else getattr(thing, "at", thing)
    try:
        x, y = position
        return float(x), float(y)
    except (TypeError, ValueError):
        raise TypeError(f"expected an actor, a place or an (x, y), not {thing!r:.80}") from None


def as_destination(thing: Any) -> Point:
    """Like `as_point`, for somewhere to walk to. It may be off the map, where no path leads."""
    x, y = as_point(thing)
    if not (isfinite(x) and isfinite(y)):
        raise ValueError(f"cannot move to ({x}, {y})")
    return x, y


def as_actor_id(actor: Any) -> int:
    """The id of an actor that a turn has shown."""
    actor_id = getattr(actor, "id", None)
    if type(actor_id) is int and 0 < actor_id < 2**63:
        return actor_id
    if not (isinstance(actor_id, Integral) and 0 < int(actor_id) < 2**63):
        raise TypeError(
            f"expected an actor, such as one from turn.adventurers(), not {actor!r:.80}"
        )
    return int(actor_id)


def as_scalars(what: str, values: dict[Any, Any]) -> dict[str, Scalar]:
    """Check a user's memory or inputs. Returns the same dict unless a value had to be converted."""
    if not isinstance(values, dict):
        raise TypeError(f"{what} must stay a dict, not become {type(values).__name__}")
    if len(values) > MAX_VALUES:
        raise ValueError(f"{what} holds {len(values)} values, and the limit is {MAX_VALUES}")
    for key, value in values.items():
        if type(key) is not str or type(value) not in _PLAIN:
            return as_scalars(what, dict(_plain_item(what, *item) for item in values.items()))
        as_text(key)
        if type(value) is str:
            if len(as_text(value)) > MAX_TEXT:
                raise ValueError(f"{what}[{key!r}] is longer than {MAX_TEXT} characters")
        elif value and not (abs(value) < 2**63 and isfinite(value)):
            raise ValueError(f"{what}[{key!r}] is {value}, which cannot be stored")
    return values


def _plain_item(what: str, key: Any, value: Any) -> tuple[str, Scalar]:
    key, value = from_numpy(key), from_numpy(value)
    if type(key) is not str or type(value) not in _PLAIN:
        raise TypeError(
            f"{what}[{key!r}] is a {type(value).__name__}: keys must be text, and values "
            "a single number, text, True, False or None"
        )
    return key, value
