"""The values that the user has pinned, each with a small chart of its past."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.words import duration, number, value_words
from mmos_tui.query.compiling import MISSING
from mmos_tui.query.samples import Samples, column_ticks
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, curve, ink, spread
from mmos_tui.ui.layout import Room
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import FAINT, STRONG

_PAST_TICKS = 300
_VALUE_WIDTH = 9
_INKS = (Style(color="#5f87af"), Style(color="#5fafaf"))  # in turn, so that rows stand apart


class PinnedPanel(TextPanel):
    """A row for each `:pin`. It is hidden while there is none."""

    TAB = "Pinned"
    ABOUT = (
        "The expressions added with :pin, each with its value now and a chart of its recent past. "
        "A pin stays with the actor that was selected. :unpin removes one."
    )

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="pinned")
        self._past = Samples[list[object]]()

    def wanted_rows(self, room: Room) -> int:
        count = min(len(self.session.pins), room.pick({0: 2, 25: 4, 41: 6, 49: 12}))
        return count + 2 if count else 0

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        head, pins = self.head, tuple(self.session.pins)
        labels = [p.text if p.actor == head.selected else f"#{p.actor} {p.text}" for p in pins]
        names = min(width * 2 // 5, max(map(cell_len, labels), default=0) + 2)
        columns = max(1, width - names - _VALUE_WIDTH)
        stride = ceil(_PAST_TICKS / columns)
        ticks = column_ticks(head.tick, stride, columns)
        past = self._past.read(
            head.timeline, pins, ticks, lambda f: [p.value_in(head.game, f) for p in pins]
        )
        lines = []
        for index, label in enumerate(labels):
            values = [MISSING if row is None else row[index] for row in past]
            now = pins[index].value_in(head.game, head.frame)
            chart = _sparkline(values, _INKS[index % len(_INKS)])
            figure = _figure(now, width - names - 1)
            # Words matter more than the chart, which gives up its oldest end.
            cut = max(0, figure.cell_length + 1 - _VALUE_WIDTH)
            lines.append(
                spread([column(label, names), *Segment.simplify(chart[cut:])], [figure], width)
            )
        return f"Pinned · last {duration(head.game.times, stride * columns, True)}", lines


def _figure(value: object, width: int) -> Segment:
    if value is MISSING or value is None:
        return ink("no value", FAINT)
    words = number(value) if isinstance(value, float) else value_words(value)
    return ink(words, STRONG) if cell_len(words) <= width else column(words, width, STRONG)


def _sparkline(values: Sequence[object], style: Style) -> Line:
    """One cell for each value. Numbers are heights, and anything else is a band of colour."""
    values = [None if value != value else value for value in values]  # NaN leaves a gap
    known = [value for value in values if value is not MISSING and value is not None]
    numbers = [float(v) for v in known if isinstance(v, int | float) and abs(v) < 1e300]
    if len(numbers) < len(known):
        words = (None if v is MISSING or v is None else value_words(v) for v in values)
        return [ink(" ") if word is None else ink("━", theme.intent_style(word)) for word in words]
    low, high = min([0.0, *numbers]), max([0.0, *numbers])
    points = [
        (0.875 * (value - low) / (high - low or 1), style)
        if isinstance(value, int | float)
        else None
        for value in values
    ]
    return [Segment(glyph, part.style) for part in curve(points, 1)[0] for glyph in part.text]
