"""Facts about a world that the rules look up often, worked out once."""

from functools import cache, cached_property

from mmos_tui.model.entities import Skill
from mmos_tui.model.motion import TOLERANCE, Point, centre, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.grid import Grid
from mmos_tui.world.spec import ItemSpec
from mmos_tui.world.world import World

Catalogue = list[tuple[str, ItemSpec]]


class WorldLookups:
    """Answers that depend only on the world's settings. A change of settings makes a new one."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.regen_delay_ticks = to_ticks(world.rules.regen_delay)
        self.upgrades = cache(self._upgrades)
        self.recipes = cache(self._recipes)
        self.hunting_grounds = cache(self._hunting_grounds)

    @cached_property
    def gear(self) -> Catalogue:
        """Weapons, then armour, each with the best first."""
        gear = [pair for pair in self._world.spec.items.items() if pair[1].kind != "material"]
        return sorted(gear, key=lambda pair: (pair[1].kind != "weapon", -pair[1].bonus, pair[0]))

    def _upgrades(self, weapon: str | None, armour: str | None) -> Catalogue:
        """The gear that beats what is worn, in the order of `gear`."""
        items = self._world.spec.items
        worn = {items[key].kind: items[key].bonus for key in (weapon, armour) if key}
        return [(key, item) for key, item in self.gear if item.bonus > worn.get(item.kind, 0.0)]

    @cached_property
    def _inn_grid(self) -> Grid:
        land = self._world.land
        grid = Grid(land.width, land.height)
        for index, inn in enumerate(land.find("inn")):
            grid.place(index, [inn.at])
        return grid

    def is_by_an_inn(self, point: Point) -> bool:
        inns, safe = self._world.land.find("inn"), self._world.rules.inn_safe_radius + TOLERANCE
        return any(distance(inns[i].at, point) <= safe for i in self._inn_grid.around(point, safe))

    def _recipes(self, skills: tuple[Skill, ...]) -> tuple[Catalogue, dict[str, int]]:
        """What those skills can craft, dearest first, and the most of each material it takes."""
        levels = {skill.profession: skill.level for skill in skills}
        known = [
            (key, item)
            for key, item in sorted(self._world.spec.items.items())
            if item.recipe and levels.get(item.profession or "", 0) >= item.level
        ]
        needs: dict[str, int] = {}
        for _, item in known:
            for material, count in sorted(item.recipe.items()):
                needs[material] = max(count, needs.get(material, 0))
        return sorted(known, key=lambda pair: -pair[1].value), needs

    def _hunting_grounds(self, level: int) -> frozenset[int]:
        """The islands that have mobs worth fighting at that level."""
        world, rules = self._world, self._world.rules
        islands = set()
        for spawner in world.spec.spawners:
            low, high = world.spawn_levels(spawner)
            if spawner.count and low - rules.mob_level_gap <= level <= high + rules.outgrown_levels:
                islands.add(world.land.ground.region(centre(spawner.at)))
        return frozenset(islands)
