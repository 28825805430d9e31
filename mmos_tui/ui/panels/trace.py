"""Draws a ladder: as a list of branches, as a behaviour tree, or as ranked utility scores."""

from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.words import number, plural
from mmos_tui.query.branch_counts import BranchCount
from mmos_tui.query.ladder import Rung, Verdict, shape_of
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter, plain, spread, width_of, wrap
from mmos_tui.ui.panels.evidence import CROSS, TICK
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_DEEPEST = 12  # levels of a tree that are indented
_LONGEST_NAME = 24
_MOST_EXTRA_PLACES = 6
_LEAST_SHARE_OF_ONE = 0.1  # scores that are all smaller are drawn against the best of them
_RUNNING, _IDLE = ink("▶ ", KEY), ink("· ", FAINT)
_STATUS_MARKS = {"success": TICK, "failure": ink("✗ ", theme.RED), "running": _RUNNING}
_MARKS: dict[Verdict, Segment] = {
    "won": TICK,
    "applied": TICK,
    "declined": CROSS,
    "passed_over": CROSS,
    "unreached": _IDLE,
    "skipped": _IDLE,
    "would_apply": ink("○ ", theme.BLUE),
    "would_decline": CROSS,
    "would_raise": ink("! ", theme.RED),
}


def ladder_rows(rungs: Sequence[Rung], width: int) -> list[Line]:
    """One line for each rung."""
    shape = shape_of(rungs)
    if shape != "list":
        return _tree(rungs, width) if shape == "tree" else _scores(rungs, width)
    return [[*lead, ink(words, style)] for lead, words, style in _list(rungs, width, ())]


def ladder_lines(
    rungs: Sequence[Rung], width: int, stressed: Container[str] = ()
) -> list[list[Line]]:
    """Each rung's lines, with a long reason wrapped. `stressed` branches stand out in a list."""
    if shape_of(rungs) == "list":
        return [
            wrap(text, width, style, lead) for lead, text, style in _list(rungs, width, stressed)
        ]
    blocks = []
    for rung, row in zip(rungs, ladder_rows(rungs, width), strict=True):
        reason = rung.check.reason
        is_whole = not reason or (width_of(row) <= width and reason.lower() in plain(row).lower())
        blocks.append([row] if is_whole else [row, *wrap(reason, width, DIM, [ink("    ")])])
    return blocks


def count_cells(counts: Sequence[BranchCount]) -> list[Segment]:
    """A column of wins and tries, such as `3/12`, or of wins alone, such as `3×`."""
    cells = [f"{c.won}×" if c.tried is None else f"{c.applied}/{c.tried}" for c in counts]
    width = max(map(len, cells), default=0)
    return [
        ink(cell.rjust(width), DIM if count.applied else FAINT)
        for cell, count in zip(cells, counts, strict=True)
    ]


def count_words(count: BranchCount) -> str:
    """What a cell of that column says."""
    if count.tried is None:
        return f"won {plural(count.won, 'time')} so far"
    tries = "plan change" if count.kind == "plan" else "decision"
    if not count.tried:
        return f"tried in no {tries} so far"
    verb = "won" if count.applied == count.won else "applied in"
    return f"{verb} {count.applied:,} of {plural(count.tried, tries)} so far"


def name_width(rungs: Sequence[Rung], width: int) -> int:
    """The column for the names. In a narrow panel, one long name does not widen it for all."""
    widths = (cell_len(rung.branch) for rung in rungs)
    return max((cells for cells in widths if cells <= max(12, width // 4)), default=0) + 2


def _list(
    rungs: Sequence[Rung], width: int, stressed: Container[str]
) -> Iterator[tuple[Line, str, Style]]:
    """For each rung its mark and name, and then its words and their style."""
    names = name_width(rungs, width)
    for rung in rungs:
        words, styles = rung.check.reason, (DIM, DIM)
        if rung.verdict == "unreached":
            words, styles = "not reached", (FAINT, FAINT)
        elif rung.choice not in (None, rung.branch):
            words += f" → {rung.choice}"
        if rung.verdict in ("won", "applied") or rung.branch in stressed:
            styles = theme.branch_style(rung.branch), TEXT
        cells = max(names, min(_LONGEST_NAME, cell_len(rung.branch) + 1))
        mark = ink("  ") if rung.verdict == "unreached" else _MARKS[rung.verdict]
        yield [mark, column(rung.branch, cells, styles[0])], words, styles[1]


def _tree(rungs: Sequence[Rung], width: int) -> list[Line]:
    lines: list[Line] = []
    has_more: set[int] = set()  # the depths at which a later sibling follows
    for rung in reversed(rungs):
        check, depth = rung.check, min(_DEEPEST, rung.depth)
        limbs = "".join("│ " if level in has_more else "  " for level in range(1, depth))
        if depth:
            limbs += "├ " if depth in has_more else "└ "
        has_more = {level for level in has_more if level < depth} | {depth}
        facts = check.status.lower() if check.status else ""
        mark = _STATUS_MARKS.get(facts, _IDLE) if facts else _MARKS[rung.verdict]
        style = STRONG if mark is _RUNNING or check.taken else FAINT if mark is _IDLE else TEXT
        line = [ink(limbs, FAINT), mark, ink(check.branch, style)]
        facts = facts if check.score is None else f"{number(check.score)} {facts}".strip()
        if check.reason.lower() not in ("", facts):
            line.append(ink(f"  {check.reason}", DIM))
        # The mark already tells the status, so its word gives way to the reason.
        status = [ink(facts, mark.style or DIM)] if width_of(line) + len(facts) < width else []
        lines.append(spread(line, status, width))
    return lines[::-1]


def _scores(rungs: Sequence[Rung], width: int) -> list[Line]:
    checks = [rung.check for rung in rungs]
    names = min(width // 2, max(cell_len(check.branch) for check in checks) + 2)
    scores = [check.score for check in checks if check.score is not None]
    low, high = min(0.0, *scores), max(0.0, *scores)
    high = 1.0 if low == 0 and _LEAST_SHARE_OF_ONE <= high <= 1 else high
    words = _score_words(scores)
    figures = max(map(len, words.values())) + 1
    room = width - names - 2 - figures
    bar = min(room, 16) if any(check.reason for check in checks) and room > 28 else room
    rows = []
    for check in checks:
        line = [TICK if check.taken else ink("  ")]
        line.append(column(check.branch, names, STRONG if check.taken else TEXT))
        if check.score is not None:
            share = (check.score - low) / (high - low or 1)
            line += meter(share, bar, theme.GREEN if check.taken else theme.BLUE)
            line.append(ink(words[check.score].rjust(figures), STRONG if check.taken else TEXT))
        has_room = check.score is None or bar < room
        rows.append([*line, ink(f" {check.reason}" if has_room else "", DIM)])
    return rows


def _score_words(scores: Sequence[float]) -> dict[float, str]:
    """With as many digits as it takes to tell the best score from the next."""
    best_two = sorted(set(scores))[-2:]
    telling = (
        more
        for more in range(_MOST_EXTRA_PLACES + 1)
        if len({number(score, more) for score in best_two}) == len(best_two)
    )
    more_places = next(telling, 0)
    return {score: number(score, more_places) for score in scores}
