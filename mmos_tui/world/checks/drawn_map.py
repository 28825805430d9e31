"""Checks a map that was drawn by hand."""

import re
from collections import Counter

from mmos_tui.world.checks.limits import too_large
from mmos_tui.world.file.problems import Problem, shown
from mmos_tui.world.map.terrain import SYMBOLS, Ground
from mmos_tui.world.spec import MAX_MAP_SIDE

_PATH = ("map", "text")
_UNKNOWN = re.compile(f"[^{re.escape(SYMBOLS)}]")
_LEGEND = ", ".join(f'"{SYMBOLS[ground]}" {ground.name.lower()}' for ground in Ground)
_GRASS = SYMBOLS[Ground.GRASS]


def tidy_map(text: str, problems: list[Problem]) -> str | None:
    """Return the map with no indent or trailing spaces, or None if it is empty or too large.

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

    [(width, _)] = Counter(len(row) for row in rows if row).most_common(1)
    told = set(SYMBOLS)
    for y, row in enumerate(rows):
        if len(row) != width:
            uneven = f"Row {y} has {len(row)} tiles, but the others have {width}."
            message = uneven if row else "The map has a blank line in it."
            problems.append(Problem(_PATH, message, row=above + y))
        for symbol in sorted(set(row) - told, key=row.index):
            legend = f" Use {_LEGEND}." if len(told) == len(SYMBOLS) else ""
            message = f"{shown(symbol)} at [{row.index(symbol)}, {y}] is no kind of ground."
            problems.append(Problem(_PATH, message + legend, row=above + y))
            told.add(symbol)
    return "".join(
        _UNKNOWN.sub(_GRASS, row).ljust(width, _GRASS)[:width] + "\n" for row in rows if row
    )
