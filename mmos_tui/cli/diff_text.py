"""A comparison of two runs as plain text."""

from collections.abc import Iterator, Mapping, Sequence

from mmos_tui.analysis.diff.comparison import Comparison
from mmos_tui.analysis.report_text import table, wrapped
from mmos_tui.model.words import number, signed
from mmos_tui.ui.ink import fit, ink, plain, wrap
from mmos_tui.ui.panels.differences import difference_lines, paired

_NARROWEST, _WIDEST = 30, 160
Figures = Mapping[str, float | None]


def comparison_lines(
    comparison: Comparison,
    names: tuple[str, str],
    width: int,
    measures: Sequence[Figures] = ({}, {}),
) -> list[str]:
    """Plain text: the first decision that differs with both traces, and then the outcomes."""
    width = max(width, _NARROWEST)
    episode = comparison.episode
    lines = (
        wrapped(f"Episode {episode} is the first that differs. In it:", width) if episode else []
    )
    lines += wrapped(comparison.verdict, width)
    if comparison.extents[0] != comparison.extents[1]:
        lines += wrapped(_extents(comparison, names), width)
    if comparison.parting:
        half = (min(width, _WIDEST) - 3) // 2
        columns = paired(wrap(names[0], half), wrap(names[1], half), half, is_same=True)
        columns += [[ink(f"{'─' * half}─┼─{'─' * half}")], *difference_lines(comparison, half)]
        lines += ["", *(plain(fit(line, width)).rstrip() for line in columns)]
    heading = "Outcomes of each whole run."
    if len(comparison.spans) > 1:
        heading += " Damaged stretches are left out."
    outcomes = _outcome_lines(comparison, names, width, measures)
    return [*lines, "", *wrapped(heading, width), *outcomes]


def _extents(comparison: Comparison, names: tuple[str, str]) -> str:
    written = comparison.times.format
    ours, theirs = (f"{written(a)} to {written(b)}" for a, b in comparison.extents)
    return f"{names[0]} holds {ours}, and {names[1]} holds {theirs}."


def _outcome_lines(
    comparison: Comparison, names: tuple[str, str], width: int, measures: Sequence[Figures]
) -> list[str]:
    def clipped(text: str, room: int) -> str:
        first, *rest = wrapped(text, max(2, room - 1))
        return f"{first}…" if rest else first

    def rows(pair: Sequence[Figures], indent: str = "") -> Iterator[list[str]]:
        for name, ours in pair[0].items():
            theirs = pair[1][name]
            figures = ("-" if value is None else number(value) for value in (ours, theirs))
            change = "" if ours is None or theirs is None else signed(theirs - ours)
            yield [indent + clipped(name, width // 3), *figures, change]

    tails = (name if len(name) <= width // 5 else f"…{name[1 - width // 5 :]}" for name in names)
    lines, totals = [["", *tails, "change"]], comparison.totals
    if any(each.episodes > 1 for each in totals):
        lines += rows([{"episodes": each.episodes} for each in totals])
    lines += rows([{"ticks": each.ticks} for each in totals])
    lines += [*rows(measures), *rows(comparison.counts("outcomes"))]
    lines += rows(comparison.counts("intents"), "  ")
    if kinds := list(rows(comparison.counts("game_events"), "  ")):
        lines += [*rows([{"events": each.game_events.total()} for each in totals]), *kinds]
    return table(lines)
