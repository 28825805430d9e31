"""Every principal actor, to sort, filter and select from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType

from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView
from mmos_tui.model.errors import InputError
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.ui import theme
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.ink import Line, column, ink, meter
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panels.actors import activity_of, health_style
from mmos_tui.ui.panels.stats import field_words
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_MOST_FIELDS = 10
_SURVEYED = 200  # actors from which the columns are chosen


class Column(NamedTuple):
    """One column of the roster."""

    name: str
    width: int
    value: Callable[[ActorView], Any]  # what it sorts by
    words: Callable[[ActorView], str]
    is_count: bool = False  # stands to the right, and sorts highest first


def _plain(name: str, width: int, value: Callable[[ActorView], Any]) -> Column:
    return Column(name, width, value, lambda view: str(value(view)))


def _column_for(field: Field, views: Sequence[ActorView]) -> Column:
    def words(view: ActorView) -> str:
        return field_words(own, view) if (own := view.fields.get(field.name)) else ""

    def amount(view: ActorView) -> float:
        value = own.get(view) if (own := view.fields.get(field.name)) else None
        return value if isinstance(value, int | float) else float("-inf")

    if field.name == "hp" and field.maximum:
        return Column("health", 9, lambda view: view.health_share, lambda view: "")
    title = field.title[:16]
    if field.type in ("number", "whole"):
        return Column(title, max(7, cell_len(title) + 2), amount, words, is_count=True)
    widest = max(cell_len(title) + 1, *(cell_len(words(view)) for view in views))
    return Column(title, min(20, widest + 2), words, words)


def _columns_for(views: Sequence[ActorView]) -> list[Column]:
    """The game's table of fields says which belong in the roster."""
    views = views[:_SURVEYED]
    fields = {name: f for view in views for name, f in view.fields.items() if f.in_roster}
    columns = [_column_for(field, views) for field in list(fields.values())[:_MOST_FIELDS]]
    # The level and the health come before what it is doing, then the counts, then the words.
    first = sorted((c for c in columns if c.name in ("level", "health")), key=lambda c: c.width)
    rest = sorted(
        (c for c in columns if c not in first), key=lambda c: 0 if c.is_count else c.width
    )
    names = _plain("id", 6, lambda view: view.id), _plain("name", 18, lambda view: view.name)
    return [*names, *first, _plain("doing", 16, lambda view: view.activity_words), *rest]


