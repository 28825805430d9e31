"""Every use of Textual's private parts. Check this file when raising Textual's version bound."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self, cast

from rich.console import RenderableType
from rich.style import Style
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._context import active_app, visible_screen_stack
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.events import Key
from textual.keys import Keys
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from mmos_tui.ui.terminal.cells import Cell, Grid, Row, cells_of, splice


class InputParser(XTermParser):
    """Textual's names for keys and mouse reports."""

    def keys_for(self, sequence: str) -> list[Key]:
        """The keys that one character, or one complete escape sequence, stands for."""
        try:
            keys = list(self._sequence_to_key_events(sequence))
        except (ValueError, OverflowError):  # its numbers are not those of a key
            return []
        return [key for key in keys if key.key != Keys.Ignore]


@cache
def stop_strips_caching_themselves() -> None:
    """Textual puts a strip that needs no cutting into its own cache.

    That makes every drawn line a reference cycle, and the garbage collector's pauses long.
    """
    divide, crop_extend = Strip.divide, Strip.crop_extend

    def divide_unless_whole(strip: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
        inside = [cut for cut in cuts if cut <= strip.cell_length]
        return [strip] if inside == [strip.cell_length] else divide(strip, inside)

    def crop_unless_whole(strip: Strip, start: int, end: int, style: Style | None) -> Strip:
        is_whole = (start, end) == (0, strip.cell_length)
        return strip if is_whole else crop_extend(strip, start, end, style)

    Strip.divide = divide_unless_whole  # type: ignore[method-assign, assignment]
    Strip.crop_extend = crop_unless_whole  # type: ignore[method-assign, assignment]


class GridApp(App[None]):
    """An app whose updates go into a grid of cells instead of to the terminal."""

    def __init__(self, driver_class: type[Driver]) -> None:
        super().__init__(driver_class=driver_class)
        # Colours are fitted to the terminal later, so the grid is the same in any environment.
        self._filters.clear()
        self.no_color = False
        self.displayed_rows: list[Row] = []
        self._converted: dict[tuple[int, int], tuple[Strip, list[Cell]]] = {}

    @classmethod
    def running(cls) -> Self:
        """The app whose screen is being drawn."""
        return cast(Self, active_app.get())

    @property
    def running_driver(self) -> Driver | None:
        return self._driver

    @property
    def is_mid_update(self) -> bool:
        return self._batch_count > 0

    def send_changes(self) -> None:
        """Called when `displayed_rows` may have changed."""

    async def admit(self, message: Message) -> list[Message]:
        """Return what to handle in place of a message whose turn has come."""
        return [message]

    def screen_grid(self) -> Grid:
        """Compose the screen as it is now, modal screens included. It works headless too."""
        with self._context():
            screens = [*self._background_screens, self.screen]
            for screen in screens:
                if screen._layout_required:
                    screen._on_timer_update()
            for screen in screens[1:]:
                screen._set_dirty()  # it caches its picture of the screens that show through it
            visible_screen_stack.set(screens[:-1])
            compositor = self.screen._compositor
            # Not render_update(), which would forget the regions that still await display.
            return [cells_of(strip, compositor.size.width) for strip in compositor.render_strips()]

    async def _dispatch_message(self, message: Message) -> None:
        for part in await self.admit(message):
            await super()._dispatch_message(part)
        if isinstance(message, Key) and not self.message_queue_size:
            self._display_at_once()

    def _display_at_once(self) -> None:
        """Show a key's effect now. Textual would take several turns of the event loop over it."""
        if self._exit or not self._screen_stack:
            return
        screen = self.screen
        widgets = screen.walk_children(Widget)
        if screen.is_mounted and not any(w._layout_required for w in (screen, *widgets)):
            screen._dirty_widgets.update(w for w in widgets if w._repaint_required and w.display)
            screen._on_timer_update()

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if isinstance(renderable, LayoutUpdate):
            self._take_whole_screen(renderable)
        elif isinstance(renderable, ChopsUpdate):
            if self._has_rows_for(screen):
                self._take_spans(renderable)
            else:
                self._take_whole_screen(screen._compositor.render_full_update())
        self.send_changes()
        self.post_display_hook()

    def _end_batch(self) -> None:
        super()._end_batch()
        self.send_changes()

    def _set_pointer_shape(self, shape: str) -> None:
        """Leave the pointer alone: without motion reports a shape would stick."""

    def _has_rows_for(self, screen: Screen[object]) -> bool:
        rows = self.displayed_rows
        return bool(rows) and (len(rows[0]), len(rows)) == screen._compositor.size

    def _take_whole_screen(self, update: LayoutUpdate) -> None:
        earlier, self._converted = self._converted, {}
        self.displayed_rows = []
        for y, strips in enumerate(update.strips):
            row: list[Cell] = []
            for strip in filter(None, strips):
                if (place := (len(row), y)) in earlier:
                    self._converted[place] = earlier[place]
                row += self._cells(strip, *place, strip.cell_length)
            padding = cells_of([], max(0, update.region.width - len(row)))
            self.displayed_rows.append(row[: update.region.width] + padding)

    def _take_spans(self, update: ChopsUpdate) -> None:
        rows = self.displayed_rows
        for y, start, stop in update.spans:
            if not 0 <= y < len(rows):
                continue
            for (x, strip), end in zip(update.chops[y].items(), update.chop_ends[y], strict=True):
                # A strip that no dirty span touches holds only background, not its widget.
                if strip is not None and x < stop and start < end:
                    rows[y] = splice(rows[y], x, self._cells(strip, x, y, end - x))

    def _cells(self, strip: Strip, x: int, y: int, width: int) -> list[Cell]:
        """Widgets cache their strips, so a line that did not change is the same object."""
        known = self._converted.get((x, y))
        if known is None or known[0] is not strip or len(known[1]) != width:
            known = self._converted[x, y] = (strip, cells_of(strip, width))
        return known[1]
