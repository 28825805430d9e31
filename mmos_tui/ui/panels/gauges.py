"""Draws any gauge: its bar and phase now, and a chart of its past."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import isnan

from rich.segment import Segment
from rich.style import Style

from mmos_tui.game.view import Gauge
from mmos_tui.model.words import number
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, ink, meter, spread, tank, width_of
from mmos_tui.ui.theme import DIM, FAINT, RULE, TEXT

# The bright colour is for the bar, and the muted one for the chart.
_SPENT = theme.RED, Style(color="#d75f5f")
_FALLING = theme.ORANGE, Style(color="#d7875f")
_RISING = theme.BLUE, Style(color="#5f87af")
_STEADY = theme.GREEN, Style(color="#5f875f")
_HEADROOM_ROWS = 0.4  # keeps a full chart clear of the bar above it
AXIS_WIDTH, BADGE_WIDTH = 4, 12


def _share(gauge: Gauge) -> float:
    return max(0.0, min(1.0, gauge.value / gauge.maximum)) if gauge.maximum > 0 else 1.0


def is_idle(gauge: Gauge) -> bool:
    """Whether it is full, with nothing to say for itself."""
    return 0 < gauge.maximum <= gauge.value and gauge.phase in ("", "ready")


def _styles(gauge: Gauge, before: Gauge | None) -> tuple[Style, Style]:
    if gauge.wait is not None:
        return _SPENT
    if gauge.is_draining or (before and gauge.value < before.value):
        return _FALLING
    return _RISING if before and gauge.value > before.value and _share(gauge) < 1 else _STEADY


def phase_badge(gauge: Gauge, before: Gauge | None = None) -> Line:
    """`before` is the same gauge a moment earlier, which tells whether it is rising or falling."""
    if not gauge.phase or is_idle(gauge):
        return []
    return [ink(f" {gauge.phase[:12].upper()} ", theme.badge(_styles(gauge, before)[0]))]


def _figure(gauge: Gauge, is_brief: bool) -> Segment:
    unit = f" {gauge.unit}" if gauge.unit else ""
    if gauge.wait is not None:
        return ink(f"{'ready' if gauge.value else 'refills'} in {gauge.wait:.1f} s", theme.RED)
    if gauge.maximum <= 0:
        return ink("no limit" if gauge.unit else number(gauge.value))
    now = f"{gauge.value:.1f}" if gauge.unit else number(gauge.value)
    return ink(f"{now}{unit}" if is_brief else f"{now}/{number(gauge.maximum)}{unit}")


def gauge_line(gauge: Gauge, before: Gauge | None, width: int, names: int, has_badge: bool) -> Line:
    """A gauge on one line, with `names` columns for its name."""
    line = [column(gauge.name, names, TEXT)]
    if is_idle(gauge):
        figure = ink(_figure(gauge, is_brief=True).text, DIM)
        return spread(
            [*line, *meter(1, width - names - figure.cell_length - 1, RULE)], [figure], width
        )
    if has_badge:
        badge = phase_badge(gauge, before)
        line += [*badge, ink(" " * max(1, BADGE_WIDTH - width_of(badge)))]
    is_brief = width - names - (BADGE_WIDTH if has_badge else 0) < 20
    figure = _figure(gauge, is_brief)
    if gauge.wait is not None:
        return spread(line, [figure], width)
    room = width - width_of(line) - max(7 if is_brief else 11, figure.cell_length + 1)
    return spread(
        [*line, *tank(0 if isnan(gauge.value) else _share(gauge), room, _styles(gauge, before)[0])],
        [figure],
        width,
    )


def gauge_chart(
    past: Sequence[Gauge | None], height: int, ends: tuple[str, str], is_over: bool = False
) -> list[Line]:
    """A column for each sample, with the values on the left and the times (`ends`) below."""
    past = [None if gauge and isnan(gauge.value) else gauge for gauge in past]
    known = [gauge for gauge in past if gauge]
    if not known or height < 2:
        return []
    top = max(gauge.maximum or gauge.value for gauge in known)
    full = 1 - _HEADROOM_ROWS / (height - 1)
    points = [
        (gauge.value / top * full if top > 0 else 0.0, _styles(gauge, before)[1]) if gauge else None
        for before, gauge in zip([None, *past], past, strict=False)
    ]
    if is_over:
        points = [point and (point[0], RULE) for point in points]
    rows = curve(points, height - 1)
    rows[-1] = _with_waits_named(rows[-1], past)
    labels = ["0" if row == len(rows) - 1 else "" for row in range(len(rows))]
    labels[0] = _axis_number(top)
    lines = [
        [ink(label.rjust(AXIS_WIDTH - 1), DIM), ink("┤" if label else "│", RULE), *row]
        for label, row in zip(labels, rows, strict=True)
    ]
    times = spread([ink(ends[0], FAINT)], [ink(ends[1], FAINT)], len(past))
    return [*lines, [ink(" " * AXIS_WIDTH), *times]]


def _axis_number(value: float) -> str:
    """At most three characters."""
    forms = f"{value:.3g}", f"{value:.2g}".removeprefix("0"), f"{value / 1000:.0f}k"
    return next((form for form in forms if len(form) < AXIS_WIDTH and form != "0k"), "max")


def _with_waits_named(row: Line, past: Sequence[Gauge | None]) -> Line:
    """Write `spent` on each stretch of the chart in which the gauge was spent."""
    cells = [Segment(glyph, part.style) for part in row for glyph in part.text]
    word, start = " spent ", 0
    for is_spent, run in groupby(past, lambda gauge: bool(gauge and gauge.phase == "spent")):
        length = len(list(run))
        if is_spent and length >= len(word) + 2:
            at = start + (length - len(word)) // 2
            cells[at : at + len(word)] = [Segment(letter, cells[at].style) for letter in word]
        start += length
    return list(Segment.simplify(cells))
