"""Help, built from the live bindings and commands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil

from textual.binding import Binding

from mmos_tui.ui.ink import Line, column, heading, ink, wrap
from mmos_tui.ui.keys import key_name
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.sheets.legend import legend
from mmos_tui.ui.theme import DIM, KEY, TEXT

# The actions whose keys are shown, and what to do with them.
_THINGS_TO_TRY = (
    (("toggle_clock", "step(1)", "step(-1)"), "Pause, then step a tick on and a tick back."),
    (("decision(False)", "inspect"), "Go to the next decision, and inspect its evidence."),
    (("opponent",), "Select the opponent, and watch its kite budget drain."),
    (("open('breakpoints')", "search(False)"), "Add a ready breakpoint, and continue to it."),
    (("prompt",), "Ask why-not rest, or try set hp 5 in the past to fork."),
)
_KEY_WIDTH = 11


class HelpSheet(TextPanel, Sheet):
    def __init__(self, scene: Scene, groups: Mapping[str, Sequence[Binding]]) -> None:
        super().__init__(scene)
        self._groups = groups

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        keys = {b.action: key_name(b) for group in self._groups.values() for b in group}
        lines = [heading("Five things to try", width)]
        for number, (actions, advice) in enumerate(_THINGS_TO_TRY, 1):
            lead = [ink(f"{number} ", DIM), column(" ".join(keys[a] for a in actions), 11, KEY)]
            lines += wrap(advice, width, TEXT, lead)
        columns = max(1, width // 37)
        for title, group in self._groups.items():
            room, rows = width // columns - _KEY_WIDTH, ceil(len(group) / columns)
            cells = [
                (column(key_name(b), _KEY_WIDTH, KEY), column(b.description, room)) for b in group
            ]
            lines += [[], heading(title, width)]
            lines += [list(chain(*cells[row::rows])) for row in range(rows)]
        lines += [[], heading("Commands", width)]
        for command in self.scene.commands.commands.values():
            lead = [column(command.synopsis, max(30, len(command.synopsis) + 2), KEY)]
            lines += wrap(command.help, width, TEXT, lead) if width > 60 else [lead]
        return "Help", [*lines, [], *legend(self.head.world, width)]
