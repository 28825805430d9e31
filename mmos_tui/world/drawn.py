"""Checks a map that was drawn by hand."""

import re
from collections import Counter

from mmos_tui.world.problems import Problem, shown
from mmos_tui.world.spec import MAX_MAP_SIDE
from mmos_tui.world.terrain import SYMBOLS, Ground

_PATH = ("map", "text")
_UNKNOWN = re.compile(f"[^{re.escape(SYMBOLS)}]")
_LEGEND = ", ".join(f"{SYMBOLS[ground]} {ground.name.lower()}" for ground in Ground)


def tidy_map(text: str, problems: list[Problem]) -> str | None:
    """Return the map with no indent or trailing spaces, or None if it cannot be read."""
    rows = [row.strip() for row in text.strip().split("\n")]
    above = text[: len(text) - len(text.lstrip())].count("\n")
    longest = max(map(len, rows))
    if not longest:
        problems.append(Problem(_PATH, f"The map is empty. Draw it with {_LEGEND}."))
        return None
    if max(longest, len(rows)) > MAX_MAP_SIDE:
        size, limit = f"{longest}×{len(rows)}", f"{MAX_MAP_SIDE}×{MAX_MAP_SIDE}"
        problems.append(Problem(_PATH, f"The map is {size} tiles, and the limit is {limit}."))
        return None

    before = len(problems)
    [(width, _)] = Counter(len(row) for row in rows if row).most_common(1)
    told = set()
    for y, row in enumerate(rows):
        if len(row) != width:
            message = f"Row {y} has {len(row)} tiles, but the others have {width}."
            problems.append(Problem(_PATH, message, row=above + y))
        if (found := _UNKNOWN.search(row)) and found[0] not in told:
            told.add(found[0])
            message = f"{shown(found[0])} at [{found.start()}, {y}] is no kind of ground."
            problems.append(Problem(_PATH, f"{message} Use {_LEGEND}.", row=above + y))
    return "".join(row + "\n" for row in rows) if len(problems) == before else None
