"""Chooses the decision and the branch that `:pdb` steps into."""

import os
from collections.abc import Callable

from mmos_tui.debug.moment import moment_of, versions
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.text import printable


def prepare_debugger(session: Session, branch: str = "") -> Callable[[], None]:
    """Check that Python's debugger can be opened. The result opens it, and needs the terminal."""
    rerunning = session.source.rerunning
    if rerunning is None:
        raise session.refusal(Capability.RERUN)
    if os.environ.get("PYTHONBREAKPOINT") == "0":
        raise InputError("PYTHONBREAKPOINT is 0, which switches the debugger off.")
    if session.fault and (failed := session.fault.decision):
        actor, tick, tried, difference = failed.actor, failed.tick, [failed.branch], ""
        of_hooks = False  # a hook that fails leaves the mob calm, so its hooks are run anyway
    else:
        decision, _, _, difference, of_hooks = moment_of(session, branch)
        actor, tick, tried = decision.actor, decision.tick, [c.branch for c in decision.trace]
    timeline = session.head.timeline
    # Whoever has loaded a brain wants to step through that code, whichever made the decision.
    maker, other = versions(session, tick)
    rerun = rerunning.rerun(timeline, actor, tick, bool(other), of_hooks)
    tried = [name for name in tried if name in rerun.names]
    own = [name for name in (rerun.names if other else tried) if rerun.is_users(name)]
    branch = branch or next(iter(own + tried[::-1]), "")
    if branch not in rerun.all_names:
        raise no_such("branch", branch, rerun.all_names)
    if why := rerun.skipped(branch):
        raise InputError(printable(f"{branch} was not tried in this decision: {why}."))

    def open_debugger() -> None:
        if other:
            print(f"mmos: this decision was made by {maker}. This is {other}.")
        elif difference:
            print(f"mmos: {difference}")
        if error := rerun.debug(branch):
            session.say(error, "error")

    return open_debugger
