"""Checks a map that was drawn by hand."""

import re
from collections import Counter

from mmos_tui.world.checks.limits import too_large
from mmos_tui.world.file.problems import Problem, as_written
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.terrain import SYMBOLS
from mmos_tui.world.spec import MAX_MAP_SIDE

_PATH = ("map", "text")
_UNKNOWN = re.compile(f"[^{re.escape(SYMBOLS)}]")
_LEGEND = ", ".join(f'"{SYMBOLS[ground]}" {ground.name.lower()}' for ground in Ground)
_GRASS, _WATER = SYMBOLS[Ground.GRASS], SYMBOLS[Ground.WATER]


def tidy_map(text: str, problems: list[Problem]) -> str | None:
    """Return the map with no indent or trailing spaces, or None if it has no usable shape.

    Grass stands in for each tile that is wrong or missing, so that the other checks can go on.
    """
    rows = [row.strip() for row in text.strip().split("\n")]
    above = text[: len(text) - len(text.lstrip())].count("\n")
    longest = max(map(len, rows))
    if not longest:
        problems.append(Problem(_PATH, f"The map is empty. Draw it with {_LEGEND}."))
        return None
    if max(longest, len(rows)) > MAX_MAP_SIDE:
        problems.append(Problem(_PATH, too_large(longest, len(rows))))
        return None

    widths = Counter(len(row) for row in rows if row)
    [(width, _)] = widths.most_common(1)
    if len(widths) > 1 and (y := _shifted_row(text)) is not None:
        message = (
            f"Row {y} is indented differently from row 0, and the rows differ in length. Spaces "
            f'are not tiles: fill the map out to a rectangle, with "{_WATER}" for water.'
        )
        problems.append(Problem(_PATH, message, row=above + y))
        return None

    is_one_uneven = widths.total() - widths[width] == 1
    first_even = [len(row) for row in rows].index(width)
    others = "the others have" if is_one_uneven else f"row {first_even} has"
    told = set(SYMBOLS)
    for y, row in enumerate(rows):
        if len(row) != width:
            uneven = f"Row {y} has {len(row)} tiles, but {others} {width}."
            message = uneven if row else "The map has a blank line in it."
            problems.append(Problem(_PATH, message, row=above + y))
        for symbol in sorted(set(row) - told, key=row.index):
            legend = f" Use {_LEGEND}." if len(told) == len(SYMBOLS) else ""
            message = f"{as_written(symbol)} at [{row.index(symbol)}, {y}] is no kind of ground."
            problems.append(Problem(_PATH, message + legend, row=above + y))
            told.add(symbol)
    return "".join(
        _UNKNOWN.sub(_GRASS, row).ljust(width, _GRASS)[:width] + "\n" for row in rows if row
    )


def _shifted_row(text: str) -> int | None:
    """The first row whose indent differs from that of the top row."""
    rows = text.split("\n")
    indents = {y: len(row) - len(row.lstrip()) for y, row in enumerate(rows) if row.strip()}
    top = min(indents)
    return next((y - top for y, indent in indents.items() if indent != indents[top]), None)