class Roster(Menu[ActorView]):
    """A table of the actors, with a filter above it."""

    HINTS: ClassVar[tuple[str, ...]] = ("choose", "sort(1)", "reverse", "filter")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l,s", "sort(1)", "Sort, by the next column", "→"),
        bind("left,h", "sort(-1)", "Sort by the previous column", "←"),
        bind("S", "reverse", "Reverse"),
        bind("slash", "filter", "Filter, by words or an expression"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._columns = self._shown = _columns_for([])
        self._surveyed: set[str] = set()  # the fields that the columns were chosen from
        self._sorted_by, self._is_reversed = 0, False
        self._editor, self._is_typing, self._problem = Editor(), False, ""
        self._pointed = self.head.selected  # the cursor stays on it as the order changes
        self._listed: tuple[object, list[ActorView]] = (None, [])

    @property
    def _everyone(self) -> list[ActorView]:
        return [view for view in self.scene.views if view.is_principal]

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        self.items()
        return max(50, sum(c.width for c in self._columns) + 5), max(8, len(self._everyone) + 4)

    @property
    def is_taking_text(self) -> bool:
        return self._is_typing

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

    def items(self) -> Sequence[ActorView]:
        key = self.scene.views, self._editor.text, self._sorted_by, self._is_reversed
        if key != self._listed[0]:
            everyone = self._everyone
            names = {name for view in everyone[:_SURVEYED] for name in view.fields}
            if not names <= self._surveyed:
                self._columns, self._surveyed = _columns_for(everyone), self._surveyed | names
                self._sorted_by = min(self._sorted_by, len(self._columns) - 1)
            by = self._columns[self._sorted_by]
            found = self._filtered(everyone, self._editor.text.strip())
            found.sort(key=by.value, reverse=by.is_count != self._is_reversed)
            self._listed = key, found
            self.index = next((i for i, me in enumerate(found) if me.id == self._pointed), 0)
        return self._listed[1]

    def above(self, items: Sequence[ActorView], width: int) -> list[Line]:
        self.label("Roster", f"{len(items)} of {len(self._everyone)}")
        self._shown = self._columns_that_fit(width - 1)
        by = self._columns[self._sorted_by]
        arrow = "↓" if by.is_count != self._is_reversed else "↑"
        names = [
            _cell(c, c.name + arrow, KEY) if c is by else _cell(c, c.name, DIM) for c in self._shown
        ]
        if self._is_typing:
            typed = [*self._editor.line(width - 2), ink(f" {self._problem}", theme.PINK)]
        elif self._editor.text:
            typed = [ink(self._editor.text, STRONG)]
        else:
            count = next((c.name for c in self._columns if c.is_count), "id")
            typed = [ink(f"filter: words, or {count.replace(' ', '_')} > 3", FAINT)]
        return [[ink("/ ", KEY), *typed], [ink(" "), *names]]

    def row(self, item: ActorView, width: int) -> Line:
        line: Line = []
        for shown in self._shown:
            words = shown.words(item)
            if shown.name == "health" and not words and item.health:
                share = item.health_share
                line += [*meter(share, shown.width - 2, health_style(share)), ink("  ")]
            elif shown.name == "doing":
                line.append(column(words, shown.width, activity_of(item).style or TEXT))
            else:
                is_quiet = shown.name == "id" or words == "0" or item.activity == "offline"
                line.append(_cell(shown, words, DIM if is_quiet else TEXT))
        return line

    def choose(self, item: ActorView) -> None:
        self.scene.select(item.id)
        self.is_done = True

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        self._pointed = self.current.id if self.current else None

    def action_sort(self, step: int) -> None:
        self.items()
        self._sorted_by = (self._sorted_by + step) % len(self._columns)
        self._is_reversed, self._pointed = False, None

    def action_reverse(self) -> None:
        self._is_reversed, self._pointed = not self._is_reversed, None

    def action_filter(self) -> None:
        self._is_typing = True

    def _columns_that_fit(self, width: int) -> list[Column]:
        shown, by = list(self._columns), self._columns[self._sorted_by]
        while sum(c.width for c in shown) > width + 1 and len(shown) > 3:
            shown.remove(next(c for c in reversed(shown) if c is not by and c.name != "doing"))
        return shown

    def _filtered(self, everyone: list[ActorView], text: str) -> list[ActorView]:
        self._problem = ""
        if not any(sign in text for sign in "<>=("):
            words = text.casefold().split()
            return [me for me in everyone if not words or self._has_words(me, words)]
        try:
            test = ActorExpression(text, self.head.game, 0, is_test=True)
        except InputError as error:
            self._problem = str(error)
            return everyone
        return [me for me in everyone if test.value_of(me)]

    def _has_words(self, me: ActorView, words: list[str]) -> bool:
        about = "#" + " ".join(c.words(me) for c in self._columns if not c.is_count).casefold()
        return all(word in f"{about} {me.activity.casefold()}" for word in words)


class RosterPanel(Roster):
    """The roster in the map's place, for a game with no positions. Its cursor is the selection."""

    DEFAULT_CLASSES = ""
    TAB = "Roster"
    ABOUT = "Every actor. This game sends no positions, so the roster stands in the map's place."
    HINTS = ("sort(1)", "filter")

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.id = "roster"

    def items(self) -> Sequence[ActorView]:
        items = super().items()
        self._pointed = self.head.selected
        self.index = next((i for i, me in enumerate(items) if me.id == self._pointed), 0)
        return items

    def action_move(self, steps: int) -> None:
        if items := self.items():
            self.choose(items[max(0, min(self.index + steps, len(items) - 1))])

    def choose(self, item: ActorView) -> None:
        self.scene.select(item.id)


def _cell(shown: Column, words: str, style: Style) -> Segment:
    if shown.is_count and len(words) < shown.width:
        return ink(f"{words}  ".rjust(shown.width)[: shown.width], style)
    return column(words, shown.width, style)
