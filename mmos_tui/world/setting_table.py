"""Every setting of a world under its `--rule` name, with those that need a restart."""

import tomllib
from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from mmos_tui.world.file import schema
from mmos_tui.world.file.resolve import LISTS
from mmos_tui.world.params import overrides_in
from mmos_tui.world.settings import list_settings
from mmos_tui.world.spec import GenerateSpec
from mmos_tui.world.world import World


class Row(TypedDict):
    name: str
    value: object
    meaning: str
    fixed: bool  # whether its default is a published one


def inventory(world: World, *, entries: bool) -> list[Row]:
    """With `entries`, each key of every item, profession and list entry is there too."""
    spec = world.spec
    rows: list[Row] = []
    for name, value in list_settings(world, {}).items():
        key = name.rpartition(".")[2]
        section = "rules" if key == name else name.partition(".")[0]
        rows += _rows(name.removesuffix(key), section, {key: value})
    for name, value in overrides_in(spec).items():
        rows.append(Row(name=name, value=value, meaning="A parameter of your brain", fixed=False))
    rows += _rows("", "", {"seed": spec.seed, "factions": spec.factions})
    if (written := tomllib.loads(world.source).get("generate")) is not None:
        made = GenerateSpec(islands=int(world.land.ground.labels.max()))
        rows += _rows("generate.", "generate", msgspec.to_builtins(made) | written)
    if entries:
        for section in ("items", "professions", *LISTS):
            tables = msgspec.to_builtins(getattr(spec, section))
            for label, table in tables.items() if isinstance(tables, dict) else enumerate(tables):
                rows += _rows(f"{section}.{label}.", section, table)
    return rows


def _rows(prefix: str, section: str, table: dict[str, Any]) -> Iterator[Row]:
    for key, value in table.items():
        field = schema.fields(section)[key]
        parts = {f"{key}.{k}": v for k, v in value.items()} if key == "recipe" else {key: value}
        for name, part in parts.items():
            if part is not None:
                meaning, published = schema.meaning(field), schema.is_published(field)
                yield Row(name=prefix + name, value=part, meaning=meaning, fixed=published)
