"""The whole world at a glance: who does what, how the run has gone, and the auction house."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from itertools import zip_longest

from rich.style import Style

from mmos_tui.model.frame import Census
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, fit, heading, ink, spread
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.doing import activity_bars
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.theme import DIM, FAINT, STRONG

_CHARTS: dict[str, tuple[Callable[[Census], float], Style]] = {
    "mean level": (lambda census: census.mean_level, Style(color="#875faf")),
    "deaths": (lambda census: census.deaths, Style(color="#af5f5f")),
    "timeouts": (lambda census: census.timeouts, Style(color="#d7875f")),
    "online": (lambda census: census.online, Style(color="#5f875f")),
}


class WorldSheet(TextPanel, Sheet):
    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 116, 40

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        half = (width - 3) // 2 if width >= 64 else width
        everyone = list(self.head.frame.adventurers())
        now = [heading("Doing now", half), *activity_bars([*everyone], half)]
        charts = self._charts(half, rows=3 if height > 26 else 2)
        if half < width:
            pairs = zip_longest(now, charts, fillvalue=Line())
            top = [[*fit(left, half), ink("   "), *right] for left, right in pairs]
        else:
            top = [*now, [], *charts]
        return self.head.world.name, [*top, [], *self._auction(width)]

    def _charts(self, width: int, rows: int) -> list[Line]:
        timeline, tick = self.head.timeline, self.head.tick
        censuses = [*timeline.censuses(tick), self.head.frame.census()]
        ticks, first = [census.tick for census in censuses], censuses[0].tick
        moments = (first + (tick - first) * (x + 1) / width for x in range(width))
        samples = [censuses[bisect_right(ticks, moment) - 1] for moment in moments]
        lines = [heading(f"From {format_time(first)[:-2]} to {format_time(tick)[:-2]}", width)]
        for name, (value, style) in _CHARTS.items():
            top = max(map(value, samples), default=0) or 1
            figure = f"{round(value(censuses[-1]), 1):g}"
            lines.append(spread([ink(name, DIM)], [ink(figure, STRONG)], width))
            lines += curve([(value(census) / top, style) for census in samples], rows)
        return lines

    def _auction(self, width: int) -> list[Line]:
        frame, world = self.head.frame, self.head.world
        listings = frame.listings()
        lines = [heading(f"Auction house · {len(listings)} listed", width)]
        for listing in listings:
            seller, left = (
                frame.actor(listing.seller),
                format_time(listing.expires - frame.tick)[:-2],
            )
            lot = [
                column(world.item_name(listing.item), 20),
                ink(f"{listing.price:4} gold  ", theme.GOLD),
            ]
            lot.append(ink(f"{seller.name if seller else ''} #{listing.seller}", DIM))
            lines.append(spread(lot, [ink(f"{left} left", FAINT)], width))
        return lines + [[ink("Nothing is for sale.", DIM)]] * (not listings)
