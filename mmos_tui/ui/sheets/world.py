"""The whole world at a glance: who does what, how the run has gone, and the auction house."""

from __future__ import annotations

from collections import Counter
from statistics import fmean

from rich.style import Style

from mmos_tui.game.view import ActorView
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import number
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.samples import Samples, steady_ticks
from mmos_tui.query.scanning import Scan
from mmos_tui.query.totals import RunningTotals
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, heading, ink, meter, side_by_side, spread
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.activities import activity_bars
from mmos_tui.ui.panels.actors import glyph_of
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.theme import DIM, FAINT, STRONG

_CHART_STYLES = {
    "mean level": Style(color="#875faf"),
    "deaths": Style(color="#af5f5f"),
    "timeouts": Style(color="#d7875f"),
    "online": Style(color="#5f875f"),
}
_MOST_KINDS = 8


class WorldSheet(TextPanel, Sheet):
    """The present on the left, and charts of the run on the right, stretched to fill the sheet."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._samples = Samples[dict[str, float]]()
        self._totals = RunningTotals(Scan(self.head.game, self.head.timeline))

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 130, 42 if self.head.game.has_mobs else 20

    @property
    def readers(self) -> list[GradualReader]:
        return [self._totals, self._samples]

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        half = (width - 3) // 2 if width >= 64 else width
        now = [heading("Doing now", half), *activity_bars(self.scene, half)]
        now += [[], *self._kinds(half)]
        if self.head.game.world(self.head.frame):
            now += [[], *self._auction(half)]
        if half == width:
            return self.head.game.name, [*now, [], *self._charts(width, 13)]
        charts = self._charts(width - half - 3, height)
        return self.head.game.name, side_by_side(now, charts, half, [ink("   ")])

    def _kinds(self, width: int) -> list[Line]:
        alive = [view for view in self.scene.views if not view.is_dead]
        if self.head.game.has_mobs:
            alive = [view for view in alive if not view.is_principal]
        counts, one_of = Counter(view.kind for view in alive), {v.kind: v for v in alive}
        title = "Mobs alive" if self.head.game.has_mobs else "Kinds"
        shown, cut = dict(counts.most_common(_MOST_KINDS)), len(counts) - _MOST_KINDS
        lines = [heading(title, width, f"{cut} more" if cut > 0 else "")]
        for kind, count in sorted(shown.items()):
            glyph = glyph_of(one_of[kind], self.head)
            bar = meter(count / max(shown.values()), width - 21, glyph[0].style or DIM)
            name = column(f" {kind or 'actor'}", 16 - glyph[0].cell_length)
            lines.append([*glyph, name, *bar, ink(f"{count:5}")])
        return lines

    def _charts(self, width: int, height: int) -> list[Line]:
        timeline, now, game = self.head.timeline, self.head.tick, self.head.game
        span = " to ".join(game.times.format(t).partition(".")[0] for t in (timeline.oldest, now))
        lines, charts = [heading(f"From {span}", width)], self._figures(max(1, width))
        for index, (name, values) in enumerate(charts.items()):
            rows = max(2, (height - len(lines)) // (len(charts) - index) - 1)
            top, style = max(value or 0 for value in values) or 1, _CHART_STYLES[name]
            figure = "" if values[-1] is None else number(round(values[-1], 1))
            title = "actors" if name == "online" and not game.has_mobs else name
            lines.append(spread([ink(title, DIM)], [ink(figure, STRONG)], width))
            lines += curve([None if v is None else (0.9 * v / top, style) for v in values], rows)
        return lines

    def _figures(self, columns: int) -> dict[str, list[float | None]]:
        """Each chart's value in each column, as far as that has been read."""
        timeline, now, game = self.head.timeline, self.head.tick, self.head.game
        if self._totals.timeline is not timeline:
            self._totals = RunningTotals(Scan(game, timeline))
        ticks = steady_ticks(timeline.oldest, now, columns)
        self._totals.catch_up()
        self._samples.request(timeline, None, ticks[:-1], lambda f: _census(game.views(f)))
        for reader in self.readers:
            self.scene.read_a_little(reader)
        censuses = [*self._samples.known(ticks[:-1]), _census(self.scene.views)]
        found: dict[str, list[float | None]] = {}
        for name in _CHART_STYLES:
            if name in ("deaths", "timeouts"):
                found[name] = [self._totals.at(name, tick) for tick in ticks]
            else:
                found[name] = [census[name] if census else None for census in censuses]
        return {name: values for name, values in found.items() if game.has_mobs or any(values)}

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


def _census(views: list[ActorView]) -> dict[str, float]:
    principals = [view for view in views if view.is_principal]
    levels = [view.level for view in principals if view.level is not None]
    return {
        "online": sum(view.is_online for view in principals),
        "mean level": fmean(levels or [0]),
    }
