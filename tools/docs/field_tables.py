"""The tables of fields in the docs. `make docs` rewrites them.

In a page, a table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

from pathlib import Path
from typing import get_args

from msgspec import inspect

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.builtin.game import ACTOR_FIELDS, BUILT_IN
from mmos_tui.game.builtin.words import event_fields
from mmos_tui.game.fields import settable
from mmos_tui.model.entities import Entity
from mmos_tui.model.evidence import Candidate, Check
from tools.docs.world_tables import BLOCK, table

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [
    DOCS / f"{page}.md" for page in ("reference/expressions", "reference/app-commands", "format")
]


def quoted(names, between=" "):
    return between.join(f"`{name}`" for name in names)


def events():
    def written(field):
        return f"`{field.name}` ({', '.join(field.words)})" if field.words else f"`{field.name}`"

    shared = ("tick", "seq", "actor")
    rows = [
        (f"`{kind}`", " ".join(written(field) for field in fields if field.name not in shared))
        for kind, fields in event_fields().items()
    ]
    return table(["`kind`", "Further fields, and the words that they can hold"], rows)


def actor_fields(fields):
    def rows(field, owner=""):
        meaning = field.meaning
        if field.words:
            meaning += f": {quoted(field.words, ', ')}"
        if field.item_keys:
            meaning += f", each with {quoted(field.item_keys, ', ')}"
        yield f"`{owner}{field.name}`", meaning
        for part in field.parts:
            yield from rows(part, f"{field.name}.")

    return table(["Field", "Meaning"], [row for field in fields for row in rows(field)])


def settable_fields():
    adventurers, mobs = settable(ADVENTURER_FIELDS.values()), settable(MOB_FIELDS.values())

    def row(name, field):
        low, high = field.limits
        owners = [who for who, has in (("adventurers", adventurers), ("mobs", mobs)) if name in has]
        whole = "whole, " if field.type == "whole" else ""
        return f"`{name}`", ", ".join(owners), f"{whole}{low:,} to {high:,.0f}", field.meaning

    rows = [row(name, field) for name, field in (adventurers | mobs).items()]
    return table(["Field", "Of", "Range", "Meaning"], rows)


def structs_in(kind):
    """A stored class, and every one inside it."""
    if isinstance(kind, inspect.StructType):
        yield kind.cls
        inner = [field.type for field in kind.fields]
    else:
        inner = [getattr(kind, name, None) for name in ("item_type", "value_type")]
        inner += getattr(kind, "types", ())
    for each in filter(None, inner):
        yield from structs_in(each)


def entities():
    tagged = sorted(get_args(Entity), key=lambda kind: kind.__struct_config__.tag)
    inside = [each for kind in tagged for each in structs_in(inspect.type_info(kind))]
    rows = [
        (
            kind.__struct_config__.tag if kind in tagged else "",
            kind.__name__,
            kind.__struct_fields__,
        )
        for kind in dict.fromkeys(tagged + inside)
    ]
    return table(["Tag", "Type", "Fields"], [(tag, name, quoted(f)) for tag, name, f in rows])


_SHARED = [name for name in ADVENTURER_FIELDS if name in MOB_FIELDS]
TABLES = {
    "named": lambda: table(
        ["Name", "Stands for"], [(f"`{k}`", f"`{v}`") for k, v in BUILT_IN.named_conditions.items()]
    ),
    "events": events,
    "traces": lambda: table(
        ["An entry of", "Has"],
        [
            ("`trace`, `mob_trace`", quoted(Check.__struct_fields__)),
            ("`candidates`", quoted(Candidate.__struct_fields__)),
        ],
    ),
    "any_actor": lambda: actor_fields(ACTOR_FIELDS[name] for name in _SHARED),
    "adventurer": lambda: actor_fields(f for n, f in ADVENTURER_FIELDS.items() if n not in _SHARED),
    "mob": lambda: actor_fields(f for n, f in MOB_FIELDS.items() if n not in _SHARED),
    "settable": settable_fields,
    "entities": entities,
}


def refreshed(text):
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
