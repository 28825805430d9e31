"""Finds what might be near a point, without looking at everything."""

from collections import defaultdict
from collections.abc import Sequence

from mmos_tui.model.motion import Point

_CELL = 8
_ROW = 1 << 16

_Span = tuple[int, int, int, int]


class Grid:
    """An id is filed under every cell that its walk may touch, so a walker needs no updates."""

    def __init__(self) -> None:
        self._cells: dict[int, set[int]] = defaultdict(set)
        self._spans: dict[int, _Span] = {}

    def place(self, entity_id: int, points: Sequence[Point]) -> None:
        left, top = right, bottom = points[0]
        for x, y in points[1:]:
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
        span = int(left) // _CELL, int(top) // _CELL, int(right) // _CELL, int(bottom) // _CELL
        if span != self._spans.get(entity_id):
            self.remove(entity_id)
            self._spans[entity_id] = span
            for cell in _cells_of(span):
                self._cells[cell].add(entity_id)

    def remove(self, entity_id: int) -> None:
        if span := self._spans.pop(entity_id, None):
            for cell in _cells_of(span):
                self._cells[cell].discard(entity_id)

    def around(self, point: Point, radius: float) -> set[int]:
        """Every id within `radius`, and some beyond. Sort them before their order matters."""
        if (2 * radius / _CELL) ** 2 > len(self._cells) + 64:
            return set(self._spans)
        x, y = point
        columns = range(int(x - radius) // _CELL, int(x + radius) // _CELL + 1)
        found: set[int] = set()
        cells = self._cells
        for row in range(int(y - radius) // _CELL, int(y + radius) // _CELL + 1):
            for column in columns:
                if ids := cells.get(row * _ROW + column):
                    found |= ids
        return found


def _cells_of(span: _Span) -> list[int]:
    left, top, right, bottom = span
    return [y * _ROW + x for y in range(top, bottom + 1) for x in range(left, right + 1)]
