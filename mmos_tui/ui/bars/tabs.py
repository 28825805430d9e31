"""The names of the panels, for a terminal that has room for only one."""

from collections.abc import Callable

from textual import events

from mmos_tui.ui.ink import Line, ink
from mmos_tui.ui.panel import Framed, Lines
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, GOLD, badge


class Tabs(Lines):
    """A row of the panels' names, of which a click chooses one."""

    def __init__(
        self, scene: Scene, panels: Callable[[], list[Framed]], choose: Callable[[Framed], None]
    ) -> None:
        super().__init__(scene)
        self._panels, self._choose = panels, choose

    def lines(self, width: int, height: int) -> list[Line]:
        return [
            [
                ink(f"[{panel.TAB}]", badge(GOLD))
                if panel.has_class("-current")
                else ink(f" {panel.TAB} ", DIM)
                for panel in self._panels()
            ]
        ]

    def on_click(self, event: events.Click) -> None:
        right = 0
        for panel in self._panels():
            right += len(panel.TAB) + 2
            if event.x < right:
                self._choose(panel)
                return
