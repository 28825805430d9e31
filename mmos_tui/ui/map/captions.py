"""The words in the map's border."""

from mmos_tui.debug.playhead import Playhead
from mmos_tui.game.board import Board
from mmos_tui.game.view import ActorView
from mmos_tui.model.motion import Tile, centre, tile_of
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.ground import Landscape


def whereabouts(me: ActorView | None, head: Playhead) -> list[str]:
    """The island and the zone that an actor is in, or else the game's name."""
    world, at = head.game.world(head.frame), me.at if me else None
    if world is None or at is None:
        return [head.game.name]
    zone, island = world.zone_at(at), world.island_at(at)
    if not (zone and island):
        return [island or "At sea"]
    return [island, zone.name, "PvP"] if zone.pvp else [island, zone.name]


def short_legend(board: Board, width: int) -> str:
    if board.world is None:
        return "L legend"
    factions = [looks.faction_look(name, board.world).glyph for name in board.world.spec.factions]
    key = f"{' '.join(factions[:3])} adventurer · a-z mob · ⌂ inn · ≡ dock · * node · L legend"
    return key if len(key) + 12 < width else "L legend"


def under_cursor(tile: Tile, actor: ActorView | None, landscape: Landscape, head: Playhead) -> str:
    things, world = [], landscape.board.world
    if actor:
        level = "" if actor.level is None else f" Lv {actor.level}"
        things.append(f"{actor.name} #{actor.id}{level}")
    if world:
        things += [place.name for place in world.land.places if tile_of(place.at) == tile]
        for node in head.frame.nodes():
            if (site := world.spec.nodes[node.site]).at == tile:
                things.append(f"{'empty ' if node.refills_at else ''}{site.profession} node")
    things.append(landscape.name_at(tile))
    if world and (zone := world.zone_at(centre(tile))):
        things.append(zone.name)
    x, y = landscape.board.in_game_units(tile)
    return f"{x:.8g},{y:.8g} {' · '.join(filter(None, things))}".rstrip()
