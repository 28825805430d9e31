"""Where an actor's time went, and what came of it."""

from __future__ import annotations

from rich.cells import cell_len
from rich.style import Style

from mmos_tui.analysis.stats.scan import Stats
from mmos_tui.analysis.stats.tables import Section, sections, title
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter, side_by_side, spread
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Page
from mmos_tui.ui.theme import DIM, STRONG

_TWO_COLUMNS = 100  # the width from which sections stand side by side
_GAP = 4
_LABEL_WIDTH, _FIGURES_WIDTH = 17, 23
_BAR_STYLES = {"Gold": theme.GOLD, "XP": theme.GREEN, "Deaths": theme.RED, "Levels": theme.BLUE}


class StatsSheet(Page):
    """The same sections as `mmos stats` prints, with coloured bars."""

    def __init__(self, scene: Scene, stats: Stats) -> None:
        super().__init__(scene)
        times = self.head.game.times
        self._title, self._sections = f"Stats of {title(stats, times)}", sections(stats, times)

    def wanted_width(self, columns: int) -> int:
        return 116 if columns >= _TWO_COLUMNS + 4 else 76

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        if not self._sections:
            return self._title, [[ink("It has made no decision, so there is nothing to sum up.")]]
        if width < _TWO_COLUMNS:
            return self._title, _stacked(self._sections, width)
        half = (width - _GAP) // 2
        heights = [len(section.rows) + 2 for section in self._sections]
        split = min(
            range(1, len(heights) + 1), key=lambda n: max(sum(heights[:n]), sum(heights[n:]))
        )
        halves = _stacked(self._sections[:split], half), _stacked(self._sections[split:], half)
        return self._title, side_by_side(*halves, half + _GAP, [])


def _stacked(shown: list[Section], width: int) -> list[Line]:
    return [line for section in shown for line in [[], *_section_lines(section, width)]][1:]


def _section_lines(section: Section, width: int) -> list[Line]:
    columns = zip(section.headings, *(row.cells for row in section.rows), strict=True)
    widths = [max(map(cell_len, cells)) + 2 for cells in columns]
    widths[0] += max(0, _FIGURES_WIDTH - sum(widths))  # so that the sections' bars line up

    def figures(cells: list[str]) -> str:
        return "".join(cell.rjust(room) for cell, room in zip(cells, widths, strict=True))

    headings = figures(section.headings).lstrip()
    lines = [spread([ink(section.title, STRONG)], [ink(headings, DIM)], width)]
    for row in section.rows:
        bar = meter(
            section.share(row), width - _LABEL_WIDTH - sum(widths), _style(section, row.label)
        )
        lines.append([column(row.label, _LABEL_WIDTH), *bar, ink(figures(row.cells))])
    return lines


def _style(section: Section, label: str) -> Style:
    return _BAR_STYLES.get(section.title.split()[0]) or theme.intent_style(label)
