"""Writes changed settings into the text of a world file, keeping its comments and layout.

The text is edited in place, because tomlkit's own editing loses values in a table that is split
over the file, and can write invalid TOML beside dotted keys.
"""

import copy
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from mmos_tui.model.errors import InputError
from mmos_tui.model.scalar import Scalar
from mmos_tui.world.file.layout import Layout, Span
from mmos_tui.world.file.overrides import Edit, apply, apply_settings
from mmos_tui.world.file.problems import KeyPath, dotted
from mmos_tui.world.file.report import report
from mmos_tui.world.file.schema import Data
from mmos_tui.world.world import World


def tuned_text(world: World, changes: Iterable[tuple[str, Scalar]]) -> str:
    """Return the world's own file with settings written in, given by their `--rule` names."""
    source, settings = world.source, dict(changes)
    for name in [name for name in settings if settings[name] is None]:
        del settings[name]
        source = _without(source, *name.split(".", 1))
    edits, _, refused = apply_settings(tomllib.loads(source), settings)
    if refused:
        raise InputError(report(refused, "", "The change", {}))
    return edited(source, edits)


def _without(text: str, table: str, key: str) -> str:
    """Take out an override of a parameter, by writing its table again."""
    rest = tomllib.loads(text).get(table, {})
    if rest.pop(key, None) is None:
        return text
    return edited(text, [((table,), rest)])


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Return the TOML with those edits. Raises InputError if it does not read back as edited."""
    wanted = tomllib.loads(text)
    for edit in edits:
        apply(wanted, copy.deepcopy(edit))
        text = _with_value(text if text.endswith("\n") else f"{text}\n", edit[0], wanted)
        if not _reads_as(text, wanted):
            raise InputError(
                f"{dotted(edit[0])} could not be written into the world's text, so nothing was "
                "written. Set it in the world file by hand."
            )
    return text


def _reads_as(text: str, wanted: Data) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text) == wanted
    return False


def _with_value(text: str, path: KeyPath, wanted: Data) -> str:
    """Make the text hold, at that path, what `wanted` holds there."""
    layout = Layout(text)
    outwards = [path[:length] for length in range(len(path), -1, -1)]
    # An inline table or list cannot be added to from outside, so it is written again whole.
    if inline := next((one for one in outwards if one in layout.values), None):
        return _replaced(text, layout.values[inline], _toml(_at(wanted, inline)))

    # The value may replace a table that has a header or dotted keys.
    if inside := [span for key, span in layout.statements if key[: len(path)] == path]:
        for span in reversed(inside):
            text = _replaced(text, span, "")
        layout = Layout(text)

    value, (*table, key) = _at(wanted, path), path
    if isinstance(key, int):
        pairs = "".join(_pair((name,), part) for name, part in value.items())
        return f"{text}\n[[{_key(table)}]]\n{pairs}"
    # A header cannot name an entry of a list, so a new table in one is written with dotted keys.
    is_in_a_list = any(isinstance(part, int) for part in table)
    for owner in outwards[1:] if is_in_a_list else [tuple(table)]:
        if (section := layout.sections.get(owner)) is not None:
            end = layout.section_ends[section]
            return _replaced(text, Span(end, end), _pair(path[len(section) :], value))
    return f"{text}\n[{_key(table)}]\n{_pair((key,), value)}"


def _at(data: Any, path: KeyPath) -> Any:
    return reduce(getitem, path, data)


def _replaced(text: str, span: Span, new: str) -> str:
    return text[: span.start] + new + text[span.end :]


def _pair(keys: KeyPath, value: object) -> str:
    return f"{_key(keys)} = {_toml(value)}\n"


def _key(keys: Iterable[str | int]) -> str:
    import tomlkit

    return ".".join(tomlkit.key(str(key)).as_string() for key in keys)


def _toml(value: Any) -> str:
    """A value on one line."""
    import tomlkit

    if isinstance(value, dict):
        pairs = ", ".join(f"{_key([key])} = {_toml(part)}" for key, part in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return str(tomlkit.item(value).as_string())
