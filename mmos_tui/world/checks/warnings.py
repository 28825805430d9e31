"""Warnings: things that a world may do on purpose, but that are more often a slip."""

from collections.abc import Iterator

from mmos_tui.model.errors import suggest
from mmos_tui.model.motion import centre
from mmos_tui.world import catalogue
from mmos_tui.world.checks.geography import reached_islands
from mmos_tui.world.file.problems import Problem, as_written
from mmos_tui.world.file.resolve import Draft
from mmos_tui.world.map.land import Land
from mmos_tui.world.spec import MobSpec, WorldSpec


def find_warnings(draft: Draft, land: Land) -> Iterator[Problem]:
    yield from _adventurers(draft.spec)
    yield from _mob_types(draft.spec)
    yield from _spawners(draft, land)
    yield from _trades(draft)


def _adventurers(spec: WorldSpec) -> Iterator[Problem]:
    parties = [party for party in spec.adventurers if party.count]
    if not parties:
        message = "There are none, so nothing will happen."
        yield Problem(("adventurers",), message)
        return
    if spec.rules.logout_chance and not spec.settlements:
        yield Problem(("settlements",), "There is no inn, so nobody can rest or log out.")
    sides = {side for one in parties for side in ([one.faction] if one.faction else spec.factions)}
    if len(sides) == 1 and any(zone.pvp for zone in spec.zones):
        message = "There is PvP ground, but everybody is of one faction, so nobody will fight."
        yield Problem(("factions",), message, (("adventurers",),))


def _mob_types(spec: WorldSpec) -> Iterator[Problem]:
    spawned = {spawner.mob for spawner in spec.spawners}
    for name, mob in spec.mobs.items():
        if name not in spawned and name not in catalogue.MOBS:
            hint = suggest(name, catalogue.MOBS)
            yield Problem(("mobs", name), f"No spawner makes this new type.{hint}")
        if not mob.kites and mob.comfort not in (0, catalogue.MOBS.get(name, MobSpec()).comfort):
            message = 'A melee mob never backs away. Give it style = "archer" or "caster".'
            yield Problem(("mobs", name, "comfort"), message, (("mobs", name, "style"),))


def _spawners(draft: Draft, land: Land) -> Iterator[Problem]:
    reached = reached_islands(draft, land)
    for number, spawner in enumerate(draft.spec.spawners):
        island = land.ground.region(centre(spawner.at))
        if island and reached and island not in reached:
            message = f"No adventurer can reach this spawner at {as_written(spawner.at)}."
            yield Problem(("spawners", number, "at"), message)
        if (mob := draft.spec.mobs.get(spawner.mob)) and spawner.radius > mob.leash:
            message = (
                f"Its radius ({as_written(spawner.radius)}) is beyond the mob's leash "
                f"({as_written(mob.leash)}), so the outermost mobs will give up every "
                "fight at once."
            )
            leash = ("mobs", spawner.mob, "leash")
            yield Problem(("spawners", number, "radius"), message, (leash,))


def _trades(draft: Draft) -> Iterator[Problem]:
    spec, top = draft.spec, draft.spec.rules.max_profession_level
    too_high = f"Nobody gets that far: the rule max_profession_level is {top}."
    for name, item in spec.items.items():
        if item.kind == "material" and item.bonus:
            message = 'A material has no bonus. Give it kind = "weapon" or "armour".'
            yield Problem(("items", name, "bonus"), message, (("items", name, "kind"),))
        if item.recipe and item.level > top and item != catalogue.ITEMS.get(name):
            yield Problem(("items", name, "level"), too_high)
    known = {trade for town in spec.settlements for trade in town.trainers}
    known.update(trade for party in spec.adventurers for trade in party.professions)
    for number, node in enumerate(spec.nodes):
        if draft.written["nodes"][number] is None:
            continue
        if node.level > top:
            yield Problem(("nodes", number, "level"), too_high)
        if node.profession in spec.professions and node.profession not in known:
            known.add(node.profession)
            message = (
                f"Nobody knows {as_written(node.profession)}, and no settlement has its trainer."
            )
            yield Problem(("nodes", number, "profession"), message)
