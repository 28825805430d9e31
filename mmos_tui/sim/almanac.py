"""Facts about a world that the rules look up often, worked out once."""

from functools import cached_property

from mmos_tui.model.entities import Skill
from mmos_tui.model.motion import centre
from mmos_tui.world.spec import ItemSpec
from mmos_tui.world.world import World

Catalogue = list[tuple[str, ItemSpec]]


class Almanac:
    def __init__(self, world: World) -> None:
        self._world = world
        self._recipes: dict[tuple[Skill, ...], tuple[Catalogue, dict[str, int]]] = {}
        self._hunting_grounds: dict[int, frozenset[int]] = {}

    @cached_property
    def gear(self) -> Catalogue:
        """Weapons, then armour, each with the best first."""
        gear = [pair for pair in self._world.spec.items.items() if pair[1].kind != "material"]
        return sorted(gear, key=lambda pair: (pair[1].kind != "weapon", -pair[1].bonus, pair[0]))

    @cached_property
    def lookout_range(self) -> float:
        return max((mob.aggro for mob in self._world.spec.mobs.values()), default=0.0)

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
