"""Explains a lost branch from the trace that another game sent, which is all that is known."""

from collections.abc import Sequence

from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.evidence import Check
from mmos_tui.model.text import printable
from mmos_tui.query.choices import Choice

_RESULTS = {"failure": "failed", "success": "succeeded", "running": "was running"}


def explain(choice: Choice, name: str) -> str:
    """Return a clause on a row of a ladder, a behaviour tree or a list of utility scores."""
    trace = choice.trace
    if not trace:
        raise InputError(
            printable(f"It chose {choice.name}, but the game sent no trace to say why not {name}.")
        )
    index = next((i for i, check in enumerate(trace) if check.branch == name), None)
    if index is None:
        known = list(dict.fromkeys(check.branch for check in trace))
        hint = suggest(name, known) or f" It has {', '.join(known[:20])}."
        raise InputError(printable(f'The trace of this decision has no row "{name}".{hint}'))
    row = trace[index]
    if row.status:
        return _with_reason(_result(row), row)
    if row.score is not None:
        winner = next((check for check in trace if check.branch == choice.branch), None)
        beaten = f", and {choice.branch or choice.name} won"
        if winner and winner.score is not None:
            beaten += f" with {winner.score:g}"
        return _with_reason(f"{name} scored {row.score:g}", row, " ({})") + beaten
    if row.taken:
        return _with_reason(f"{name} applied, and led to {choice.name}", row)
    if not any(check.status for check in trace):
        if not row.reason and any(check.taken for check in trace[:index]):
            return f"{name} was not reached, because {choice.branch} won first"
        return _with_reason(f"{name} did not apply", row)
    if cause := _last_to_run_before(trace, index):
        return _with_reason(f"{name} was not reached, because {_result(cause)}", cause)
    return f"{name} was not reached"


def _last_to_run_before(trace: Sequence[Check], index: int) -> Check | None:
    """The nearest earlier sibling of a node, or of an ancestor of it, that has a status."""
    depth = trace[index].depth or 0
    for check in reversed(trace[:index]):
        if (check.depth or 0) < depth:  # an ancestor
            if check.status:
                return None
            depth = check.depth or 0
        elif (check.depth or 0) == depth and check.status:
            return check
    return None


def _result(check: Check) -> str:
    status = (check.status or "").lower()
    return f"{check.branch} {_RESULTS.get(status, f'had the status {status}')}"


def _with_reason(clause: str, check: Check, form: str = ": {}") -> str:
    return clause + form.format(check.reason) if check.reason else clause
