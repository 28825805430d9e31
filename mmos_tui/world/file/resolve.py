"""Joins what a file says with the built-in types, and with what the generator makes."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from mmos_tui.model.errors import InputError
from mmos_tui.world import catalogue
from mmos_tui.world.checks.consistency import too_many_actors
from mmos_tui.world.checks.drawn_map import tidy_map
from mmos_tui.world.file.problems import KeyPath, Problem, unread_paths
from mmos_tui.world.file.schema import Data
from mmos_tui.world.generate.compose import generate
from mmos_tui.world.generate.layout import room_for_islands
from mmos_tui.world.spec import MAX_ACTORS, MapSpec, WorldSpec

BUILT_IN: dict[str, dict[str, Any]] = {
    "mobs": catalogue.MOBS,
    "items": catalogue.ITEMS,
    "professions": catalogue.PROFESSIONS,
}
# The lists of a file, and the key by which a written entry replaces a generated one.
LISTS = {
    "islands": "at",
    "settlements": "name",
    "docks": "name",
    "zones": "name",
    "nodes": "at",
    "spawners": "at",
    "adventurers": "at",
}


@dataclass
class Draft:
    """A world before its checks. It has no map if the file gives no readable one."""

    spec: WorldSpec
    # For each entry of each list: its number in the file, or None if it was generated.
    written: dict[str, list[int | None]] = field(default_factory=dict)
    incomplete: set[str] = field(default_factory=set)  # where a position or a tile is unreadable

    def in_file(self, path: KeyPath) -> KeyPath:
        """Turn a path into the resolved world into a path into its file."""
        if len(path) < 2 or path[0] not in LISTS:
            return path
        number = self.written[str(path[0])][int(path[1])]
        return ("generate",) if number is None else (path[0], number, *path[2:])


def resolve(data: Data, problems: list[Problem]) -> Draft:
    """Complete a file that has been through `read_file`."""
    usable = dict(data)
    for section, types in BUILT_IN.items():
        merged = msgspec.to_builtins(types)
        for name, keys in data.get(section, {}).items():
            merged[name] = merged.get(name, {}) | keys
        usable[section] = merged
    for name, keys in data.get("mobs", {}).items():
        usable["mobs"][name] |= _kiting_distances(keys, usable["mobs"][name])
    numbers = {}
    for section in LISTS:
        entries = data.get(section, [])
        numbers[section] = [n for n, entry in enumerate(entries) if entry is not None]
        usable[section] = [entries[n] for n in numbers[section]]
    spec = msgspec.convert(usable, WorldSpec)

    if spec.generate and "islands" not in data["generate"]:
        fitting = max(1, min(spec.generate.islands, room_for_islands(spec.generate)))
        spec = replace(spec, generate=replace(spec.generate, islands=fitting))

    base = _land(spec, problems)
    draft, lists = Draft(spec), {}
    draft.incomplete = {
        str(path[0])
        for path in unread_paths(problems)
        if path[0] == "map" or len(path) < 3 or path[2] == "at"
    }
    for section in LISTS:
        own = list(zip(getattr(spec, section), numbers[section], strict=True))
        pairs = _merge(section, getattr(base, section), own)
        lists[section] = tuple(entry for entry, _ in pairs)
        draft.written[section] = [number for _, number in pairs]
    draft.spec = replace(spec, map=base.map, generate=None, **lists)
    return draft


def _kiting_distances(written: Data, merged: Data) -> Data:
    """A reach and a comfort distance for a type that is made to kite, and is given neither."""
    model = catalogue.KITING_MODELS.get(merged.get("style", "melee"))
    if model is None or merged.get("comfort") or "reach" in written or "comfort" in written:
        return {}
    return {"reach": model.reach, "comfort": model.comfort}


def _land(spec: WorldSpec, problems: list[Problem]) -> WorldSpec:
    """The map, with whatever the generator put on it."""
    unread = {path[0] for path in unread_paths(problems)}
    if spec.map:
        if spec.generate:
            problems.append(Problem(("generate",), "A world has [map] or [generate], not both."))
        text = tidy_map(spec.map.text, problems)
        return WorldSpec(map=MapSpec(text) if text else None)
    if unread & {"map", "generate"}:
        return WorldSpec()
    if not spec.generate:
        message = "The world has no land. Draw it under [map], or add a line [generate]."
        problems.append(Problem((), message, also=(("map",), ("generate",))))
        return WorldSpec()
    written = sum(entry.count for entry in spec.adventurers) + sum(s.count for s in spec.spawners)
    # Counted here too, so that the refusal does not wait for a large map.
    if (total := written + spec.generate.adventurers + spec.generate.mobs) > MAX_ACTORS:
        if written <= MAX_ACTORS:  # or else the largest entry gets the blame
            problems.append(Problem(("generate",), too_many_actors(total)))
        return WorldSpec()
    try:
        return generate(spec.generate, spec.factions, tuple(spec.professions.items()))
    except InputError as error:
        problems.append(Problem(("generate",), str(error)))
        return WorldSpec()


def _merge(
    section: str, generated: tuple[Any, ...], own: list[tuple[Any, int]]
) -> list[tuple[Any, int | None]]:
    key = LISTS[section]
    pairs: list[tuple[Any, int | None]] = [(entry, None) for entry in generated]
    slots = {getattr(entry, key): slot for slot, entry in enumerate(generated)}
    added: list[tuple[Any, int | None]] = []
    for entry, number in own:
        if (slot := slots.pop(getattr(entry, key), None)) is None:
            added.append((entry, number))
        else:
            pairs[slot] = entry, number
    # A later zone or island name covers an earlier one; elsewhere written entries keep number 0.
    return pairs + added if section in ("zones", "islands") else added + pairs
