"""No feed may crash a panel, the map or a sheet. MMOS_HUNT=100 tries many more feeds."""

import asyncio
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given

from mmos_tui.export.headless import HeadlessApp
from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from mmos_tui.ui.controls import SHEETS
from mmos_tui.ui.panel import Lines
from mmos_tui.ui.scene import OVERLAYS
from tests.support.feeds import feed_recording
from tests.support.generated_feeds import changing_feeds, spoiled_duels, trying

PINS = ["hp", "hp / max_hp", "target.hp", "distance", "gauges", "goals[0]", "memory"]
SIZES = [(46, 14), (116, 40), (28, 5), (76, 9), (7, 2)]
ZOOMS = ["normal", "close", "world"]


class Tour:
    """Draws every widget for every actor at every tick.

    It asks the widgets for their lines itself, since Textual's layout would take most of the time.
    A sheet is drawn again at every later stop, as it is when a user steps with it open.
    """

    def __init__(self, app):
        self.app, self.bench, self.scene = app, app.workbench, app.scene
        self.session, self.head = app.session, app.session.head
        self.panels = list(self.bench.query(Lines))
        self.sheets = []
        self.sizes, self.zooms = cycle(SIZES), cycle(ZOOMS)

    def run(self):
        self.scene.overlays = set(OVERLAYS)
        for pin in PINS:
            self.command(f"pin {pin}")
        self.sheets += [make(self.scene) for make in SHEETS.values()]
        self.bench.open_sheet = self.sheets.append
        self.bench.action_help()
        self.bench.action_find()
        self.bench.inspector.display = True
        for line in ("diff", "stats all", "fights", "bookmark here", "watch hp", "break hp > 1"):
            self.command(line)
        for timeline in self.session.journal.timelines:
            for tick in timeline.ticks():
                self.head.move(tick, timeline)
                self.visit_tick()

    def visit_tick(self):
        for view in self.scene.views:
            self.scene.select(view.id)
            self.visit_actor()
        self.session.director.turn_on()
        for sheet in self.sheets:
            self.draw(sheet)
            if hasattr(sheet, "action_sort"):
                sheet.action_sort(1)
        self.session.director.turn_off()

    def visit_actor(self):
        bench, kept, log = self.bench, len(self.sheets), self.bench.log_panel
        self.scene.zoom, self.scene.inspected = next(self.zooms), None
        log.shows_everybody = log.is_verbose = self.scene.zoom == "world"
        bench.map.action_nudge(0, 0)
        for panel in self.panels:
            self.draw(panel)
        for _ in range(3):
            bench.inspector.action_move(1)
            self.draw(bench.inspector)
            log.action_move(-1)
            log.action_open(True)
            self.draw(log)
        self.draw(bench.map)  # now with the inspector's candidates
        self.command(f"why-not {bench.inspector.branch}")
        if self.head.is_at_newest:
            self.command("stats")
        for sheet in self.sheets[kept:]:
            self.draw(sheet)
        del self.sheets[kept:]

    def draw(self, widget):
        width, height = next(self.sizes)
        if hasattr(widget, "wanted_size"):
            widget.wanted_size(width + 4, height + 2)
        for line in widget.lines(width, height)[:height]:
            assert widget.to_strip(line, width).text.isprintable()

    def command(self, line):
        with suppress(InputError):
            self.bench.action_command(line)
        while self.session.task:
            self.session.advance(0)


async def tour_of(path):
    app = HeadlessApp(replay_session(path))
    async with app.opened((120, 36)):
        Tour(app).run()


def tour(feed):
    with TemporaryDirectory() as folder:
        asyncio.run(tour_of(feed_recording(Path(folder, "feed.mmos"), feed)))


def healths(*fields):
    return [{"tick": tick, "id": "imp", **sent} for tick, sent in enumerate(fields)]


@trying(10, is_slow=True)
@given(changing_feeds())
@example(healths({"hp": 3}, {"max_hp": 8}, {"hp": "full"}, {"hp": 2}, {"max_hp": None}))
def test_everything_can_be_drawn_while_fields_come_go_and_change_type(feed):
    tour(feed)


@trying(10, is_slow=True)
@given(spoiled_duels)
def test_everything_can_be_drawn_whatever_the_figures(feed):
    tour(feed)
