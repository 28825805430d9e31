"""Puts spawners and nodes on an island."""

from math import ceil, sqrt

import numpy as np

from mmos_tui.model.motion import Tile
from mmos_tui.world.catalogue import MOBS
from mmos_tui.world.generate.isle import Isle
from mmos_tui.world.generate.opening import Stage
from mmos_tui.world.generate.relief import beside
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.terrain import Mask
from mmos_tui.world.rules import Rules
from mmos_tui.world.spec import Levels, NodeSpec, SpawnerSpec

_RADIUS = 2.5
_FROM_INN = Rules().inn_safe_radius + _RADIUS + 1
_FROM_OPENING = 11  # so that the witch is the nearest mob to its adventurer
_SMALLEST_GAP = 2.0
_KITERS = [name for name, mob in MOBS.items() if mob.kites]
_DWELLERS = {
    Ground.SAND: ("crab", "crab", "rat"),
    Ground.GRASS: ("boar", "rat", "goblin", "boar"),
    Ground.FOREST: ("wolf", "boar", "wolf"),
    Ground.HILL: ("goblin", "troll"),
    Ground.ROAD: ("goblin", "rat"),
}


def spawners(
    isle: Isle, mobs: int, home: Levels, wild: Levels, stage: Stage | None
) -> list[SpawnerSpec]:
    """Packs of about three, as far apart as the island allows. The remotest third of them kite."""
    found = []
    room = isle.ground & (isle.squared_distance(isle.villages) >= _FROM_INN**2)
    if stage and stage.isle is isle and mobs:
        x, y = stage.caster
        level = (home if isle.home[y, x] else wild)[0]
        found.append(SpawnerSpec("witch", isle.on_map(stage.caster), 0.0, 1, (level, level)))
        room &= isle.squared_distance([stage.adventurer]) > _FROM_OPENING**2
        room &= isle.squared_distance([stage.caster]) > (_FROM_OPENING - 4) ** 2
        mobs -= 1
    if not mobs:
        return found
    packs = ceil(mobs / 4) if mobs < 6 else round(mobs / 3)
    if not room.any():  # an islet, all of which is near its inn
        from_inn = np.where(isle.ground, isle.squared_distance(isle.villages), 0)
        room = from_inn >= 0.7 * from_inn.max()
    first_kiter = isle.dice.below(len(_KITERS))
    spots = _lairs(isle, room, packs)
    packs = len(spots)
    sizes = [(mobs + pack) // packs for pack in range(packs)]
    for pack in range(0, packs - 1, 3):
        if sizes[pack] == sizes[pack + 1] == 3:
            sizes[pack : pack + 2] = 2, 4
    from_inn = isle.squared_distance(isle.villages)
    lairs = sorted(spots, key=lambda lair: -from_inn[lair[1], lair[0]])
    for pack, ((x, y), size) in enumerate(zip(lairs, sizes, strict=True)):
        if pack < round(packs / 3):
            mob = _KITERS[(first_kiter + pack) % len(_KITERS)]
        else:
            mob = isle.dice.pick(_DWELLERS[Ground(isle.terrain[y, x])])
        levels = home if isle.home[y, x] else wild
        found.append(SpawnerSpec(mob, isle.on_map((x, y)), _RADIUS, size, levels))
    return found


def _lairs(isle: Isle, room: Mask, packs: int) -> list[Tile]:
    """A tile for each pack, or fewer where there is no room, which makes the packs larger."""
    if (inland := room & ~beside(~isle.ground)).sum() >= 30 * packs:
        room = inland
    gap = max(_SMALLEST_GAP, sqrt(room.sum() / packs))
    while len(lairs := isle.scatter(room, packs, gap)) < packs and gap > _SMALLEST_GAP:
        gap = max(_SMALLEST_GAP, gap * 0.88)
    return lairs


def nodes(isle: Isle, professions: list[str], taken: list[Tile]) -> list[NodeSpec]:
    """A ring around each village and a sprinkling elsewhere, so that one is usually in sight."""
    if not professions:
        return []
    from_inn = isle.squared_distance(isle.villages)
    free = isle.ground & (from_inn > 3**2)
    for x, y in (*taken, *isle.docks):
        free[y, x] = False
    near = isle.scatter(free & (from_inn <= 8**2), 4 * len(isle.villages), 4)
    far = isle.scatter(free & (from_inn > 9**2), min(isle.area // 75, 2000), 6)
    found = []
    # In order of x, so that each profession's nodes are spread over the whole island.
    for number, tile in enumerate(sorted(near) + sorted(far)):
        rich = number % 5 == 4 and not isle.home[tile[1], tile[0]]
        profession = professions[number % len(professions)]
        found.append(NodeSpec(profession, isle.on_map(tile), 3 if rich else 1, 3 if rich else 2))
    return found
