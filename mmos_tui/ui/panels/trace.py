"""Draws a trace: as a ladder of branches, as a behaviour tree, or as ranked utility scores."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.model.evidence import Check
from mmos_tui.model.words import number
from mmos_tui.query.choices import Choice
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter, spread, width_of, wrap
from mmos_tui.ui.panels.evidence import CROSS, TICK
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_DEEPEST = 12  # levels of a tree that are indented
_LONGEST_NAME = 24
_MOST_EXTRA_PLACES = 6
_LEAST_SHARE_OF_ONE = 0.1  # scores that are all smaller are drawn against the best of them
_RUNNING, _IDLE = ink("▶ ", KEY), ink("· ", FAINT)
_STATUS_MARKS = {"success": TICK, "failure": ink("✗ ", theme.RED), "running": _RUNNING}


def is_ladder(trace: Sequence[Check]) -> bool:
    """Whether it is a plain list of branches, of which the first that applies wins."""
    return all(c.depth is None and c.status is None and c.score is None for c in trace)


def trace_rows(trace: Sequence[Check], width: int, names: int = 0) -> list[tuple[Check, Line]]:
    """One line for each check, in the order to show them. `names` is a least width for names."""
    if any(check.depth is not None or check.status for check in trace):
        return list(zip(trace, _tree(trace, width), strict=True))
    names = max(names, name_width([check.branch for check in trace], width))
    if is_ladder(trace):
        tried, later = _split_at_winner(trace)
        rows = [(c, [*rung_lead(c, names), ink(c.reason, TEXT if c.taken else DIM)]) for c in tried]
        return rows + [(check, unreached_row(check.branch, names)) for check in later]
    return _scores(trace, width)


def trace_lines(trace: Sequence[Check], width: int) -> list[Line]:
    """Like `trace_rows`, but a long reason in a ladder is wrapped instead of cut."""
    if not is_ladder(trace):
        return [line for _, line in trace_rows(trace, width)]
    names = name_width([check.branch for check in trace], width)
    tried, later = _split_at_winner(trace)
    lines = [
        line
        for check in tried
        for line in wrap(check.reason, width, TEXT if check.taken else DIM, rung_lead(check, names))
    ]
    return lines + [unreached_row(check.branch, names) for check in later]


def _split_at_winner(trace: Sequence[Check]) -> tuple[Sequence[Check], Sequence[Check]]:
    """Another game may list the branches after the winner too. With no reason, they never ran."""
    if not any(check.taken for check in trace):
        return trace, ()
    end = max(index for index, check in enumerate(trace, 1) if check.taken or check.reason)
    return trace[:end], trace[end:]


def unreached(choice: Choice, branches: Sequence[str]) -> list[str]:
    """Those of a brain's branches that come after the winner of a ladder."""
    if choice.branch not in branches or not is_ladder(choice.trace):
        return []
    tried = {check.branch for check in choice.trace}
    return [name for name in branches[branches.index(choice.branch) :] if name not in tried]


def unreached_row(branch: str, names: int) -> Line:
    return [ink("  "), name_cell(branch, names, FAINT), ink("not reached", FAINT)]


def name_width(names: Sequence[str], width: int) -> int:
    """The column for the names. In a narrow panel, one long name does not widen it for all."""
    usual = [cells for cells in map(cell_len, names) if cells <= max(12, width // 4)]
    return max(usual, default=0) + 2


def name_cell(name: str, names: int, style: Style) -> Segment:
    return column(name, max(names, min(_LONGEST_NAME, cell_len(name) + 1)), style)


def rung_lead(check: Check, names: int) -> Line:
    """The mark and the name that begin a row of a ladder."""
    if check.taken:
        return [TICK, name_cell(check.branch, names, theme.branch_style(check.branch))]
    return [CROSS, name_cell(check.branch, names, DIM)]


def _status_mark(check: Check, has_statuses: bool) -> Segment:
    """In a tree that gives statuses, a node without one was not reached."""
    if check.status is not None:
        return _STATUS_MARKS.get(check.status.lower(), _IDLE)
    if check.taken:
        return TICK
    return _IDLE if has_statuses else CROSS


def _tree(trace: Sequence[Check], width: int) -> list[Line]:
    depths = [max(0, min(_DEEPEST, check.depth or 0)) for check in trace]
    lines: list[Line] = []
    has_statuses = any(check.status for check in trace)
    has_more: set[int] = set()  # the depths at which a later sibling follows
    for check, depth in zip(reversed(trace), reversed(depths), strict=True):
        limbs = "".join("│ " if level in has_more else "  " for level in range(1, depth))
        if depth:
            limbs += "├ " if depth in has_more else "└ "
        has_more = {level for level in has_more if level < depth} | {depth}
        mark = _status_mark(check, has_statuses)
        style = STRONG if mark is _RUNNING or check.taken else FAINT if mark is _IDLE else TEXT
        line = [ink(limbs, FAINT), mark, ink(check.branch, style)]
        facts = check.status.lower() if check.status else ""
        facts = facts if check.score is None else f"{number(check.score)} {facts}".strip()
        if check.reason.lower() not in ("", facts):
            line.append(ink(f"  {check.reason}", DIM))
        # The mark already tells the status, so its word gives way to the reason.
        status = [ink(facts, mark.style or DIM)] if width_of(line) + len(facts) < width else []
        lines.append(spread(line, status, width))
    return lines[::-1]


def _scores(trace: Sequence[Check], width: int) -> list[tuple[Check, Line]]:
    names = min(width // 2, max(cell_len(check.branch) for check in trace) + 2)
    ranked = sorted(trace, key=lambda check: (check.score is None, -(check.score or 0)))
    scores = [check.score for check in ranked if check.score is not None]
    low, high = min(0.0, *scores), max(0.0, *scores)
    high = 1.0 if low == 0 and _LEAST_SHARE_OF_ONE <= high <= 1 else high
    words = _score_words(scores)
    figures = max(map(len, words.values())) + 1
    room = width - names - 2 - figures
    bar = min(room, 16) if any(check.reason for check in trace) and room > 28 else room
    rows = []
    for check in ranked:
        line = [TICK if check.taken else ink("  ")]
        line.append(column(check.branch, names, STRONG if check.taken else TEXT))
        if check.score is not None:
            share = (check.score - low) / (high - low or 1)
            line += meter(share, bar, theme.GREEN if check.taken else theme.BLUE)
            line.append(ink(words[check.score].rjust(figures), STRONG if check.taken else TEXT))
        has_room = check.score is None or bar < room
        rows.append((check, [*line, ink(f" {check.reason}" if has_room else "", DIM)]))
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
