"""Switches the map's overlays."""

from collections.abc import Sequence

from mmos_tui.ui.ink import Line, column, ink
from mmos_tui.ui.scene import OVERLAYS
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, GREEN, STRONG


class OverlaysSheet(Menu[str]):
    """A list of the overlays, each with a box to tick."""

    IS_DOCKED = True

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return columns, len(OVERLAYS) + 2

    def items(self) -> Sequence[str]:
        return list(OVERLAYS)

    def above(self, items: Sequence[str], width: int) -> list[Line]:
        self.label("Overlays")
        return []

    def row(self, item: str, width: int) -> Line:
        box = ink("[✓] ", GREEN) if item in self.scene.overlays else ink("[ ] ", DIM)
        return [box, column(item, 9, STRONG), ink(OVERLAYS[item], DIM)]

    def choose(self, item: str) -> None:
        self.scene.overlays ^= {item}
