"""The selected actor's fields, drawn from its game's table, and the actors near it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from math import ceil, dist, inf
from operator import itemgetter

from rich.cells import cell_len
from rich.segment import Segment

from mmos_tui.game.fields import Field, with_parts
from mmos_tui.game.view import ActorView
from mmos_tui.model.as_json import shown
from mmos_tui.model.words import number, value_words
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, flow, grid, heading, ink, meter, spread, width_of, wrap
from mmos_tui.ui.layout import Room
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.actors import (
    activity_of,
    glyph_of,
    health_style,
    health_words,
)
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import CHANGED, DIM, FAINT, STRONG, TEXT

_BAR_STYLES = (theme.VIOLET, theme.BLUE, theme.CYAN, theme.GOLD)
_LONGEST_VALUE = 400  # characters
_MOST_KEYS = 100  # of one table
_USUAL_NEARBY = 3  # the rows that it asks for
_ROOMY_ROWS = 22  # from which each group of fields has a heading


def field_words(field: Field, view: ActorView) -> str:
    """A field's value as the screen writes it."""
    if field.describe:
        return field.describe(view)[:_LONGEST_VALUE]
    value = field.get(view)
    if isinstance(value, float) or type(value) is int:
        gap = "" if field.unit[:1] in ("", "/") else " "
        return f"{number(value)}{gap}{field.unit}"
    return "" if value in (None, {}, []) else value_words(value)[:_LONGEST_VALUE]


