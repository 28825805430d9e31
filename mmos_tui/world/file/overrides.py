"""Settings that are given by name, as `--rule` gives them, and where they go in a world file."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import inspect

from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.migration import RETIRED_SETTINGS
from mmos_tui.world.file.problems import KeyPath, Problem, as_written
from mmos_tui.world.file.resolve import BUILT_IN, LISTS, Draft, resolve
from mmos_tui.world.file.schema import Data, bare, fields, read_file

Edit = tuple[KeyPath, object]

_DEEPEST_VALUE = 8  # no setting nests this far, so whatever lies deeper will be refused


def parse_rule(text: str) -> tuple[str, object]:
    """Split `NAME=VALUE`."""
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise InputError(f"{as_written(text)} is not NAME=VALUE, such as logout_chance=0.05.")
    return name.strip(), parse_value_of(split_name(name.strip()), value)


def parse_value_of(keys: tuple[str, ...], text: str) -> object:
    """Like `parse_toml_value`, but a setting that takes text gets text, even if it reads `1984`."""
    value = parse_toml_value(text)
    table = fields(keys[0]) if len(keys) > 1 and keys[0] in fields() else fields()
    key = table.get(keys[-1]) if len(keys) < 4 else None
    takes_text = key and isinstance(bare(key.type), inspect.StrType)
    return text.strip() if takes_text and not isinstance(value, str) else value


def parse_toml_value(text: str) -> object:
    """Read a value as TOML does, but text needs no quotes, and `.5` and `True` will do."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(ValueError, RecursionError):
        [value] = tomllib.loads(f"value = {text}").values()
        return value
    with suppress(ValueError):
        return float(text)
    return text


def split_name(name: str) -> tuple[str, ...]:
    """The keys that a setting's name stands for. The name of a zone or a type may hold dots."""
    section, *rest = re.sub(r"^(\w+)\[(\d+)\]", r"\1.\2", name).split(".")
    if not rest:
        return (name,) if name in fields() else ("rules", name)
    if len(rest) < 2 or not (section in BUILT_IN or section in LISTS):
        return section, *rest
    keys = 2 if len(rest) > 2 and rest[-2] == "recipe" else 1
    return section, ".".join(rest[:-keys]).strip('"'), *rest[-keys:]


def find_name(given: str, names: Iterable[str], section: str) -> str:
    """The name that was meant, in any case and with underscores for spaces."""

    def loose(name: str) -> str:
        return unicodedata.normalize("NFKC", name).casefold().replace("_", " ")

    known = list(names)
    found = given if given in known else next((n for n in known if loose(n) == loose(given)), None)
    if found is None:
        numbered = f" They also go by number, as in {section}.0." if section in LISTS else ""
        hint = suggest(given, known) or numbered
        raise InputError(f"{as_written(given)} is not one of the {section}.{hint}")
    return found


def _edits(keys: tuple[str, ...], value: object, data: Any, draft: Draft | None) -> list[Edit]:
    """What to write into a file to set one thing. An entry of a list needs the file's draft."""
    section = keys[0]
    if len(keys) == 1 or not (section in BUILT_IN or section in LISTS):
        return [(keys, value)]
    if len(keys) == 2:
        raise InputError(f"Name one key of one entry, as in {section}.NAME.KEY.")
    if section in BUILT_IN:
        own = _inside(data, section, dict)
        name = find_name(keys[1], [*BUILT_IN[section], *own], section)
        written = _inside(own, name, dict)
        if len(keys) == 4 and name in BUILT_IN[section] and keys[2] not in written:
            whole = getattr(BUILT_IN[section][name], keys[2], {})
            return [((section, name, keys[2]), whole | {keys[3]: value})]
        return [((section, name, *keys[2:]), value)]

    assert draft is not None
    entries = getattr(draft.spec, section)
    index = find_entry(keys[1], entries, section)
    if (number := draft.written[section][index]) is not None:
        return [((section, number, *keys[2:]), value)]
    # A copy in the file takes the place of the generated entry.
    if keys[2] == LISTS[section]:
        raise InputError(f'The "{keys[2]}" of a generated entry cannot be changed.')
    number = len(_inside(data, section, list))
    copy = {k: v for k, v in msgspec.to_builtins(entries[index]).items() if v is not None}
    return [((section, number), copy), ((section, number, *keys[2:]), value)]


def _inside(table: Any, key: str, kind: type) -> Any:
    found = table.get(key, kind())
    if not isinstance(found, kind):
        raise InputError(f"Correct {as_written(key)} in the file first.")
    return found


def find_entry(given: str, entries: tuple[Any, ...], section: str) -> int:
    """The number of the entry that has that name or number."""
    names = [getattr(entry, "name", None) for entry in entries]
    if given not in names and given.isdecimal() and len(given) < 10:
        if int(given) >= len(entries):
            count = f"The world has {len(entries)} [[{section}]], numbered from 0"
            raise InputError(f"{count}, so there is no number {given}.")
        return int(given)
    return names.index(find_name(given, filter(None, names), section))


def apply(document: Data, edit: Edit) -> None:
    """Write one value into parsed TOML."""
    path, value = edit
    here: Any = document
    for key, inner in pairwise(path):
        if isinstance(here, dict) and key not in here:
            if isinstance(path[-1], int):
                here[key] = [value]
                return
            here[key] = {}
        here = here[key]
        if not isinstance(here, dict | list):
            raise InputError(f"{as_written(key)} has no keys inside it.")
        if isinstance(here, list) and not isinstance(inner, int):
            raise InputError(f"{as_written(key)} is a list: give all of it, in square brackets.")
    if isinstance(here, dict):
        here[path[-1]] = value
    else:
        here.append(value)


def apply_settings(
    data: Data, rules: Mapping[str, object]
) -> tuple[list[Edit], dict[KeyPath, str], list[Problem]]:
    """Set named settings in parsed TOML.

    Returns the edits that were made, the name behind each edited path, and what was refused.
    """
    edits: list[Edit] = []
    names: dict[KeyPath, str] = {}
    refused: list[Problem] = []
    # Lists go last, since the other settings decide what the generator puts in them.
    for name in sorted(rules, key=lambda name: split_name(name)[0] in LISTS):
        keys = split_name(name)
        problems: list[Problem] = []
        draft = resolve(read_file(data, problems), problems) if keys[0] in LISTS else None
        try:
            if keys[-1] in RETIRED_SETTINGS:
                raise InputError("This setting has been retired, so leave it out.")
            made = [(path, _plain(value)) for path, value in _edits(keys, rules[name], data, draft)]
            for edit in made:
                apply(data, deepcopy(edit))
        except InputError as error:
            # An entry may be missing only because of other problems, which come first.
            if not problems:
                refused.append(Problem((), str(error), flag=name))
            continue
        edits += made
        names[made[-1][0]] = name
    return edits, names, refused


def _plain(value: object, depth: int = 0) -> object:
    """The value as TOML would give it, with Python's types for numpy's and lists for tuples."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if depth < _DEEPEST_VALUE and isinstance(value, dict):
        return {key: _plain(part, depth + 1) for key, part in value.items()}
    if depth < _DEEPEST_VALUE and isinstance(value, list | tuple):
        return [_plain(part, depth + 1) for part in value]
    return value
