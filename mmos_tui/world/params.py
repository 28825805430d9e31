"""A brain's parameters as settings, named `brain.NAME` and `mob_brain.NAME`.

The defaults belong to the brain. A world holds only overrides, and may outlive any brain.
"""

from collections.abc import Iterator, Mapping

from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.text import printable
from mmos_tui.world.file.problems import as_written
from mmos_tui.world.spec import PARAM_TABLES, WorldSpec
from mmos_tui.world.world import World

Defaults = Mapping[str, Scalar]  # by the names that they have as settings

_TAKES = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


def is_param(name: str) -> bool:
    return name.partition(".")[0] in PARAM_TABLES


def overrides_in(spec: WorldSpec) -> dict[str, Scalar]:
    tables = ((table, getattr(spec, table)) for table in PARAM_TABLES)
    return {f"{table}.{key}": value for table, given in tables for key, value in given.items()}


def in_force(defaults: Defaults, overrides: Mapping[str, Scalar]) -> dict[str, Scalar]:
    """Each parameter's value. An override that does not suit it is passed over."""
    values = dict(defaults)
    for name, given in overrides.items():
        if name in values and (value := _as_type_of(values[name], given)) is not None:
            values[name] = value
    return values


def check_param(name: str, value: Scalar, defaults: Defaults) -> None:
    if not defaults:
        advice = "Use a brain file that declares it, as in Brain(params={...}), with --brain."
        raise InputError(printable(f"{name} is set, but no brain here has parameters. {advice}"))
    if name not in defaults:
        raise no_such("parameter", name, defaults)
    if _as_type_of(default := defaults[name], value) is None:
        fault = f"{name} must be {_TAKES[type(default)]}, like its default {as_written(default)}"
        is_fraction = (type(default), type(value)) == (int, float)
        hint = f" To allow fractions, make the default {default}.0." if is_fraction else ""
        raise InputError(printable(f"{fault}, not {as_written(value)}.{hint}"))


def param_faults(world: World, *brains: Defaults) -> Iterator[str]:
    """What is wrong with a world's overrides. Each need be known to only one of the brains.

    A table that is only in the world's file is left alone, unless a brain has parameters for it.
    """
    known = {name: value for defaults in brains for name, value in defaults.items()}
    tables = {name.partition(".")[0] for name in known}
    for name, value in overrides_in(world.spec).items():
        if name in world.given or name.partition(".")[0] in tables:
            try:
                for defaults in [each for each in brains if name in each] or [known]:
                    check_param(name, value, defaults)
            except InputError as error:
                yield str(error)


def _as_type_of(default: Scalar, value: Scalar) -> Scalar:
    """None if the value cannot stand for that default."""
    if type(default) is float and type(value) is int:
        return float(value)
    if type(default) is int and type(value) is float and value.is_integer():
        return int(value)
    return value if type(value) is type(default) else None
