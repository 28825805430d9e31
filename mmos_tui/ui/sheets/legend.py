"""What each glyph and colour on the map and the time bar means."""

from __future__ import annotations

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from mmos_tui.debug.playhead import Playhead
from mmos_tui.game.board import Board
from mmos_tui.ui.bars.time import BOOKMARK, FORK, MARKS
from mmos_tui.ui.ink import Line, fit, flow, heading, ink, width_of
from mmos_tui.ui.map import effects, ground, looks
from mmos_tui.ui.map.looks import DARK, Thing
from mmos_tui.ui.map.paint import palette_for
from mmos_tui.ui.sheets.base import Page
from mmos_tui.ui.terminal import RGB, TerminalApp

Entry = tuple[Segment, str]

_ITEM_WIDTH = 24
_MOST_KINDS = 60  # a feed may have any number


class LegendSheet(Page):
    """Explains the glyphs of the game that is being shown."""

    IS_DOCKED = True

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        return "Legend", legend(self.head, width)


def legend(head: Playhead, width: int) -> list[Line]:
    """The legend for the running app, as its terminal shows things."""
    sections: dict[str, list[Entry]] = {}
    if board := head.game.board(head.frame):
        sections["Actors"] = _actors(head, board)
        sections["Places and ground"] = _places(board)
        sections["Fights"] = _fights(board)
        sections["Highlights"] = _highlights(board)
    sections["Time bar"] = [*MARKS.values(), (BOOKMARK, "bookmark"), (FORK, "fork")]
    lines: list[Line] = []
    for title, entries in sections.items():
        items = [[sample, ink(f" {words} ")] for sample, words in entries]
        items = [fit(item, _ITEM_WIDTH * (1 + (width_of(item) > _ITEM_WIDTH))) for item in items]
        if items:
            lines += [heading(title, width), *flow(items, width, gap=0)]
    return lines


def _actors(head: Playhead, board: Board) -> list[Entry]:
    if world := board.world:
        things = [looks.faction_look(faction, world) for faction in world.spec.factions]
        things += [*(looks.mob_look(species, world) for species in world.spec.mobs), looks.BOAT]
    else:
        living = (view for view in head.game.views(head.frame) if not view.is_dead)
        things = list(dict.fromkeys(looks.look_of(view, None) for view in living))[:_MOST_KINDS]
    return _things([*things, looks.CORPSE])


def _places(board: Board) -> list[Entry]:
    entries = _things([*looks.PLACES.values(), looks.STOCKED, looks.EMPTY]) if board.world else []
    app = TerminalApp.running()
    tiles = ground.ground_tiles(palette_for(app.colours), board.looks, not app.ascii_only)
    for kind in ground.Landscape(board).kinds_present()[:_MOST_KINDS]:
        code, colour, paper = tiles[kind, 1, -1].tolist()
        entries.append(
            (_sample(chr(code), tuple(colour), tuple(paper)), ground.name_of(kind, board))
        )
    return entries


def _fights(board: Board) -> list[Entry]:
    caster = looks.MOB_INKS["caster"]
    if palette_for(TerminalApp.running().colours) == "few":
        wounds = [(ink("@", Style(bold=True, underline=True)), "wounded")]
    else:
        wounds = [
            (_sample("@", looks.WHITE, looks.WOUNDED), f"under {looks.WOUNDED_SHARE:.0%} health"),
            (
                _sample("@", looks.WHITE, looks.NEAR_DEATH),
                f"under {looks.NEAR_DEATH_SHARE:.0%} health",
            ),
        ]
    marks = effects.MARKS if board.world else [effects.DEATH]
    return [
        (_sample("".join(effects.shot_glyphs(1, 0)), caster), "a shot"),
        (_sample("-3", effects.HURT_INK), "damage taken"),
        *([(_sample("+9", effects.HEALED_INK), "health gained")] if board.world else []),
        *wounds,
        *((_sample(mark.glyph, mark.ink), mark.meaning) for mark in marks),
    ]


def _highlights(board: Board) -> list[Entry]:
    built_in = [
        (_sample("⠔⠉", looks.RING_DRAINING), "comfort, and kite budget left"),
        (_sample("⠄⠁", looks.RING_DRAINED), "comfort, budget spent"),
        (_sample("⠔⠉", looks.SIGHT), "sight"),
        (_sample(looks.PVP.glyph, looks.PVP.colour, looks.PVP.flat), "PvP ground"),
    ]
    return [
        (_sample("@", DARK, looks.SELECTED), "selected"),
        (_sample("m", DARK, looks.MOB_INKS["melee"]), "its opponent"),
        *_things([looks.STEP]),
        *(built_in if board.world else ()),
        (_sample("⠔⠉", looks.SHAPE), "an actor's own shape"),
        (_sample("m", DARK, looks.CHOSEN), "chosen candidate"),
        (_sample("m", DARK, looks.CANDIDATE), "weighed candidate"),
        (_sample("m", DARK, looks.REJECTED), "rejected candidate"),
    ]


def _things(things: list[Thing]) -> list[Entry]:
    return [(_sample(thing.glyph, thing.ink), thing.meaning) for thing in things]


def _sample(text: str, colour: RGB, paper: RGB = DARK) -> Segment:
    return ink(text, Style(color=Color.from_rgb(*colour), bgcolor=Color.from_rgb(*paper)))
