"""Hints on the user's branches that never won."""

from collections.abc import Iterator

from mmos_tui.analysis.check.hints import Hint
from mmos_tui.model.text import printable
from mmos_tui.model.words import plural
from mmos_tui.query.branch_counts import BranchCount, BranchTally
from mmos_tui.query.scanning import Scan

_NOUNS = {
    "decision": "branch",
    "interrupt": "interrupt",
    "plan": "mob branch",
    "aggro": "aggro hook",
}


def never_won(scan: Scan, tally: BranchTally) -> Iterator[Hint]:
    timeline = scan.timeline
    if not (losers := [count for count in tally.users(timeline) if not count.won]):
        return
    # A mob's branch may have been winning since before the first tick that is kept.
    starts = (timeline.frame(first) for first, _ in timeline.spans())
    winning = {("plan", mob.mob_branch) for frame in starts for mob in frame.mobs()}
    for count in losers:
        if (count.kind, count.branch) in winning:
            continue
        actor, tick = tally.first_try(count) or (None, timeline.oldest)
        detail = printable(f"The {_NOUNS[count.kind]} {count.branch} never won{_tries(count)}")
        advice = printable(
            f"Add --brain, select an actor that has it, and ask :why-not {count.branch}"
        )
        if count.tried:
            advice = "The inspector (i) shows the reason that it gave at its first try."
        name = scan.name(tick, actor)
        yield Hint(
            "never_won", 0, count.tried or 0, detail, advice, actor, name, tick, count.branch
        )


def _tries(count: BranchCount) -> str:
    if count.tried is None:
        return ""
    is_decision = count.kind == "decision"
    if not count.tried:
        return ": no decision reached it" if is_decision else ": no change of plan reached it"
    if is_decision:
        return f", though it was tried {plural(count.tried, 'time')}"
    return f", though it was tried at {plural(count.tried, 'change')} of plan"
