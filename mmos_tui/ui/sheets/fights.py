"""Every fight of the timeline, to sort, filter and go to."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from operator import attrgetter
from typing import ClassVar

from textual.binding import BindingType

from mmos_tui.analysis.fights.columns import Figure, figures_of, length_words
from mmos_tui.game.description import Game
from mmos_tui.query.fights.rows import FightRow
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink
from mmos_tui.ui.keys import bind
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.table import Column, Table
from mmos_tui.ui.theme import DIM, FAINT

_OUTCOME_STYLES = {"attacker_died": theme.GREEN, "defender_died": theme.RED, "unfinished": DIM}
_OUTCOME_WORDS = {"attacker_died": "defender won", "defender_died": "defender lost"}
_HEALTHS = (
    Figure("defender hp", "defender_hp_before", "the defender's health at the start"),
    Figure("left", "defender_hp_after", "the defender's health at the end"),
)


def _fighter(side: str, width: int) -> Column[FightRow]:
    name, level = attrgetter(f"{side}_name"), attrgetter(f"{side}_level")

    def drawn(row: FightRow) -> Line:
        lead = "" if level(row) is None else f"L{level(row):<2} "
        return [ink(lead, DIM), column(name(row), width - len(lead))]

    return Column(side, width, lambda row: (name(row), level(row) or 0), name, drawn=drawn)


def _outcome(row: FightRow) -> Line:
    words = _OUTCOME_WORDS.get(row.outcome, row.outcome.replace("_", " "))
    return [ink(words, _OUTCOME_STYLES.get(row.outcome, theme.GOLD))]


def _figure(figure: Figure) -> Column[FightRow]:
    def value(row: FightRow) -> float:
        return inf if (value := figure.value(row)) is None else value

    return Column(figure.heading, len(figure.heading) + 3, value, figure.words, is_count=True)


def _columns_for(game: Game) -> dict[Column[FightRow], str]:
    """Each with its meaning."""
    start, outcome = attrgetter("start"), attrgetter("outcome")
    length = "seconds" if game.times.tick_seconds else "ticks"
    return {
        Column("start", 10, start, lambda row: game.times.format(row.start)): "when it began",
        _fighter("attacker", 15): "the attacker's name and level",
        _fighter("defender", 19): "the defender's name and level",
        Column("outcome", 14, outcome, outcome, drawn=_outcome): "how it ended",
        Column(length, 10, lambda r: r.end - r.start, length_words, True): "how long it lasted",
        **{_figure(figure): figure.meaning for figure in (*figures_of(game), *_HEALTHS)},
    }


class FightsSheet(Table[FightRow]):
    """A table of fights. Choosing one moves the playhead to its start."""

    HINTS = ("choose", "sort(1)", "reverse", "only_selected")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l,s", "sort(1)", "Sort, by the next column", "→"),
        bind("left,h", "sort(-1)", "Sort by the previous column", "←"),
        bind("e", "only_selected", "Selected actor, or everybody"),
    ]

    def __init__(self, scene: Scene, fights: list[FightRow], where: str = "") -> None:
        super().__init__(scene)
        self._fights, self._listed, self._where = fights, fights, where
        self._meanings = _columns_for(self.head.game)
        self.columns = list(self._meanings)
        self._only: int | None = None
        # The cursor starts on the last fight that had begun by the playhead.
        self.index = max(0, sum(1 for row in fights if row.start <= self.head.tick) - 1)

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return sum(each.width for each in self.columns) + 5, max(7, len(self._fights) + 4)

    def items(self) -> Sequence[FightRow]:
        return self._listed

    def above(self, items: Sequence[FightRow], width: int) -> list[Line]:
        count = f"{len(items):,}" if self._only is None else f"{len(items):,} with #{self._only}"
        self.label(f"Fights where {self._where}" if self._where else "Fights", count)
        lines = [
            [ink(f" Sorted by {self._meanings[self.sorted_by]}.", FAINT)],
            self.headings(width),
        ]
        return lines if items else [*lines, [ink(" There is no such fight so far.")]]

    def choose(self, item: FightRow) -> None:
        self.session.pause()
        self.head.remember()
        self.head.move(item.start)
        self.scene.select(item.attacker)
        self.is_done = True

    def action_only_selected(self) -> None:
        self._only = self.head.selected if self._only is None else None
        self.reordered()

    def reordered(self) -> None:
        wanted = (f for f in self._fights if self._only in (None, f.attacker, f.defender))
        self._listed, self.index = self.in_order(wanted), 0
