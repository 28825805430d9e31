"""Lines of styled text, and the small figures that the panels draw with them."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.text import printable
from mmos_tui.ui.theme import DIM, RULE, STRONG, TEXT

Line = list[Segment]

_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"


def ink(text: object, style: Style = TEXT) -> Segment:
    """All text reaches a panel through here, so none of it is markup or a control character."""
    return Segment(printable(str(text)), style)


def width_of(line: Iterable[Segment]) -> int:
    return sum(cell_len(segment.text) for segment in line)


def column(text: object, width: int, style: Style = TEXT) -> Segment:
    """Exactly that wide, with a space at its end."""
    words = printable(str(text))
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


def wrap(text: str, width: int, style: Style = TEXT, lead: Line | None = None) -> list[Line]:
    """`lead` begins the first line, and the rest are indented under the text."""
    indent = width_of(lead or ())
    room = max(1, width - indent)
    rows: list[str] = []
    for word in printable(text).split(" "):
        if rows and cell_len(rows[-1]) + 1 + cell_len(word) <= room:
            rows[-1] += f" {word}"
        else:
            rows += chop_cells(word, room) or [""]
    margins = [lead or [], *[[Segment(" " * indent)]] * (len(rows) - 1)]
    return [[*margin, Segment(row, style)] for margin, row in zip(margins, rows, strict=True)]


def heading(text: str, width: int) -> Line:
    return [ink(f"{text} ", STRONG), ink("─" * (width - cell_len(text) - 1), RULE)]


def _half_cells(share: float, width: int) -> int:
    return round(2 * max(0, width) * min(1.0, max(0.0, share)))


def meter(share: float, width: int, style: Style, mark: float | None = None) -> Line:
    """A thin bar. `mark` is the share at which a threshold stands."""
    halves = _half_cells(share, width)
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    cells = [(glyph, style) for glyph in filled] + [("─", RULE)] * (width - len(filled))
    if mark is not None and cells:
        cells[min(width - 1, int(mark * width))] = "│", STRONG
    return list(Segment.simplify(Segment(*cell) for cell in cells))


def tank(share: float, width: int, style: Style) -> Line:
    """A thick bar."""
    filled = (_half_cells(share, width) + 1) // 2
    return [Segment("█" * filled, style), Segment("░" * (width - filled), RULE)]


def curve(points: Sequence[tuple[float, Style] | None], height: int) -> list[Line]:
    """Columns of shares from 0 to 1. One that is known is never blank, even at 0."""
    lines = []
    for row in reversed(range(height)):
        cells = []
        for point in points:
            eighths = max(1, round(point[0] * height * 8)) - row * 8 if point else 0
            glyph = _EIGHTHS_UP[max(0, min(8, eighths))]
            cells.append(Segment(glyph, point[1] if point and glyph != " " else None))
        lines.append(list(Segment.simplify(cells)))
    return lines


def plain(line: Line) -> str:
    return "".join(segment.text for segment in line)
