"""What became of each branch in one decision.

A *ladder* has a rung for each branch. The same rungs describe a brain's list, a behaviour tree
and a list of utility scores.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from math import inf, isnan
from typing import Literal, NamedTuple

from mmos_tui.model.evidence import Check
from mmos_tui.query.choices import Choice

Verdict = Literal[
    "won",
    "applied",  # a node of a tree that succeeded or is running, other than the winner
    "declined",
    "passed_over",  # it was open, but lost to a higher score or to `try`
    "unreached",
    # Only running the decision again gives the rest.
    "skipped",  # the rules did not try it at this moment, and its check says why
    "would_apply",
    "would_decline",
    "would_raise",  # its check's reason is the exception
]
PATH_MARK = " > "
Shape = Literal["list", "tree", "scores"]
_Path = tuple[tuple[str, int], ...]  # each name, with how many earlier siblings have that name


class Rung(NamedTuple):
    """One branch of a decision, with what became of it and the evidence."""

    check: Check
    verdict: Verdict
    choice: str | None = None  # the intent or plan that it returned when it was run again

    @property
    def branch(self) -> str:
        return self.check.branch

    @property
    def depth(self) -> int:
        return max(0, self.check.depth or 0)


def ladder_of(choice: Choice, branches: Sequence[str] = ()) -> list[Rung]:
    """The rungs in the order in which they were tried, or else from the best score down.

    A trace ends at its winner. Any of `branches` that it lacks follow, as not reached.
    """
    trace = choice.trace
    taken = [index for index, check in enumerate(trace) if check.taken]
    won = max((index for index in taken if trace[index].branch == choice.branch), default=None)
    end = max(taken, default=len(trace)) if won is None else won
    has_statuses = any(check.status for check in trace)

    def verdict(index: int, check: Check) -> Verdict:
        if check.taken:
            return "won" if index == won else "applied"
        if has_statuses:
            return "declined" if check.status else "unreached"
        if check.score is not None:
            return "passed_over"
        # Another game may list the branches after the winner, with nothing but their names.
        is_bare = check == Check(check.branch, False, "", depth=check.depth)
        return "unreached" if is_bare and index > end else "declined"

    rungs = [Rung(check, verdict(index, check)) for index, check in enumerate(trace)]
    if shape_of(rungs) == "scores":
        rungs.sort(key=lambda rung: inf if (s := rung.check.score) is None or isnan(s) else -s)
    tried = {check.branch for check in trace}
    later = (name for name in branches if name not in tried)
    return rungs + [Rung(Check(name, False, ""), "unreached") for name in later]


def shape_of(rungs: Sequence[Rung]) -> Shape:
    if any(rung.check.depth is not None or rung.check.status for rung in rungs):
        return "tree"
    return "scores" if any(rung.check.score is not None for rung in rungs) else "list"


def blocker_of(rungs: Sequence[Rung], index: int) -> Rung | None:
    """The rung that kept that one from being reached.

    It is the winner, or in a tree the last sibling to run before the node or before an ancestor.
    """
    if not any(rung.check.status for rung in rungs):
        return next((rung for rung in rungs if rung.verdict == "won"), None)
    depth = rungs[index].depth
    for rung in reversed(rungs[:index]):
        if rung.depth <= depth and rung.check.status:
            return rung if rung.depth == depth else None
        depth = min(depth, rung.depth)
    return None


def align(left: Sequence[Rung], right: Sequence[Rung]) -> list[tuple[int | None, int | None]]:
    """Rows for two ladders side by side. Each holds an index into either ladder, or None.

    A branch that both have shares a row, unless they try their branches in different orders.
    """
    ours, theirs = list(_paths(left)), list(_paths(right))
    order = list(range(len(theirs)))
    if shape_of(right) == "scores":  # a rank is no order of trial
        places = {path: index for index, path in enumerate(ours)}
        order.sort(key=lambda index: places.get(theirs[index], len(ours)))
    matcher = SequenceMatcher(None, ours, [theirs[index] for index in order], autojunk=False)
    rows: list[tuple[int | None, int | None]] = []
    for tag, start, stop, their_start, their_stop in matcher.get_opcodes():
        one, other = range(start, stop), order[their_start:their_stop]
        if tag == "equal":
            rows += zip(one, other, strict=True)
        else:
            rows += [*((index, None) for index in one), *((None, index) for index in other)]
    return rows


def path_names(rungs: Sequence[Rung]) -> list[str]:
    """A name for each that is the same in every decision, such as `root > wait (2)` in a tree."""
    return [
        PATH_MARK.join(f"{name} ({twins + 1})" if twins else name for name, twins in path)
        for path in _paths(rungs)
    ]


def _paths(rungs: Sequence[Rung]) -> Iterator[_Path]:
    """Each rung's way down from the root, which tells apart the nodes that share a name."""
    ancestors: list[tuple[int, _Path]] = [(-1, ())]
    counts = Counter[tuple[_Path, str]]()
    for rung in rungs:
        while ancestors[-1][0] >= rung.depth:
            ancestors.pop()
        parent = ancestors[-1][1]
        ancestors.append((rung.depth, (*parent, (rung.branch, counts[parent, rung.branch]))))
        counts[parent, rung.branch] += 1
        yield ancestors[-1][1]
