"""The problems of a world file, and how keys and values are written in their messages."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import clipped, printable
from mmos_tui.world.world import World

KeyPath = tuple[str | int, ...]

MAX_PROBLEMS = 100


@dataclass(frozen=True, slots=True)
class Problem:
    """One mistake or warning, with the path of the key that it is about."""

    path: KeyPath
    message: str
    also: tuple[KeyPath, ...] = ()  # the other settings that it follows from
    row: int | None = None  # the line within the value, for a map
    meant: KeyPath = ()  # the key that a misspelt one stands for
    flag: str | None = None  # the --rule that could not be applied


class WorldError(InputError):
    """Every problem of a world. `sketch` is as much of it as could be read, fit only to draw."""

    def __init__(self, message: str, sketch: World | None = None) -> None:
        super().__init__(message)
        self.sketch = sketch


def dotted(path: Iterable[str | int]) -> str:
    return ".".join(str(part)[:60] for part in path)


def as_written(value: object) -> str:
    """A value much as a world file has it, cut short."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, float):
        return re.sub(r"\.0$", "", repr(value))
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, RecursionError):
        return "something too long to show"
    return printable(clipped(text, 63))


def unread_paths(problems: Iterable[Problem]) -> set[KeyPath]:
    """The keys whose values could not be read. Checks that depend on them would mislead."""
    return {path for problem in problems for path in (problem.path, problem.meant) if path}


def overlap(a: KeyPath, b: KeyPath) -> bool:
    """Whether two paths are the same, or one is inside the other."""
    return a[: len(b)] == b[: len(a)]
