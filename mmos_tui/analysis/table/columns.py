"""Splits a column of plain values into arrays, one for each nested field and type of value."""

from collections.abc import Callable, Iterator
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmos_tui.analysis.table.rows import names_in
from mmos_tui.model.as_json import shown

FieldPath = tuple[str, ...]  # a field's name, after those of the tables that it is in

_EXACT = 2**53  # a float holds every whole number up to this
_KINDS = {bool: "switch", int: "whole", float: "number", str: "text"}
_DTYPES = {"switch": np.bool_, "whole": np.int64, "large": np.int64, "number": np.float64}


class Piece(NamedTuple):
    """The values of one kind that a field has in some rows."""

    values: NDArray[Any]
    is_set: NDArray[np.bool_] | None = None  # None if every row has one

    def take(self, rows: NDArray[np.intp]) -> "Piece":
        return Piece(self.values[rows], None if self.is_set is None else self.is_set[rows])


def pieces_of(
    path: FieldPath, values: list[Any], wanted: Callable[[FieldPath], bool]
) -> Iterator[tuple[FieldPath, dict[str, Piece]]]:
    """A field and those inside it, each with a piece for each kind of value that it has."""
    types = set(map(type, values))
    if dict in types:
        tables = [value if type(value) is dict else {} for value in values]
        for name in names_in(tables):
            if wanted(inner := (*path, str(name))):
                yield from pieces_of(inner, [table.get(name) for table in tables], wanted)
        values = [None if table else value for table, value in zip(tables, values, strict=True)]
        types = set(map(type, values))
    yield path, dict(_by_kind(values, types))


def _by_kind(values: list[Any], types: set[type]) -> Iterator[tuple[str, Piece]]:
    for cls in types - {NoneType}:
        own, is_set = values, None
        if len(types) > 1:
            own = [value for value in values if type(value) is cls]
            is_set = np.array([type(value) is cls for value in values])
        kind = _KINDS.get(cls, "json")
        try:
            array: NDArray[Any] = np.fromiter(own, _DTYPES.get(kind, object), len(own))
        except OverflowError:
            kind = "json"
        if kind == "json":
            # Two types can both end up as JSON, and each needs a piece of its own.
            kind, array = f"json {cls.__name__}", np.fromiter(map(shown, own), object, len(own))
        elif kind == "whole" and not -_EXACT <= array.min() <= array.max() <= _EXACT:
            kind = "large"
        yield kind, Piece(array) if is_set is None else _spread(array, is_set)


def _spread(array: NDArray[Any], is_set: NDArray[np.bool_]) -> Piece:
    """Put values in the rows that have one."""
    values = blank(array, len(is_set))
    values[is_set] = array
    return Piece(values, is_set)


def blank(like: NDArray[Any], size: int) -> NDArray[Any]:
    return np.full(size, "" if like.dtype == object else 0, like.dtype)
