"""Finds what might be near a point, without looking at everything."""

from collections import defaultdict
from collections.abc import Sequence
from math import trunc

from mmos_tui.model.motion import Point

_CELL = 8
_LARGEST_KEPT_BLOCK = 25  # cells

Span = tuple[int, int, int, int]  # the left, top, right and bottom cells


class Grid:
    """An id is filed under every cell that its walk may touch, so a walker needs no updates."""

    def __init__(self, width: int, height: int) -> None:
        self._last_column, self._last_row = width // _CELL, height // _CELL
        self._cells: dict[tuple[int, int], set[int]] = defaultdict(set)
        self._blocks: dict[Span, list[set[int]]] = {}
        self.spans: dict[int, Span] = {}

    def place(self, entity_id: int, points: Sequence[Point], margin: float = 0.0) -> bool:
        """File it under the cells within `margin` of those points. True if they are new to it."""
        left, top = right, bottom = points[0]
        for x, y in points:
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
        span = (
            trunc(left - margin) // _CELL,
            trunc(top - margin) // _CELL,
            trunc(right + margin) // _CELL,
            trunc(bottom + margin) // _CELL,
        )
        if old := self.spans.get(entity_id):
            # A few cells too many cost a search less than filing it again would.
            is_small = old[2] - old[0] + old[3] - old[1] <= 1
            if span == old or (
                is_small
                and old[0] <= span[0]
                and old[1] <= span[1]
                and span[2] <= old[2]
                and span[3] <= old[3]
            ):
                return False
            self.remove(entity_id)
        self.spans[entity_id] = span
        for cell in self._block(span):
            cell.add(entity_id)
        return True

    def remove(self, entity_id: int) -> None:
        if span := self.spans.pop(entity_id, None):
            for cell in self._block(span):
                cell.discard(entity_id)

    def around(self, point: Point, radius: float) -> set[int]:
        """Every id within `radius`, and some beyond. Sort them before their order matters."""
        x, y = point
        left, top = trunc(x - radius) // _CELL, trunc(y - radius) // _CELL
        return self.within((left, top, trunc(x + radius) // _CELL, trunc(y + radius) // _CELL))

    def within(self, span: Span) -> set[int]:
        return _NOBODY.union(*(self._blocks.get(span) or self._block(span)))

    def _block(self, span: Span) -> list[set[int]]:
        block = self._blocks.get(span)
        if block is None:
            left, top, right, bottom = span
            block = [
                self._cells[column, row]
                for row in range(max(0, top), min(bottom, self._last_row) + 1)
                for column in range(max(0, left), min(right, self._last_column) + 1)
            ]
            if len(block) <= _LARGEST_KEPT_BLOCK:
                self._blocks[span] = block
        return block


_NOBODY: set[int] = set()
