"""The bundled font, and the cell that it fills. Lengths are in pixels, at a scale of 1."""

from pathlib import Path

from mmos_tui.ui.terminal import RGB, Cell

CELL_WIDTH, CELL_HEIGHT = 9, 18
FONT_SIZE = 15  # at which a letter is a cell wide
BASELINE, UNDERLINE, STRIKE = 14, 16, 9


def font_file(bold: bool) -> Path:
    name = "DejaVuSansMono-Bold.woff" if bold else "DejaVuSansMono.woff"
    return Path(__file__).parent / "fonts" / name


def ink_and_paper(cell: Cell) -> tuple[RGB, RGB]:
    """The colours in which a cell's glyph and its background are seen."""
    pair = cell.foreground, cell.background
    return pair[::-1] if cell.reverse else pair
