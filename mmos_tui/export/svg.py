"""Draws a grid as SVG. Text stays text, and the font is inside the file."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import BinaryIO

from mmos_tui.export import shapes
from mmos_tui.export.shapes import Box
from mmos_tui.export.typeface import (
    BASELINE,
    CELL_HEIGHT,
    CELL_WIDTH,
    FONT_SIZE,
    font_file,
    ink_and_paper,
)
from mmos_tui.ui.terminal import RGB, Cell, Grid, Row

_NOT_XML = {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


def write_svg(grid: Grid, file: BinaryIO) -> None:
    width, height = len(grid[0]) * CELL_WIDTH, len(grid) * CELL_HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" xml:space="preserve">',
        f"<style>{_face(False)}{_face(True)}",
        "text{white-space:pre;unicode-bidi:bidi-override}</style>",
        '<g shape-rendering="crispEdges">',
        *_fills(_papers(grid)),
        *_fills(_inks(grid)),
        '</g><g fill="none">',
        *(corner for y, row in enumerate(grid) for corner in _corners(row, y)),
        f'</g><g font-family="mmos,\'DejaVu Sans Mono\',monospace" font-size="{FONT_SIZE}">',
        *(text for y, row in enumerate(grid) for text in _texts(row, y)),
        "</g></svg>\n",
    ]
    file.write("\n".join(lines).encode())


def _face(bold: bool) -> str:
    data = b64encode(font_file(bold).read_bytes()).decode()
    weight = "bold" if bold else "normal"
    return (
        f"@font-face{{font-family:mmos;font-weight:{weight};src:url(data:font/woff;base64,{data})}}"
    )


def _hex(colour: RGB) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def _papers(grid: Grid) -> Iterator[tuple[RGB, Box]]:
    for y, row in enumerate(grid):
        left = 0
        for paper, cells in groupby(ink_and_paper(cell)[1] for cell in row):
            right = left + len(list(cells)) * CELL_WIDTH
            yield paper, Box(left, y * CELL_HEIGHT, right, (y + 1) * CELL_HEIGHT)
            left = right


def _inks(grid: Grid) -> Iterator[tuple[RGB, Box]]:
    for y, row in enumerate(grid):
        for x, cell in enumerate(row):
            dx, dy = x * CELL_WIDTH, y * CELL_HEIGHT
            for left, top, right, bottom, opacity in shapes.boxes_of(cell):
                box = Box(left + dx, top + dy, right + dx, bottom + dy, opacity)
                yield ink_and_paper(cell)[0], box


def _fills(boxes: Iterator[tuple[RGB, Box]]) -> Iterator[str]:
    """One path for each colour, which leaves no seams between its boxes."""
    outlines = defaultdict(list)
    for colour, (left, top, right, bottom, opacity) in boxes:
        outlines[colour, opacity].append(f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}z")
    for (colour, opacity), parts in outlines.items():
        faint = f' fill-opacity="{opacity:g}"' if opacity < 1 else ""
        yield f'<path fill="{_hex(colour)}"{faint} d="{"".join(parts)}"/>'


def _corners(row: Row, y: int) -> Iterator[str]:
    radius = shapes.CORNER_RADIUS
    for x, cell in enumerate(row):
        if cell.text in shapes.CORNERS:
            dx, dy = shapes.CORNERS[cell.text]
            across, down = x * CELL_WIDTH + shapes.MIDDLE_X, y * CELL_HEIGHT + shapes.MIDDLE_Y
            end_x, start_y = x + 1 if dx > 0 else x, y + 1 if dy > 0 else y
            sweep = 1 if dx == dy else 0
            path = (
                f"M{across:g} {start_y * CELL_HEIGHT}V{down + dy * radius:g}"
                f"a{radius} {radius} 0 0 {sweep} {dx * radius} {-dy * radius}"
                f"H{end_x * CELL_WIDTH}"
            )
            yield f'<path stroke="{_hex(ink_and_paper(cell)[0])}" d="{path}"/>'


def _texts(row: Row, y: int) -> Iterator[str]:
    """Every character is given its column, so a viewer's own fonts cannot shift a line."""
    placed = [(x, cell) for x, cell in enumerate(row) if not cell.is_second_half]
    for (ink, bold, italic, _), run in groupby(placed, lambda place: _look(*place)):
        cells = [(x, cell.text) for x, cell in run if not shapes.is_shape(cell.text)]
        inked = [index for index, (_, text) in enumerate(cells) if text != " "]
        if inked:
            cells = cells[inked[0] : inked[-1] + 1]
            xs = " ".join(str(x * CELL_WIDTH) for x, _ in cells)
            style = ' font-weight="bold"' if bold else ""
            style += ' font-style="italic"' if italic else ""
            words = escape("".join(text for _, text in cells).translate(_NOT_XML), quote=False)
            baseline = y * CELL_HEIGHT + BASELINE
            yield f'<text x="{xs}" y="{baseline}" fill="{_hex(ink)}"{style}>{words}</text>'


def _look(x: int, cell: Cell) -> tuple[RGB, bool, bool, int | None]:
    # Viewers disagree on how many places an accented or astral character takes from the list.
    stands_alone = len(cell.text) > 1 or cell.text > "\uffff" or shapes.is_shape(cell.text)
    return ink_and_paper(cell)[0], cell.bold, cell.italic, x if stands_alone else None
