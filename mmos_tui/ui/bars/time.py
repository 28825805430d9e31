"""The time bar: all the time that is kept, with the selected actor's moments on it."""

from __future__ import annotations

from itertools import groupby, pairwise
from operator import itemgetter
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType

from mmos_tui.history.format.schema import Mark
from mmos_tui.query.activities import DECIDING
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.samples import steady_ticks
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, KEY

# From the least to the most important.
MARKS = {
    Mark.EXHAUSTED: (ink("◇", theme.ORANGE), "kite budget spent"),
    Mark.LEVEL_UP: (ink("▲", theme.GREEN), "level-up"),
    Mark.TIMEOUT: (ink("!", theme.RED + theme.BOLD), "timeout"),
    Mark.DEATH: (ink("×", theme.RED + theme.BOLD), "death"),
}
BOOKMARK, FORK = ink("◆", theme.CYAN), ink("┳", theme.VIOLET)
_PLAYHEAD = ink("●", KEY)
_NEVER_DROPPED = (MARKS[Mark.DEATH][0], BOOKMARK, FORK)
_CROWDED_SHARE = 0.25  # of the bar's cells


class TimeBar(Framed):
    """A line from the oldest tick to the newest, coloured by what the selected actor was doing."""

    ABOUT = (
        "All the time that is kept, with ● at the present. Each stretch has the colour of what "
        "the selected actor was doing then, as in the lanes, and its notable moments are marked."
    )
    HINTS = ("scrub(1)", "move(1)")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "scrub(-1)", "Scrub back", "←"),
        bind("right,l", "scrub(1)", "Scrub on", "→"),
        bind("up,k", "move(-1)", "Previous mark", "↑"),
        bind("down,j", "move(1)", "Next mark", "↓"),
    ]
    _left, _cells = 0, 1
    _span = 0, 0  # the first and last tick, as drawn

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="time")

    @property
    def readers(self) -> list[GradualReader]:
        # While the clock is behind, the strip gets only its share of each frame.
        return [] if self.session.clock.is_behind else [self.scene.activities]

    def lines(self, width: int, height: int) -> list[Line]:
        # While the run grows, every mark slides with every tick.
        place = None if self.head.is_at_newest else self.head.tick
        is_reading = self.scene.activities.is_reading
        state = width, place, is_reading, self.has_class("-current"), len(self.session.bookmarks)
        return self.held(state, lambda: self._bar(width))

    def _bar(self, width: int) -> list[Line]:
        timeline, is_current = self.head.timeline, self.has_class("-current")
        times = self.head.game.times
        first, last = (
            times.format(t).partition(".")[0] for t in (timeline.oldest, timeline.newest)
        )
        start = [ink("▸" if is_current else " ", KEY), ink(f"{first} ", KEY if is_current else DIM)]
        self._left = len(first) + 2
        self._cells = max(1, width - self._left - len(last) - 2)
        self._span = timeline.oldest, timeline.newest
        now = self._cell(self.head.tick)
        words = self._strip()
        styles = {word: theme.intent_style(word) if word else theme.RULE for word in set(words)}
        cells = [Segment("━" if x < now else "─", styles[word]) for x, word in enumerate(words)]
        for cell, (_, glyph) in self._marks_by_cell().items():
            cells[cell] = glyph
        cells[now] = _PLAYHEAD
        return [[*start, *Segment.simplify(cells), ink(f" {last}", KEY if is_current else DIM)]]

    def _strip(self) -> list[str | None]:
        """The selected actor's activity in each cell, as far as that has been read."""
        activities, selected = self.scene.activities, self.head.selected
        activities.catch_up()
        with self.session.reporting(pause=False):
            self.scene.read_a_little(activities)
        words = [activities.at(selected, tick) for tick in steady_ticks(*self._span, self._cells)]
        # Deciding takes one tick, and says nothing of the stretch around it.
        return [old if new == DECIDING else new for old, new in pairwise([None, *words])]

    def action_scrub(self, cells: int) -> None:
        timeline = self.head.timeline
        ticks = max(1, round((timeline.newest - timeline.oldest) / self._cells))
        self._go(self.head.tick + cells * ticks)

    def action_move(self, steps: int) -> None:
        now = self.head.tick
        ahead = [moment for moment in self._moments() if (moment[0] - now) * steps > 0]
        if not ahead:
            self.session.say(f"There is no {'later' if steps > 0 else 'earlier'} mark.")
            return
        tick, _, meaning = min(reversed(ahead), key=lambda moment: abs(moment[0] - now))
        self._go(tick)
        self.session.say(f"{self.head.game.times.format(tick)}: {meaning}")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._seek_column(event.x, is_drag=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._seek_column(event.x, is_drag=True)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _seek_column(self, x: int, is_drag: bool) -> None:
        timeline, cell = self.head.timeline, x - self._left
        tick = timeline.oldest + round(
            cell * (timeline.newest - timeline.oldest) / (self._cells - 1 or 1)
        )
        marked = self._marks_by_cell().get(cell)
        with self.session.reporting():
            if is_drag:
                self.session.forget_stop()
                self.head.move(tick)
            else:
                self._go(marked[0] if marked else tick)

    def _go(self, tick: int) -> None:
        self.session.pause()
        self.session.seek(min(tick, self.head.timeline.newest))

    def _cell(self, tick: int) -> int:
        oldest, newest = self._span
        share = (tick - oldest) / (newest - oldest or 1)
        return round(max(0.0, min(1.0, share)) * (self._cells - 1))

    def _marks_by_cell(self) -> dict[int, tuple[int, Segment]]:
        """A lesser mark needs a free cell on each side, and its whole kind goes in a crowd."""
        shown: dict[int, tuple[int, Segment]] = {}
        for glyph, moments in groupby(reversed(self._moments()), itemgetter(1)):
            marks = {self._cell(tick): (tick, glyph) for tick, _, _ in moments}
            if glyph in _NEVER_DROPPED:
                shown = marks | shown
            elif len(shown) + len(marks) <= self._cells * _CROWDED_SHARE:
                for cell, mark in marks.items():
                    if not {cell - 1, cell, cell + 1} & {*shown, self._cell(self.head.tick)}:
                        shown[cell] = mark
        return shown

    def _moments(self) -> list[tuple[int, Segment, str]]:
        timeline, selected = self.head.timeline, self.head.selected
        marks = timeline.marks(selected) if selected else []
        found = [(tick, *MARKS[kind]) for kind in MARKS for tick, mark in marks if mark is kind]
        if timeline.parent:
            found.append((timeline.origin.fork_tick, FORK, f"forked by :{timeline.origin.cause}"))
        found += [
            (mark.tick, BOOKMARK, f"bookmark {mark.name}")
            for mark in self.session.bookmarks
            if timeline.passes(mark)
        ]
        oldest, newest = timeline.oldest, timeline.newest
        return [moment for moment in found if oldest <= moment[0] <= newest]
