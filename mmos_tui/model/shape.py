"""The outlines that a brain or a feed gives an actor, and the checks that both must pass."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal

from msgspec import Struct

from mmos_tui.model.motion import Place
from mmos_tui.model.text import printable

MAX_SHAPES = 16  # of one actor
MAX_POINTS = 256  # of one line
_LARGEST = 1e15
_COLOR_CHARACTERS = 40

ShapeKind = Literal["circle", "cone", "rect", "line"]
FIELDS_OF_KIND: dict[ShapeKind, tuple[str, ...]] = {
    "circle": ("radius",),
    "cone": ("radius", "heading", "angle"),
    "rect": ("size",),
    "line": ("points",),
}


class Shape(Struct, frozen=True, array_like=True, gc=False):
    """An outline in the game's own coordinates. It uses only the fields of its kind."""

    name: str
    kind: ShapeKind
    at: Place | None = None  # None follows the actor
    color: str | None = None
    radius: float = 0.0
    heading: float = 0.0  # in degrees, from the x axis towards the y axis
    angle: float = 360.0  # the whole opening of a cone
    size: Place = (0.0, 0.0)
    points: tuple[Place, ...] = ()


Shapes = tuple[Shape, ...]


def kind_of(given: object) -> ShapeKind | None:
    """The kind of shape that a value describes, if it describes one."""
    kind = given.get("kind") if isinstance(given, dict) else None
    return next((known for known in FIELDS_OF_KIND if known == kind), None)


def with_shape(shapes: Shapes, name: str, given: Any) -> Shapes:
    """Set one shape from a dict of its fields, or remove it with None. Raises ValueError."""
    if given is None:
        return tuple(shape for shape in shapes if shape.name != name)
    by_name = {shape.name: shape for shape in shapes}
    try:
        by_name[name] = _checked(name, given)
    except ValueError as error:
        raise ValueError(f'the shape "{name}" {error}') from None
    if len(by_name) > MAX_SHAPES:
        raise ValueError(f"an actor may have at most {MAX_SHAPES} shapes")
    return tuple(by_name.values())


def shapes_as_table(shapes: Shapes) -> dict[str, dict[str, Any]]:
    """By name, each with the fields that a feed would send for it."""
    return {
        shape.name: {
            field: _listed(value)
            for field in ("kind", *FIELDS_OF_KIND[shape.kind], "at", "color")
            if (value := getattr(shape, field)) is not None
        }
        for shape in shapes
    }


def _listed(value: object) -> object:
    return [_listed(item) for item in value] if isinstance(value, tuple) else value


def _checked(name: str, given: Mapping[str, Any]) -> Shape:
    if (kind := kind_of(given)) is None:
        raise ValueError('needs a "kind" that is circle, cone, rect or line')
    at, color = given.get("at"), given.get("color")
    if color is not None:
        if not (isinstance(color, str) and len(color) <= _COLOR_CHARACTERS):
            raise ValueError('needs a "color" that is a colour\'s name, or #rrggbb')
        color = printable(str.__str__(color))  # a subclass of str could not be stored
    own = {field: _value(field, given.get(field)) for field in FIELDS_OF_KIND[kind]}
    return Shape(name, kind, None if at is None else _pair("at", at), color, **own)


def _value(field: str, value: Any) -> Any:
    if field == "points":
        if not (isinstance(value, list | tuple) and 0 < len(value) <= MAX_POINTS):
            raise ValueError(f'needs "points" to be a list of 1 to {MAX_POINTS} positions')
        return tuple(_pair(field, point) for point in value)
    if field == "size":
        return _pair(field, value, 0)
    low = -_LARGEST if field == "heading" else 0
    return _number(field, value, low, 360 if field == "angle" else _LARGEST)


def _pair(field: str, value: Any, low: float = -_LARGEST) -> Place:
    if not (isinstance(value, list | tuple) and len(value) in (2, 3)):
        raise ValueError(f'needs a pair of numbers for "{field}"')
    return tuple(_number(field, part, low) for part in value)


def _number(field: str, value: Any, low: float, high: float = _LARGEST) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        raise ValueError(f'needs a number from {low:g} to {high:g} for "{field}"')
    return float(value)
