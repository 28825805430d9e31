"""Chooses the decision and the branch that `:pdb` steps into."""

import os
from collections.abc import Callable

from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.debug.why import moment_of
from mmos_tui.model.errors import InputError, suggest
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
    else:
        decision, _, _, difference = moment_of(session, branch)
        actor, tick, tried = decision.actor, decision.tick, [c.branch for c in decision.trace]
    timeline = session.head.timeline
    # Whoever has loaded a brain wants to step through that code, whichever made the decision.
    is_other = bool(rerunning.brain_name) and not rerunning.is_in_force(timeline, tick)
    rerun = rerunning.rerun(timeline, actor, tick, loaded=is_other)
    tried = [name for name in tried if name in rerun.names]
    own = [name for name in (rerun.names if is_other else tried) if rerun.is_users(name)]
    branch = branch or next(iter(own + tried[::-1]), "")
    if branch not in rerun.all_names:
        hint = suggest(branch, rerun.all_names)
        raise InputError(printable(f'There is no branch "{branch}".{hint}'))

    if why := rerun.skipped(branch):
        raise InputError(printable(f"{branch} was not tried in this decision: {why}."))

    def open_debugger() -> None:
        if is_other:
            print(f"mmos: another brain made this decision. This is {rerunning.brain_name}.")
        elif difference:
            print(f"mmos: {difference}")
        if error := rerun.debug(branch):
            session.say(error, "error")

    return open_debugger
