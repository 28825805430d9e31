"""A small card under the map: the first welcome, or the notes in a recording."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from mmos_tui.history.saved_runs import runs_folder
from mmos_tui.ui.bars.time import BOOKMARK
from mmos_tui.ui.ink import Line, flow, ink, wrap
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, KEY, STRONG

# From the scene, a width and the most rows that it may have, to a title and lines.
Content = Callable[[Scene, int, int], tuple[str, list[Line]]]

_KEYS_TO_TRY = {"space": "pause", ". ,": "step", "i": "ask why", "?": "help"}


class Card(Framed, can_focus=False):
    """It takes no keys. The workbench removes it at the first key or click, or after a while."""

    DEFAULT_CLASSES = "card"

    def __init__(self, scene: Scene, content: Content) -> None:
        super().__init__(scene)
        self._content = content

    def rows_for(self, columns: int, most: int) -> int:
        """The rows that it needs, with its border."""
        return min(most, len(self._content(self.scene, columns - 4, most - 2)[1]) + 2)

    def lines(self, width: int, height: int) -> list[Line]:
        title, lines = self._content(self.scene, width, height)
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
    words = (
        "A debugger for game AI. Each @ is a simulated player. A monster that backs away as it "
        "fires is kiting."
    )
    keys = flow(
        ([ink(key, KEY), ink(f" {word}", DIM)] for key, word in _KEYS_TO_TRY.items()), width
    )
    return "Welcome to mmos", [*wrap(words, width), *keys]


def notes(scene: Scene, width: int, rows: int) -> tuple[str, list[Line]]:
    marks = sorted(scene.session.bookmarks, key=lambda mark: mark.tick)
    times, lines, shown = scene.session.head.game.times, list[Line](), 0
    for mark in marks:
        lead = [BOOKMARK, ink(f" {times.format(mark.tick)} ", DIM)]
        note = wrap(mark.name, width, STRONG, lead)
        if lines and len(lines) + len(note) >= rows:
            break
        lines, shown = lines + note, shown + 1
    advice = f" lists all {len(marks)}" if shown < len(marks) else " lists them, enter goes"
    return "Bookmarks in this run", [*lines, [ink("b", KEY), ink(advice, DIM)]]
