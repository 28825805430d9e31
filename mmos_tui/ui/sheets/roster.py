"""Every adventurer, to sort, filter and select from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType

from mmos_tui.model.entities import Adventurer
from mmos_tui.model.errors import InputError
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.ui import theme
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.ink import Line, column, ink, meter
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panels.doing import activity, doing
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT


class Column(NamedTuple):
    name: str
    width: int
    value: Callable[[Adventurer], Any]
    is_count: bool = False  # stands to the right, and sorts highest first


class Roster(Menu[Adventurer]):
    HINTS = ("choose", "sort(1)", "reverse", "filter")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l,s", "sort(1)", "Sort, by the next column", "→"),
        bind("left,h", "sort(-1)", "Sort by the previous column", "←"),
        bind("S", "reverse", "Reverse"),
        bind("slash", "filter", "Filter, by words or an expression"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._columns = [
            Column("id", 6, lambda me: me.id),
            Column("name", 18, lambda me: me.name),
            Column("level", 7, lambda me: me.level, is_count=True),
            Column("health", 9, lambda me: me.hp.at(self.head.tick) / me.max_hp),
            Column("doing", 16, activity),
            Column("deaths", 8, lambda me: me.deaths, is_count=True),
            Column("timeouts", 10, lambda me: me.timeouts, is_count=True),
            Column("gold", 7, lambda me: me.gold, is_count=True),
            Column("kills", 7, lambda me: me.kills, is_count=True),
            Column("faction", 10, lambda me: me.faction),
            Column("island", 18, self._island),
        ]
        self._shown = self._columns
        self._sorted_by, self._is_reversed = 0, False
        self._editor, self._is_typing, self._problem = Editor(), False, ""
        self._pointed = self.head.selected  # the cursor stays on it as the order changes
        self._listed: tuple[object, list[Adventurer]] = (None, [])

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        count = len(self.head.frame.adventurers())
        return sum(c.width for c in self._columns) + 5, max(8, count + 4)

    def type(self, key: str, character: str | None) -> bool:
        if not self._is_typing:
            return False
        if key == "enter":
            self._is_typing = False
        return key == "enter" or self._editor.press(key, character)

    def escape(self) -> bool:
        was_typing, self._is_typing = self._is_typing, False
        if was_typing:
            self._editor = Editor()
        return was_typing

    def items(self) -> Sequence[Adventurer]:
        frame, by = self.head.frame, self._columns[self._sorted_by]
        key = frame, self._editor.text, self._sorted_by, self._is_reversed
        if key != self._listed[0]:
            found = self._filtered(frame.adventurers(), self._editor.text.strip())
            found.sort(key=by.value, reverse=by.is_count != self._is_reversed)
            self._listed = key, found
            self.index = next((i for i, me in enumerate(found) if me.id == self._pointed), 0)
        return self._listed[1]

    def above(self, items: Sequence[Adventurer], width: int) -> list[Line]:
        self.label("Roster", f"{len(items)} of {len(self.head.frame.adventurers())}")
        self._shown = self._columns_that_fit(width - 1)
        by = self._columns[self._sorted_by]
        arrow = "↓" if by.is_count != self._is_reversed else "↑"
        names = [_cell(c, c.name + arrow * (c is by), KEY if c is by else DIM) for c in self._shown]
        if self._is_typing:
            typed = [*self._editor.line(width - 2), ink(f" {self._problem}", theme.PINK)]
        else:
            typed = [ink(self._editor.text, STRONG)]
            typed += [ink("filter: words, or level > 3", FAINT)] * (not self._editor.text)
        return [[ink("/ ", KEY), *typed], [ink(" "), *names]]

    def row(self, item: Adventurer, width: int) -> Line:
        line: Line = []
        for shown in self._shown:
            value = shown.value(item)
            if shown.name == "health":
                style = theme.GREEN if value > 0.6 else theme.GOLD if value > 0.3 else theme.RED
                line += [*meter(value, shown.width - 2, style), ink("  ")]
            elif shown.name == "doing":
                line.append(column(value, shown.width, doing(item).style or TEXT))
            else:
                is_quiet = shown.name == "id" or not value or item.state == "offline"
                line.append(_cell(shown, value, DIM if is_quiet else TEXT))
        return line

    def choose(self, item: Adventurer) -> None:
        self.scene.select(item.id)
        self.is_done = True

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        self._pointed = self.current.id if self.current else None

    def action_sort(self, step: int) -> None:
        self._sorted_by = (self._sorted_by + step) % len(self._columns)
        self._is_reversed, self._pointed = False, None

    def action_reverse(self) -> None:
        self._is_reversed, self._pointed = not self._is_reversed, None

    def action_filter(self) -> None:
        self._is_typing = True

    def _columns_that_fit(self, width: int) -> list[Column]:
        shown, by = list(self._columns), self._columns[self._sorted_by]
        while sum(c.width for c in shown) > width + 1 and len(shown) > 3:
            shown.remove(next(c for c in reversed(shown) if c is not by))
        return shown

    def _island(self, me: Adventurer) -> str:
        return self.head.world.island_at(me.walk.at(self.head.tick)) or "at sea"

    def _filtered(self, everyone: list[Adventurer], text: str) -> list[Adventurer]:
        self._problem = ""
        if not any(sign in text for sign in "<>=("):
            words = text.casefold().split()
            return [me for me in everyone if not words or self._has_words(me, words)]
        try:
            test = ActorExpression(text, 0)
        except InputError as error:
            self._problem = str(error)
            return everyone
        frame, world = self.head.frame, self.head.world
        found = []
        for me in everyone:
            test.actor = me.id
            found += [me] * bool(test.value(frame, world))
        return found

    def _has_words(self, me: Adventurer, words: list[str]) -> bool:
        about = f"#{me.id} {me.name} {me.faction} {activity(me)} {self._island(me)}".casefold()
        return all(word in about for word in words)


def _cell(shown: Column, value: object, style: Style) -> Segment:
    if shown.is_count:
        return ink(f"{value}  ".rjust(shown.width), style)
    return column(value, shown.width, style)
