"""The answer to `:diff` and `:try`: where two timelines part, and how each turns out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.style import Style
from textual.binding import BindingType

from mmos_tui.analysis.diff.comparison import Comparison
from mmos_tui.analysis.diff.results import Fate
from mmos_tui.debug.describe import command_words
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.words import duration, number, signed
from mmos_tui.query.totals import OUTCOMES
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, flow, heading, ink, meter, side_by_side, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panels.differences import difference_lines, paired
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Page
from mmos_tui.ui.theme import DIM, FAINT, STRONG, TEXT, badge

_SIDE_STYLES = (theme.BLUE, theme.VIOLET)
_LABELS = {"xp": "XP", "level_ups": "level-ups", "pvp_kills": "PvP kills"}


class ComparisonSheet(Page):
    """The first differing choice as two ladders side by side, above a table of outcomes."""

    HINTS = ("switch(0)", "switch(1)")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "switch(0)", "Watch the left one", "←"),
        bind("right,l", "switch(1)", "Watch the right one", "→"),
    ]

    def __init__(
        self,
        scene: Scene,
        comparison: Comparison,
        timelines: tuple[Timeline, Timeline],
        fates: Sequence[Fate] = (),
    ) -> None:
        super().__init__(scene)
        self._comparison, self.timelines, self._fates = comparison, timelines, fates
        self._everybody = "all adventurers" if self.head.game.has_mobs else "all actors"

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        found, (first, second) = self._comparison, self.timelines
        half = max(8, (width - 3) // 2)
        origins = paired([self._origin(0)], [self._origin(1)], half, is_same=True)
        summary, changes = wrap(found.verdict, width, STRONG), self._changes(width)
        if self._fates:
            end = self.head.game.times.format(found.extents[1][1])
            lines = [heading(f"What became of {self._fates[0].who} by {end}", width), *origins]
            for ours, theirs in filter(any, zip(*map(self._fate_words, self._fates), strict=True)):
                lines += paired(wrap(ours, half), wrap(theirs, half), half, ours == theirs)
            lines += [[], *changes, [], *summary]
        else:
            lines = [*summary, *changes, [], *origins]
        lines += difference_lines(found, half)
        lines += [[], *self._totals(width, half)]
        return f"Timeline {first.id} against timeline {second.id}", lines

    def action_switch(self, side: int) -> None:
        self.session.switch_to(self.timelines[side])
        self.is_done = True

    def _origin(self, side: int) -> Line:
        timeline = self.timelines[side]
        cause = command_words(timeline.origin.cause, self.session.journal.brains)
        origin = f":{cause}" if timeline.parent else cause or "the original"
        return [ink(f" timeline {timeline.id} ", badge(_SIDE_STYLES[side])), ink(f" {origin}", DIM)]

    def _fate_words(self, fate: Fate) -> list[str]:
        """Whether it died, how it stands at the end, and what it did on the way."""
        life, state = "did not die", "gone"
        if fate.died_at is not None:
            deaths, when = fate.outcomes["deaths"], self.head.game.times.format(fate.died_at)
            life = f"died at {when}" if deaths == 1 else f"died {deaths} times, first at {when}"
        if end := fate.end:
            state = end.activity_words or "present"
            if end.health and not end.is_dead:
                state += f", health {number(end.health[0])}/{number(end.health[1])}"
        counts = (
            f"{_label(n)} {number(v)}" for n, v in fate.outcomes.items() if v and n != "deaths"
        )
        return [life, f"at the end: {state}", ", ".join(counts)]

    def _changes(self, width: int) -> list[Line]:
        """The outcomes that differ, up here because the table may be out of sight."""
        first, second = self._outcomes()
        items = [
            [ink(f"{signed(change)} {_label(name)}", _change_style(change, OUTCOMES.get(name, 0)))]
            for name in first
            if (change := second[name] - first[name])
        ]
        lead = f"For {self._everybody}, timeline {self.timelines[1].id} has"
        if not items:
            return wrap(f"{lead} the same outcomes.", width, DIM)
        return flow([[ink(lead, DIM)], *items], width)

    def _outcomes(self) -> tuple[dict[str, float], dict[str, float]]:
        """The length is among them when it differs, since the others depend on it."""
        ours, theirs = self._comparison.counts("outcomes")
        one, other = (totals.ticks for totals in self._comparison.totals)
        return (
            (ours, theirs) if one == other else ({"ticks": one} | ours, {"ticks": other} | theirs)
        )

    def _totals(self, width: int, half: int) -> list[Line]:
        found, times = self._comparison, self.head.game.times
        span = " and ".join(dict.fromkeys(duration(times, each.ticks) for each in found.totals))
        room = half if half >= 48 else width
        title = heading(f"Outcomes of {self._everybody}", room, f"in {span}")
        outcomes = [title, *_table(self._outcomes(), room, OUTCOMES)]
        if (kinds := found.counts("game_events"))[0]:
            outcomes += [heading("Events", room), *_table(kinds, room, {})]
        intents = [heading("Intents chosen", room), *_table(found.counts("intents"), room, {})]
        if room == width:
            return [*outcomes, [], *intents]
        return side_by_side(outcomes, intents, half, [ink("   ")])


def _table(
    counts: tuple[Mapping[str, float], Mapping[str, float]], width: int, better: Mapping[str, int]
) -> list[Line]:
    """Both figures and their difference. `better` is 1 if more is better, and -1 if less is."""
    lines = []
    names = 16 if width > 36 else 15
    bar = (width - names - 3 * 7) // 2
    for name in counts[0]:
        values = [side[name] for side in counts]
        change = values[1] - values[0]
        line = [column(_label(name), names, TEXT if change else DIM)]
        for value, style in zip(values, _SIDE_STYLES, strict=True):
            line.append(ink(f"{number(value):>6} ", style if change else DIM))
            if bar > 3:
                line += meter(value / (max(values) or 1), bar, style if change else FAINT)
        words = signed(change) if change else "="
        lines.append([*line, ink(f"{words:>7}", _change_style(change, better.get(name, 0)))])
    return lines


def _label(name: str) -> str:
    return _LABELS.get(name, name)


def _change_style(change: float, better: int) -> Style:
    if not change:
        return FAINT
    if not better:
        return STRONG
    return (theme.GREEN if change * better > 0 else theme.RED) + theme.BOLD
