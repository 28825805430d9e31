"""Wraps text for reports and for the screen alike."""

from rich.cells import cell_len, chop_cells


def broken_into_rows(text: str, first_room: int, room: int) -> list[str]:
    """Wrap at spaces. Widths are in a terminal's cells."""
    rows: list[str] = []
    for word in text.split(" "):
        if rows and cell_len(f"{rows[-1]} {word}") <= (first_room if len(rows) == 1 else room):
            rows[-1] += f" {word}"
        else:
            rows += chop_cells(word, room if rows else first_room) or [""]
    return rows
