"""Facts about a world that the rules look up often, worked out once."""

from functools import cached_property

from mmos_tui.model.entities import Skill
from mmos_tui.model.motion import TOLERANCE, Point, centre, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.grid import Grid
from mmos_tui.world.map.land import Place
from mmos_tui.world.spec import ItemSpec
from mmos_tui.world.world import World

Catalogue = list[tuple[str, ItemSpec]]


class WorldLookups:
    """Answers that depend only on the world's settings. A change of settings makes a new one."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.regen_delay_ticks = to_ticks(world.rules.regen_delay)
        self._recipes: dict[tuple[Skill, ...], tuple[Catalogue, dict[str, int]]] = {}
        self._hunting_grounds: dict[int, frozenset[int]] = {}
        self._upgrades: dict[tuple[str | None, str | None], Catalogue] = {}
        self._ports: dict[Point, list[Place]] = {}

    @cached_property
    def gear(self) -> Catalogue:
        """Weapons, then armour, each with the best first."""
        gear = [pair for pair in self._world.spec.items.items() if pair[1].kind != "material"]
        return sorted(gear, key=lambda pair: (pair[1].kind != "weapon", -pair[1].bonus, pair[0]))

    def upgrades(self, weapon: str | None, armour: str | None) -> Catalogue:
        """The gear that beats what is worn, in the order of `gear`."""
        if (weapon, armour) not in self._upgrades:
            items = self._world.spec.items
            worn = {items[key].kind: items[key].bonus for key in (weapon, armour) if key}
            self._upgrades[weapon, armour] = [
                (key, item) for key, item in self.gear if item.bonus > worn.get(item.kind, 0.0)
            ]
        return self._upgrades[weapon, armour]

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

    def ports(self, dock: Place) -> list[Place]:
        """The nearest dock of each other island that its boat can sail to."""
        if dock.at not in self._ports:
            farthest_first = reversed(self._world.land.ports.get(dock.at, []))
            nearest = {port.island: port for port in farthest_first}
            self._ports[dock.at] = [nearest[island] for island in sorted(nearest)]
        return self._ports[dock.at]

    def recipes(self, skills: tuple[Skill, ...]) -> tuple[Catalogue, dict[str, int]]:
        """What those skills can craft, dearest first, and the most of each material it takes."""
        if skills not in self._recipes:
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
            self._recipes[skills] = sorted(known, key=lambda pair: -pair[1].value), needs
        return self._recipes[skills]

    def hunting_grounds(self, level: int) -> frozenset[int]:
        """The islands that have mobs worth fighting at that level."""
        if level not in self._hunting_grounds:
            world, rules = self._world, self._world.rules
            islands = set()
            for spawner in world.spec.spawners:
                low, high = world.spawn_levels(spawner)
                if (
                    spawner.count
                    and low - rules.mob_level_gap <= level <= high + rules.outgrown_levels
                ):
                    islands.add(world.land.ground.region(centre(spawner.at)))
            self._hunting_grounds[level] = frozenset(islands)
        return self._hunting_grounds[level]
