"""Checks that a world's settings and names agree with each other. These read no map."""

from collections.abc import Collection, Iterator
from itertools import islice

from mmos_tui.model.errors import suggest
from mmos_tui.world import catalogue
from mmos_tui.world.file.problems import MAX_PROBLEMS, KeyPath, Problem, as_written
from mmos_tui.world.spec import MAX_ACTORS, MobSpec, WorldSpec
from mmos_tui.world.world import is_glyph

Reference = tuple[KeyPath, str | None, str]  # where it is, the name, and the section that it names


def check_settings(spec: WorldSpec) -> Iterator[Problem]:
    """The checks that a change to a running world can fail."""
    rules = spec.rules
    for least in rules.__struct_fields__:
        most = least.removesuffix("_min") + "_max"
        if least.endswith("_min") and getattr(rules, least) > getattr(rules, most):
            low, high = as_written(getattr(rules, least)), as_written(getattr(rules, most))
            message = f"{least} ({low}) must not be above {most} ({high})."
            yield Problem(("rules", least), message, (("rules", most),))
    for name, mob in spec.mobs.items():
        yield from _mob(name, mob)
    for number, party in enumerate(spec.adventurers):
        for key, has, rule in (
            ("level", party.level, "max_level"),
            ("bag", len(party.bag), "bag_size"),
            ("professions", len(party.professions), "max_professions"),
        ):
            if has > (limit := getattr(rules, rule)):
                message = f"They start with {has}, but the rule {rule} is {limit}."
                yield Problem(("adventurers", number, key), message, (("rules", rule),))


def _mob(name: str, mob: MobSpec) -> Iterator[Problem]:
    comfort, reach, style = (("mobs", name, key) for key in ("comfort", "reach", "style"))
    if mob.glyph is not None and not is_glyph(mob.glyph):
        message = (
            f"{as_written(mob.glyph)} must be one character that fills one cell, such as a letter."
        )
        yield Problem(("mobs", name, "glyph"), message)
    if mob.retreat_min > mob.retreat_max:
        low, high = as_written(mob.retreat_min), as_written(mob.retreat_max)
        message = f"retreat_min ({low}) must not be above retreat_max ({high})."
        yield Problem(("mobs", name, "retreat_min"), message, (("mobs", name, "retreat_max"),))
    if mob.kites and not mob.comfort:
        message = f"The {mob.style} style backs away only inside its comfort distance, which is 0."
        yield Problem(comfort, f"{message} Give it one below its reach.", (style,))
    # A built-in kiter that is made melee keeps a comfort that nobody wrote.
    chosen = mob.kites or mob.comfort != catalogue.MOBS.get(name, MobSpec()).comfort
    if chosen and mob.comfort and mob.comfort >= mob.reach:
        message = (
            f"Its comfort ({as_written(mob.comfort)}) must be below its reach "
            f"({as_written(mob.reach)}), "
            "or it would back away to where it cannot hit."
        )
        yield Problem(comfort, message, (reach,))


def check_entries(spec: WorldSpec) -> Iterator[Problem]:
    yield from _population(spec)
    yield from _unknown_names(spec)
    yield from _repeated_names(spec)
    if not spec.factions:
        yield Problem(("factions",), "Name at least one faction.")
    for name, item in spec.items.items():
        recipe, profession = ("items", name, "recipe"), ("items", name, "profession")
        if item.recipe and not item.profession:
            yield Problem(recipe, "A recipe needs a profession that crafts it.", (profession,))
        if item.profession and not item.recipe:
            message = "A crafted item needs a recipe, such as recipe = { ore = 2 }."
            yield Problem(profession, message, (recipe,))
    for number, node in enumerate(spec.nodes):
        if (trade := spec.professions.get(node.profession)) and not trade.gathers:
            message = f"{as_written(node.profession)} is a craft, so nobody would gather this node."
            gathers = ("professions", node.profession, "gathers")
            yield Problem(("nodes", number, "profession"), message, (gathers,))
    for number, zone in enumerate(spec.zones):
        if len(zone.corners) < 3:
            message = f"A zone needs three or more corners, not {len(zone.corners)}."
            yield Problem(("zones", number, "corners"), message)
    for section in ("zones", "spawners"):
        for number, entry in enumerate(getattr(spec, section)):
            if entry.levels[0] > entry.levels[1]:
                message = f"The lowest level comes first: {as_written(entry.levels[::-1])}."
                yield Problem((section, number, "levels"), message)


def _population(spec: WorldSpec) -> Iterator[Problem]:
    groups = [
        (entry.count, (section, number, "count"))
        for section in ("adventurers", "spawners")
        for number, entry in enumerate(getattr(spec, section))
    ]
    if (total := sum(count for count, _ in groups)) > MAX_ACTORS:
        yield Problem(max(groups)[1], too_many_actors(total))


def too_many_actors(total: int) -> str:
    return f"The world has {total:,} adventurers and mobs, and the limit is {MAX_ACTORS:,}."


def _references(spec: WorldSpec) -> Iterator[Reference]:
    for name, item in spec.items.items():
        yield ("items", name, "profession"), item.profession, "professions"
        yield from ((("items", name, "recipe", part), part, "items") for part in item.recipe)
    for name, trade in spec.professions.items():
        yield ("professions", name, "gathers"), trade.gathers, "items"
    for section, key, named in (
        ("settlements", "trainers", "professions"),
        ("zones", "faction", "factions"),
        ("nodes", "profession", "professions"),
        ("spawners", "mob", "mobs"),
        ("adventurers", "faction", "factions"),
        ("adventurers", "professions", "professions"),
        ("adventurers", "bag", "items"),
    ):
        for number, entry in enumerate(getattr(spec, section)):
            value = getattr(entry, key)
            for one in value if isinstance(value, tuple) else (value,):
                yield (section, number, key), one, named


def _unknown_names(spec: WorldSpec) -> Iterator[Problem]:
    hints: dict[tuple[str, str], str] = {}
    for path, name, section in _references(spec):
        known: Collection[str] = getattr(spec, section)
        if name is not None and name not in known:
            # Suggestions are slow, and nobody sees those past the limit.
            if (name, section) not in hints and len(hints) < MAX_PROBLEMS:
                listing = f" They are {', '.join(islice(known, 20)) or 'none'}."
                close = suggest(name, known) or suggest(name.lower(), known)
                hints[name, section] = close or listing
            hint = hints.get((name, section), "")
            source: KeyPath = (section,) if section == "factions" else (section, name)
            yield Problem(path, f"{as_written(name)} is not one of the {section}.{hint}", (source,))


def _repeated_names(spec: WorldSpec) -> Iterator[Problem]:
    if twice := _repeats(spec.factions):
        yield Problem(("factions",), f"{as_written(twice[0][1])} is there twice.")
    for number, party in enumerate(spec.adventurers):
        if twice := _repeats(party.professions):
            message = f"{as_written(twice[0][1])} is there twice."
            yield Problem(("adventurers", number, "professions"), message)
    for section in ("islands", "settlements", "docks", "zones", "adventurers"):
        for number, name in _repeats([entry.name for entry in getattr(spec, section)]):
            message = f"Another of the {section} is also called {as_written(name)}."
            yield Problem((section, number, "name"), message)


def _repeats(names: Collection[str | None]) -> list[tuple[int, str]]:
    first: dict[str, int] = {}
    return [(n, name) for n, name in enumerate(names) if name and first.setdefault(name, n) != n]
