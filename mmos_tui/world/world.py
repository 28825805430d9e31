"""A resolved world: its settings, and its land."""

from __future__ import annotations

import unicodedata
from math import trunc

from mmos_tui.model.motion import Point, centre
from mmos_tui.world.map.land import Land
from mmos_tui.world.spec import SpawnerSpec, WorldSpec, ZoneSpec


def is_glyph(text: str) -> bool:
    """Whether it is one visible character that fills exactly one cell of a terminal."""
    return (
        len(text) == 1
        and unicodedata.category(text)[0] not in "CMZ"
        and unicodedata.east_asian_width(text) not in "WF"
    )


class World:
    """A world that has passed its checks. Make one with `load_world`."""

    def __init__(self, spec: WorldSpec, source: str = "", land: Land | None = None) -> None:
        self.spec = spec
        self.source = source  # the text of its file, with any --rule written into it
        self.land = land or Land(spec)
        self.given: frozenset[str] = frozenset()  # the settings that --rule named
        self.name = spec.name
        self.rules = spec.rules

    def __reduce__(self) -> tuple[type[World], tuple[WorldSpec, str]]:
        """Its land is all caches, and is made anew."""
        return World, (self.spec, self.source)

    def zone_at(self, point: Point) -> ZoneSpec | None:
        number = self.land.zone_view[trunc(point[1]), trunc(point[0])]
        return self.spec.zones[number - 1] if number else None

    def is_pvp(self, point: Point) -> bool:
        zone = self.zone_at(point)
        return zone is not None and zone.pvp

    def island_at(self, point: Point) -> str | None:
        island = self.land.ground.region(point)
        return self.land.island_names.get(island, f"Island {island}") if island else None

    def spawn_levels(self, spawner: SpawnerSpec) -> tuple[int, int]:
        """The overlap of a spawner's levels with those of the zone at its home."""
        zone = self.zone_at(centre(spawner.at))
        if zone is None:
            return spawner.levels
        return max(spawner.levels[0], zone.levels[0]), min(spawner.levels[1], zone.levels[1])

    def xp_needed(self, level: int) -> float:
        """What the next level costs, or 0 at the top."""
        return 0.0 if level >= self.rules.max_level else float(self.rules.xp_per_level * level)

    def mob_name(self, species: str) -> str:
        return self.spec.mobs[species].name or species.replace("_", " ")

    def mob_glyph(self, species: str) -> str:
        return self.spec.mobs[species].glyph or (species[0] if is_glyph(species[0]) else "m")

    def item_name(self, item: str) -> str:
        return self.spec.items[item].name or item.replace("_", " ")
