"""Keeps the parts of a feed's frame that are not actors: its hello, its map and its extent."""

import re
from collections.abc import Callable, Iterable, Sequence
from math import floor, inf
from typing import Any

from msgspec.structs import asdict, replace

from mmos_tui.model.entities import Entity
from mmos_tui.model.errors import suggest
from mmos_tui.model.feed import (
    EXTENT_ID,
    FARTHEST,
    HELLO_ID,
    MAP_ID,
    FeedActor,
    FeedExtent,
    FeedHello,
    FeedMap,
    FeedMapEdits,
    Look,
)
from mmos_tui.model.motion import TOLERANCE, on_ground
from mmos_tui.model.text import printable
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.shapes import (
    HelloLine,
    LookShape,
    MapLine,
    OfferShape,
    as_name,
    shaped,
    stored_size,
)
from mmos_tui.sources.feed.spread import Patch, Spread
from mmos_tui.world.map.ground import Ground

GROUNDS = tuple(ground.name.lower() for ground in Ground)
_COMMAND_NAME = re.compile(r"[\w.-]{1,40}")
_TICKS_TO_SETTLE = 100
_NOWHERE = Patch((inf, inf, inf), (-inf, -inf, -inf))
_MOST_EDITS = 200  # more than this are written into the rows


class Scenery:
    """It puts a new entity in `entities` for each change, since a `FeedGame` holds on to them."""

    def __init__(
        self,
        entities: dict[int, Entity],
        changed: set[int],
        complain: Callable[[BadLine], None],
        up: str | None,
    ) -> None:
        """`up` is the user's word on the height, which outranks the game's."""
        self._entities, self._changed, self._complain = entities, changed, complain
        self.hello, self._map = FeedHello(), FeedMap()
        self._edits: dict[tuple[int, int], str] = {}
        self._origin: Sequence[float] = (0.0, 0.0)  # as it was sent
        self._spread = Spread()
        self._is_whole = [True, True, True]  # for each axis, in every position so far
        self._told_up, self._is_up_settled = up, False
        self._ticks_with_z = 0
        self.assumptions: dict[str, str] = {}  # the latest on each subject, in words
        if up in ("y", "z"):
            self._turn(up)

    def greet(self, line: HelloLine) -> None:
        """A second hello changes only what it names."""
        given = {name: value for name, value in asdict(line).items() if value is not None}
        kinds = {kind: self._look(look) for kind, look in (line.kinds or {}).items()}
        given["kinds"] = self._joined(self.hello.kinds, kinds, "kinds")
        given["name"] = as_name(line.name) if line.name else self.hello.name
        given.pop("up", None)
        offer = self._offer({name: given.pop(name, None) for name in ("repeatable", "commands")})
        self.hello = replace(self.hello, **given, **offer)
        self._put(self.hello)
        if line.up and not self._told_up:
            self._is_up_settled = True
            self.assumptions.pop("up", None)
            self._turn(line.up)

    def _offer(self, sent: dict[str, Any]) -> dict[str, Any]:
        """What a hello says that mmos may do with the game."""
        try:
            offer = shaped(sent, OfferShape, "It is left out.")
            if not all(map(_COMMAND_NAME.fullmatch, offer.commands or ())):
                cause = "a command's name must be 1 to 40 letters, digits, dots, _ or -"
                raise BadLine(cause, "The commands are left out.")
        except BadLine as bad:
            self._complain(bad)
            return {}
        if offer.commands:
            offer.commands = {name: as_name(about) for name, about in offer.commands.items()}
        return {name: value for name, value in asdict(offer).items() if value is not None}

    def draw(self, line: MapLine) -> None:
        """A map that is sent again keeps its origin and its legend, unless it changes them."""
        rows = [row.replace("\ufe0f", "") for row in line.rows or ()]  # it only colours an emoji
        if line.rows is not None and not any(rows):
            raise BadLine('"rows" is empty', "The line is skipped.")
        drawn = self._map
        if line.origin:
            self._origin = line.origin
            drawn = replace(drawn, origin=on_ground(line.origin, self.hello.up))
        if line.legend:
            legend = {printable(key): self._look(look) for key, look in line.legend.items()}
            drawn = replace(drawn, legend=self._joined(drawn.legend, legend, "legend"))
        if rows:
            width = max(map(len, rows))
            drawn = replace(drawn, rows=tuple(printable(row).ljust(width) for row in rows))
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

    def cover(self, actors: Iterable[FeedActor]) -> list[str]:
        """Widen the extent to hold these actors. Returns what it has newly had to assume."""
        has_grown, has_z = self._take_positions(actors)
        self._ticks_with_z += has_z
        may_turn = has_z and self._ticks_with_z in (1, _TICKS_TO_SETTLE)
        if not (has_grown or may_turn or HELLO_ID in self._changed or MAP_ID in self._changed):
            return []
        before = set(self.assumptions.values())
        is_flat = self.hello.up is None and not has_z
        box, strays = self._spread.box_and_strays(self._map_patch() if is_flat else None)
        if box:
            self._put_extent(box)
        self._note_strays(strays)
        return [words for words in self.assumptions.values() if words not in before]

    def _take_positions(self, actors: Iterable[FeedActor]) -> tuple[bool, bool]:
        """Returns whether the extent may have changed, and whether any actor had a z.

        This sees every position, so its loop calls nothing for one that is within known bounds.
        """
        spread, is_whole = self._spread, self._is_whole
        drawn = self._map_patch() or _NOWHERE
        (left, bottom, _), (right, top, _) = drawn.low, drawn.high
        home = spread.patches[0] if spread.patches else _NOWHERE
        (low_x, low_y, low_z), (high_x, high_y, high_z) = home.low, home.high
        reads_z, is_flat, is_grid = self._told_up != "none", self.hello.up is None, is_whole[0]
        has_grown = has_z = False
        for actor in actors:
            fields = actor.fields
            if "x" in fields and "y" in fields:
                x, y, z = fields["x"], fields["y"], 0
            elif "x" in fields or "y" in fields:
                x, y, z = fields.get("x", 0), fields.get("y", 0), 0
            else:
                continue
            if "z" in fields and reads_z and type(fields["z"]) in (int, float):
                z, has_z, is_flat = fields["z"], True, False
            elif left <= x < right and bottom <= y < top and is_flat:
                continue
            is_inside = low_x <= x <= high_x and low_y <= y <= high_y
            if not (is_inside and (is_flat or low_z <= z <= high_z)):
                if not (x == x and y == y and abs(z) <= FARTHEST):
                    continue
                if spread.add(actor, x, y, z):
                    home, has_grown = spread.patches[0], True
                    (low_x, low_y, low_z), (high_x, high_y, high_z) = home.low, home.high
            if is_grid and (x % 1 or (y % 1 and is_whole[1]) or (z and z % 1 and is_whole[2])):
                for axis, value in enumerate((x, y, z)):
                    is_whole[axis] &= not value % 1
                has_grown, is_grid = True, is_whole[0]
        return has_grown, has_z

    def _map_patch(self) -> Patch | None:
        """The ground that the game's own map covers."""
        rows, (left, bottom), cell = self._map.rows, self._map.origin, self.hello.cell or 1.0
        if not rows:
            return None
        return Patch((left, bottom, 0), (left + cell * len(rows[0]), bottom + cell * len(rows), 0))

    def _put_extent(self, box: Patch) -> None:
        if self._ticks_with_z and not (self._told_up or self._is_up_settled):
            self._infer_up(box)
        up = self.hello.up
        low, high = on_ground(box.low, up), on_ground(box.high, up)
        extent = FeedExtent(EXTENT_ID, low, high, all(on_ground(self._is_whole, up)))
        if extent != self._entities.get(EXTENT_ID):
            self._put(extent)

    def _infer_up(self, box: Patch) -> None:
        """Once the ground is plain to see, an actor that falls through it does not turn the map."""
        x, y, z = box.spans
        up, other = ("y", "z") if y <= z else ("z", "y")
        is_plain = 0 < x <= 2 * max(y, z) and 5 * min(y, z) < max(y, z)
        self._is_up_settled = is_plain and self._ticks_with_z >= _TICKS_TO_SETTLE
        if up != self.hello.up:
            self._turn(up)
            self.assumptions["up"] = (
                f"Taking {up} as the height. If not, give --up {other} or none."
            )

    def _turn(self, up: str) -> None:
        self.hello = replace(self.hello, up=up)
        self._put(self.hello)
        self._map = replace(self._map, origin=on_ground(self._origin, up))
        if self._map.rows:
            self._put(self._map)

    def _note_strays(self, strays: Sequence[Patch]) -> None:
        if not strays:
            self.assumptions.pop("strays", None)
        elif "strays" not in self.assumptions:
            name = next(iter(strays[0].actors.values()))
            place = ", ".join(f"{v:g}" for v in strays[0].low[: 3 if self.hello.up else 2])
            self.assumptions["strays"] = f"The map does not reach {name}, far off at {place}."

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
