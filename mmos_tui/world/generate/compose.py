"""Decides what each island is for, and puts the world together."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil

import numpy as np

from mmos_tui.world.generate import wildlife
from mmos_tui.world.generate.dice import Dice
from mmos_tui.world.generate.isle import Isle
from mmos_tui.world.generate.layout import plots
from mmos_tui.world.generate.names import Names
from mmos_tui.world.generate.opening import Stage, find_stage
from mmos_tui.world.map.terrain import to_text
from mmos_tui.world.spec import (
    AdventurerSpec,
    DockSpec,
    GenerateSpec,
    IslandSpec,
    Levels,
    MapSpec,
    NodeSpec,
    ProfessionSpec,
    SettlementSpec,
    SpawnerSpec,
    WorldSpec,
    ZoneSpec,
)

_HIGHEST_START = 6  # the lowest level on the hardest island
_START_RADIUS = 7.0


# Loading with a --rule for a generated entry resolves the same file more than once.
@lru_cache(maxsize=1)
def generate(
    spec: GenerateSpec,
    factions: tuple[str, ...],
    professions: tuple[tuple[str, ProfessionSpec], ...],
) -> WorldSpec:
    """A map and its lists. Raises InputError if the islands cannot fit."""
    isles = [Isle(plot, Dice(spec.seed, f"island {n}")) for n, plot in enumerate(plots(spec))]
    isles = Dice(spec.seed, "ranks").shuffled(isles)  # from the easiest to the hardest
    starters = ceil(len(isles) / 2)
    contested = max(round(spec.contested * len(isles)), 1) if spec.contested else 0
    names = Names(spec.seed)

    terrain = np.zeros((spec.height, spec.width), np.uint8)
    islands: list[IslandSpec] = []
    zones: list[ZoneSpec] = []
    spawners: list[SpawnerSpec] = []
    nodes: list[NodeSpec] = []
    gathered = [name for name, profession in professions if profession.gathers]
    mobs = _shares(spec.mobs, [isle.area for isle in isles])
    hunted = [isle for isle, count in zip(isles[:starters], mobs, strict=False) if count]
    stage = find_stage(hunted) if spec.opening and spec.adventurers else None
    for rank, isle in enumerate(isles):
        plot, name = isle.plot, names.island()
        terrain[plot.top :, plot.left :][: plot.height, : plot.width] = isle.terrain
        islands.append(IslandSpec(name, isle.on_map(isle.villages[0])))
        home, wild = _levels(rank, starters, len(isles))
        owner = factions[rank % len(factions)] if factions else None
        # The last of the starting islands is contested first, so that PvP is seen early.
        pvp = (rank - starters + 1) % len(isles) < contested
        west = isle.home_is_west
        zones.append(ZoneSpec(names.zone(name, wild=False), isle.outline(west=west), home, owner))
        zones.append(
            ZoneSpec(names.zone(name, wild=True), isle.outline(west=not west), wild, pvp=pvp)
        )
        packs = wildlife.spawners(isle, mobs[rank], home, wild, stage)
        lairs = [(pack.at[0] - plot.left, pack.at[1] - plot.top) for pack in packs]
        spawners += packs
        nodes += wildlife.nodes(isle, gathered, lairs)

    settlements, docks = _villages(isles, names, [name for name, _ in professions])
    return WorldSpec(
        map=MapSpec(to_text(terrain)),
        islands=tuple(islands),
        settlements=tuple(settlements),
        docks=tuple(docks) if len(isles) > 1 else (),
        zones=tuple(zones),
        nodes=tuple(nodes),
        spawners=tuple(spawners),
        adventurers=tuple(_adventurers(isles[:starters], spec.adventurers, stage)),
    )


def _levels(rank: int, starters: int, islands: int) -> tuple[Levels, Levels]:
    """The mob levels of an island's home half and of its wild half."""
    if rank < starters:
        return (1, 2), (2, 4)
    low = 3 + (_HIGHEST_START - 3) * (rank - starters) // max(1, islands - starters - 1)
    return (low, low + 2), (low + 1, low + 3)


def _villages(
    isles: list[Isle], names: Names, professions: list[str]
) -> tuple[list[SettlementSpec], list[DockSpec]]:
    settlements, docks = [], []
    for rank, isle in enumerate(isles):
        for number, village in enumerate(isle.villages):
            # The first village teaches everything. Most others lack one profession, which gives
            # a reason to sail.
            lacks = professions[(rank + number) % len(professions)] if rank else None
            taught = () if number % 2 and rank % 2 else tuple(p for p in professions if p != lacks)
            name = names.village()
            auction = rank % 2 == number % 2
            settlements.append(SettlementSpec(name, isle.on_map(village), True, auction, taught))
            if number < len(isle.docks):
                docks.append(DockSpec(f"{name} dock", isle.on_map(isle.docks[number])))
    return settlements, docks


def _adventurers(isles: list[Isle], count: int, stage: Stage | None) -> list[AdventurerSpec]:
    found = []
    if stage:
        at = stage.isle.on_map(stage.adventurer)
        found.append(AdventurerSpec(at, speed_factor=1.0, fight=0.8))
    inns = [isle.on_map(village) for isle in isles for village in isle.villages]
    sizes = [isle.area // len(isle.villages) for isle in isles for _ in isle.villages]
    parties = zip(inns, _shares(count - len(found), sizes), strict=True)
    return found + [AdventurerSpec(at, size, _START_RADIUS) for at, size in parties if size]


def _shares(total: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to the weights, which add up to the total."""
    whole = sum(weights)
    marks = [total * part // whole for part in accumulate(weights, initial=0)]
    return [high - low for low, high in pairwise(marks)]
