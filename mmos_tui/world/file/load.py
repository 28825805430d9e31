"""Turns a world file into a world, or into the list of what is wrong with it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

from mmos_tui.model.errors import InputError, refuse_recording, suggest
from mmos_tui.model.migration import RETIRED_SETTINGS
from mmos_tui.model.text import printable
from mmos_tui.world.checks.consistency import check_entries, check_settings
from mmos_tui.world.checks.geography import check_geography
from mmos_tui.world.checks.limits import check_bulk, check_size
from mmos_tui.world.checks.warnings import find_warnings
from mmos_tui.world.file.overrides import apply_settings, parse_rule
from mmos_tui.world.file.problems import KeyPath, Problem, WorldError, dotted, unread_paths
from mmos_tui.world.file.report import placed, report
from mmos_tui.world.file.resolve import Draft, resolve
from mmos_tui.world.file.schema import read_file
from mmos_tui.world.file.shipped import shipped_worlds
from mmos_tui.world.file.syntax import parse_toml
from mmos_tui.world.file.write import edited
from mmos_tui.world.spec import MAX_FILE_BYTES
from mmos_tui.world.world import World

__all__ = ["load_world", "parse_rule", "parse_world", "shipped_worlds"]


def load_world(
    source: str | os.PathLike[str],
    rules: Mapping[str, object] | None = None,
    *,
    warn: Callable[[str], object] | None = None,
) -> World:
    """Load a shipped world by name, or a world file by path.

    `rules` maps the name of a rule, or a dotted path such as `mobs.witch.kite_budget`, to the
    value that replaces the file's. `warn` is told of each thing that is allowed but looks like a
    slip. Raises InputError with every problem that the world has.
    """
    if not isinstance(rules, Mapping | None):
        raise InputError('rules maps names to values, as in {"reach": 1}.')
    origin, shipped = os.fspath(source), shipped_worlds()
    path = shipped.get(source, Path(source)) if isinstance(source, str) else Path(source)
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        hint = suggest(origin.lower(), shipped) or f" The shipped worlds are {', '.join(shipped)}."
        raise InputError(printable(f'There is no world or file called "{origin}".{hint}')) from None
    except OSError as error:
        raise InputError(printable(f"Cannot read {origin}: {error.strerror}.")) from None
    refuse_recording(raw, origin)
    check_size(len(raw), origin)
    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(printable(f"{origin}:{line}: Not UTF-8 text. Save it as UTF-8.")) from None
    return parse_world(text, origin, rules, warn=warn)


def parse_world(
    text: str,
    origin: str = "world",
    rules: Mapping[str, object] | None = None,
    *,
    warn: Callable[[str], object] | None = None,
) -> World:
    """Like `load_world`, for the text of a file. `origin` names it in messages."""
    check_size(len(text), origin)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    check_bulk(text, origin)
    data = parse_toml(text, origin)
    if isinstance(written := data.get("rules"), dict):
        data["rules"] = {key: written[key] for key in written if key not in RETIRED_SETTINGS}
    edits, flags, problems = apply_settings(data, rules or {})
    data.setdefault("name", printable(Path(origin).stem)[:60].strip() or "World")

    draft = resolve(read_file(data, problems), problems)
    world = World(draft.spec, text) if draft.spec.map else None
    unread = unread_paths(problems)
    mistakes = chain(
        check_settings(draft.spec),
        check_entries(draft.spec),
        check_geography(draft, world.land) if world else (),
    )
    problems += _as_written(mistakes, draft, unread)
    if warn and world:
        warnings = list(_as_written(find_warnings(draft, world.land), draft, unread))
        for message in placed(warnings, text, origin, flags):
            warn(message)
    if problems or world is None:
        raise WorldError(report(problems, text, origin, flags), world)
    if edits:
        world.source, world.given = edited(text, edits), frozenset(map(dotted, flags))
    return world


def _as_written(found: Iterable[Problem], draft: Draft, unread: set[KeyPath]) -> Iterator[Problem]:
    """Give problems the file's own paths, and drop those that follow from an unreadable key."""
    holders = {path[:length] for path in unread for length in range(1, len(path))}
    for problem in found:
        path, *also = paths = [draft.in_file(path) for path in (problem.path, *problem.also)]
        enclosing = (one[: length + 1] for one in paths for length in range(len(one)))
        if holders.isdisjoint(paths) and unread.isdisjoint(enclosing):
            yield Problem(path, problem.message, tuple(also))
