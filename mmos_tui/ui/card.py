"""A small card in a corner of the map: the first welcome, or the notes in a recording."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from textual.geometry import Offset, Region

from mmos_tui.history.saved_runs import runs_folder
from mmos_tui.ui.bars.time import BOOKMARK
from mmos_tui.ui.ink import Line, column, flow, ink, wrap
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, KEY, STRONG

# From the scene, a width and the most rows that it may have, to a title and lines.
Content = Callable[[Scene, int, int], tuple[str, list[Line]]]

_WIDE, _NARROW = 42, 32  # with the border
_ROOM_FOR_LABELS = (3, 16, 3, 16)  # the cells above, right of, below and left of the subject
_KEYS_TO_TRY = (
    ("space", "pause", "pause, then . and , step"),
    ("i", "why?", "see why the actor chose this"),
    ("?", "help", "help, and what the words mean"),
)


class Card(Framed, can_focus=False):
    """It takes no keys. The workbench removes it at the first key or click, or after a while."""

    DEFAULT_CLASSES = "card"

    def __init__(self, scene: Scene, content: Content) -> None:
        super().__init__(scene)
        self._content = content
        self._most_rows, self._corner = 4, 0

    def place(self, area: Region, subject: Offset | None) -> None:
        """Stand in a corner of the map's area, and move to another if the subject comes near."""
        columns, rows = area.size
        width = min(columns, _WIDE if columns >= 90 and rows >= 22 else _NARROW)
        self._most_rows = max(4, rows // 2 - 2)
        height = len(self._content(self.scene, width - 4, self._most_rows)[1]) + 2
        corners = [
            Region(x, y, width, height)
            for y in (max(area.y, area.bottom - height), area.y)
            for x in (area.x, area.right - width)
        ]
        if subject:
            around = Region(*subject, 1, 1).grow(_ROOM_FOR_LABELS)
            covered = [corner.intersection(around).area for corner in corners]
            if 2 * min(covered) < covered[self._corner]:
                self._corner = covered.index(min(covered))
        self.styles.width, self.styles.height = width, height
        self.styles.offset = corners[self._corner].offset
        self.scene.covered = corners[self._corner].translate(-area.offset)

    def lines(self, width: int, height: int) -> list[Line]:
        title, lines = self._content(self.scene, width, self._most_rows)
        self.label(title)
        return lines


def is_first_launch() -> bool:
    """Returns True once for each user, and remembers that beside the saved runs."""
    marker = runs_folder().with_name("welcomed")
    if marker.exists():
        return False
    with suppress(OSError):  # then the welcome comes again, which does no harm
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return True


def welcome(scene: Scene, width: int, rows: int) -> tuple[str, list[Line]]:
    if width < _WIDE - 4:
        players = "Each @ is a simulated player. " if rows > 6 else ""
        words = f"A debugger for game AI. {players}A monster that backs away as it fires is kiting."
        keys = flow(([ink(key, KEY), ink(f" {word}", DIM)] for key, word, _ in _KEYS_TO_TRY), width)
    else:
        words = (
            "A debugger for game AI. Each @ is a simulated player. A monster that backs away as it "
            "fires is kiting: watch its budget in the Fight panel."
        )
        keys = [[column(key, 7, KEY), ink(words, DIM)] for key, _, words in _KEYS_TO_TRY]
    return "Welcome to mmos", [*wrap(words, width), *keys]


def notes(scene: Scene, width: int, rows: int) -> tuple[str, list[Line]]:
    marks = sorted(scene.session.bookmarks, key=lambda mark: mark.tick)
    times, lines, shown = scene.session.head.game.times, list[Line](), 0
    for mark in marks:
        lead = [BOOKMARK, ink(f" {times.format(mark.tick)} ", DIM)]
        note = wrap(mark.name, width, STRONG, lead, hanging=width > _NARROW)
        if lines and len(lines) + len(note) > rows:
            break
        lines, shown = lines + note, shown + 1
    advice = f" lists all {len(marks)}" if shown < len(marks) else " lists them, enter goes"
    return "Bookmarks in this run", [*lines, [ink("b", KEY), ink(advice, DIM)]]
