"""The main screen: which panels show, which has the keys, and the sheet that is open."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from mmos_tui.debug.commands.line import Report
from mmos_tui.model.errors import InputError
from mmos_tui.query.gradual import GradualReader
from mmos_tui.ui.bars.footer import Footer, Hint
from mmos_tui.ui.bars.tabs import Tabs
from mmos_tui.ui.bars.time import TimeBar
from mmos_tui.ui.bars.top import TopBar
from mmos_tui.ui.card import Card
from mmos_tui.ui.layout import BAR_ROWS, LEAST_ROWS, SMALLEST, Room
from mmos_tui.ui.map.widget import MapPanel
from mmos_tui.ui.panel import Framed, Lines
from mmos_tui.ui.panels.code import CodePanel
from mmos_tui.ui.panels.fight.panel import FightPanel
from mmos_tui.ui.panels.goals import GoalsPanel
from mmos_tui.ui.panels.inspector import Inspector
from mmos_tui.ui.panels.lanes.panel import LanesPanel
from mmos_tui.ui.panels.log import LogPanel
from mmos_tui.ui.panels.pinned import PinnedPanel
from mmos_tui.ui.panels.stats import StatsPanel
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import ReportSheet, Sheet

# The panels on the right, from the top. Each says how many rows it wants, so a new one needs only
# a place in this list.
SIDE_PANELS = (StatsPanel, GoalsPanel, Inspector, PinnedPanel, FightPanel)


class Workbench(Screen[None]):
    """Lays the panels out and draws them. Its subclass `Controls` adds the keys."""

    AUTO_FOCUS = ""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene, self.session, self.head = scene, scene.session, scene.session.head
        self.map, self.log_panel = MapPanel(scene), LogPanel(scene)
        self.time_bar, self.footer = TimeBar(scene), Footer(scene, self.hints)
        self._side: list[Framed] = [kind(scene) for kind in SIDE_PANELS]
        self.inspector = next(panel for panel in self._side if isinstance(panel, Inspector))
        self._top, self._tabs = TopBar(scene), Tabs(scene, self._panels, self.turn_to)
        self.code, self.lanes = CodePanel(scene), LanesPanel(scene)
        self.dock: Framed | None = None  # a wide panel under the map, in the log's place
        self._left = Vertical(self.map, self.lanes, self.log_panel, self.code, id="left")
        self._right = Vertical(*self._side, id="right")
        self.panel: Framed = self.map  # has the keys, unless a sheet is open
        self.sheet: Sheet | None = None
        self.card: Card | None = None  # set it before the app starts
        self.is_inspecting = self.is_maximised = False
        self.has_map = True
        self._arranged: object = None
        self._fault_shown: tuple[object, Sheet | None] = None, None

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._tabs
        yield Horizontal(self._left, self._right, id="body")
        yield self.time_bar
        yield self.footer

    def on_mount(self) -> None:
        if self.card:
            self._left.mount(self.card, before=self.log_panel)
        self.arrange_panels()

    def on_resize(self) -> None:
        self.draw()

    def on_click(self, event: events.Click) -> None:
        self.dismiss_card()
        if isinstance(event.widget, Framed) and event.widget in self._panels():
            self.close_sheet()
            self.turn_to(event.widget)
        self.draw()

    def hints(self) -> tuple[list[Hint], list[Hint]]:
        raise NotImplementedError

    @property
    def current(self) -> Framed:
        return self.sheet or self.panel

    @property
    def main_panel(self) -> Framed:
        """The map, or the lanes in a game whose actors have no positions."""
        return self.map if self.has_map else self.lanes

    @property
    def working(self) -> list[GradualReader]:
        """The readers that have work left to do for the widgets in view."""
        shown = (widget for widget in self._widgets() if widget.display)
        return [reader for widget in shown for reader in widget.readers if reader.is_reading]

    def draw(self, is_interrupted: Callable[[], bool] = lambda: False) -> bool:
        """It asks `is_interrupted` before each widget, and returns whether it drew them all."""
        with self.session.reporting():
            self._settle_sheet()
            self.inspector.follow_playhead(self.is_inspecting and self.sheet is not None)
            if self.dock is self.code:
                self.code.follow_playhead()
        self.arrange_panels()
        for widget in self._widgets():
            if is_interrupted():
                return False
            widget.draw()
        self.arrange_panels()  # drawing can bring a message, or show that a panel needs more rows
        return True

    def turn_to(self, panel: Framed) -> None:
        self.panel = panel
        self.arrange_panels()

    def turn(self, step: int) -> None:
        ring = self._panels() if self._is_solo else [*self._panels(), self.time_bar]
        self.turn_to(ring[(ring.index(self.panel) + step) % len(ring)])

    def inspect(self, is_inspecting: bool) -> None:
        self.set_dock(None)
        self.is_inspecting = is_inspecting
        self.turn_to(self.inspector if is_inspecting else self.main_panel)

    def set_dock(self, panel: Framed | None) -> None:
        if panel is not self.code:
            self.session.stepper = None
        if panel is not self.dock:
            self.dock, self.is_inspecting = panel, self.is_inspecting and panel is not self.code
            self.turn_to(panel or (self.inspector if self.is_inspecting else self.main_panel))

    def show_lanes(self, to_find: bool = False) -> None:
        self.close_sheet()
        self.lanes.open(to_find)
        if self.has_map:
            self.set_dock(self.lanes)
        self.turn_to(self.lanes)

    def show_code(self, branch: str = "") -> None:
        """Raises InputError if there is none to show."""
        self.code.open(branch)
        self.session.pause()
        self.set_dock(self.code)

    def open_sheet(self, sheet: Sheet) -> None:
        self.close_sheet()
        self.sheet = sheet
        self._size_sheet(sheet)
        (self._left if sheet.IS_DOCKED else self).mount(sheet)
        self.arrange_panels()

    def close_sheet(self) -> bool:
        sheet, self.sheet = self.sheet, None
        if sheet:
            self.arrange_panels()
            sheet.display = False
            sheet.remove()
        return sheet is not None

    def dismiss_card(self) -> None:
        card, self.card = self.card, None
        if card and card.is_attached:
            card.display = False
            card.remove()

    def arrange_panels(self) -> None:
        """Show, hide and size the panels. It does nothing unless one of those has changed."""
        room, side_rows = self._room, self._side_rows()
        with suppress(InputError):  # the panels themselves report a frame that cannot be read
            self.has_map = self.head.game.board(self.head.frame) is not None
        panels = self._panels()
        if self.panel not in panels and (self._is_solo or self.panel is not self.time_bar):
            self.panel = self.inspector if self.is_inspecting else self.main_panel
        footer_rows = self.footer.rows_needed(room.columns)
        state = (
            room,
            side_rows,
            panels,
            self.panel,
            self.sheet,
            self._is_solo,
            footer_rows,
            self.card,
        )
        if state == self._arranged:
            return
        self._arranged = state
        shown = [self.panel] if self._is_solo else panels
        if sheet := self._docked_sheet:
            shown = [self.main_panel, *(p for p in panels[2:] if not self._is_solo)]
        for panel in (self.map, self.lanes, self.log_panel, self.code, *self._side):
            panel.display = panel in shown
        self._left.display = any(panel not in self._side for panel in shown)
        self._right.display = any(panel.display for panel in self._side)
        self._tabs.display = self._is_solo
        self._size_panels(room, side_rows, footer_rows)
        for widget in self._widgets():
            widget.set_class(widget is self.current, "-current")
            is_behind = widget not in (self._top, self.time_bar, self.footer, self.sheet)
            widget.dim(self.sheet is not None and is_behind and not sheet)
        self.set_focus(self.current, scroll_visible=False)

    def _size_panels(self, room: Room, side_rows: list[int], footer_rows: int) -> None:
        is_solo = self._is_solo
        # A short terminal has little room for the log, until that has the focus.
        log_rows = room.pick({0: 6, 21: 7, 25: 8, 33: 11, 41: 13, 49: 17})
        log_rows = max(log_rows, 10) if self.panel is self.log_panel else log_rows
        log_rows = log_rows if self.has_map else max(log_rows, room.rows // 2)
        # The log gives up the rows that a long message takes, so that the map stays as it is.
        log_rows = max(LEAST_ROWS, log_rows - (footer_rows - 1))
        if self.card:  # it takes its rows from the log, so that the map stays as it is
            columns = room.columns - (0 if is_solo else room.side_columns)
            card_rows = self.card.rows_for(columns, log_rows)
            self.log_panel.display &= log_rows - card_rows >= LEAST_ROWS
            self.card.styles.height = card_rows if self.log_panel.display or is_solo else log_rows
            log_rows = max(LEAST_ROWS, log_rows - card_rows)
        self.footer.styles.height = footer_rows
        self.log_panel.styles.height = "1fr" if is_solo else log_rows
        self.lanes.styles.height = "1fr"
        if self.dock:
            self.dock.styles.height = (
                "1fr" if is_solo else self._dock_rows(room) - (footer_rows - 1)
            )
        self._right.styles.width = "1fr" if is_solo else room.side_columns
        for panel, rows in zip(self._side, side_rows, strict=True):
            panel.styles.height = "1fr" if is_solo or panel.fills(room) else rows

    def _dock_rows(self, room: Room) -> int:
        """A few actors leave the rest of the rows to the map."""
        wanted = max(8, len(self.scene.views) + 3) if self.dock is self.lanes else room.dock_rows
        return min(wanted, room.dock_rows)

    @property
    def _docked_sheet(self) -> Sheet | None:
        return self.sheet if self.sheet and self.sheet.IS_DOCKED else None

    @property
    def _room(self) -> Room:
        columns, rows = self.app.size
        return Room(columns, rows - BAR_ROWS, self.is_inspecting)

    @property
    def _is_solo(self) -> bool:
        columns, rows = self.app.size
        return self.is_maximised or columns < SMALLEST[0] or rows < SMALLEST[1]

    def _side_rows(self) -> list[int]:
        """What each side panel wants, less what the tallest must give for the rest to fit."""
        room, rows = self._room, []
        if (self.dock or self._docked_sheet) and not room.holds_side_beside_dock:
            return [0] * len(self._side)
        for panel in self._side:
            try:
                rows.append(panel.wanted_rows(room))
            except InputError:
                rows.append(LEAST_ROWS)
        for _ in range(sum(rows) + LEAST_ROWS - max(room.rows, SMALLEST[1] - BAR_ROWS)):
            rows[rows.index(max(rows))] -= 1
        return rows

    def _panels(self) -> list[Framed]:
        """Those that can have the focus, in the order in which tab visits them."""
        side = [panel for panel, rows in zip(self._side, self._side_rows(), strict=True) if rows]
        return [self.main_panel, self.dock or self.log_panel, *side]

    def _widgets(self) -> list[Lines]:
        panels = [self.map, self.lanes, self.log_panel, self.code, *self._side]
        overlaid = [self.sheet, self.card]
        widgets = [self._top, self._tabs, *panels, self.time_bar, *overlaid, self.footer]
        return [widget for widget in widgets if widget is not None]

    def _settle_sheet(self) -> None:
        if self.dock is self.lanes and self.lanes.is_done:
            self.set_dock(None)
        fault, (shown, its_sheet) = self.session.fault, self._fault_shown
        if self.sheet and (self.sheet.is_done or (self.sheet is its_sheet and not fault)):
            self.close_sheet()
        if fault and fault is not shown and fault.decision:
            with suppress(InputError):  # then its traceback is shown
                self.show_code()
                self.close_sheet()
                self._fault_shown = fault, None
                return
        if fault and fault is not shown and fault.traceback:
            advice = "Nothing is lost. Fix the file and save it, and it is loaded again."
            lines = [fault.message, "", *fault.traceback.splitlines(), "", advice]
            self.open_sheet(ReportSheet(self.scene, Report("Paused by an error", lines)))
            self._fault_shown = fault, self.sheet
        if self.sheet:
            self._size_sheet(self.sheet)

    def _size_sheet(self, sheet: Sheet) -> None:
        columns, rows, _ = room = self._room
        if sheet.IS_DOCKED:
            is_beside = room.holds_side_beside_dock and not self._is_solo
            columns -= room.side_columns if is_beside else 0
            sheet.styles.height = min(sheet.wanted_size(columns, rows)[1], room.dock_rows)
            return
        rows = max(LEAST_ROWS, rows - (self.footer.rows_needed(columns) - 1))
        width, height = sheet.wanted_size(columns, rows)
        width, height = sheet.fitted_width(width, columns), min(height, rows)
        sheet.styles.width, sheet.styles.height = width, height
        sheet.styles.offset = (columns - width) // 2, 1 + (rows - height) // 2