class Figures:
    """Lays out one actor's fields. The values that the last step changed are marked."""

    def __init__(self, view: ActorView, before: ActorView | None, width: int) -> None:
        self._view, self._width = view, width
        # On another timeline, the same id can belong to something else.
        is_same = before and (before.name, before.kind) == (view.name, view.kind)
        self._before = before if is_same else None
        self._fields_before = {
            field.name: field for field in with_parts(before.fields.values() if before else ())
        }

    def lines(self, is_roomy: bool) -> list[Line]:
        groups: dict[str, list[Field]] = defaultdict(list)
        tables: list[Line] = []
        for field in with_parts(self._view.fields.values()):
            if field.group and field.type == "table":
                tables += self._table(field)
            elif field.group and field_words(field, self._view):
                groups[field.group].append(field)
        blank: list[Line] = [[]] if is_roomy else []
        lines = self._bars(groups.pop("Bars", []))
        if figures := groups.pop("Figures", []):
            lines += (blank if lines else []) + grid(list(map(self._pair, figures)), self._width)
        tables = blank + tables if tables else []
        for title, fields in groups.items():
            if all(field.maximum for field in fields):  # such as drives, which do not change
                lines, tables = lines + tables, []
            # Small bars say nothing without their heading. Other sections can do without.
            if lines and (is_roomy or all(field.maximum for field in fields)):
                lines += [*blank, heading(title, self._width, style=STRONG if is_roomy else DIM)]
            lines += self._section(fields, is_roomy)
        return lines + tables

    def _table(self, field: Field) -> list[Line]:
        """A row for each key of nested data, such as a blackboard."""
        now, earlier = _leaves(field, self._view), self._fields_before.get(field.name)
        was = _leaves(earlier, self._before) if earlier and self._before else {}
        names = min(self._width * 2 // 3, max(map(cell_len, now), default=0) + 2)
        lines = [heading(field.title, self._width, style=DIM)] if now else []
        for key, words in now.items():
            style = CHANGED if self._before and was.get(key) != words else TEXT
            lines += wrap(words, self._width, style, [column(key, names, DIM)])
        return lines

    def _value(
        self, field: Field, written: Callable[[Field, ActorView], str] = field_words
    ) -> Segment:
        words = written(field, self._view)
        if self._before is None:
            return ink(words)
        # A feed's field may have been missing, or of another type, so its earlier row reads it.
        earlier = self._fields_before.get(field.name)
        was = written(earlier, self._before) if earlier else ""
        return ink(words, TEXT if was == words else CHANGED)

    def _pair(self, field: Field) -> Line:
        return [ink(f"{field.title} ", DIM), self._value(field)]

    def _bars(self, fields: Sequence[Field]) -> list[Line]:
        view, lines = self._view, []
        names = min(self._width // 3, max((len(field.title) for field in fields), default=0) + 1)
        for index, field in enumerate(fields):
            value, full = field.get(view), field.maximum(view) if field.maximum else 0
            share = value / full if full else 1.0
            mark = field.threshold(view) / full if field.threshold and full else None
            style = _BAR_STYLES[(index - 1) % len(_BAR_STYLES)]
            if field.name == "hp":
                style = health_style(view.health_share)
            elif mark is not None and share > mark:
                style = theme.ORANGE
            words = self._value(field, _bar_words)
            bar = meter(share, self._width - names - max(8, words.cell_length + 1), style, mark)
            lines.append(spread([column(field.title, names, DIM), *bar], [words], self._width))
        return lines

    def _section(self, fields: Sequence[Field], is_roomy: bool) -> list[Line]:
        if all(field.maximum for field in fields):
            return self._small_bars(fields)
        lines: list[Line] = []
        if not is_roomy:
            pairs = list(map(self._pair, fields))
            if all(width_of(pair) <= self._width for pair in pairs):
                return flow(pairs, self._width)
        names = min(self._width // 2, max(len(field.title) for field in fields) + 2)
        for field in fields:
            text, style, _ = self._value(field)
            lines += wrap(text, self._width, style or TEXT, [column(field.title, names, DIM)])
        return lines

    def _small_bars(self, fields: Sequence[Field]) -> list[Line]:
        half, items = (self._width - 2) // 2, []
        for index, field in enumerate(fields):
            assert field.maximum
            share = field.get(self._view) / (field.maximum(self._view) or 1)
            words = self._value(field)._replace(text=f"{share:.0%}")
            style = _BAR_STYLES[index % len(_BAR_STYLES)]
            bar = meter(share, half - 13, style)
            items.append(spread([column(field.title, 8, DIM), *bar], [words], half))
        return flow(items, self._width)


def _leaves(field: Field, view: ActorView) -> dict[str, str]:
    """The words for each value in a table, by its dotted path. A feed's stay in JSON."""

    def walk(table: dict[object, object], path: str) -> Iterator[tuple[str, str]]:
        for key, value in table.items():
            if isinstance(value, dict) and value:
                yield from walk(value, f"{path}{key}.")
            else:
                is_json = field.describe and not isinstance(value, str | float)
                yield f"{path}{key}", (shown if is_json else value_words)(value)[:_LONGEST_VALUE]

    table = field.get(view)
    leaves = list(islice(walk(table, ""), _MOST_KEYS + 1)) if isinstance(table, dict) else []
    return dict(leaves[:_MOST_KEYS]) | ({"…": "and more"} if leaves[_MOST_KEYS:] else {})


def _bar_words(field: Field, view: ActorView) -> str:
    if field.maximum is None:
        return field_words(field, view)
    if field.name == "hp" and view.health:
        return health_words(view)
    value, full = field.get(view), field.maximum(view)
    if full == 1 and value == value:
        return f"{value:.0%}"
    words = number(ceil(value) if full >= 10 and value == value else value)
    return f"{words}/{number(full)}" if full else words


class StatsPanel(TextPanel):
    """The selected actor's fields, and in the rows that are left, the actors near it."""

    TAB = "Stats"
    ABOUT = (
        "The selected actor's values. While the clock is paused, those that the last step changed "
        "are underlined. Where there is room, the actors near it follow, nearest first."
    )

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="stats")
        self._most_lines = 0

    def wanted_rows(self, room: Room) -> int:
        if room.is_inspecting:
            return room.pick({0: 0, 41: 7, 49: 9})
        if self.fills(room):
            return 1
        if not self.head.game.has_open_names:
            return 5  # its three bars
        # Another game's actors can have any number of fields. The panel grows, and never shrinks.
        return min(max(1, self._most_lines) + 2, room.rows * 2 // 5)

    def fills(self, room: Room) -> bool:
        return not (room.is_inspecting or room.is_short or self.head.game.has_open_names)

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        head, me = self.head, self.head.view
        if me is None:
            why = "Nobody is selected." if head.selected is None else "Not here at this tick."
            title = "Stats" if head.selected is None else f"#{head.selected}"
            lines = wrap(f"{why} Press ] or / to pick somebody.", width, DIM)
            self._most_lines = max(self._most_lines, len(lines))
            return title, lines
        previous = None if self.session.clock.running else head.previous
        before = head.game.view(previous, me.id) if previous else None
        lines = Figures(me, before, width).lines(is_roomy=height >= _ROOMY_ROWS)
        others = min(len(self.scene.views) - 1, _USUAL_NEARBY) if me.at else 0
        nearby_lines = max(3, others + 1) if others > 0 else 0
        self._most_lines = max(self._most_lines, len(lines) + nearby_lines)
        room = height - len(lines) if nearby_lines else 0
        nearby = self.held((width, room), lambda: self._nearby(me, width, room))
        return _title(me, width), lines + nearby

    def _nearby(self, me: ActorView, width: int, room: int) -> list[Line]:
        if room < 3 or not me.is_present or (here := me.at) is None:
            return []
        sight = (me.ranges.sight if me.is_principal else None) or inf
        near = [
            (tiles, view)
            for view in self.scene.views
            if (at := view.at) and (tiles := dist(here, at)) <= sight
            if view.is_present and view.id != me.id and not view.is_dead
        ]
        lines: list[Line] = [[]] if room > 4 else []
        room -= len(lines) + 1
        cut = f"{len(near) - room} more" if len(near) > room else ""
        lines.append(heading("Nearby", width, cut))
        for _, other in nsmallest(room, near, key=itemgetter(0)):
            gap = me.distance_to(other) or 0.0
            level = "" if other.level is None or width < 40 else f" level {other.level}"
            name = [*glyph_of(other, self.head), ink(f" {other.name}")]
            name.append(ink(f" #{other.id}{level}", DIM))
            lines.append(spread(name, [activity_of(other), ink(f" {gap:2.0f}", DIM)], width))
        return lines if near else [*lines, [ink("nobody in sight", FAINT)]]


def _title(me: ActorView, width: int) -> str:
    title = me.who
    kind = me.kind if me.level is None and me.kind not in (me.name, "actor") else ""
    group = "" if me.group == me.name else me.group
    for more in (kind, "" if me.level is None else f"level {me.level}", group):
        if more and len(title) + len(more) + 5 <= width:
            title += f" · {more}"
    return title
