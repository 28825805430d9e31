"""Refuses a file that is far too large at a glance, since parsing it would take seconds."""

import re
from collections import Counter

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.world.map.terrain import SYMBOLS
from mmos_tui.world.spec import MAX_ENTRIES, MAX_FILE_BYTES, MAX_MAP_SIDE

# A smaller file parses at once, and gets the full list of its problems.
_QUICK_TO_PARSE = 500_000
_MAP_ROW = re.compile(rf"\n[ \t]*+([{re.escape(SYMBOLS)}]{{8,}}+)")
_ENTRY = re.compile(r"\n[ \t]*+\[\[(\w{1,20})\]\]")


def check_size(size: int, origin: str) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 2**20} MiB"
        raise InputError(printable(f"{origin} is too large: the limit of a world is {limit}."))


def check_bulk(text: str, origin: str) -> None:
    if len(text) < _QUICK_TO_PARSE:
        return
    widths = [len(row) for row in _MAP_ROW.findall(text)]
    if widths and max(*widths, len(widths)) > MAX_MAP_SIDE:
        raise InputError(printable(f"{origin}: map.text: {too_large(max(widths), len(widths))}"))
    for section, count in Counter(_ENTRY.findall("\n" + text)).items():
        if count > MAX_ENTRIES:
            message = f"Has {count:,} entries, and no list may have more than {MAX_ENTRIES:,}."
            raise InputError(printable(f"{origin}: {section}: {message}"))


def too_large(width: int, height: int) -> str:
    return f"The map is {width}×{height} tiles, and the limit is {MAX_MAP_SIDE}×{MAX_MAP_SIDE}."
