"""How the ground is drawn, in each palette."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import tcod.console
from numpy.typing import NDArray

from mmos_tui.game.board import Board
from mmos_tui.model.feed import Look
from mmos_tui.model.motion import Tile
from mmos_tui.ui.map.looks import DARK, games_glyph
from mmos_tui.ui.map.paint import Palette, games_ink, mix, rgb
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.terrain import Mask

Numbers = NDArray[np.intp]

# A cell's glyph is one of 8, picked at random. Its colours are one of 3 tones, which lie in broad
# patches: a run of cells in one colour takes a fraction of the bytes to send.
VARIANTS, TONES = 8, 3
_MARGIN = 8  # room for the shallows of land that touches the board's edge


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
    BLANK = 11


WATERS = (Kind.SHALLOWS, Kind.COASTAL, Kind.SEA, Kind.DEEP)
FIRST_CUSTOM = len(Kind)  # a feed's own kinds of cell are numbered from here


class _Texture(NamedTuple):
    glyphs: str  # one for each variant
    inks: tuple[int, ...]  # one for each tone, or one for all
    papers: tuple[int, ...]


_NOTHING = {
    Kind.VOID: _Texture(" " * VARIANTS, (0x121212,), (0x121212,)),
    Kind.BLANK: _Texture(" " * VARIANTS, (0x444444,), (0x1C1C1C,)),
}
_TRUE_COLOUR = _NOTHING | {
    Kind.DEEP: _Texture("       ≈", (0x183660,), (0x0A1A36,)),
    Kind.SEA: _Texture("      ≈≈", (0x1F4A7A,), (0x0C2548,)),
    Kind.COASTAL: _Texture("     ~≈~", (0x2C6A9A,), (0x10385E,)),
    Kind.SHALLOWS: _Texture("   ~~~~~", (0x3F82A3,), (0x144564, 0x154868, 0x174E6E)),
    Kind.SAND: _Texture("   ..··.", (0x94825A,), (0x483F2A, 0x4D442D, 0x544A31)),
    Kind.GRASS: _Texture(
        "   .,,'.", (0x426C36, 0x4C7A3C, 0x5A8744), (0x182A18, 0x1C2F1A, 0x21361C)
    ),
    Kind.FOREST: _Texture(
        "♣♣♣♣♠♣♣♠", (0x286A38, 0x2F7A3D, 0x3F8C44), (0x102114, 0x122416, 0x152A18)
    ),
    Kind.HILL: _Texture("∩∩∩ ∩∩.∩", (0x747246, 0x7F7B4A, 0x8D8552), (0x292D1B, 0x2C301C, 0x32361F)),
    Kind.MOUNTAIN: _Texture(
        "▲▲▲^▲▲▲▲", (0x7A7B78, 0x8A8A86, 0x9C9C97), (0x393938, 0x3D3D3B, 0x454542)
    ),
    Kind.ROAD: _Texture("·:··:·:·", (0x9A8058,), (0x3C3222,)),
}
# xterm's palette has no dark green or brown, and its one dark blue is harsh. So open ground and
# deep water are a light shade character over dark grey, which leaves coloured backgrounds free for
# overlays.
_XTERM = _NOTHING | {
    Kind.DEEP: _Texture("░░░░░░░░", (0x00005F,), (0x080808,)),
    Kind.SEA: _Texture("░░░░░░░░", (0x000087,), (0x080808,)),
    Kind.COASTAL: _Texture("░░░░░░░░", (0x005F87,), (0x080808,)),
    Kind.SHALLOWS: _Texture("░░░░░░░░", (0x0087AF,), (0x121212,)),
    Kind.SAND: _Texture("░░░░░░░░", (0x87875F,), (0x262626,)),
    Kind.GRASS: _Texture("░░░░░░░░", (0x005F00, 0x005F00, 0x008700), (0x1C1C1C,)),
    Kind.FOREST: _Texture("♣♣♣♣♠♣♣♠", (0x005F00, 0x005F00, 0x008700), (0x121212,)),
    Kind.HILL: _Texture("∩∩∩ ∩∩.∩", (0x5F5F00,), (0x1C1C1C,)),
    Kind.MOUNTAIN: _Texture("▲▲▲^▲▲▲▲", (0x626262, 0x767676, 0x8A8A8A), (0x262626,)),
    Kind.ROAD: _Texture("░░░░░░░░", (0x875F00,), (0x1C1C1C,)),
}
_GLYPHS_ALONE = _XTERM | {
    Kind.DEEP: _Texture("       ≈", (0x005F87,), (0x080808,)),
    Kind.SEA: _Texture("      ≈≈", (0x005F87,), (0x080808,)),
    Kind.COASTAL: _Texture("   ~~≈~~", (0x005FAF,), (0x080808,)),
    Kind.SHALLOWS: _Texture("~~~~~~~~", (0x00AFAF,), (0x121212,)),
    Kind.SAND: _Texture("·...··:.", (0xAFAF5F,), (0x303030,)),
    Kind.GRASS: _Texture("   .,,'.", (0x008700,), (0x1C1C1C,)),
    Kind.FOREST: _Texture("♣♣♣♣♠♣♣♠", (0x008700,), (0x1C1C1C,)),
    Kind.HILL: _Texture("∩∩∩ ∩∩.∩", (0x87875F,), (0x262626,)),
    Kind.ROAD: _Texture("·:··:·:·", (0xAF875F,), (0x303030,)),
}
_TEXTURES: dict[Palette, dict[Kind, _Texture]] = {
    "truecolor": _TRUE_COLOUR,
    "256": _XTERM,
    "few": _GLYPHS_ALONE,
}
_NAMES = {
    **dict.fromkeys((Kind.DEEP, Kind.SEA, Kind.COASTAL), "sea"),
    **{kind: kind.name.lower() for kind in Kind if kind < Kind.COASTAL},
    Kind.VOID: "beyond the map",
    Kind.BLANK: "",
}
_GROUND_BY_NAME = {ground.name.lower(): ground for ground in Ground}
_STAND_INS = "■▒%=+~^*o!"  # they differ in ASCII too
_CUSTOM_INK = rgb(0x767676)


class Landscape:
    """The kind of ground on every tile of a board, and beyond it."""

    def __init__(self, board: Board) -> None:
        self.board = board
        numbers = [_kind_of(look, index) for index, look in enumerate(board.looks)]
        kinds = np.array(numbers, np.min_scalar_type(max(numbers)))[board.terrain]
        self._kinds = _with_surroundings(kinds, Kind.BLANK if board.is_blank else Kind.VOID)

    def kinds_at(self, columns: Numbers, rows: Numbers) -> Numbers:
        height, width = self._kinds.shape
        inside = np.clip(rows + _MARGIN, 0, height - 1), np.clip(columns + _MARGIN, 0, width - 1)
        return self._kinds[inside].astype(np.intp)

    def name_at(self, tile: Tile) -> str:
        return name_of(int(self.kinds_at(np.array(tile[0]), np.array(tile[1]))), self.board)

    def kinds_present(self) -> list[int]:
        """One for each name, in order, and none for what has no glyph."""
        unnamed = (Kind.VOID, Kind.BLANK, Kind.COASTAL, Kind.SEA)
        return [kind for kind in np.unique(self._kinds).tolist() if kind not in unnamed]


def name_of(kind: int, board: Board) -> str:
    if kind < FIRST_CUSTOM:
        return _NAMES[Kind(kind)]
    return f'"{board.looks[kind - FIRST_CUSTOM].glyph}"'


@lru_cache(maxsize=8)
def ground_tiles(palette: Palette, looks: tuple[Look, ...], has_shades: bool) -> NDArray[np.void]:
    """Console tiles, by kind, tone and variant. A board's own `looks` follow the usual kinds."""
    textures = _GLYPHS_ALONE if palette == "256" and not has_shades else _TEXTURES[palette]
    tiles = np.zeros((FIRST_CUSTOM + len(looks), TONES, VARIANTS), tcod.console.rgb_graphic)
    for kind, (glyphs, inks, papers) in textures.items():
        for tone in range(TONES):
            tiles[kind, tone] = 0, rgb(inks[tone % len(inks)]), rgb(papers[tone % len(papers)])
        tiles["ch"][kind] = [ord(glyph) for glyph in glyphs]
    for number, (look, glyph) in enumerate(zip(looks, _glyphs(looks), strict=True), FIRST_CUSTOM):
        ink = games_ink(look.color) or _CUSTOM_INK
        paper = mix(DARK, ink, 0.15) if palette == "truecolor" else rgb(0x262626)
        tiles[number] = ord(glyph), ink, paper
    return tiles


