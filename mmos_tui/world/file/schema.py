"""Checks parsed TOML against the types in spec.py. Unlike msgspec, it goes on after a problem."""

import unicodedata
from functools import cache
from math import isfinite
from typing import Any

from msgspec import inspect

from mmos_tui.model.errors import suggest
from mmos_tui.model.text import printable
from mmos_tui.world.catalogue import MOBS
from mmos_tui.world.file.problems import MAX_PROBLEMS, KeyPath, Problem, as_written, dotted
from mmos_tui.world.file.spelling import meant_number, meant_pair, meant_switch
from mmos_tui.world.spec import PARAM_TABLES, WorldSpec

Data = dict[str, Any]

# For a required key that is missing or unreadable, so that the rest of its entry is still checked.
_STAND_INS = {"name": "…", "mob": "mob", "profession": "…", "at": (-1, -1), "corners": ()}


def bare(kind: inspect.Type) -> inspect.Type:
    """A type without its description, and without the None that TOML cannot write."""
    if isinstance(kind, inspect.Metadata):
        return bare(kind.type)
    if isinstance(kind, inspect.UnionType):
        return bare(next(one for one in kind.types if not isinstance(one, inspect.NoneType)))
    return kind


@cache
def _world() -> inspect.Type:
    return inspect.type_info(WorldSpec)


@cache
def fields(section: str = "") -> dict[str, inspect.Field]:
    """The keys of one table in a section, or those at the top of the file."""
    kind = bare(fields()[section].type) if section else _world()
    if isinstance(kind, inspect.DictType):
        kind = bare(kind.value_type)
    elif isinstance(kind, inspect.VarTupleType):
        kind = bare(kind.item_type)
    return {key.name: key for key in kind.fields} if isinstance(kind, inspect.StructType) else {}


def meaning(key: inspect.Field) -> str:
    schema = key.type.extra_json_schema if isinstance(key.type, inspect.Metadata) else None
    return str((schema or {}).get("description", ""))


def is_published(key: inspect.Field) -> bool:
    return isinstance(key.type, inspect.Metadata) and "published" in (key.type.extra or {})


def expected(kind: inspect.Type) -> str:
    """What a type takes, in words."""
    match kind := bare(kind):
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType() | inspect.FloatType():
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            low, high = (f"{end:,}".removesuffix(".0") for end in (kind.ge, kind.le))
            return f"{noun} from {low} to {high}"
        case inspect.LiteralType():
            *first, last = (as_written(value) for value in kind.values)
            return f"{', '.join(first)} or {last}"
        case inspect.StrType():
            return "text in quotes"
        case inspect.TupleType():
            return "two numbers, such as [3, 5]"
        case inspect.VarTupleType():
            return "a list in square brackets"
    return "a table"


def read_file(data: Data, problems: list[Problem]) -> Data:
    """Return the file without its bad values. A list entry that is no table becomes None."""
    clean: Data = read(data, _world(), (), problems)
    return clean


def read(value: object, kind: inspect.Type, path: KeyPath, problems: list[Problem]) -> Any:
    """Return the value as its type wants it, or add to the problems and return None."""
    if isinstance(kind, inspect.UnionType) and path and path[0] in PARAM_TABLES:
        return read_param(value, path, problems)
    kind, hint = bare(kind), ""
    match kind, value:
        case inspect.BoolType(), bool():
            return value
        case inspect.IntType() | inspect.FloatType(), int() | float() if type(value) is not bool:
            if (number := _number(value, kind)) is not None:
                return number
            if kind.le == 1 and 1 < value <= 100:
                hint = f" For {value:g}%, write {value / 100:g}."
        case inspect.LiteralType(), str():
            if value in kind.values:
                return value
            hint = suggest(value.lower(), map(str, kind.values))
        case inspect.StrType(), str():
            if fault := _text_fault(value, kind):
                problems.append(Problem(path, fault))
            # An accent may be saved as part of its letter or after it, and is the same name.
            return None if fault else unicodedata.normalize("NFC", value)
        case inspect.TupleType(), list() | tuple() if len(value) == len(kind.item_types):
            parts = zip(value, kind.item_types, strict=True)
            pair = [read(part, part_kind, path, problems) for part, part_kind in parts]
            return None if None in pair else pair
        case inspect.VarTupleType(), list() | tuple():
            return _list(value, kind, path, problems)
        case inspect.VarTupleType(), dict() if len(path) == 1 and fields(str(path[0])):
            problems.append(Problem(path, f"Start each entry with [[{path[0]}]], in two brackets."))
            return None
        case inspect.DictType(), dict():
            return _named(value, kind, path, problems)
        case inspect.DictType(), list() if len(path) == 1 and fields(str(path[0])):
            problems.append(Problem(path, f"Start each entry with its name: [{path[0]}.NAME]."))
            return None
        case inspect.StructType(), dict():
            return _table(value, kind, path, problems)
        case inspect.StructType(), _ if path == ("map",):
            problems.append(Problem(path, "Write a line [map], and the drawing as its text."))
            return None
        case inspect.StructType(), list() if len(path) == 1:
            problems.append(Problem(path, f"Start it with [{path[0]}], in single brackets."))
            return None
        case inspect.StructType(), _ if len(path) == 2 and path[1] in fields(str(path[0])):
            problems.append(Problem(path, f"This key goes under a name: [{path[0]}.NAME]."))
            return None
        case _ if meant := _respelt(value, kind, path):
            hint = f" Write {meant}."
    problems.append(Problem(path, f"Must be {expected(kind)}, not {as_written(value)}.{hint}"))
    return None


