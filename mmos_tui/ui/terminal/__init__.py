"""Everything between Textual's composed screen and the user's terminal."""

from mmos_tui.ui.terminal.app import TerminalApp
from mmos_tui.ui.terminal.cells import RGB, Cell, Grid, Row, grid_text
from mmos_tui.ui.terminal.colours import Colours
from mmos_tui.ui.terminal.painter import Painter

__all__ = ["RGB", "Cell", "Colours", "Grid", "Painter", "Row", "TerminalApp", "grid_text"]
