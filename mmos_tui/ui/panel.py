"""The base of every widget here: it computes lines, and repaints only those that changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TICKS_PER_SECOND
from mmos_tui.query.gradual import GradualReader
from mmos_tui.ui.dimming import dimmed
from mmos_tui.ui.ink import Line, fit, ink, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.layout import Room
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import BASE, KEY, ON_CURSOR, PINK

_WHEEL_LINES = 3


class Lines(Widget):
    """A widget that is a list of lines. Only the lines that change are repainted."""

    ALLOW_SELECT = False
    BACKDROP = BASE

    def __init__(self, scene: Scene, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene, self.session, self.head = scene, scene.session, scene.session.head
        self._lines: list[Line] = []
        self._strips: list[Strip] = []
        self._drawn_size = Size(0, 0)
        self._is_dimmed = False
        self._held: tuple[object, list[Line]] = None, []

    @property
    def readers(self) -> Sequence[GradualReader]:
        """Its slow readers, which the app lets work between keys."""
        return ()

    @property
    def is_paced(self) -> bool:
        """Whether the clock sets the pace, so that `held` lines change only once a second."""
        return self.session.clock.running and not self.session.source.is_self_paced

    def held(self, unless: object, compute: Callable[[], list[Line]]) -> list[Line]:
        """While the clock sets the pace, compute some lines once a second, or if `unless` changes.

        Figures that changed with every tick could not be read, and would cost bytes on the wire.
        """
        head = self.head
        if not self.is_paced:
            self._held = None, []
            return compute()
        key = unless, head.timeline, head.selected, head.tick // TICKS_PER_SECOND
        if key != self._held[0]:
            self._held = key, compute()
        return self._held[1]

    def dim(self, is_dimmed: bool) -> None:
        if is_dimmed != self._is_dimmed:
            self._is_dimmed = is_dimmed
            self.refresh()

    def lines(self, width: int, height: int) -> list[Line]:
        """What it shows now."""
        raise NotImplementedError

    def draw(self) -> None:
        if not (self.display and self.size.area):
            if self._drawn_size.area:
                # It is not kept up to date while hidden, so it must start afresh when shown.
                self._drawn_size = Size(0, 0)
                self.refresh()
        elif changed := self._compute():
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._drawn_size and self.size.area:
            self._compute()
        strips = super().render_lines(crop)
        return list(map(dimmed, strips)) if self._is_dimmed else strips

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, BASE)

    def _compute(self) -> list[int]:
        width, height = size = self.size
        if size != self._drawn_size:
            self._drawn_size = size
            self._lines = [[Segment("\0")]] * height  # unlike any line
            self._strips = [Strip([])] * height
        try:
            lines = self.lines(width, height)[:height]
        except InputError as error:
            lines = wrap(str(error), width, PINK)[:height]
        changed = []
        for y, line in enumerate(lines + [[]] * (height - len(lines))):
            if line is not self._lines[y] and line != self._lines[y]:
                self._lines[y], self._strips[y] = line, self.to_strip(line, width)
                changed.append(y)
        return changed

    def to_strip(self, line: Line, width: int) -> Strip:
        return Strip(Segment.apply_style(fit(line, width), self.BACKDROP), width)


class Framed(Lines, can_focus=True):
    """A panel: it has a border with words in it, and takes keys when it has the focus."""

    FOCUS_ON_CLICK = False  # the workbench decides, and marks the one that it chose
    TAB = ""  # its name among the tabs of a small terminal
    ABOUT = ""  # what help says of it while it has the focus
    HINTS: ClassVar[tuple[str, ...]] = ()  # the actions that the footer offers for it
    _labels = ("", "")

    @property
    def hinted_actions(self) -> tuple[str, ...]:
        """Those of `HINTS` that apply just now."""
        return self.HINTS

    def wanted_rows(self, room: Room) -> int:
        """The rows that it wants among the side panels, border included. 0 hides it."""
        return 0

    def fills(self, room: Room) -> bool:
        """Whether it is the side panel that stretches over the rows that the others leave."""
        return False

    def label(self, title: str, footnote: str = "") -> None:
        if (title, footnote) != self._labels:
            self._labels = title, footnote
            self.border_title = Content(printable(title)) if title else None
            self.border_subtitle = Content(printable(footnote)) if footnote else None

    def escape(self) -> bool:
        """Undo whatever escape should undo here, and return whether there was any."""
        return False

    @property
    def is_taking_text(self) -> bool:
        return False

    def type(self, key: str, character: str | None) -> bool:
        """Return True to take a key as text, before any binding sees it."""
        return False

    def action_move(self, steps: int) -> None:
        """Move the cursor, or scroll, that many rows down."""

    def clicked(self, x: int, y: int) -> None:
        """Answer a click on that cell of its content."""

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            with self.session.reporting(pause=False):
                self.clicked(*offset)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL_LINES)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL_LINES)


MOVES: list[BindingType] = [
    bind("up,k", "move(-1)", "Up", "↑ k"),
    bind("down,j", "move(1)", "Down", "↓ j"),
    bind("pageup", "move(-10)", "Ten up"),
    bind("pagedown", "move(10)", "Ten down"),
    bind("home", "move(-1000000)", "The first"),
    bind("end", "move(1000000)", "The last"),
]


class TextPanel(Framed):
    """A panel of text that scrolls if it does not fit."""

    BINDINGS = MOVES
    _top = 0
    footnote = ""  # for its border, unless that has to say that there is more below

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        """Its title, and all its lines."""
        raise NotImplementedError

    def lines(self, width: int, height: int) -> list[Line]:
        title, lines = self.content(width, height)
        self._top = max(0, min(self._top, len(lines) - height))
        below = len(lines) - self._top - height
        self.label(title, f"↓ {below} more" if below > 0 else self.footnote)
        return lines[self._top :]

    def action_move(self, steps: int) -> None:
        self._top = max(0, self._top + steps)


def pointed_at(line: Line, width: int, is_current: bool) -> Line:
    """A row of a list, with a margin that holds the cursor."""
    if not is_current:
        return [ink(" "), *line]
    return list(Segment.apply_style([ink("▸", KEY), *fit(line, width - 1)], ON_CURSOR))