def _glyphs(looks: tuple[Look, ...]) -> Iterator[str]:
    """A cell cannot hold a wide glyph. It gets its narrow form, or else a stand-in of its own."""
    narrow = [games_glyph(look.glyph) or games_glyph(_narrowed(look.glyph or "")) for look in looks]
    spare = cycle([glyph for glyph in _STAND_INS if glyph not in narrow] or "■")
    for look, glyph in zip(looks, narrow, strict=True):
        yield glyph or (next(spare) if (look.glyph or "").strip() else "■")


def _narrowed(text: str) -> str:
    is_wide_dot = text.startswith(chr(0x30FB))  # which has no narrow form that fonts are sure of
    return "·" if is_wide_dot else normalize("NFKC", text)


def textures_at(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
    """Each cell's tone and variant. They depend on its place alone, so the ground holds still."""
    waves = np.sin(0.21 * xs + 1.7 * np.sin(0.43 * ys)) + np.sin(0.53 * ys + 2 * np.sin(0.11 * xs))
    mixed = xs.astype(np.uint32) * np.uint32(0x9E3779B1)
    mixed = mixed ^ ys.astype(np.uint32) * np.uint32(0x85EBCA6B)
    mixed = (mixed ^ mixed >> 15) * np.uint32(0x2C1B3C6D)
    return np.digitize(waves, (-0.6, 0.6)), ((mixed >> 20) % VARIANTS).astype(np.intp)


def _kind_of(look: Look, index: int) -> int:
    if look.ground in _GROUND_BY_NAME:
        return _GROUND_BY_NAME[look.ground]
    is_blank = not look.color and not (look.glyph or "").strip()
    return Kind.BLANK if is_blank else FIRST_CUSTOM + index


def _with_surroundings(kinds: NDArray[np.uint32], beyond: Kind) -> NDArray[np.uint32]:
    """Add a margin, which is more sea around an island, and shade all water by its depth."""
    water = kinds == Ground.WATER
    if not water.any():
        return np.pad(kinds, _MARGIN, constant_values=beyond)
    rim = np.concatenate([water[0], water[-1], water[:, 0], water[:, -1]])
    kinds[water] = Kind.DEEP
    kinds = np.pad(kinds, _MARGIN, constant_values=Kind.DEEP if rim.mean() > 0.9 else beyond)
    reached = np.pad(~water, _MARGIN)
    for step, kind in enumerate((Kind.SHALLOWS, Kind.COASTAL, Kind.COASTAL, Kind.SEA, Kind.SEA)):
        reached = _grow(_grow(reached, sideways=True), sideways=step == 1)
        kinds[reached & (kinds == Kind.DEEP)] = kind
    return kinds


def _grow(mask: Mask, sideways: bool) -> Mask:
    grown = mask.copy()
    if sideways:
        grown[:, 1:] |= mask[:, :-1]
        grown[:, :-1] |= mask[:, 1:]
    else:
        grown[1:] |= mask[:-1]
        grown[:-1] |= mask[1:]
    return grown
