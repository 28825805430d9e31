"""The tables in the docs that come from the code. `make docs` rewrites them.

In a page, a table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

import msgspec

from mmos_tui.world import catalogue, spec
from mmos_tui.world.file import schema
from mmos_tui.world.file.load import load_world, shipped_worlds
from mmos_tui.world.file.problems import as_written
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.terrain import SYMBOLS, walkable

PAGES = [
    Path(__file__).parents[2] / "docs" / name for name in ("reference/settings.md", "worlds.md")
]
BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]]) + "\n"


def takes(field):
    words = schema.expected(field.type).replace(" in quotes", "").replace(" in square brackets", "")
    words = words.replace(", such as [3, 5]", "").replace(f"{spec.MAX_SEED:,}", "2⁶³ − 1")
    return words.replace("a number from ", "").replace("a whole number from ", "whole, ")


def default(field):
    if field.required:
        return "required"
    unset = field.default in (None, "", msgspec.NODEFAULT) or field.name == "name"
    return "" if unset else f"`{as_written(field.default)}`"


def keys(section):
    found = [key for key in schema.fields(section).values() if schema.meaning(key)]
    heading = ["Key", "Default", "Takes", "Meaning"]
    rows = [[f"`{key.name}`", default(key), takes(key), schema.meaning(key)] for key in found]
    if any(map(schema.is_published, found)):
        heading.append("Source")
        for row, key in zip(rows, found, strict=True):
            row.append("**published**" if schema.is_published(key) else "ours")
    return table(heading, rows)


def built_in(types, columns):
    def cell(value):
        if isinstance(value, dict):
            return ", ".join(f"{count} {item}" for item, count in value.items())
        return "" if value is None else as_written(value).strip('"')

    rows = [[f"`{n}`", *(cell(getattr(t, key)) for key in columns)] for n, t in types.items()]
    return table(["Name", *(f"`{key}`" for key in columns)], rows)


def ground():
    rows = [(f"`{SYMBOLS[g]}`", g.name.lower(), "yes" if walkable(g) else "no") for g in Ground]
    return table(["Character", "Ground", "Walkable"], rows)


def limits():
    rows = {
        "File size": f"{spec.MAX_FILE_BYTES // 2**20} MiB",
        "Map": f"{spec.MAX_MAP_SIDE}×{spec.MAX_MAP_SIDE} tiles",
        "Adventurers and mobs together": f"{spec.MAX_ACTORS:,}",
        "Entries in each of `nodes`, `spawners`, `adventurers`": f"{spec.MAX_ENTRIES:,}",
        "Entries in each of `islands`, `settlements`, `docks`, `zones`": f"{spec.MAX_PLACES:,}",
        "Mob types, items, professions, or names in a list": spec.MAX_TYPES,
        "Corners of a zone": spec.MAX_CORNERS,
        "Characters in a name": schema.bare(schema.fields()["name"].type).max_length,
    }
    return table(["What", "Limit"], rows.items())


def shipped():
    rows = []
    for name in shipped_worlds():
        world = load_world(name)
        groups = world.spec.adventurers, world.spec.spawners
        counts = (sum(entry.count for entry in group) for group in groups)
        size = f"{world.land.width}×{world.land.height}"
        rows.append((f"`{name}`", size, *counts, world.spec.description))
    return table(["Name", "Tiles", "Adventurers", "Mobs", "What it is"], rows)


_MOB_COLUMNS = "glyph style health damage speed aggro reach comfort"
_ITEM_COLUMNS = "kind bonus value sold drops_from profession level recipe"
SECTIONS = [section for section in schema.fields() if schema.fields(section)]
TABLES = {section: lambda section=section: keys(section) for section in SECTIONS} | {
    "top": lambda: keys(""),
    "built_in_mobs": lambda: built_in(catalogue.MOBS, _MOB_COLUMNS.split()),
    "built_in_items": lambda: built_in(catalogue.ITEMS, _ITEM_COLUMNS.split()),
    "built_in_professions": lambda: built_in(catalogue.PROFESSIONS, ["gathers"]),
    "ground": ground,
    "limits": limits,
    "shipped": shipped,
}


def refreshed(text):
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
