"""How each kind of ground and each thing on it is drawn."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import tcod.console
from numpy.typing import NDArray

from mmos_tui.ui.terminal import RGB
from mmos_tui.world.map.terrain import Ground, Mask, Terrain

SHADES = 8
MARGIN = 8  # room for the shallows of land that touches the edge


class Kind(IntEnum):
    """`Ground`, with the water told apart by its distance from land."""

    SHALLOWS = 0
    MOUNTAIN = 1
    GRASS = 2
    SAND = 3
    FOREST = 4
    HILL = 5
    ROAD = 6
    COASTAL = 7
    SEA = 8
    DEEP = 9
    VOID = 10


class Look(NamedTuple):
    glyphs: str  # one for each shade
    inks: tuple[int, ...]
    papers: tuple[int, ...]


# Hex colours. The second table uses only xterm's 256, which have no dark green to shade land with.
_TRUE_COLOUR = {
    Kind.DEEP: Look("       ≈", (0x16335C, 0x1A3A66), (0x0A1A36, 0x0A1B38, 0x091934)),
    Kind.SEA: Look("      ≈≈", (0x1F4A7A, 0x1C4370), (0x0C2548, 0x0D274B, 0x0C2446)),
    Kind.COASTAL: Look("     ~≈~", (0x2C6A9A, 0x27608F), (0x10385E, 0x113B62, 0x0F365B)),
    Kind.SHALLOWS: Look("   ~~~~~", (0x4F9DBF, 0x4390B3), (0x185273, 0x1A5778, 0x174E6F)),
    Kind.SAND: Look("   ..··.", (0xBBA56E, 0xA8935F), (0x5E5234, 0x645838, 0x594D31)),
    Kind.GRASS: Look("   .,,'.", (0x4C7A3C, 0x5A8744, 0x426C36), (0x1C2F1A, 0x1E331C, 0x1A2C19)),
    Kind.FOREST: Look("♣♣♣♣♠♣♣♠", (0x2F7A3D, 0x3B8A44, 0x286A38), (0x122416, 0x142818, 0x102114)),
    Kind.HILL: Look("∩∩∩ ∩∩.∩", (0x7F7B4A, 0x8D8552), (0x2C301C, 0x30341E, 0x292D1B)),
    Kind.MOUNTAIN: Look("▲▲▲^▲▲▲▲", (0xA9A9A4, 0x8F908C, 0xC4C4BE), (0x3D3D3B, 0x444441)),
    Kind.ROAD: Look("·:··:·:·", (0x9A8058,), (0x3A3020, 0x3E3423)),
    Kind.VOID: Look(" " * SHADES, (0x121212,), (0x121212,)),
}
_XTERM = {
    Kind.DEEP: Look("       ≈", (0x005F87, 0x0000AF), (0x00005F,)),
    Kind.SEA: Look("      ≈≈", (0x005F87, 0x005FAF), (0x00005F,)),
    Kind.COASTAL: Look("   ~~≈~~", (0x005FAF, 0x0087AF), (0x00005F,)),
    Kind.SHALLOWS: Look("   ~~~~~", (0x5FAFD7, 0x00AFD7), (0x005F87,)),
    Kind.SAND: Look("  ...··.", (0xD7D787, 0xAFAF5F), (0x5F5F00,)),
    Kind.GRASS: Look(" .,.,,'.", (0x5F8700, 0x5F875F, 0x008700), (0x1C1C1C,)),
    Kind.FOREST: Look("♣♣♣♣♠♣♣♠", (0x008700, 0x00875F, 0x005F00), (0x1C1C1C,)),
    Kind.HILL: Look("∩∩∩ ∩∩.∩", (0x87875F, 0x878700), (0x262626,)),
    Kind.MOUNTAIN: Look("▲▲▲^▲▲▲▲", (0xB2B2B2, 0x949494, 0xD0D0D0), (0x3A3A3A, 0x444444)),
    Kind.ROAD: Look("·:··:·:·", (0xAF875F,), (0x303030,)),
    Kind.VOID: _TRUE_COLOUR[Kind.VOID],
}
GROUND_NAMES = {
    **dict.fromkeys((Kind.DEEP, Kind.SEA, Kind.COASTAL), "sea"),
    **{kind: kind.name.lower() for kind in Kind if kind < Kind.COASTAL},
    Kind.VOID: "beyond the map",
}


def rgb(colour: int) -> RGB:
    return colour >> 16, colour >> 8 & 255, colour & 255


class Thing(NamedTuple):
    glyph: str
    ink: RGB
    meaning: str


PLACES = {
    "inn": Thing("⌂", rgb(0xFFD787), "inn"),
    "vendor": Thing("$", rgb(0xFFD75F), "vendor"),
    "auction": Thing("¤", rgb(0xFFD75F), "auction house"),
    "trainer": Thing("†", rgb(0xD7AFFF), "trainer"),
    "dock": Thing("≡", rgb(0xD7AF87), "dock"),
}
STOCKED = Thing("*", rgb(0x87FFD7), "node to gather")
EMPTY = Thing("°", rgb(0x87AFAF), "empty node")
BOAT = Thing("Δ", rgb(0xFFFFFF), "adventurer's boat")
CORPSE = Thing("×", rgb(0xAF5F5F), "dead")
STEP = Thing("•", rgb(0xFFD75F), "path")
MOB_INKS = {"melee": rgb(0xFF875F), "archer": rgb(0xD7FF5F), "caster": rgb(0xFF87FF)}
FACTION_INKS = tuple(map(rgb, (0x87FFFF, 0xFFD7AF, 0xFFFFFF, 0xAFFFAF, 0xD7D7FF)))
NAME_INK, DARK = rgb(0xD7D7AF), rgb(0x121212)
SELECTED, TARGET, CANDIDATE, REJECTED = map(rgb, (0xFFD75F, 0xAF0000, 0x5FD7FF, 0x8A8A8A))
CHOSEN, CURSOR = rgb(0x87FF87), rgb(0xEEEEEE)


class Tint(NamedTuple):
    colour: RGB  # blended into the ground
    flat: RGB  # replaces it where there are only 256 colours
    glyph: str  # stands on its edge where there are too few to show it
    is_outline: bool = False  # with 256 colours, only its edge is coloured


RANGE = Tint(rgb(0x9FB8C8), rgb(0x5F5F87), ":", is_outline=True)
COMFORT = Tint(rgb(0xD75FFF), rgb(0x444444), "○")
PVP = Tint(rgb(0xFF2A2A), rgb(0x5F0000), "!")
ZONES = (Tint(rgb(0x30C0C0), rgb(0x005F5F), "+"), Tint(rgb(0x9090FF), rgb(0x3A3A3A), "+"))


@lru_cache(maxsize=2)
def ground_tiles(is_true_colour: bool) -> NDArray[np.void]:
    """Console tiles, by kind and shade."""
    tiles = np.zeros((len(Kind), SHADES), tcod.console.rgb_graphic)
    for kind, (glyphs, inks, papers) in (_TRUE_COLOUR if is_true_colour else _XTERM).items():
        for shade, glyph in enumerate(glyphs):
            ink, paper = inks[shade % len(inks)], papers[shade % len(papers)]
            tiles[kind, shade] = ord(glyph), rgb(ink), rgb(paper)
    return tiles


def kinds_of(terrain: Terrain) -> Terrain:
    """With `MARGIN` tiles on each side, of which the outermost stand for all that is beyond."""
    water = terrain == Ground.WATER
    rim = np.concatenate([water[0], water[-1], water[:, 0], water[:, -1]])
    beyond = Kind.DEEP if rim.mean() > 0.9 else Kind.VOID
    kinds = np.pad(np.where(water, np.uint8(Kind.DEEP), terrain), MARGIN, constant_values=beyond)
    reached = np.pad(~water, MARGIN)
    for step, kind in enumerate((Kind.SHALLOWS, Kind.COASTAL, Kind.COASTAL, Kind.SEA, Kind.SEA)):
        reached = _grow(_grow(reached, sideways=True), sideways=step == 1)
        kinds[reached & (kinds == Kind.DEEP)] = kind
    return kinds


def shades_at(xs: NDArray[np.intp], ys: NDArray[np.intp]) -> NDArray[np.uint32]:
    """A hash of the position, so the texture holds still as the camera moves."""
    mixed = xs.astype(np.uint32) * np.uint32(0x9E3779B1) ^ ys.astype(np.uint32) * np.uint32(
        0x85EBCA6B
    )
    mixed = (mixed ^ mixed >> 15) * np.uint32(0x2C1B3C6D)
    shades: NDArray[np.uint32] = (mixed >> 20) % SHADES
    return shades


def _grow(mask: Mask, sideways: bool) -> Mask:
    grown = mask.copy()
    if sideways:
        grown[:, 1:] |= mask[:, :-1]
        grown[:, :-1] |= mask[:, 1:]
    else:
        grown[1:] |= mask[:-1]
        grown[:-1] |= mask[1:]
    return grown
