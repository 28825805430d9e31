"""How the terminal's rows and columns are shared out among the panels."""

from collections.abc import Mapping
from typing import NamedTuple

SMALLEST = 80, 23  # the terminal in which all the panels first show together
BAR_ROWS = 3  # the top line, the time bar and the footer
LEAST_ROWS = 3  # a border, with one line inside it


class Room(NamedTuple):
    """The space between the bars, from which each panel works out the rows that it wants."""

    columns: int
    rows: int
    is_inspecting: bool

    def pick(self, by_rows: Mapping[int, int]) -> int:
        """Return the value for the greatest number of rows that there is room for."""
        return by_rows[max(rows for rows in by_rows if rows <= max(0, self.rows))]

    @property
    def side_columns(self) -> int:
        """The width of the panels on the right. The inspector needs more than the others."""
        widths = {150: 54, 116: 48, 100: 44, 90: 38}
        width = next((width for least, width in widths.items() if self.columns >= least), 33)
        return max(width, 44) if self.is_inspecting else width

    @property
    def is_short(self) -> bool:
        return self.rows < 25

    @property
    def dock_rows(self) -> int:
        """The rows of a wide panel under the map."""
        return max(LEAST_ROWS, min(28, self.rows - max(7, self.rows * 2 // 5)))

    @property
    def holds_side_beside_dock(self) -> bool:
        return self.columns >= 150
