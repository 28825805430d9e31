"""What a sweep varies, and every combination of those values."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from math import prod
from typing import NamedTuple

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.world.file.overrides import parse_rule

BRAIN = "brain"  # what to vary in order to compare brain files
BUILT_IN = "built-in"  # the value that stands for no brain file
MAX_COMBINATIONS = 1000

# Up to a comma that is outside quotes and brackets.
_VALUE = re.compile(r"""(?:"[^"]*"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\{[^}]*\}|[^,])+""")
_NUMBER = r"\s*(-?(?:[0-9]{1,12}(?:\.[0-9]{1,12})?|\.[0-9]{1,12}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


class Axis(NamedTuple):
    """One `--vary`: a setting's name, and its values as they were written."""

    name: str
    labels: list[str]

    def value(self, label: str) -> object:
        return label if self.name == BRAIN else parse_rule(f"{self.name}={label}")[1]


class Variant(NamedTuple):
    """One combination: the label that each axis has, by the axis's name."""

    labels: dict[str, str]

    @property
    def words(self) -> list[str]:
        return [f"{name}={label}" for name, label in self.labels.items()]

    @property
    def rules(self) -> list[str]:
        return [f"{name}={label}" for name, label in self.labels.items() if name != BRAIN]


def read_axes(flags: Sequence[str]) -> list[Axis]:
    axes = [_read_axis(flag) for flag in flags]
    names = [axis.name for axis in axes]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(printable(f"--vary: {repeated} is varied twice."))
    _check_count(prod(len(axis.labels) for axis in axes))
    return axes


def combinations(axes: Sequence[Axis]) -> list[Variant]:
    """The first has the first value of every axis. With no axes there is one, with no labels."""
    names = [axis.name for axis in axes]
    rows = product(*(axis.labels for axis in axes))
    return [Variant(dict(zip(names, row, strict=True))) for row in rows]


def _read_axis(flag: str) -> Axis:
    name, _, written = flag.partition("=")
    values = [value.strip() for value in _VALUE.findall(written)]
    if not (name.strip() and values and all(values)):
        example = "mobs.witch.kite_budget=0,2.5,5 or mobs.witch.kite_budget=0..5:0.5"
        raise InputError(printable(f"--vary: {flag} is not NAME=A,B,C, such as {example}."))
    labels = [label for value in values for label in _expanded(value)]
    if len(set(labels)) < len(labels):
        raise InputError(printable(f"--vary: {flag} gives a value twice."))
    return Axis(name.strip(), labels)


def _expanded(value: str) -> list[str]:
    """The values of a range such as `0..5:0.5`, or else the value itself."""
    if not (match := _RANGE.fullmatch(value)):
        return [value]
    # Decimals, so that 0.1 three times is 0.3.
    first, last, step = (Decimal(part or 1) for part in match.groups())
    if step <= 0:
        raise InputError(f"--vary: the step of {value} must be above 0.")
    count = int(abs(last - first) / step) + 1
    _check_count(count)
    signed = step if last >= first else -step
    return [f"{(first + signed * index).normalize():f}" for index in range(count)]


def _check_count(count: int) -> None:
    if count > MAX_COMBINATIONS:
        raise InputError(
            f"--vary makes {count:,} combinations, and a sweep can have at most "
            f"{MAX_COMBINATIONS:,}."
        )
