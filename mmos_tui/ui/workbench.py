"""The main screen: which panels show, which has the keys, and the sheet that is open."""

from __future__ import annotations

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from mmos_tui.debug.commands.line import Report
from mmos_tui.ui.bars.footer import Footer, Hint
from mmos_tui.ui.bars.tabs import Tabs
from mmos_tui.ui.bars.time import TimeBar
from mmos_tui.ui.bars.top import TopBar
from mmos_tui.ui.map.widget import MapPanel
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.panels.doing import EverybodyPanel
from mmos_tui.ui.panels.gauge import GaugePanel
from mmos_tui.ui.panels.goals import GoalsPanel
from mmos_tui.ui.panels.inspector import Inspector
from mmos_tui.ui.panels.log import LogPanel
from mmos_tui.ui.panels.stats import StatsPanel
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import ReportSheet, Sheet
from mmos_tui.ui.terminal import Colours

SMALLEST = 80, 23  # in which all the panels show together
_ROOM_FOR_EVERYBODY = 150, 44
_ROWS_BESIDE_INSPECTOR = 44  # from which the stats and goals stay above it
_BAR_ROWS = 3
# The class that app.tcss sees, from each size upwards.
_WIDTHS = {0: "-narrow", 100: "-medium", 116: "-wide", 150: "-vast"}
_HEIGHTS = {0: "-short", 28: "-middling", 36: "-tall", 44: "-towering", 52: "-soaring"}


class Workbench(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS, VERTICAL_BREAKPOINTS = list(_WIDTHS.items()), list(_HEIGHTS.items())

    def __init__(self, scene: Scene, colours: Colours, is_virtual: bool) -> None:
        super().__init__()
        self.scene, self.session, self.head = scene, scene.session, scene.session.head
        self.map, self.log_panel = MapPanel(scene, colours), LogPanel(scene, is_virtual)
        self.inspector, self.time_bar = Inspector(scene), TimeBar(scene)
        self.footer = Footer(scene, self.hints)
        self._top, self._tabs = TopBar(scene), Tabs(scene, self._panels, self.turn_to)
        self._everybody = EverybodyPanel(scene, id="everybody")
        self._side = [
            StatsPanel(scene, id="stats"),
            GoalsPanel(scene, id="goals"),
            GaugePanel(scene),
        ]
        self._below = Horizontal(self.log_panel, self._everybody, id="below")
        self._left = Vertical(self.map, self._below, id="left")
        self._right = Vertical(*self._side, self.inspector, id="right")
        self.panel: Framed = self.map  # has the keys, unless a sheet is open
        self.sheet: Sheet | None = None
        self.is_inspecting = self.is_maximised = False
        self._fault_shown: tuple[object, Sheet | None] = None, None

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._tabs
        yield Horizontal(self._left, self._right, id="body")
        yield Vertical(self.time_bar, self.footer, id="foot")

    def on_mount(self) -> None:
        self.arrange_panels()

    def on_resize(self) -> None:
        self.arrange_panels()
        self.draw()

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Framed) and event.widget in self._panels():
            self.close_sheet()
            self.turn_to(event.widget)
        self.draw()

    def hints(self) -> tuple[list[Hint], list[Hint]]:
        raise NotImplementedError

    @property
    def current(self) -> Framed:
        return self.sheet or self.panel

    def draw(self) -> None:
        with self.session.reporting():
            self._settle_sheet()
            self.inspector.follow_playhead()
        panels = [self.map, self.log_panel, *self._side, self.inspector, self._everybody]
        for widget in (self._top, self._tabs, *panels, self.time_bar, self.sheet, self.footer):
            if widget is not None:
                widget.draw()

    def turn_to(self, panel: Framed) -> None:
        self.panel = panel
        self.arrange_panels()

    def turn(self, step: int) -> None:
        ring = self._panels() + [self.time_bar] * (not self._is_solo)
        self.turn_to(ring[(ring.index(self.panel) + step) % len(ring)])

    def inspect(self, is_inspecting: bool) -> None:
        self.is_inspecting = is_inspecting
        self.turn_to(self.inspector if is_inspecting else self.map)

    def open_sheet(self, sheet: Sheet) -> None:
        self.close_sheet()
        self.sheet = sheet
        self._size_sheet(sheet)
        self.mount(sheet)
        self.arrange_panels()

    def close_sheet(self) -> bool:
        sheet, self.sheet = self.sheet, None
        if sheet:
            self.arrange_panels()
            sheet.display = False
            sheet.remove()
        return sheet is not None

    def arrange_panels(self) -> None:
        columns, rows = self.app.size
        if self._is_solo and self.panel is self.time_bar:
            self.panel = self.map
        if self.panel not in (*self._panels(), self.time_bar):
            self.panel = self.inspector  # the terminal has shrunk, and it has taken their place
        shown = [self.panel] if self._is_solo else self._panels()
        for panel in (self.map, self.log_panel, *self._side, self.inspector):
            panel.display = panel in shown
        has_room = columns >= _ROOM_FOR_EVERYBODY[0] and rows >= _ROOM_FOR_EVERYBODY[1]
        self._everybody.display = has_room and not self._is_solo
        self._below.display = self.log_panel.display
        self._left.display = self.map.display or self.log_panel.display
        self._right.display = any(panel.display for panel in (*self._side, self.inspector))
        self._tabs.display = self._is_solo
        self.set_class(self._is_solo, "-solo")
        self.set_class(self.is_inspecting and not self._is_solo, "-inspecting")
        for panel in (self.map, self.log_panel, *self._side, self.inspector, self.time_bar):
            panel.set_class(panel is self.current, "-current")
        self.set_focus(self.current, scroll_visible=False)

    @property
    def _is_solo(self) -> bool:
        columns, rows = self.app.size
        return self.is_maximised or columns < SMALLEST[0] or rows < SMALLEST[1]

    def _panels(self) -> list[Framed]:
        stats, goals, gauge = self._side
        if not self.is_inspecting:
            return [self.map, self.log_panel, stats, goals, gauge]
        if self.app.size.height >= _ROWS_BESIDE_INSPECTOR:
            return [self.map, self.log_panel, stats, goals, self.inspector]
        return [self.map, self.log_panel, self.inspector]

    def _settle_sheet(self) -> None:
        fault, (shown, its_sheet) = self.session.fault, self._fault_shown
        if self.sheet and (self.sheet.is_done or (self.sheet is its_sheet and not fault)):
            self.close_sheet()
        if fault and fault is not shown and fault.traceback:
            advice = "Nothing is lost. Mend the file and save it, and it is loaded again."
            lines = [fault.message, "", *fault.traceback.splitlines(), "", advice]
            self.open_sheet(ReportSheet(self.scene, Report("Paused by an error", lines)))
            self._fault_shown = fault, self.sheet
        if self.sheet:
            self._size_sheet(self.sheet)

    def _size_sheet(self, sheet: Sheet) -> None:
        columns, rows = self.app.size
        rows = max(3, rows - _BAR_ROWS)
        width, height = sheet.wanted_size(columns, rows)
        # A sliver of the panels on each side would only be clutter.
        width, height = width if width < columns - 16 else columns, min(height, rows)
        sheet.styles.width, sheet.styles.height = width, height
        sheet.styles.offset = (columns - width) // 2, 1 + (rows - height) // 2
