"""The rows under a demo's screen, which hold its caption and the keys that were pressed."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.errors import InputError
from mmos_tui.ui import theme
from mmos_tui.ui.ink import wrap
from mmos_tui.ui.terminal import Cell, Row
from mmos_tui.ui.terminal.cells import cells_of

ROWS = 3
_MARGIN = 2
_PAPER = Style(bgcolor="#000000")
_WORDS = Style(color="#ffffff", bold=True) + _PAPER
_CAP = theme.badge(theme.GOLD)
_OLD_CAP = Style(color="#d0d0d0", bgcolor=theme.RAISED, bold=True)
_SIGNS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc"}


def _room_for_keys(columns: int) -> int:
    return max(14, columns // 5)


def _wrapped(caption: str, columns: int) -> list[list[Segment]]:
    return wrap(caption, columns - _room_for_keys(columns) - _MARGIN, _WORDS) if caption else []


def shortened(caption: str, columns: int) -> str:
    """As much of a caption as fits."""
    while len(_wrapped(caption, columns)) > ROWS:
        caption = caption[: len(caption) * 9 // 10] + "…"
    return caption


def caption_lines(caption: str, columns: int) -> list[list[Segment]]:
    """Raises InputError if it does not fit."""
    lines = _wrapped(caption, columns)
    if len(lines) > ROWS:
        raise InputError(f"This caption needs {len(lines)} rows, and there are {ROWS}. Split it.")
    return lines


def caption_bar(caption: str, keys: Sequence[str], columns: int) -> list[Row]:
    """Return its rows. `keys` are those that were pressed lately, with the newest last."""
    room, lines = _room_for_keys(columns), caption_lines(caption, columns)
    above: list[list[Segment]] = [[]] if len(lines) < ROWS else []
    lines = above + lines + [[]] * ROWS
    caps = [[], _caps(keys, room - _MARGIN), []]
    return [
        _padded(line, _MARGIN, columns - room)
        + _padded(cap, room - _MARGIN - Segment.get_line_length(cap), room)
        for line, cap in zip(lines, caps, strict=False)
    ]


def _caps(keys: Sequence[str], room: int) -> list[Segment]:
    caps: list[Segment] = []
    for key in reversed(keys):
        label = f" {_SIGNS.get(key, key)} "
        if caps and Segment.get_line_length(caps) + cell_len(label) + 1 > room:
            break
        caps = [Segment(" ", _PAPER), Segment(label, _OLD_CAP if caps else _CAP), *caps]
    return caps


def _padded(line: list[Segment], indent: int, width: int) -> list[Cell]:
    return cells_of([Segment(" " * indent, _PAPER), *line, Segment(" " * width, _PAPER)], width)
