"""The fight panel: both healths, the distance between the fighters, and their gauges."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from mmos_tui.game.view import ActorView, Gauge
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point
from mmos_tui.model.words import duration
from mmos_tui.query.fights.bouts import Bout, shares_in
from mmos_tui.query.samples import Samples, column_ticks
from mmos_tui.ui.ink import Line, heading, ink, wrap
from mmos_tui.ui.layout import Room
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.panels.actors import glyph_of
from mmos_tui.ui.panels.fight.fighters import Blow, Fighter, attacker_line, health_lines
from mmos_tui.ui.panels.fight.result import (
    earlier_line,
    kiting_words,
    result_lines,
    result_words,
    share_lines,
)
from mmos_tui.ui.panels.fight.strip import Strip
from mmos_tui.ui.panels.gauges import AXIS_WIDTH, gauge_chart, gauge_line, is_idle, phase_badge
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, FAINT, STRONG, TEXT

_CHART_TICKS = 100
_BLOW_TICKS = 6  # for which a blow's damage is shown
_NEWS_TICKS = 60  # for which the border gives the last result, if a new fight has begun
_NARROW = 34
_TALLEST_CHART = 6
_MOST_ATTACKERS = 6
_BADGE_ROOM = 28  # the columns that a gauge's line needs beside its name to show its phase


class Moment(NamedTuple):
    """What is kept of one fighter for each column of the chart."""

    at: Point | None
    gauges: Sequence[Gauge]


class Part(NamedTuple):
    """Some lines of the panel. When rows are short, the highest rank is the first to go."""

    rank: int
    lines: list[Line]


class FightPanel(Framed):
    """Shows the selected actor's fight while it lasts, and then how it ended."""

    TAB = "Fight"
    ABOUT = (
        "The selected actor and its opponent, each with its health. The strip shows the gap "
        "between them to scale: » is a step, ✦ is a shot, and the tinted part is closer than the "
        "opponent likes. Below are their gauges, such as the kite budget, with the recent past."
    )

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="fight")
        self._names: Mapping[int, str] = {}
        self._past = Samples[dict[int, Moment]]()
        self._is_needed = self.head.game.usual_gauge is not None
        self._looked_at: object = None

    def wanted_rows(self, room: Room) -> int:
        # Many games have no fights or gauges. The panel stays once it has had something to show.
        if not self._is_needed and (self.head.frame, self.head.selected) != self._looked_at:
            self._looked_at, me = (self.head.frame, self.head.selected), self.head.view
            has_hits = self.head.timeline.events(
                self.head.tick - _NEWS_TICKS, self.head.tick, kinds=["hit"]
            )
            self._is_needed = bool(me and (me.gauges or self.head.opponent_view or any(has_hits)))
        if not self._is_needed:
            return 0
        if room.is_inspecting:
            return room.pick({0: 7, 25: 8, 33: 9, 41: 12, 49: 14})
        return room.pick({0: 9, 25: 11, 27: 13, 31: 14, 41: 16, 49: 18})

    def fills(self, room: Room) -> bool:
        return room.is_short and not (room.is_inspecting or self.head.game.has_open_names)

    def lines(self, width: int, height: int) -> list[Line]:
        head, me = self.head, self.head.view
        if me is None or width < 12:
            return self._idle(width, height)
        bouts, _, hits, self._names = self.scene.fights
        last = bouts[-1] if bouts else None
        is_news = last is not None and head.tick - last.known_at < _NEWS_TICKS
        if opponents := head.opponents_of(me):
            blows = [
                Blow(hit.actor, hit.target, hit.damage, age)
                for hit in hits
                if (age := head.tick - hit.tick) < _BLOW_TICKS
            ]
            news = f"last: {result_words(last, head.game.times)}" if last and is_news else ""
            return self._fight(me, opponents, blows, news, width, height)
        if me.gauges and not (is_news or (last and head.game.usual_gauge)):
            return self._gauges_alone(me, width, height)
        return self._result(me, bouts, width, height) if last else self._idle(width, height)

    def _fight(
        self,
        me: ActorView,
        opponents: list[ActorView],
        blows: list[Blow],
        news: str,
        width: int,
        height: int,
    ) -> list[Line]:
        foe, *further = opponents
        aim = next((f"its target is {view.who}" for view in further if view.id == me.target_id), "")
        if foe.is_principal and not me.is_principal:
            me, foe = foe, me  # the sides do not swap when the selection does
            further = [view for view in self.head.opponents_of(me) if view.id != foe.id]
        left, right = (Fighter.of(view, glyph_of(view, self.head), blows) for view in (me, foe))
        past = self._recent_past((foe, me), width)
        # The healths and the strip each give up a row if that is what saves the chart.
        gauge_count = len(foe.gauges) + len(me.gauges)
        spare = height - gauge_count - len(further)
        is_narrow = width < _NARROW  # then the healths take one row, and the sentence three
        saves_chart = gauge_count > 0 and spare in ((9,) if is_narrow else (8, 9))
        is_brief = height - len(further[:1]) < 8 or saves_chart
        parts = [Part(0, health_lines([left, right], width, is_brief or is_narrow))]
        if me.at and foe.at:
            unit = "" if is_brief or is_narrow else f" {self.head.game.length_word}"
            gap = f"{me.distance_to(foe) or 0:.1f}{unit.rstrip()} apart"
            strip = Strip(left, right, (me.at, foe.at), gap, width)
            were_at = [past[-1][v.id].at if v.id in past[-1] else None for v in (me, foe)]
            if not is_brief:
                parts += [Part(9, [[]]), Part(1, [strip.bracket()])]
            parts += [Part(0, [strip.line(blows, were_at)]), Part(1, [strip.labels(is_brief)])]
        more = [
            attacker_line(view, glyph_of(view, self.head), me, width)
            for view in further[:_MOST_ATTACKERS]
        ]
        gauges, badge = self._gauge_parts((foe, me), past, width)
        forms = foe.fight_words or me.fight_words
        if forms and foe.target_id != me.id and (busy_with := foe.target):
            forms = [f"It is fighting somebody else: {busy_with.who}."]
        sentence = _sentence(forms, badge, width, height - len(more[:1]) - len(gauges[1:2]))
        parts += [Part(8, [[]]), *gauges]
        after = [Part(3, sentence), *(Part(4, [line]) for line in more)]
        lines, shown = self._fitted(parts, after, (foe, me), past, height)
        hidden = len(further) - sum(line in shown for line in more)
        self.label(_title(foe, width), aim or (f"+{hidden} more fighting" if hidden else news))
        return lines

    def _gauges_alone(self, me: ActorView, width: int, height: int) -> list[Line]:
        self.label(f"Gauges · {me.name} #{me.id}")
        past = self._recent_past((me,), width)
        gauges, badge = self._gauge_parts((me,), past, width)
        after = [Part(3, _sentence(me.fight_words, badge, width, height))]
        return self._fitted(gauges, after, (me,), past, height)[0]

    def _gauge_parts(
        self, owners: Sequence[ActorView], past: list[dict[int, Moment]], width: int
    ) -> tuple[list[Part], Line]:
        """A line for each gauge, and the main one's badge if the lines have no room for that."""
        gauges = [(view.id, gauge) for view in owners for gauge in view.gauges]
        if not gauges:
            return [], []
        names = min(width // 2 + 1, max(cell_len(gauge.name) for _, gauge in gauges) + 1)
        has_badges = width - names >= _BADGE_ROOM and any(gauge.phase for _, gauge in gauges)
        parts = []
        for index, (owner, gauge) in enumerate(gauges):
            before = _gauge_in(past[-1], owner, gauge.name)
            line = gauge_line(gauge, before, width, names, has_badges)
            parts.append(Part(2 if index < 3 else 6, [line]))
        owner, gauge = _by_interest(owners)[0]
        badge = [] if has_badges else phase_badge(gauge, _gauge_in(past[-1], owner, gauge.name))
        return parts, [*badge, ink(" ")] if badge else []

    def _fitted(
        self,
        above: list[Part],
        below: list[Part],
        owners: Sequence[ActorView],
        past: list[dict[int, Moment]],
        height: int,
    ) -> tuple[list[Line], list[Line]]:
        """Fit the parts into the rows, with the chart between. Also returns the lines below it."""
        gauges = _by_interest(owners)
        samples = [_gauge_in(then, gauges[0][0], gauges[0][1].name) for then in past if gauges]
        has_moved = any(sample and not is_idle(sample) for sample in samples)
        chart = Part(7, [[]] * 3 if has_moved else [])
        kept: list[Part] = []
        for part in sorted([*above, chart, *below], key=lambda part: part.rank):
            if len(part.lines) <= height:
                kept.append(part)
                height -= len(part.lines)
        top, bottom = (
            [line for part in parts if any(part is k for k in kept) for line in part.lines]
            for parts in (above, below)
        )
        if has_moved and any(part is chart for part in kept):
            gauge, times, samples = gauges[0][1], self.head.game.times, samples[:-1]
            ago = duration(times, _stride(len(samples)) * len(samples), is_round=True)
            rows = min(_TALLEST_CHART, len(chart.lines) + height)
            named_end = f"{gauge.name.lower()}, now" if len(gauges) > 1 else "now"
            top += gauge_chart(samples, rows, (f"-{ago}", named_end))
        return top + bottom, bottom

    def _recent_past(self, views: Sequence[ActorView], width: int) -> list[dict[int, Moment]]:
        """A sample for each column of the chart, and lastly one for the tick before this."""
        now, columns = self.head.tick, width - AXIS_WIDTH
        has_gauges = any(view.gauges for view in views)
        ticks = column_ticks(now, _stride(columns), columns) if has_gauges else []
        return self._moments([view.id for view in views], [*ticks, now - 1])

    def _moments(self, ids: list[int], ticks: list[int]) -> list[dict[int, Moment]]:
        game = self.head.game

        def moments_in(frame: Frame) -> dict[int, Moment]:
            views = (game.view(frame, actor) for actor in ids)
            return {view.id: Moment(view.at, view.gauges) for view in views if view}

        found = self._past.read(self.head.timeline, tuple(ids), ticks, moments_in)
        return [moments or {} for moments in found]

    def _result(self, me: ActorView, bouts: list[Bout], width: int, height: int) -> list[Line]:
        times, names, (*earlier, bout) = self.head.game.times, self._names, bouts
        self.label("Fight · over", f"ended at {times.format(bout.end)}")
        shares = shares_in(self.head.game, self.head.timeline, bout)
        lines = result_lines(bout, shares, times, width)
        blank: list[Line] = [[]] if height > 9 and len(shares) <= 2 else []
        if not self.head.game.usual_gauge:
            past = self._moments([me.id], [self.head.tick - 1])
            gauges, _ = self._gauge_parts((me,), past, width)
            lines += (blank if gauges else []) + [line for part in gauges for line in part.lines]
        elif bout.kite_ticks:
            lead = [ink("Kite budget ")]
            lines += blank + wrap(kiting_words(bout, times), width, DIM, lead, hanging=False)
        if len(shares) > 2:
            lines += share_lines(shares, width, height - len(lines))
        if bout.kite_ticks and height - len(lines) >= 3:
            lines += self._whole_chart(bout, width, min(height - len(lines), 4))
        if earlier and height - len(lines) - len(blank) >= 2:
            lines += [*blank, heading("before", width, style=FAINT)]
            lines += [earlier_line(b, names, times, width) for b in earlier[::-1]]
        return lines

    def _whole_chart(self, bout: Bout, width: int, height: int) -> list[Line]:
        """The opponent's first gauge from the start of a fight to its end."""
        columns, length = width - AXIS_WIDTH, max(0, bout.end - 1 - bout.start)
        ticks = [bout.start + length * x // (columns - 1) for x in range(columns)]
        kiter = bout.kiter or bout.actor
        past = (moments.get(kiter) for moments in self._moments([kiter], ticks))
        samples = [then.gauges[0] if then and then.gauges else None for then in past]
        written = self.head.game.times.format
        return gauge_chart(samples, height, (written(bout.start), written(bout.end)), is_over=True)

    def _idle(self, width: int, height: int) -> list[Line]:
        self.label("Fight")
        if not (usual := self.head.game.usual_gauge):
            return wrap("No target, and no gauges.", width, DIM)
        lines = [[ink("No fight just now.", TEXT)], *([[]] if height > 5 else [])]
        return [*lines, [ink(usual[0], DIM)], *wrap(usual[1], width, FAINT)]


def _title(foe: ActorView, width: int) -> str:
    title = f"{'Fight' if foe.health else 'Target'} · {foe.name} #{foe.id}"
    level = "" if foe.level is None else f"level {foe.level}"
    group = "" if foe.group == foe.name else foe.group
    for more in (", ".join(filter(None, (group, level))), level):
        if more and len(title) + len(more) + 5 <= width:
            return f"{title} · {more}"
    return title


def _sentence(forms: Sequence[str], badge: Line, width: int, height: int) -> list[Line]:
    """The longest form that fits. It always has as many rows, so that the chart stays put."""
    if not forms:
        return [badge] if badge else []
    rows = 1 if height < 6 else 3 if width < _NARROW and height > 6 else 2
    forms = forms[1:] if width < _NARROW and len(forms) > 2 else forms  # figures wrap badly
    wrapped = [wrap(form, width, STRONG, badge, hanging=False) for form in forms]
    lines = next((lines for lines in wrapped if len(lines) <= rows), wrapped[-1])
    return [*lines, [], []][:rows]


def _stride(columns: int) -> int:
    return ceil(_CHART_TICKS / max(1, columns))


def _by_interest(owners: Sequence[ActorView]) -> list[tuple[int, Gauge]]:
    """Every gauge with its owner's id. The one that is most in use leads, and gets the chart."""
    gauges = [(view.id, gauge) for view in owners for gauge in view.gauges]
    return sorted(gauges, key=lambda pair: (not pair[1].is_draining, is_idle(pair[1])))


def _gauge_in(moments: dict[int, Moment], owner: int, name: str) -> Gauge | None:
    gauges = moments[owner].gauges if owner in moments else ()
    return next((gauge for gauge in gauges if gauge.name == name), None)
