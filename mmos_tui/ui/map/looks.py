"""How actors, places and overlays are drawn."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from mmos_tui.game.view import ActorView
from mmos_tui.model.feed import Look
from mmos_tui.ui.map.paint import games_ink, rgb
from mmos_tui.ui.terminal import RGB
from mmos_tui.world.world import World, is_glyph


class Thing(NamedTuple):
    glyph: str
    ink: RGB
    meaning: str


class Tint(NamedTuple):
    """How an area is marked, with each of the three palettes."""

    colour: RGB  # blended into the ground in true colour
    flat: RGB  # replaces the ground's background in 256 colours
    glyph: str  # stands along its edge with fewer


PLACES = {
    "inn": Thing("⌂", rgb(0xFFD787), "inn"),
    "vendor": Thing("$", rgb(0xFFD75F), "vendor"),
    "auction": Thing("¤", rgb(0xFFD75F), "auction house"),
    "trainer": Thing("†", rgb(0xD7AFFF), "trainer"),
    "dock": Thing("≡", rgb(0xD7AF87), "dock"),
}
STOCKED = Thing("*", rgb(0x5FD7AF), "node to gather")
EMPTY = Thing("°", rgb(0x87AFAF), "empty node")
BOAT = Thing("Δ", rgb(0xFFFFFF), "adventurer's boat")
CORPSE = Thing("×", rgb(0xAF5F5F), "dead")
STEP = Thing("•", rgb(0xFFD75F), "path")

MOB_INKS = {"melee": rgb(0xFF875F), "archer": rgb(0xAFFF5F), "caster": rgb(0xFF87FF)}
_FACTION_GLYPHS = "@&§¥£"
_FACTION_INKS = tuple(map(rgb, (0x87FFFF, 0xFFFFAF, 0xFFFFFF, 0xAFFFAF, 0xD7D7FF)))
_KIND_INKS = tuple(
    map(rgb, (0x87FFFF, 0xFF875F, 0xD7FF5F, 0xFF87FF, 0xFFFFAF, 0x87D7FF, 0x87FFAF, 0xD7AFFF))
)

NAME_INK, DARK, WHITE, LAMPLIGHT = map(rgb, (0xD7D7AF, 0x121212, 0xFFFFFF, 0xFFAF3F))
SELECTED, CURSOR = rgb(0xFFD75F), rgb(0xEEEEEE)
CHOSEN, CANDIDATE, REJECTED = map(rgb, (0x87FF87, 0x5FD7FF, 0x8A8A8A))
# An actor stands in this background while its share of health is below that number.
WOUNDED_SHARE, WOUNDED = 0.7, rgb(0x5F0000)
NEAR_DEATH_SHARE, NEAR_DEATH = 0.35, rgb(0xAF0000)

# The inks of outlines. A comfort ring has one for each state of the kite budget.
SIGHT, SHAPE = rgb(0x87AFD7), rgb(0xFF5F87)
RING_READY, RING_DRAINING, RING_DRAINED = map(rgb, (0xD7AFFF, 0xFFAF5F, 0xAF87D7))
MUTED = rgb(0x8A8A8A)  # an actor that has no part in the fight that the camera is on

PVP = Tint(rgb(0xFF2A2A), rgb(0x5F0000), "!")
ZONES = (Tint(rgb(0x30C0C0), rgb(0x005F5F), "+"), Tint(rgb(0x9090FF), rgb(0x444444), "+"))


def look_of(view: ActorView, world: World | None) -> Thing:
    """An actor's glyph and colour. `world` is None for an actor from a feed."""
    if view.is_dead:
        return CORPSE
    if world is None:
        return _kind_look(view.kind, view.look)
    if not view.is_principal:
        return mob_look(view.kind, world)
    look = faction_look(view.group, world)
    return BOAT._replace(ink=look.ink) if _state(view) == "sailing" else look


def is_on_the_map(view: ActorView, world: World | None) -> bool:
    return view.is_present or world is None or _state(view) != "offline"


def mob_look(species: str, world: World) -> Thing:
    style = world.spec.mobs[species].style
    return Thing(world.mob_glyph(species), MOB_INKS[style], f"{world.mob_name(species)}, {style}")


def faction_look(faction: str, world: World) -> Thing:
    """Each faction has its own glyph, so that they can be told apart without colour."""
    factions = world.spec.factions
    index = (factions.index(faction) if faction in factions else len(factions)) % len(_FACTION_INKS)
    return Thing(_FACTION_GLYPHS[index], _FACTION_INKS[index], f"adventurer, {faction}")


def games_glyph(text: str | None) -> str | None:
    """The first character of what a game asked for, if that fills exactly one cell."""
    return text[0] if text and is_glyph(text[0]) else None


@lru_cache(maxsize=4096)
def _kind_look(kind: str, look: Look) -> Thing:
    initial = None if kind == "actor" else games_glyph(kind)
    usual_ink = _KIND_INKS[crc32(kind.encode(errors="replace")) % len(_KIND_INKS)]
    return Thing(
        games_glyph(look.glyph) or initial or "@", games_ink(look.color) or usual_ink, kind
    )


def _state(view: ActorView) -> object:
    return view.fields["state"].get(view)
