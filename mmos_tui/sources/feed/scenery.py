"""Keeps the parts of a feed's frame that are not actors: its hello, its map and its extent."""

from collections.abc import Callable, Iterable
from math import floor, inf

from msgspec.structs import asdict, replace

from mmos_tui.model.entities import Entity
from mmos_tui.model.errors import suggest
from mmos_tui.model.feed import (
    EXTENT_ID,
    FeedActor,
    FeedExtent,
    FeedHello,
    FeedMap,
    FeedMapEdits,
    Look,
)
from mmos_tui.model.motion import TOLERANCE
from mmos_tui.model.text import printable
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.shapes import HelloLine, LookShape, MapLine, as_name, stored_size
from mmos_tui.world.map.terrain import Ground

GROUNDS = tuple(ground.name.lower() for ground in Ground)
_MOST_EDITS = 200  # more than this are written into the rows


class Scenery:
    """It puts a new entity in `entities` for each change, since a `FeedGame` holds on to them."""

    def __init__(
        self, entities: dict[int, Entity], changed: set[int], complain: Callable[[BadLine], None]
    ) -> None:
        self._entities, self._changed, self._complain = entities, changed, complain
        self.hello, self._map = FeedHello(), FeedMap()
        self._edits: dict[tuple[int, int], str] = {}
        self._extent = FeedExtent(EXTENT_ID, (inf, inf), (-inf, -inf), is_grid=True)

    def greet(self, line: HelloLine) -> None:
        """A second hello changes only what it names."""
        given = {name: value for name, value in asdict(line).items() if value is not None}
        kinds = {kind: self._look(look) for kind, look in (line.kinds or {}).items()}
        given["kinds"] = self._joined(self.hello.kinds, kinds, "kinds")
        given["name"] = as_name(line.name) if line.name else self.hello.name
        self.hello = replace(self.hello, **given)
        self._put(self.hello)

    def draw(self, line: MapLine) -> None:
        """A map that is sent again keeps its origin and its legend, unless it changes them."""
        drawn = self._map
        if line.origin:
            drawn = replace(drawn, origin=(line.origin[0], line.origin[1]))
        if line.legend:
            legend = {printable(key): self._look(look) for key, look in line.legend.items()}
            drawn = replace(drawn, legend=self._joined(drawn.legend, legend, "legend"))
        if line.rows is not None:
            width = max(map(len, line.rows), default=0)
            if not width:
                raise BadLine('"rows" is empty', "The line is skipped.")
            drawn = replace(drawn, rows=tuple(printable(row).ljust(width) for row in line.rows))
            self._edits = {}
        if drawn is not self._map:
            self._map = drawn
            if drawn.rows:
                self._put(drawn)
        for x, y, character in line.cells or ():
            self._edit(x, y, printable(character))
        if len(self._edits) > _MOST_EDITS:
            self._write_edits_into_rows()
        if self._map.rows:
            self._put(FeedMapEdits(cells=tuple((*at, new) for at, new in self._edits.items())))

    def cover(self, actors: Iterable[FeedActor]) -> None:
        """Widen the extent to hold those of these actors that stand outside the map."""
        drawn, cell, extent = self._map, self.hello.cell or 1.0, self._extent
        left, bottom = drawn.origin
        right = left + cell * len(drawn.rows[0]) if drawn.rows else left
        top = bottom + cell * len(drawn.rows)
        (low_x, low_y), (high_x, high_y), is_grid = extent.low, extent.high, extent.is_grid
        for actor in actors:
            fields = actor.fields
            if "x" not in fields and "y" not in fields:
                continue
            x, y = fields.get("x", 0), fields.get("y", 0)
            if left <= x < right and bottom <= y < top:
                continue
            if not (low_x <= x <= high_x and low_y <= y <= high_y):
                low_x, high_x = float(min(low_x, x)), float(max(high_x, x))
                low_y, high_y = float(min(low_y, y)), float(max(high_y, y))
            is_grid = is_grid and not (x % 1 or y % 1)
        wider = FeedExtent(EXTENT_ID, (low_x, low_y), (high_x, high_y), is_grid)
        if wider != extent:
            self._extent = wider
            self._put(wider)

    def _edit(self, x: float, y: float, character: str) -> None:
        rows, origin, cell = self._map.rows, self._map.origin, self.hello.cell or 1.0
        column = floor((x - origin[0]) / cell + TOLERANCE)
        row = floor((y - origin[1]) / cell + TOLERANCE)
        if not (0 <= row < len(rows) and 0 <= column < len(rows[0])):
            cause = '"cells" names a place that is not in the "rows" of the map'
            self._complain(BadLine(cause, f"The cell at {x:g}, {y:g} is left out."))
        else:
            self._edits[column, len(rows) - 1 - row if self.hello.y_up else row] = character

    def _write_edits_into_rows(self) -> None:
        rows = list(self._map.rows)
        for (column, row), character in self._edits.items():
            rows[row] = rows[row][:column] + character + rows[row][column + 1 :]
        self._map, self._edits = replace(self._map, rows=tuple(rows)), {}
        self._put(self._map)

    def _joined(self, known: dict[str, Look], sent: dict[str, Look], field: str) -> dict[str, Look]:
        if stored_size(joined := known | sent) <= limits.LOOKS_BYTES:
            return joined
        cause = f'"{field}" may hold at most {limits.LOOKS_BYTES:,} bytes, over all lines together'
        self._complain(BadLine(cause, "This line adds nothing to it."))
        return known

    def _look(self, sent: str | LookShape) -> Look:
        shape = LookShape(ground=sent) if isinstance(sent, str) else sent
        ground = shape.ground
        if ground is not None and ground not in GROUNDS:
            cause = f'"{as_name(ground)}" is not a kind of ground'
            advice = f'Use one of {", ".join(GROUNDS)}, or give a "glyph" and a "color".'
            self._complain(BadLine(cause, f"{advice}{suggest(ground, GROUNDS)}"))
            ground = None
        return Look(
            as_name(shape.glyph) if shape.glyph else None,
            as_name(shape.color) if shape.color else None,
            ground,
        )

    def _put(self, entity: FeedHello | FeedMap | FeedMapEdits | FeedExtent) -> None:
        self._entities[entity.id] = entity
        self._changed.add(entity.id)
