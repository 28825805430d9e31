"""Every fight of the timeline, to sort, filter and go to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType

from mmos_tui.analysis.fights.row import FightRow
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink
from mmos_tui.ui.keys import bind
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, FAINT, KEY, TEXT

_OUTCOME_STYLES = {"attacker_died": theme.GREEN, "defender_died": theme.RED, "unfinished": DIM}
_NEVER = float("inf")


class Column(NamedTuple):
    name: str
    meaning: str
    width: int
    key: Callable[[FightRow], Any]
    words: Callable[[Any], str] | None = None  # for a number, which stands to the right


def _tenths(seconds: float) -> str:
    return "never" if seconds == _NEVER else f"{seconds:.1f}"


def _melee(row: FightRow) -> float:
    return _NEVER if row.first_melee_seconds is None else row.first_melee_seconds


_WHOLE = "{:.0f}".format
_COLUMNS = (
    Column("start", "when it began", 10, lambda row: row.start),
    Column(
        "attacker",
        "the attacker's name and level",
        15,
        lambda r: (r.attacker_name, r.attacker_level),
    ),
    Column(
        "defender",
        "the defender's name and level",
        19,
        lambda r: (r.defender_name, r.defender_level),
    ),
    Column("outcome", "how it ended", 14, lambda row: row.outcome),
    Column("seconds", "how long it lasted", 9, lambda row: row.seconds, _tenths),
    Column(
        "kited",
        "the seconds for which the attacker backed away",
        8,
        lambda r: r.kite_seconds,
        _tenths,
    ),
    Column(
        "dealt",
        "the damage that the attacker did to the defender",
        7,
        lambda row: row.attacker_damage,
        _WHOLE,
    ),
    Column(
        "taken",
        "the damage that the attacker took from the defender",
        7,
        lambda row: row.defender_damage,
        _WHOLE,
    ),
    Column(
        "others",
        "the damage that the attacker took from anybody else",
        8,
        lambda row: row.attacker_hurt_by_others,
        _WHOLE,
    ),
    Column("spent", "how often the kite budget ran out", 7, lambda row: row.exhaustions, _WHOLE),
    Column("melee", "the seconds until the defender's first blow", 8, _melee, _tenths),
    Column(
        "hp was", "the defender's health at the start", 8, lambda r: r.defender_hp_before, _WHOLE
    ),
    Column(
        "hp left", "the defender's health at the end", 9, lambda row: row.defender_hp_after, _WHOLE
    ),
)


class FightsSheet(Menu[FightRow]):
    """A table of fights. Choosing one moves the playhead to its start."""

    HINTS = ("choose", "sort(1)", "reverse", "only_selected")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l,s", "sort(1)", "Sort, by the next column", "→"),
        bind("left,h", "sort(-1)", "Sort by the previous column", "←"),
        bind("S", "reverse", "Reverse"),
        bind("e", "only_selected", "Selected actor, or everybody"),
    ]

    def __init__(self, scene: Scene, fights: list[FightRow], where: str = "") -> None:
        super().__init__(scene)
        self._fights, self._listed, self._where = fights, fights, where
        self._by, self._is_reversed = _COLUMNS[0], False
        self._only: int | None = None
        self._shown: list[Column] = []
        # The cursor starts on the last fight that had begun by the playhead.
        self.index = max(0, sum(1 for row in fights if row.start <= self.head.tick) - 1)

    @property
    def _is_descending(self) -> bool:
        """Numbers sort with the largest first."""
        return (self._by.words is not None) != self._is_reversed

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return sum(each.width for each in _COLUMNS) + 5, max(7, len(self._fights) + 4)

    def items(self) -> Sequence[FightRow]:
        return self._listed

    def above(self, items: Sequence[FightRow], width: int) -> list[Line]:
        count = f"{len(items):,}" if self._only is None else f"{len(items):,} with #{self._only}"
        self.label(f"Fights where {self._where}" if self._where else "Fights", count)
        self._shown = list(_COLUMNS)
        while sum(each.width for each in self._shown) > width and len(self._shown) > 3:
            self._shown.remove(next(c for c in reversed(self._shown) if c is not self._by))
        arrow = "↓" if self._is_descending else "↑"
        names = [
            _cell(each, each.name + arrow, KEY) if each is self._by else _cell(each, each.name, DIM)
            for each in self._shown
        ]
        lines = [[ink(f" Sorted by {self._by.meaning}.", FAINT)], [ink(" "), *names]]
        return lines if items else [*lines, [ink(" There is no such fight so far.")]]

    def row(self, item: FightRow, width: int) -> Line:
        line: Line = []
        for shown in self._shown:
            value = shown.key(item)
            if shown.words:
                line.append(_cell(shown, shown.words(value), TEXT if 0 < value < _NEVER else FAINT))
            elif shown.name == "start":
                line.append(column(format_time(value), shown.width, DIM))
            elif shown.name == "outcome":
                style = _OUTCOME_STYLES.get(value, theme.GOLD)
                line.append(column(value.replace("_", " "), shown.width, style))
            else:
                line += [ink(f"L{value[1]:<2} ", DIM), column(value[0], shown.width - 4)]
        return line

    def choose(self, item: FightRow) -> None:
        self.session.pause()
        self.head.remember()
        self.head.move(item.start)
        self.scene.select(item.attacker)
        self.is_done = True

    def action_sort(self, step: int) -> None:
        self._by = _COLUMNS[(_COLUMNS.index(self._by) + step) % len(_COLUMNS)]
        self._is_reversed = False
        self._list()

    def action_reverse(self) -> None:
        self._is_reversed = not self._is_reversed
        self._list()

    def action_only_selected(self) -> None:
        self._only = self.head.selected if self._only is None else None
        self._list()

    def _list(self) -> None:
        wanted = (f for f in self._fights if self._only in (None, f.attacker, f.defender))
        self._listed = sorted(wanted, key=self._by.key, reverse=self._is_descending)
        self.index = 0


def _cell(shown: Column, text: str, style: Style) -> Segment:
    return (
        ink(f"{text} ".rjust(shown.width), style)
        if shown.words
        else column(text, shown.width, style)
    )
