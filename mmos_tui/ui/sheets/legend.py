"""What each glyph and colour on the map and the time bar means."""

from __future__ import annotations

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from mmos_tui.ui.bars.time import BOOKMARK, FORK, MARKS
from mmos_tui.ui.ink import Line, column, flow, heading, ink
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.looks import Kind, Thing
from mmos_tui.ui.map.picture import faction_ink
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.terminal import RGB
from mmos_tui.world.world import World

_ITEM_WIDTH = 24
_GROUND = (Kind.DEEP, Kind.SHALLOWS, Kind.SAND, Kind.GRASS, Kind.FOREST, Kind.HILL, Kind.ROAD)


class LegendSheet(TextPanel, Sheet):
    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        width = min(columns, 3 * _ITEM_WIDTH + 4)
        return width, len(legend(self.head.world, width - 4)) + 2

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        return "Legend", legend(self.head.world, width)


def legend(world: World, width: int) -> list[Line]:
    actors = [Thing("@", faction_ink(f, world), f"adventurer, {f}") for f in world.spec.factions]
    for key, mob in world.spec.mobs.items():
        words = f"{world.mob_name(key)}, {mob.style}"
        actors.append(Thing(world.mob_glyph(key), looks.MOB_INKS[mob.style], words))
    places = [*looks.PLACES.values(), looks.STOCKED, looks.EMPTY]
    tiles = looks.ground_tiles(is_true_colour=False)
    ground = [
        (_glyph(chr(ch), tuple(fg), tuple(bg)), looks.GROUND_NAMES[kind])
        for kind in (*_GROUND, Kind.MOUNTAIN)
        for ch, fg, bg in [tiles[kind, -1].tolist()]
    ]
    sections: dict[str, list[tuple[Segment, str]]] = {
        "Actors": _things([*actors, looks.BOAT, looks.CORPSE]),
        "Places and ground": _things(places) + ground,
        "Highlights": [
            (_glyph("@", looks.DARK, looks.SELECTED), "selected"),
            (_glyph("m", looks.CURSOR, looks.TARGET), "its opponent"),
            *_things([looks.STEP]),
            (_glyph(looks.COMFORT.glyph, looks.COMFORT.colour, looks.COMFORT.flat), "comfort band"),
            (_glyph(looks.RANGE.glyph, looks.RANGE.colour, looks.RANGE.flat), "detection range"),
            (_glyph(looks.PVP.glyph, looks.PVP.colour, looks.PVP.flat), "PvP ground"),
            (_glyph("m", looks.DARK, looks.CHOSEN), "chosen candidate"),
            (_glyph("m", looks.DARK, looks.CANDIDATE), "weighed candidate"),
            (_glyph("m", looks.DARK, looks.REJECTED), "rejected candidate"),
        ],
        "Time bar": [*MARKS.values(), (BOOKMARK, "bookmark"), (FORK, "fork")],
    }
    lines: list[Line] = []
    for title, entries in sections.items():
        items = ([glyph, column(f" {words}", _ITEM_WIDTH - 1)] for glyph, words in entries)
        lines += [heading(title, width), *flow(items, width, gap=0)]
    return lines


def _things(things: list[Thing]) -> list[tuple[Segment, str]]:
    return [(_glyph(thing.glyph, thing.ink, looks.DARK), thing.meaning) for thing in things]


def _glyph(glyph: str, colour: RGB, paper: RGB) -> Segment:
    return ink(glyph, Style(color=Color.from_rgb(*colour), bgcolor=Color.from_rgb(*paper)))
