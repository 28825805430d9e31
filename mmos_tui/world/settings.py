"""The settings that may change while a world runs: rules, mob types, PvP, and parameters."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.text import printable
from mmos_tui.world.checks.consistency import check_settings
from mmos_tui.world.file import overrides, schema
from mmos_tui.world.file.problems import Problem, as_written
from mmos_tui.world.params import Defaults, check_param, in_force, overrides_in
from mmos_tui.world.spec import PARAM_TABLES, WorldSpec
from mmos_tui.world.world import World


def list_settings(world: World, defaults: Defaults | None = None) -> dict[str, Scalar]:
    """Rules by their bare names, then `mobs.TYPE.KEY`, `zones.NAME.pvp`, and parameters.

    Without a brain's `defaults`, the parameters are the world's overrides.
    """
    found = asdict(world.rules)
    for species, mob in world.spec.mobs.items():
        named = replace(mob, name=world.mob_name(species), glyph=world.mob_glyph(species))
        found |= {f"mobs.{species}.{key}": value for key, value in asdict(named).items()}
    found |= {f"zones.{zone.name}.pvp": zone.pvp for zone in world.spec.zones}
    given = overrides_in(world.spec)
    return found | (given if defaults is None else in_force(defaults, given))


def read_setting(
    world: World, name: str, text: str, defaults: Defaults | None = None
) -> tuple[str, Scalar]:
    """Check a change that was typed. Return the setting's own name, and the value.

    A parameter's name and type are checked only if a brain's `defaults` are given.
    """
    name, section, key = _identify(world, name.strip(), defaults)
    problems: list[Problem] = []
    given = overrides.parse_value_of((section, key), text)
    if section in PARAM_TABLES:
        value: Scalar = schema.read_param(given, (), problems)
        if not problems and defaults is not None:
            check_param(name, value, defaults)
    else:
        value = schema.read(given, schema.fields(section)[key].type, (), problems)
    if not problems:
        # Changes that were applied together may have left others for the user to mend.
        known = set(check_settings(world.spec))
        after = check_settings(tuned(world, [(name, value)]).spec)
        problems = [problem for problem in after if problem not in known]
    if problems:
        raise InputError(printable(f"{name}: {problems[0].message}"))
    return name, value


def _identify(world: World, name: str, defaults: Defaults | None) -> tuple[str, str, str]:
    """A setting's own name, its section and its key."""
    match overrides.split_name(name):
        case ("rules", key) if key in schema.fields("rules"):
            return key, "rules", key
        case ("mobs", species, key) if key in schema.fields("mobs"):
            species = overrides.find_name(species, world.spec.mobs, "mobs")
            return f"mobs.{species}.{key}", "mobs", key
        case ("zones", given, "pvp"):
            zone = world.spec.zones[overrides.find_entry(given, world.spec.zones, "zones")]
            return f"zones.{zone.name}.pvp", "zones", "pvp"
        case (table, key) if table in PARAM_TABLES:
            return name, table, key
        case keys if _is_in_a_file(keys):
            raise InputError(
                f"{as_written(name)} cannot change during a run. Set it in the world file, or with "
                "--rule, and start again."
            )
    hint = suggest(name, list_settings(world, defaults))
    raise InputError(printable(f"There is no setting called {as_written(name)}.{hint}"))


def _is_in_a_file(keys: tuple[str, ...]) -> bool:
    section, key = keys[0], keys[-1]
    if section in ("rules", "mobs", *PARAM_TABLES) or section not in schema.fields():
        return False
    return len(keys) == 1 or key in schema.fields(section)


def tuned(world: World, changes: Iterable[tuple[str, Scalar]]) -> World:
    """The world with changes that `read_setting` or `differences` gave. It shares the land.

    A parameter that is changed to None goes back to its default.
    """
    spec = world.spec
    rules, mobs, zones = spec.rules, dict(spec.mobs), spec.zones
    params = {table: getattr(spec, table) for table in PARAM_TABLES}
    for name, value in changes:
        section, _, rest = name.partition(".")
        entry, _, key = rest.rpartition(".")
        if not rest:
            rules = replace(rules, **{name: value})
        elif section in params:
            table = params[section] | {rest: value}
            params[section] = {key: kept for key, kept in table.items() if kept is not None}
        elif section == "mobs":
            mobs[entry] = replace(mobs[entry], **{key: value})
        else:
            zones = tuple(
                replace(zone, pvp=value) if zone.name == entry else zone for zone in zones
            )
    spec = replace(spec, rules=rules, mobs=mobs, zones=zones, **params)
    return World(spec, world.source, world.land)


def differences(old: World, new: World) -> tuple[dict[str, Scalar], list[str]]:
    """The settings of `new` that a run of `old` can take on, and the sections that it cannot.

    A parameter that a world does not override is None in it.
    """
    unset = dict.fromkeys(overrides_in(old.spec) | overrides_in(new.spec))
    before, after = unset | list_settings(old), unset | list_settings(new)
    live = {name: now for name, now in after.items() if before.get(name, now) != now}
    was, now = _lasting(old.spec), _lasting(new.spec)
    return live, [section for section in was if was[section] != now[section]]


def _lasting(spec: WorldSpec) -> dict[str, object]:
    """By section, all that only a restart can change. No run depends on the description."""
    return asdict(spec) | {
        "description": None,
        "rules": None,
        **dict.fromkeys(PARAM_TABLES),
        "mobs": set(spec.mobs),
        "zones": [replace(zone, pvp=False) for zone in spec.zones],
    }
