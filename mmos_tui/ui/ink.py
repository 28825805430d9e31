"""Lines of styled text, and the small figures that the panels draw with them."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import ceil

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.text import printable
from mmos_tui.model.wrapping import broken_into_rows
from mmos_tui.ui.theme import DIM, LOST, RULE, STRONG, TEXT, TRACK

Line = list[Segment]

_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"
_EIGHTHS_ACROSS = ("", *"▏▎▍▌▋▊▉")
# Rich takes whatever follows a joiner for part of an emoji, and gives it no column.
_JOINER_IN_A_WORD = re.compile(r"\u200d(?=[\w ])")


def _shown(text: object) -> str:
    words = printable(str(text))
    return words if words.isascii() else _JOINER_IN_A_WORD.sub("", words)


def ink(text: object, style: Style = TEXT) -> Segment:
    """All text reaches a panel through here, so none of it is markup or a control character."""
    return Segment(_shown(text), style)


def width_of(line: Iterable[Segment]) -> int:
    return sum([cell_len(segment.text) for segment in line])


def column(text: object, width: int, style: Style = TEXT) -> Segment:
    """Exactly that wide, with a space at its end."""
    words = _shown(text)
    if cell_len(words) >= width > 1:
        words = set_cell_size(words, width - 2) + "…"
    return Segment(set_cell_size(words, max(0, width)), style)


def fit(line: Line, width: int) -> Line:
    """Exactly that wide: padded, or cut with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, Segment(" " * spare)]
    if width < 1 or cell_len(plain(line).rstrip(" ")) <= width:
        return Segment.adjust_line_length(line, max(0, width))
    return [*Segment.adjust_line_length(line, width - 1), Segment("…", DIM)]


def spread(left: Line, right: Line, width: int) -> Line:
    """The right part stays whole, and the left gives way."""
    if not right:
        return fit(left, width)
    return [*fit(left, width - width_of(right) - 1), Segment(" "), *right]


def flow(items: Iterable[Line], width: int, gap: int = 2) -> list[Line]:
    """As many items on each line as fit."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + gap + width_of(item) <= width:
            lines[-1] += [Segment(" " * gap), *item]
        else:
            lines.append(list(item))
    return lines


def grid(items: Sequence[Line], width: int) -> list[Line]:
    """The items in columns. One that is too wide for its column takes the next as well."""
    count = max(1, (width + 1) // 15)
    starts = [round(index * (width + count - 1) / count + 0.2) for index in range(count)]
    lines: list[Line] = []
    for item in items:
        used = width_of(lines[-1]) if lines else width
        start = next((start for start in starts if start > used), width)
        if start + width_of(item) <= width:
            lines[-1] += [Segment(" " * (start - used)), *item]
        else:
            lines.append(list(item))
    return lines


def wrap(
    text: str, width: int, style: Style = TEXT, lead: Line | None = None, hanging: bool = True
) -> list[Line]:
    """`lead` begins the first line. With `hanging`, the later lines are indented as far."""
    indent = width_of(lead or ())
    first_room = max(1, width - indent)
    room = first_room if hanging else max(1, width)
    rows = broken_into_rows(_shown(text), first_room, room)
    margin = [Segment(" " * indent)] if hanging else []
    first, *rest = (Segment(row, style) for row in rows)
    return [[*(lead or []), first], *([*margin, row] for row in rest)]


def folded(line: Line, width: int, indent: int) -> list[Line]:
    """Break a styled line at spaces where it can. The later rows are indented."""
    rows, indent = [], min(indent, width // 2)
    while width_of(line) > width > 1:
        head = set_cell_size(plain(line), width)
        space = cell_len(head[: head.rfind(" ") + 1])
        row, rest = Segment.divide(line, [space if space > width * 0.6 else width, width_of(line)])
        rows.append(row)
        line = [Segment(" " * indent), *rest]
    return [*rows, line]


def heading(text: str, width: int, note: str = "", style: Style = STRONG) -> Line:
    """A title on a rule, with an optional note at the rule's far end."""
    end = [ink(f" {note}", DIM)] if note else []
    rule = "─" * (width - cell_len(text) - 1 - width_of(end))
    return [ink(f"{text} ", style), ink(rule, RULE), *end]


def side_by_side(left: Sequence[Line], right: Sequence[Line], width: int, gap: Line) -> list[Line]:
    """Two columns of lines, of which the left one is `width` wide."""
    pairs = zip_longest(left, right, fillvalue=Line())
    return [[*fit(one, width), *gap, *other] for one, other in pairs]


def _clamped(share: float) -> float:
    """A share of a feed's own figures can be any number, even an infinite one."""
    return min(1.0, max(0.0, share))


def _half_cells(share: float, width: int) -> int:
    return round(2 * max(0, width) * _clamped(share))


def meter(share: float, width: int, style: Style, mark: float | None = None) -> Line:
    """A thin bar. `mark` is the share at which a threshold stands."""
    halves = _half_cells(share, width)
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    track = "─" * (width - len(filled))
    if mark is None or width < 1:
        return [Segment(filled, style), Segment(track, RULE)]
    at = min(width - 1, int(_clamped(mark) * width))
    on_track = at - len(filled)
    before = [Segment(filled[:at], style), Segment(track[: max(0, on_track)], RULE)]
    after = [Segment(filled[at + 1 :], style), Segment(track[max(0, on_track + 1) :], RULE)]
    return [*before, Segment("│", STRONG), *after]


def tank(share: float, width: int, style: Style, lost: float = 0.0) -> Line:
    """A thick bar, true to an eighth of a cell. `lost` is a share that it has only just lost."""
    width = max(0, width)
    eighths = ceil(8 * width * _clamped(share) - 1e-6)
    filled = "█" * (eighths // 8) + _EIGHTHS_ACROSS[eighths % 8]
    gone = min(width - len(filled), ceil(width * _clamped(lost)))
    rest = width - len(filled) - gone
    bar = Segment(filled, (LOST if lost > 0 else TRACK) + style)
    return [bar, Segment("▒" * gone, LOST), Segment("░" * rest, TRACK)]


def curve(points: Sequence[tuple[float, Style] | None], height: int) -> list[Line]:
    """Columns of shares from 0 to 1. One that is known is never blank, even at 0."""
    lines = []
    for row in reversed(range(height)):
        cells = []
        for point in points:
            eighths = max(1, round(_clamped(point[0]) * height * 8)) - row * 8 if point else 0
            glyph = _EIGHTHS_UP[max(0, min(8, eighths))]
            cells.append(Segment(glyph, point[1] if point and glyph != " " else None))
        lines.append(list(Segment.simplify(cells)))
    return lines


def plain(line: Iterable[Segment]) -> str:
    return "".join([segment.text for segment in line])