def read_param(value: object, path: KeyPath, problems: list[Problem]) -> Any:
    """Like `read`, for a brain's parameter. Only the brain knows which type it should have."""
    if isinstance(value, str):
        return read(value, inspect.StrType(max_length=300), path, problems)
    if isinstance(value, int | float) and abs(value) < 2**63:
        return value
    message = f"Must be a number, text, true or false, not {as_written(value)}."
    problems.append(Problem(path, message))
    return None


def _respelt(value: object, kind: inspect.Type, path: KeyPath) -> str | None:
    """How to write a value of the wrong type, if it is plain what was meant."""
    if not isinstance(value, str | int | float):
        return None
    text = value if isinstance(value, str) else as_written(value)
    match kind:
        case inspect.BoolType():
            return meant_switch(text)
        case inspect.IntType() | inspect.FloatType():
            return meant_number(text)
        case inspect.TupleType():
            return meant_pair(
                f"{text}, {text}" if path[-1:] == ("levels",) and text.isdigit() else text
            )
        case inspect.StrType():
            return as_written(text)
        case inspect.VarTupleType() if isinstance(bare(kind.item_type), inspect.StrType):
            return as_written([name.strip() for name in text.split(",")])
    return None


def _number(value: float, kind: inspect.IntType | inspect.FloatType) -> float | None:
    assert kind.ge is not None and kind.le is not None, "every number has bounds"
    if not (kind.ge <= value <= kind.le and isfinite(value)):
        return None
    if isinstance(kind, inspect.FloatType):
        return float(value)
    return int(value) if value == int(value) else None


def _text_fault(text: str, kind: inspect.StrType) -> str | None:
    if kind.max_length is None:
        return None  # the map, which has checks of its own
    if len(text) > kind.max_length:
        return f"Has {len(text):,} characters, and the limit is {kind.max_length}."
    if kind.min_length and not text.strip():
        return "Must not be empty."
    if printable(text) != text:
        return f"{as_written(text)} holds a control character or a line break. Write plain text."
    return None


def _too_many(count: int, limit: int | None, path: KeyPath, problems: list[Problem]) -> bool:
    if limit is None or count <= limit:
        return False
    problems.append(Problem(path, f"Has {count:,} entries, and the limit is {limit:,}."))
    return True


def _list(
    values: list[Any] | tuple[Any, ...],
    kind: inspect.VarTupleType,
    path: KeyPath,
    problems: list[Problem],
) -> list[Any] | None:
    if _too_many(len(values), kind.max_length, path, problems):
        return None
    items = [read(item, kind.item_type, (*path, n), problems) for n, item in enumerate(values)]
    of_tables = isinstance(bare(kind.item_type), inspect.StructType)
    return items if of_tables or None not in items else None


def _named(
    values: Data, kind: inspect.DictType, path: KeyPath, problems: list[Problem]
) -> Data | None:
    if _too_many(len(values), kind.max_length, path, problems):
        return None
    clean = {}
    for name, value in values.items():
        if (key := read(name, kind.key_type, (*path, name), problems)) is None:
            continue
        if (item := read(value, kind.value_type, (*path, name), problems)) is not None:
            clean[key] = item
    return clean


def _table(
    values: Data, kind: inspect.StructType, path: KeyPath, problems: list[Problem]
) -> Data | None:
    keys = fields(str(path[0]) if path else "")
    clean: Data = {}
    misspelt = set()
    for name, value in values.items():
        if name not in keys:
            # Suggestions are slow, and nobody sees those past the limit.
            hint, meant = _key_hint(name, path) if len(problems) < MAX_PROBLEMS else ("", None)
            misspelt.add(meant)
            stands_for = (*path, meant) if meant and meant not in values else ()
            problems.append(Problem((*path, name), f"Unknown key.{hint}", meant=stands_for))
        elif (item := read(value, keys[name].type, (*path, name), problems)) is not None:
            clean[name] = item
    for key in kind.fields:
        if key.required and key.name not in clean:
            if key.name not in values and key.name not in misspelt:
                needs = f'"{key.name}" is missing. It takes {expected(key.type)}.'
                problems.append(Problem((*path, key.name), needs))
            if key.name not in _STAND_INS:
                return None
            clean[key.name] = _STAND_INS[key.name]
    return clean


def _key_hint(name: str, path: KeyPath) -> tuple[str, str | None]:
    """What to say about an unknown key, and the key of its table that was probably meant."""
    keys = fields(str(path[0]) if path else "")
    if path and name in fields() and not fields(name):
        return f' The world\'s own "{name}" goes at the top of the file, above every [table].', None
    if "at" in keys and name.lower() in ("x", "y", "pos", "position"):
        return " A position is written at = [x, y].", "at"
    if path != ("rules",) and name in fields("rules"):
        return " It is a rule, so it goes under [rules].", None
    if close := suggest(name.lower(), keys):
        return close, next(key for key in keys if f'"{key}"' in close)
    if path == ("rules",):
        if name in fields("mobs"):
            return f" It belongs to a mob type: {dotted(('mobs', 'NAME', name))}.", None
        return " `mmos world rules` lists the rules.", None
    if not path and name in MOBS:
        return f' Did you mean "mobs.{name}"?', None
    return f" The keys here are {', '.join(keys)}.", None
