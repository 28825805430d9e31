"""The timelines of a run, to switch between."""

from collections.abc import Sequence

from mmos_tui.debug.describe import command_words
from mmos_tui.history.timeline import Timeline
from mmos_tui.ui.ink import Line, column, ink
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, STRONG, VIOLET


class TimelinesSheet(Menu[Timeline]):
    """Lists each timeline with where it came from."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.index = self.items().index(self.head.timeline)

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 90, len(self.items()) + 2

    def items(self) -> Sequence[Timeline]:
        return self.session.journal.timelines

    def above(self, items: Sequence[Timeline], width: int) -> list[Line]:
        self.label("Timelines", ":diff N compares one with this")
        return []

    def row(self, item: Timeline, width: int) -> Line:
        origin, format_time = item.origin, self.head.game.times.format
        line = [
            ink("● " if item is self.head.timeline else "  ", VIOLET),
            column(item.id, 4, STRONG),
        ]
        line.append(ink(f"to {format_time(item.newest)}  ", DIM))
        if origin.parent is None:
            return [*line, ink(origin.cause or "the original")]
        fork = f"from {origin.parent} at {format_time(origin.fork_tick)}  "
        return [
            *line,
            ink(fork, DIM),
            ink(f":{command_words(origin.cause, self.session.journal.brains)}"),
        ]

    def choose(self, item: Timeline) -> None:
        self.session.switch_to(item)
        self.is_done = True
