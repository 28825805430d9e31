"""The lanes: every actor, with what it is doing now and what it did over time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import BindingType

from mmos_tui.game.view import ActorView
from mmos_tui.model.errors import InputError
from mmos_tui.model.words import duration, plural, who
from mmos_tui.query.gradual import GradualReader
from mmos_tui.ui import theme
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.ink import Line, column, fit, ink, width_of
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panels.actors import glyph_of
from mmos_tui.ui.panels.lanes.findings import Checker
from mmos_tui.ui.panels.lanes.roster import SURVEYED, columns_for, doing_words, matching
from mmos_tui.ui.panels.lanes.strip import Window, axis, lane, usual_stride
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.table import Table
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

FINDING = ink("!", theme.badge(theme.RED))
_PLAYHEAD = ink("┃", KEY)


class LanesPanel(Table[ActorView]):
    """Docks under the map, or takes its place in a game with no positions."""

    DEFAULT_CLASSES = ""
    TAB = "Lanes"
    ABOUT = (
        "Every actor, with what it is doing now, and a lane of what it did over time. ┃ is the "
        "present, ▞ is a cell that holds several changes, and ! is a finding of mmos check."
    )
    HINTS = ("scrub(1)", "zoom(1)", "finding(1)", "filter", "sort(1)")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "scrub(-1)", "Scrub back", "←"),
        bind("right,l", "scrub(1)", "Scrub, onwards", "→"),
        bind("z", "zoom(1)", "Zoom, out in time"),
        bind("Z", "zoom(-1)", "Zoom in"),
        bind("f", "finding(1)", "Finding, the next"),
        bind("F", "finding(-1)", "The previous finding"),
        bind("slash", "filter", "Filter, by words or an expression"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.id, self.columns = "lanes", columns_for([])
        self._surveyed: set[str] = set()  # the fields that the columns were chosen from
        self._editor, self._is_typing, self._problem = Editor(), False, ""
        self._is_only_finding = False  # it was opened to find somebody, and closes once it has
        self._listed: tuple[object, list[ActorView]] = (None, [])
        self._window, self._left, self._name_cells, self._doing_cells = Window(), 0, 0, 0
        self._stride = 0  # until the user zooms
        self._lanes: tuple[object, dict[int, Line]] = None, {}
        self._checker = Checker()

    @property
    def readers(self) -> Sequence[GradualReader]:
        return self.scene.activities, self._checker

    @property
    def is_taking_text(self) -> bool:
        return self._is_typing

    def open(self, to_find: bool) -> None:
        self._editor, self.is_done = Editor(), False
        self._is_typing = self._is_only_finding = to_find
        self.items()
        self._top = max(0, self.index - 3)

    def type(self, key: str, character: str | None) -> bool:
        if not self._is_typing:
            return False
        if key == "enter":
            best = self.current
            self._is_typing = self._is_only_finding  # so that a search for nobody can be mended
            self._select(best)
            self._is_typing, self.is_done = False, self._is_only_finding
            return True
        return self._editor.press(key, character)

    def escape(self) -> bool:
        had_filter = self._is_typing or bool(self._editor.text)
        self._editor, self._is_typing, self.is_done = Editor(), False, self._is_only_finding
        return had_filter

    def items(self) -> Sequence[ActorView]:
        everyone, text = self.scene.views, self._editor.text.strip()
        key, (was, _) = (everyone, text, self.order), self._listed
        if key != was:
            names = {name for view in everyone[:SURVEYED] for name in view.fields}
            if not names <= self._surveyed:
                self.columns, self._surveyed = columns_for(everyone), self._surveyed | names
            found, self._problem = self.in_order(everyone), ""
            try:
                found = matching(self.head, found, self.columns, text) if text else found
            except InputError as error:
                self._problem = str(error)
            is_retyped = isinstance(was, tuple) and text != was[1]
            self._listed, self.index = (key, found), 0 if is_retyped else self.index
        found = self._listed[1]
        if not (self._is_typing and text):  # the cursor is the selection, except during a search
            self.index = next(
                (i for i, v in enumerate(found) if v.id == self.head.selected), self.index
            )
        return found

    def above(self, items: Sequence[ActorView], width: int) -> list[Line]:
        head, timeline, by = self.head, self.head.timeline, self.sorted_by
        self._doing_cells = 0 if width < 64 else 18 if width < 100 else 26
        # This only grows, so that the lanes do not shift as actors come and go.
        names = (cell_len(f"{view.name} #{view.id}") + 5 for view in items[:SURVEYED])
        self._name_cells = max(self._name_cells, *names, 0)
        self._left = min(self._name_cells, max(17, width // 4)) + self._doing_cells + by.width
        cells = max(1, width - 1 - self._left)
        stride = self._stride or usual_stride(head.game.times)
        self._window = self._window.around(
            head.tick, timeline.oldest, timeline.newest, cells, stride
        )
        self.scene.activities.catch_up()
        self._checker.ask(head.journal, timeline, self.session.clock.running)
        for reader in self.readers:
            self.scene.read_a_little(reader)

        everyone = len(self.scene.views)
        count = (
            plural(everyone, "actor")
            if len(items) == everyone
            else f"{len(items):,} of {everyone:,}"
        )
        self.label(f"Lanes · {count}", self._problem or self._footnote())
        lead = [ink(f"by {by.name}{'↓' if by.is_count != self.order[1] else '↑'}", FAINT)]
        if self._is_typing:
            lead = [ink("/ ", KEY), *self._editor.line(self._left - 3)]
        elif self._editor.text:
            lead = [ink("/ ", KEY), ink(self._editor.text, STRONG), ink("  "), *lead]
        return [
            [ink(" "), *fit(lead, self._left), *self._marked(axis(self._window, head.game.times))]
        ]

    def row(self, item: ActorView, width: int) -> Line:
        by, glyph = self.sorted_by, glyph_of(item, self.head)
        room, number = self._left - self._doing_cells - by.width - width_of(glyph), f"#{item.id} "
        name = fit([ink(f" {item.name}", TEXT if item.is_present else DIM)], room - len(number) - 1)
        line = [*glyph, *name, ink(f" {number}", FAINT)]
        line.append(column(doing_words(item), self._doing_cells, theme.intent_style(item.activity)))
        line += fit(by.drawn(item) or by.cell(by.words(item), TEXT), by.width) if by.width else []
        return [*line, *self._marked(self._lane_of(item), item.id)]

    def choose(self, item: ActorView) -> None:
        self.scene.select(item.id)
        self.is_done = True

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        if not (self._is_typing and self._editor.text) and (items := self._listed[1]):
            self.scene.select(items[self.index].id)

    def action_filter(self) -> None:
        self._is_typing, self._is_only_finding = True, False

    def action_scrub(self, cells: int) -> None:
        head = self.head
        self._go(head.timeline.nearest(head.tick + cells * self._window.stride, cells < 0))

    def action_zoom(self, way: int) -> None:
        stride = self._window.stride
        self._stride = stride * 2 if way > 0 else max(1, stride // 2)

    def action_finding(self, way: int) -> None:
        here, findings = (self.head.tick, self.head.selected or 0), self._checker.findings
        if not findings:
            is_reading = self._checker.is_reading
            raise InputError(
                "The check is still under way." if is_reading else "There is no finding."
            )
        ahead = [
            f
            for f in findings[::way]
            if ((f.tick, f.actor) > here if way > 0 else (f.tick, f.actor) < here)
        ]
        found = (ahead or findings[::way])[0]
        self._go(found.tick)
        self.scene.select(found.actor)
        self.session.say(
            f"{who(found.name, found.actor)} {found.title}: {found.detail}.", "warning"
        )

    def clicked(self, x: int, y: int) -> None:
        row, items = self.row_at(y), self.items()
        if row is not None:
            self.scene.select(items[row].id)
        self._scrub_to(x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and (offset := event.get_content_offset(self)):
            with self.session.reporting(pause=False):
                self._scrub_to(offset.x)

    def _scrub_to(self, x: int) -> None:
        if x > self._left:
            self._go(self.head.timeline.nearest(self._window.tick_at(x - self._left - 1)))

    def _go(self, tick: int) -> None:
        self.session.pause()
        self.session.seek(tick)

    def _select(self, best: ActorView | None) -> None:
        """An id can also be that of an actor that is no longer in the frame."""
        text = self._editor.text.strip()
        number = text.removeprefix("#")
        is_absent = number.isdigit() and not self.index and text not in self.head.ids_by_key()
        if text and (best is None or is_absent):
            self.scene.select(self.head.find(f"#{number}" if number.isdigit() else text))
        elif best:
            self.scene.select(best.id)

    def _footnote(self) -> str:
        reading = any(reader.is_reading for reader in self.readers)
        found = "reading…" if reading else plural(len(self._checker.findings), "finding")
        return f"{found} · {duration(self.head.game.times, self._window.stride)} a cell"

    def _lane_of(self, actor: ActorView) -> Line:
        activities, window = self.scene.activities, self._window
        key = activities, window, min(activities.reached, window.tick_at(window.cells))
        if key != self._lanes[0]:
            self._lanes = key, {}
        if actor.id not in self._lanes[1]:
            self._lanes[1][actor.id] = lane(activities, actor, window)
        return self._lanes[1][actor.id]

    def _marked(self, cells: Line, actor: int | None = None) -> Line:
        cells, window = list(cells), self._window
        marks = [(self.head.tick, _PLAYHEAD)]
        marks += [(f.tick, FINDING) for f in self._checker.findings if f.actor == actor]
        for tick, mark in marks:
            if 0 <= window.cell_of(tick) < window.cells:
                cells[window.cell_of(tick)] = mark
        return list(Segment.simplify(cells))
