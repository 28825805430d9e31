"""Lists the breakpoints and bookmarks, and offers ready ones to add."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.binding import BindingType

from mmos_tui.debug.breakpoints import Breakpoint
from mmos_tui.debug.commands.stopping import add_breakpoint, branch_conditions
from mmos_tui.history.format.schema import Bookmark
from mmos_tui.model.errors import InputError
from mmos_tui.model.words import plural
from mmos_tui.ui import theme
from mmos_tui.ui.bars.time import BOOKMARK
from mmos_tui.ui.ink import Line, column, ink, spread
from mmos_tui.ui.keys import bind
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_NAMES = {"spent": "kite spent", "failure": "failed intent"}


class Ready(NamedTuple):
    """A breakpoint that is offered, and not yet added."""

    name: str
    text: str


Item = Breakpoint | Bookmark | Ready


class BreakpointsSheet(Menu[Item]):
    """The user's breakpoints, then the bookmarks, then ready breakpoints to add."""

    HINTS = ("choose", "delete", "scope")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "choose", "Add, or switch on and off"),
        bind("d,delete", "delete", "Delete"),
        bind("s", "scope", "Selected actor only, or anybody"),
    ]
    _only_selected = False

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 96, len(self.items()) + 4

    def items(self) -> Sequence[Item]:
        names: dict[str, str] = {}  # a condition with two names is offered under its first
        for name, text in self.head.game.named_conditions.items():
            names.setdefault(text, _NAMES.get(name, name))
        ready = [Ready(name, text) for text, name in names.items()]
        taken = branch_conditions(self.session)
        ready += [Ready(f"{name} taken", text) for name, text in taken.items()]
        if self._only_selected and (actor := self.head.selected):
            ready = [Ready(name, f"{text} and involves({actor})") for name, text in ready]
        points = list(self.session.breakpoints)
        unused = [one for one in ready if all(one.text != point.test.text for point in points)]
        return [*points, *sorted(self.session.bookmarks, key=lambda mark: mark.tick), *unused]

    def above(self, items: Sequence[Item], width: int) -> list[Line]:
        self.label("Breakpoints", "or write your own with :break EXPR")
        me = self.head.view
        whom = me.who if me and self._only_selected else "anybody"
        return [[ink(" Ready ones, marked +, apply to ", DIM), ink(whom, STRONG)], []]

    def row(self, item: Item, width: int) -> Line:
        if isinstance(item, Ready):
            return [ink("+ ", KEY), column(item.name, 18), ink(item.text, FAINT)]
        if isinstance(item, Bookmark):
            when = self.head.game.times.format(item.tick)
            return [BOOKMARK, ink(f" {when} ", DIM), ink(item.name)]
        mark = ink("● ", theme.RED) if item.enabled else ink("○ ", DIM)
        label = [
            mark,
            column(item.number, 3, STRONG),
            ink(item.label, TEXT if item.enabled else DIM),
        ]
        if item.problem:
            return spread(label, [ink("has a mistake: enter says which", theme.PINK)], width)
        hits = plural(item.hits, "hit")
        return spread(label, [ink(hits if item.enabled else f"off · {hits}", DIM)], width)

    def choose(self, item: Item) -> None:
        if isinstance(item, Ready):
            add_breakpoint(self.session, item.text)
            self.index = len(self.session.breakpoints) - 1
        elif isinstance(item, Bookmark):
            self.session.go_to_bookmark(item)
            self.is_done = True
        elif item.problem:
            raise InputError(item.problem)
        else:
            item.enabled = not item.enabled

    def action_delete(self) -> None:
        if isinstance(item := self.current, Breakpoint):
            self.session.breakpoints.remove(item)
        elif isinstance(item, Bookmark):
            self.session.bookmarks.remove(item)

    def action_scope(self) -> None:
        self._only_selected = not self._only_selected
