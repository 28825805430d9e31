"""A decision's code as data: each line that ran, with the values that it had."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from mmos_tui.model.evidence import Candidate, Remade
from mmos_tui.model.text import clipped, printable
from mmos_tui.model.words import number

MAX_STEPS = 2000  # of one branch

_LONGEST_TEXT, _MOST_ITEMS = 60, 4


class Record(dict[str, object]):
    """A copy of an object's attributes, as they were at one step."""

    title = ""  # what stands for it, such as an actor's name
    kind = ""  # the name of its class
    is_shown = True  # False for one that says nothing beside a line, such as the turn
    on_map: Candidate | None = None


class Opaque(NamedTuple):
    """Stands for a value that was not copied, such as a generator."""

    words: str


class SourceText(NamedTuple):
    """One file of a brain, as it was when it ran."""

    name: str
    text: str
    path: str | None = None  # only a user's file that is loaded has one, and can be edited


@dataclass(slots=True, eq=False)
class Call:
    """One run of a function."""

    branch: str
    source: SourceText
    function: str
    lines: range  # the function's own, counted from 1
    depth: int = 0  # 0 for the branch, 1 for a helper that it calls, and so on
    number: int = 0  # how often this branch has called it before
    steps: list[CodeStep] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class CodeStep:
    """One run of a statement, or of the first line of a block."""

    call: Call
    lines: range
    names: Mapping[str, object] = field(default_factory=dict)  # the variables just before it
    turn_of_loop: int = 0  # for the head of a loop, counted from 1
    read: list[tuple[str, object]] = field(default_factory=list)
    assigned: list[tuple[str, object]] = field(default_factory=list)
    verdict: str = ""  # which way it went: yes, no, or done for a loop
    has_calls: bool = False  # whether the next step is inside a helper that it calls
    is_return: bool = False
    is_yield: bool = False
    returned: tuple[object] | None = None  # what the function returned, if it ended here
    error: str = ""  # the exception that it raised
    on_map: Candidate | None = None  # the actor or place that it is about


class DecisionCode(NamedTuple):
    """Every step of one decision, in the order in which they ran."""

    steps: list[CodeStep]
    made: Remade | None = None  # None if a branch failed, or if nothing could be run
    cut_short: tuple[str, ...] = ()  # the branches that ran on beyond `MAX_STEPS`


def copy_words(value: object, most: int = _MOST_ITEMS) -> str:
    """A copied value in a few words, with at most that many items of a collection."""
    match value:
        case Opaque(words):
            return words
        case Record() if value.title:
            return value.title
        case float() if abs(value) < 1e15:
            return number(value, more_places=1).replace(",", "")
        case str():
            longest = _LONGEST_TEXT * most // _MOST_ITEMS
            return printable(f'"{clipped(value, longest)}"')
        case dict():
            pairs = islice(value.items(), most)
            items = [f"{copy_words(key).strip(chr(34))}: {copy_words(item)}" for key, item in pairs]
        case list() | tuple():
            items = [copy_words(item) for item in value[:most]]
        case _:
            return str(value)
    items += [f"{len(value) - most} more"] if len(value) > most else []
    ends = "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
    return f"{value.kind if isinstance(value, Record) else ''}{ends[0]}{', '.join(items)}{ends[1]}"
