"""The distance strip: two fighters on one line, with the gap between them drawn to scale.

The map has one cell a tile, so it cannot show a gap that closes from 3 tiles to half a tile.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.motion import Point, distance
from mmos_tui.model.words import number
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink
from mmos_tui.ui.panels.fight.fighters import Blow, Fighter
from mmos_tui.ui.theme import BOLD, DIM, FAINT, STRONG

_LEAST_TILES = 6.0  # that the strip spans
_FLIGHT_TICKS = 3  # for which a shot is drawn on its way
_ORIGIN = 1  # the column of the left fighter, which leaves room for an arrow behind it
_GROUND, _TOO_CLOSE = Style(bgcolor=theme.SHELF), Style(bgcolor="#4e1f5f")
# Dots stand at least this far apart, and slide this far at a time, since each move costs bytes.
_DOT_COLUMNS, _DOT_STRIDE = 12, 2
_STILL_TILES = 0.02  # a step shorter than this shows no arrow


class Mark(NamedTuple):
    """A range, as it is labelled under the strip."""

    word: str
    tiles: float
    style: Style


class Strip:
    """The left fighter stays put, and the ground slides under both of them as it moves."""

    def __init__(
        self, left: Fighter, right: Fighter, ends: tuple[Point, Point], words: str, width: int
    ) -> None:
        """`ends` are the fighters' positions on the map, and `words` give their distance."""
        self._words = words
        self._left, self._right, self._width = left, right, width
        self._here, self._there = ends
        self._gap = distance(*ends)
        own, theirs = left.view.ranges, right.view.ranges
        self._comfort = theirs.comfort
        # In the order in which they claim the room for their labels.
        ranges = [
            ("comfort", theirs.comfort, theme.VIOLET),
            (f"{right.glyph[0].text} reach", theirs.reach, DIM),
            ("reach", own.reach, DIM),
        ]
        self._marks = [Mark(word, tiles, style) for word, tiles, style in ranges if tiles]
        # An even number, so that the scale mostly stays as it is when a mob engages.
        span = max([_LEAST_TILES, *(2 * ceil(mark.tiles / 2 + 0.1) for mark in self._marks)])
        while not self._marks and span < self._gap < 1e12:
            span *= 2  # a game that gives no ranges may measure in any unit
        self._per_tile = max(1, width - _ORIGIN - 2) / span
        self._column = max(_ORIGIN + 1, self._column_of(self._gap))

    def bracket(self) -> Line:
        """The line above the strip, which joins the fighters and gives their distance."""
        words, inside = f" {self._words} ", self._column - _ORIGIN - 1
        margin = ink(" " * _ORIGIN)
        if inside < len(words):
            return [margin, ink(f"╭{'─' * inside}╮", FAINT), ink(words, STRONG)]
        before = (inside - len(words)) // 2
        after = inside - len(words) - before
        end = "→" if self._column_of(self._gap, limit=False) > self._column else "╮"
        line = [margin, ink(f"╭{'─' * before}", FAINT), ink(words, STRONG)]
        return [*line, ink(f"{'─' * after}{end}", FAINT)]

    def line(self, blows: Sequence[Blow], were_at: Sequence[Point | None]) -> Line:
        """`were_at` has the position of each fighter one tick ago."""
        cells = [ink(" ")] * self._width
        edge = self._column_of(self._comfort) if self._comfort else -1
        for column in self._ground_dots():
            cells[column] = ink("·", theme.VIOLET if column < edge else FAINT)
        for mark in self._marks:
            cells[self._column_of(mark.tiles)] = ink("┊", mark.style)
        sides = (self._left, _ORIGIN, self._here), (self._right, self._column, self._there)
        for (_, column, at), was_at in zip(sides, were_at, strict=True):
            if way := self._heading(was_at, at):
                cells[column + way] = ink("»" if way > 0 else "«", STRONG)
        for blow in blows:
            self._add_shot(cells, blow)
        cells = [
            Segment(text, (_TOO_CLOSE if column < edge else _GROUND) + style)
            for column, (text, style, _) in enumerate(cells)
        ]
        for fighter, column, _ in sides:
            glyph = fighter.glyph[0]
            is_struck = any(self._lands_on(fighter, blow) for blow in blows)
            style = theme.badge(theme.RED) if is_struck else glyph.style
            # A glyph that is two cells wide would push the rest of the strip out of true.
            text = glyph.text if glyph.cell_length == 1 else "●"
            cells[column] = Segment(text, (cells[column].style or _GROUND) + style + BOLD)
        return list(Segment.simplify(cells))

    def labels(self, with_gap: bool) -> Line:
        """The line under the strip. A label that has no room is left out."""
        cells = [ink(" ")] * self._width
        taken: set[int] = set()

        def write(start: int, text: str, style: Style) -> bool:
            end = start + len(text)
            if start < 0 or end > self._width or taken & set(range(start - 1, end + 1)):
                return False
            cells[start:end] = [ink(letter, style) for letter in text]
            taken.update(range(start, end))
            return True

        if with_gap:
            write(0, self._words, STRONG)
        for word, tiles, style in self._marks:
            column, text = self._column_of(tiles), f"{word} {number(tiles)}"
            forms = [(column, f"╵{text}"), (column - len(text), f"{text}╵"), (column, f"╵{word}")]
            any(write(*form, style) for form in forms)  # the first that has room
        return list(Segment.simplify(cells))

    def _column_of(self, tiles: float, limit: bool = True) -> int:
        column = _ORIGIN + round(tiles * self._per_tile)
        return min(column, self._width - 2) if limit else column

    def _ground_dots(self) -> list[int]:
        """The columns of whole tiles, along the axis on which the fighters are further apart."""
        axis = max((0, 1), key=lambda axis: abs(self._there[axis] - self._here[axis]))
        start = self._here[axis] if self._there[axis] >= self._here[axis] else -self._here[axis]
        step = ceil(_DOT_COLUMNS / self._per_tile)
        tiles = range(floor(start / step) * step, ceil(start + self._width / self._per_tile), step)
        columns = (self._column_of(tile - start, limit=False) for tile in tiles)
        return [column - column % _DOT_STRIDE for column in columns if 0 <= column < self._width]

    def _heading(self, was_at: Point | None, at: Point) -> int:
        """Return 1 for a step to the right along the strip, -1 for one to the left, or else 0."""
        if was_at is None or not self._gap:
            return 0
        along = sum((at[i] - was_at[i]) * (self._there[i] - self._here[i]) for i in (0, 1))
        if abs(along / self._gap) < _STILL_TILES:
            return 0
        return 1 if along > 0 else -1

    def _is_shot(self, blow: Blow) -> bool:
        pair = {self._left.view.id, self._right.view.id}
        return {blow.attacker, blow.target} == pair and self._column - _ORIGIN > _FLIGHT_TICKS + 2

    def _lands_on(self, fighter: Fighter, blow: Blow) -> bool:
        arrival = _FLIGHT_TICKS if self._is_shot(blow) else 0
        return blow.target == fighter.view.id and arrival <= blow.age < arrival + 2

    def _add_shot(self, cells: Line, blow: Blow) -> None:
        if self._is_shot(blow) and blow.age < _FLIGHT_TICKS:
            goes_right = blow.attacker == self._left.view.id
            flown = (blow.age + 1) / (_FLIGHT_TICKS + 1)
            share = flown if goes_right else 1 - flown
            column = _ORIGIN + round(share * (self._column - _ORIGIN))
            cells[column] = ink("✦", theme.GOLD + BOLD)
            tail = column - 1 if goes_right else column + 1
            cells[tail] = ink("─", theme.ORANGE)
