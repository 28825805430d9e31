"""The shapes that a feed's values must have. docs/feed.schema.json says the same for other tools.

A field that a shape does not name is passed over, so that a feed written for a later release works.
"""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from mmos_tui.model.as_json import shown
from mmos_tui.model.feed import FARTHEST, Key
from mmos_tui.model.text import printable
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.problems import BadLine

S = TypeVar("S", bound=Struct)

Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Size = Annotated[float, Meta(ge=1e-9, le=1e9)]
Position = Annotated[list[Coordinate], Meta(min_length=2, max_length=3)]
Character = Annotated[str, Meta(min_length=1, max_length=1)]
Row = Annotated[str, Meta(max_length=limits.MAP_SIDE)]
Word = str | int | float | bool  # games often print an enum as its number

_MAY_BE_NAN = ("x", "y", "path", "elapsed", "timeout", "value", "max")
_pack = msgspec.msgpack.Encoder().encode
# The library names Python's types, and a game's author thinks in JSON's.
_JSON_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}


class LookShape(Struct):
    glyph: str | None = None
    color: str | None = None
    ground: str | None = None


class HelloLine(Struct):
    name: str | None = None
    tick_seconds: Size | None = None
    y_up: bool | None = None
    up: Literal["y", "z"] | None = None
    cell: Size | None = None
    kinds: dict[str, LookShape] | None = None
    repeatable: Any = None  # these two are checked apart, so that a fault spares the rest
    commands: Any = None


class OfferShape(Struct):
    repeatable: bool | None = None
    commands: Annotated[dict[str, str], Meta(max_length=limits.COMMANDS)] | None = None


class MapLine(Struct):
    rows: Annotated[list[Row], Meta(max_length=limits.MAP_SIDE)] | None = None
    origin: Position | None = None
    legend: dict[Character, str | LookShape] | None = None
    cells: list[tuple[Coordinate, Coordinate, Character]] | None = None


class GoalShape(Struct):
    kind: str | None = None
    label: str | None = None
    elapsed: Coordinate | None = None
    timeout: Coordinate | None = None
    children: "list[str | GoalShape] | None" = None


class GaugeShape(Struct):
    value: Coordinate
    max: Coordinate | None = None
    phase: str | None = None


class ActorFields(Struct):
    """The fields of an actor that mean something to mmos, and so must have the right shape."""

    name: Word | None = None
    kind: Word | None = None
    state: Word | None = None
    glyph: str | None = None
    color: str | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    path: list[Position] | None = None
    goals: list[str | GoalShape] | None = None
    gauges: dict[str, GaugeShape] | None = None


class CandidateShape(Struct):
    name: Word | None = None
    id: Any = None
    at: Position | None = None
    distance: float | None = None
    weight: float | None = None
    rejected: str | None = None
    chosen: bool | None = None


class TraceRow(Struct):
    branch: Word
    taken: bool | None = None
    reason: str | None = None
    roll: float | None = None
    chance: float | None = None
    inputs: dict[str, Any] | None = None
    candidates: list[CandidateShape] | None = None
    depth: Annotated[float, Meta(ge=0, le=1000, multiple_of=1)] | None = None
    status: str | None = None
    score: float | None = None


class DecisionLine(Struct):
    intent: Word
    branch: Word | None = None
    target: Any = None
    reason: str | None = None
    trace: list[TraceRow] | None = None


class EventLine(Struct):
    kind: Word


class TickLine(Struct):
    actors: list[dict[str, Any]] | None = None


def shaped(values: dict[str, Any], shape: type[S], outcome: str = "The line is skipped.") -> S:
    """Check values against a shape. Raises BadLine, with that outcome, if they do not fit."""
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        if (mended := _within_bounds(values)) != values:
            return shaped(mended, shape, outcome)
        raise BadLine(_in_json_words(str(error)), outcome) from None


def _within_bounds(value: Any, name: str = "") -> Any:
    """NaN is within no bounds, but must not cost an actor or a decision its other values."""
    if type(value) is dict and name != "inputs":
        return {key: _within_bounds(item, key) for key, item in value.items()}
    if type(value) is list:
        is_nowhere = name == "at" and any(item != item for item in value)
        return None if is_nowhere else [_within_bounds(item, name) for item in value]
    return 0 if name in _MAY_BE_NAN and value != value else value


def stored_size(value: object) -> int:
    return len(_pack(value))


def check_storable(value: object, outcome: str = "The line is skipped.") -> None:
    try:
        _pack(value)
    except OverflowError:
        raise BadLine("a whole number needs more than 64 bits; send it as text", outcome) from None


def as_key(value: object) -> Key | None:
    """The actor's key that a value stands for, or None if it cannot be one."""
    if type(value) is float and value.is_integer():
        value = int(value)  # some languages have no other kind of number
    if type(value) is str or (type(value) is int and -(2**63) <= value < 2**64):
        return value
    return None


def as_name(value: object) -> str:
    """A short, printable word for any value."""
    text = (value if isinstance(value, str) else shown(value))[: limits.NAME_CHARACTERS]
    return text if text.isprintable() else printable(text)


def as_prose(text: str | None) -> str:
    """A game's sentence, as one printable line."""
    return printable(" ".join(text[: limits.TEXT_CHARACTERS].split())) if text else ""


def _json_types(listed: re.Match[str]) -> str:
    names = listed[1].split(" | ")
    if "str" in names and "float" in names:
        return "text or a number"
    return " or ".join(_JSON_WORDS.get(name, name) for name in names)


def _in_json_words(complaint: str) -> str:
    """Reword ``Expected `float`, got `str` - at `$.x` `` as `"x" must be a number, not text`."""
    words, _, place = complaint.partition(" - at ")
    # With no index in it, the same mistake in another item counts as a repeat.
    path = re.sub(r"\[\d+\]|\[\.\.\.\]|`|\$\.?", "", place)
    subject = f'a key of "{path[7:]}"' if path.startswith("key in ") else f'"{path}"'
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", words):
        owner = f"each item of {subject}" if path else "this type of line"
        return f'{owner} needs "{missing[1]}"'
    if place.endswith("]`"):
        is_inside_an_item = re.search(r"\]\[\d+\]`$", place)
        subject = f"{'a part of an' if is_inside_an_item else 'each'} item of {subject}"
    words = re.sub(r"`([\w |]+)`", _json_types, words.replace(" | null", ""))
    wanted, _, got = words.removeprefix("Expected ").partition(", got ")
    if not words.startswith("Expected "):
        return f"{subject} cannot be used: {words.lower()}"
    return f"{subject} must be {wanted}, not {got}" if got else f"{subject} must be {wanted}"
