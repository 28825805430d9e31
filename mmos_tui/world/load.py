"""Turns a world file into a world, or into the list of what is wrong with it."""

import copy
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.text import printable
from mmos_tui.world import overrides
from mmos_tui.world.checks import check_entries, check_settings
from mmos_tui.world.geography import check_geography
from mmos_tui.world.overrides import Edit, parse_rule
from mmos_tui.world.problems import MAX_PROBLEMS, KeyPath, Problem, WorldError, overlap, shown
from mmos_tui.world.report import report
from mmos_tui.world.resolve import LISTS, Draft, resolve
from mmos_tui.world.schema import Data, read_file
from mmos_tui.world.spec import MAX_FILE_BYTES
from mmos_tui.world.world import World

__all__ = ["load_world", "parse_rule", "parse_world", "shipped_worlds"]


def shipped_worlds() -> dict[str, Path]:
    """The worlds that come with the package, by name."""
    package = Path(__file__).parent.parent
    folder = package / "worlds" if (package / "worlds").is_dir() else package.parent / "worlds"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_world(source: str | os.PathLike[str], rules: Mapping[str, object] | None = None) -> World:
    """Load a shipped world by name, or a world file by path.

    `rules` maps the name of a rule, or a dotted path such as `mobs.witch.kite_budget`, to the
    value that replaces the file's. Raises InputError with every problem that the world has.
    """
    origin, shipped = os.fspath(source), shipped_worlds()
    path = shipped.get(source, Path(source)) if isinstance(source, str) else Path(source)
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        hint = suggest(origin, shipped) or f" The shipped worlds are {', '.join(shipped)}."
        raise InputError(printable(f'There is no world or file called "{origin}".{hint}')) from None
    except OSError as error:
        raise InputError(printable(f"Cannot read {origin}: {error.strerror}.")) from None
    _check_size(len(raw), origin)
    try:
        return parse_world(raw.decode(), origin, rules)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(printable(f"{origin}:{line}: Not UTF-8 text. Save it as UTF-8.")) from None


def parse_world(
    text: str, origin: str = "world", rules: Mapping[str, object] | None = None
) -> World:
    """Like `load_world`, for the text of a file. `origin` names it in messages."""
    _check_size(len(text), origin)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    data = _parse_toml(text, origin)
    edits, flags = override(data, rules or {})
    data.setdefault("name", printable(Path(origin).stem)[:60].strip() or "World")

    problems: list[Problem] = []
    draft = resolve(read_file(data, problems), problems)
    world = World(draft.spec, text) if draft.spec.map else None
    problems += _mistakes(draft, world, problems[:MAX_PROBLEMS])
    if problems or world is None:
        raise WorldError(report(problems, text, origin, flags), world)
    return World(draft.spec, overrides.write(text, edits), world.land) if edits else world


def _mistakes(draft: Draft, world: World | None, unread: list[Problem]) -> Iterator[Problem]:
    """What makes no sense among the values that could be read."""
    found = chain(
        check_settings(draft.spec),
        check_entries(draft.spec),
        check_geography(draft, world.land) if world else (),
    )
    for problem in found:
        path, *also = paths = [draft.in_file(path) for path in (problem.path, *problem.also)]
        # A default stands in for each unreadable value, and is not the user's mistake.
        if not any(bad.path and overlap(one, bad.path) for one in paths for bad in unread):
            yield Problem(path, problem.message, tuple(also))


def override(data: Data, rules: Mapping[str, object]) -> tuple[list[Edit], dict[KeyPath, str]]:
    """Write settings into parsed TOML. Return the edits, and the name behind each path."""
    edits: list[Edit] = []
    names: dict[KeyPath, str] = {}
    # Lists go last, since the other settings decide what the generator puts in them.
    for name in sorted(rules, key=lambda name: overrides.split_name(name)[0] in LISTS):
        keys = overrides.split_name(name)
        problems: list[Problem] = []
        draft = resolve(read_file(data, problems), problems) if keys[0] in LISTS else None
        try:
            made = overrides.edits_for(keys, rules[name], data, draft)
            for edit in made:
                overrides.apply(data, copy.deepcopy(edit))
        except InputError as error:
            if problems:
                continue  # the entry may be missing only because of them, and they come first
            raise InputError(printable(f"--rule {name}={shown(rules[name])}: {error}")) from None
        edits += made
        names[made[-1][0]] = name
    return edits, names


def _check_size(size: int, origin: str) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 2**20} MiB"
        raise InputError(printable(f"{origin} is too large: the limit of a world is {limit}."))


def _parse_toml(text: str, origin: str) -> Data:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(printable(f"{origin}: Its brackets are nested too deeply.")) from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        place = f"{origin}:{line[1]}" if line else origin
        raise InputError(printable(f"{place}: Not valid TOML: {error}.")) from None
