"""Every principal actor, to sort, filter and select from."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import ClassVar

from rich.cells import cell_len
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
from mmos_tui.ui.sheets.table import Column, Table
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_MOST_FIELDS = 10
_SURVEYED = 200  # actors from which the columns are chosen


def _health(view: ActorView) -> Line | None:
    return view.health and meter(view.health_share, 7, health_style(view.health_share))


def _doing(view: ActorView) -> Line:
    return [column(view.activity_words, 16, activity_of(view).style or TEXT)]


_ID = Column[ActorView](
    "id", 6, attrgetter("id"), lambda v: str(v.id), drawn=lambda v: [ink(str(v.id), DIM)]
)
_NAME = Column[ActorView]("name", 18, attrgetter("name"), attrgetter("name"))
_ACTIVITY = attrgetter("activity_words")
_DOING = Column[ActorView]("doing", 16, _ACTIVITY, _ACTIVITY, drawn=_doing, is_vital=True)


def _column_for(field: Field, views: Sequence[ActorView]) -> Column[ActorView]:
    def words(view: ActorView) -> str:
        return field_words(own, view) if (own := view.fields.get(field.name)) else ""

    def amount(view: ActorView) -> float:
        value = own.get(view) if (own := view.fields.get(field.name)) else None
        return value if isinstance(value, int | float) else float("-inf")

    if field.name == "hp" and field.maximum:
        return Column("health", 9, lambda view: view.health_share, lambda view: "", drawn=_health)
    title = field.title[:16]
    if field.type in ("number", "whole"):
        return Column(title, max(7, cell_len(title) + 2), amount, words, is_count=True)
    widest = max(cell_len(title) + 1, *(cell_len(words(view)) for view in views))
    return Column(title, min(20, widest + 2), words, words)


def _columns_for(views: Sequence[ActorView]) -> list[Column[ActorView]]:
    """The game's table of fields says which belong in the roster."""
    views = views[:_SURVEYED]
    fields = {name: f for view in views for name, f in view.fields.items() if f.in_roster}
    columns = [_column_for(field, views) for field in list(fields.values())[:_MOST_FIELDS]]
    # The level and the health come before what it is doing, then the counts, then the words.
    first = sorted((c for c in columns if c.name in ("level", "health")), key=lambda c: c.width)
    rest = sorted(
        (c for c in columns if c not in first), key=lambda c: 0 if c.is_count else c.width
    )
    return [_ID, _NAME, *first, _DOING, *rest]


class Roster(Table[ActorView]):
    """A table of the actors, with a filter above it."""

    HINTS: ClassVar[tuple[str, ...]] = ("choose", "sort(1)", "reverse", "filter")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("slash", "filter", "Filter, by words or an expression"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.columns = _columns_for([])
        self._surveyed: set[str] = set()  # the fields that the columns were chosen from
        self._editor, self._is_typing, self._problem = Editor(), False, ""
        self._pointed = self.head.selected  # the cursor stays on it as the order changes
        self._listed: tuple[object, list[ActorView]] = (None, [])

    @property
    def _everyone(self) -> list[ActorView]:
        return [view for view in self.scene.views if view.is_principal]

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        self.items()
        return max(50, sum(c.width for c in self.columns) + 5), max(8, len(self._everyone) + 4)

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
        key = self.scene.views, self._editor.text, self.order
        if key != self._listed[0]:
            everyone = self._everyone
            names = {name for view in everyone[:_SURVEYED] for name in view.fields}
            if not names <= self._surveyed:
                self.columns, self._surveyed = _columns_for(everyone), self._surveyed | names
            found = self.in_order(self._filtered(everyone, self._editor.text.strip()))
            self._listed = key, found
            self.index = next((i for i, me in enumerate(found) if me.id == self._pointed), 0)
        return self._listed[1]

    def above(self, items: Sequence[ActorView], width: int) -> list[Line]:
        self.label("Roster", f"{len(items)} of {len(self._everyone)}")
        if self._is_typing:
            typed = [*self._editor.line(width - 2), ink(f" {self._problem}", theme.PINK)]
        elif self._editor.text:
            typed = [ink(self._editor.text, STRONG)]
        else:
            count = next((c.name for c in self.columns if c.is_count), "id")
            typed = [ink(f"filter: words, or {count.replace(' ', '_')} > 3", FAINT)]
        return [[ink("/ ", KEY), *typed], self.headings(width)]

    def is_quiet(self, item: ActorView, words: str) -> bool:
        return words == "0" or item.activity == "offline"

    def choose(self, item: ActorView) -> None:
        self.scene.select(item.id)
        self.is_done = True

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        self._pointed = self.current.id if self.current else None

    def reordered(self) -> None:
        self._pointed = None

    def action_filter(self) -> None:
        self._is_typing = True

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
        about = "#" + " ".join(c.words(me) for c in self.columns if not c.is_count).casefold()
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
