"""The whole world at a glance: who does what, how the run has gone, and the auction house."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np
from rich.style import Style

from mmos_tui.model.frame import Census
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, heading, ink, meter, side_by_side, spread
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.activities import activity_bars
from mmos_tui.ui.panels.actors import glyph_of
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.theme import DIM, FAINT, STRONG

Chart = tuple[Callable[[Census], float], Style]

_ONLINE: Chart = (lambda census: census.online, Style(color="#5f875f"))
_CHARTS: dict[str, Chart] = {
    "mean level": (lambda census: census.mean_level, Style(color="#875faf")),
    "deaths": (lambda census: census.deaths, Style(color="#af5f5f")),
    "timeouts": (lambda census: census.timeouts, Style(color="#d7875f")),
    "online": _ONLINE,
}
_MOST_KINDS = 8


class WorldSheet(TextPanel, Sheet):
    """The present on the left, and charts of the run on the right, stretched to fill the sheet."""

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 130, 20 if self.head.game.has_open_names else 42

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        half = (width - 3) // 2 if width >= 64 else width
        now = [heading("Doing now", half), *activity_bars(self.scene, half)]
        now += [[], *self._kinds(half)]
        if not self.head.game.has_open_names:
            now += [[], *self._auction(half)]
        if half == width:
            return self.head.game.name, [*now, [], *self._charts(width, 13)]
        charts = self._charts(width - half - 3, height)
        return self.head.game.name, side_by_side(now, charts, half, [ink("   ")])

    def _kinds(self, width: int) -> list[Line]:
        alive = [view for view in self.scene.views if not view.is_dead]
        if not self.head.game.has_open_names:
            alive = [view for view in alive if not view.is_principal]
        counts, one_of = Counter(view.kind for view in alive), {v.kind: v for v in alive}
        title = "Kinds" if self.head.game.has_open_names else "Mobs alive"
        shown, cut = dict(counts.most_common(_MOST_KINDS)), len(counts) - _MOST_KINDS
        lines = [heading(title, width, f"{cut} more" if cut > 0 else "")]
        for kind, count in sorted(shown.items()):
            glyph = glyph_of(one_of[kind], self.head)
            bar = meter(count / max(shown.values()), width - 21, glyph[0].style or DIM)
            name = column(f" {kind or 'actor'}", 16 - glyph[0].cell_length)
            lines.append([*glyph, name, *bar, ink(f"{count:5}")])
        return lines

    def _charts(self, width: int, height: int) -> list[Line]:
        timeline, tick, game = self.head.timeline, self.head.tick, self.head.game
        censuses = [*timeline.censuses(tick), self.head.frame.census()]
        ticks, first = [census.tick for census in censuses], censuses[0].tick
        moments = np.linspace(first, tick, max(0, width))
        span = " to ".join(game.times.format(end).partition(".")[0] for end in (first, tick))
        lines = [heading(f"From {span}", width)]
        charts = {"actors": _ONLINE} if game.has_open_names else _CHARTS
        for index, (name, (value, style)) in enumerate(charts.items()):
            rows = max(2, (height - len(lines)) // (len(charts) - index) - 1)
            # A census is stored only now and then, so straight lines join them.
            samples = np.interp(moments, ticks, list(map(value, censuses))).tolist()
            top = max(samples, default=0) or 1
            figure = f"{round(value(censuses[-1]), 1):g}"
            lines.append(spread([ink(name, DIM)], [ink(figure, STRONG)], width))
            lines += curve([(0.9 * sample / top, style) for sample in samples], rows)
        return lines

    def _auction(self, width: int) -> list[Line]:
        frame, world = self.head.frame, self.head.world
        listings = frame.listings()
        lines = [heading("Auction house", width, f"{len(listings)} listed")]
        for listing in listings:
            seller = frame.actor(listing.seller)
            lot = [column(world.item_name(listing.item), 16)]
            lot.append(ink(f"{listing.price:4} gold  ", theme.GOLD))
            lot.append(ink(f"{seller.name if seller else ''} #{listing.seller}", DIM))
            left = format_time(listing.expires - frame.tick)[:-2]
            lines.append(spread(lot, [ink(f"{left} left", FAINT)] if width > 50 else [], width))
        return lines if listings else [*lines, [ink("Nothing is for sale.", DIM)]]
