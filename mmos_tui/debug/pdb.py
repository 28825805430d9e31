"""Chooses the decision and the branch that `:pdb` steps into."""

import os
from collections.abc import Callable

from mmos_tui.debug.moment import runnable_decision, versions
from mmos_tui.debug.session import Session
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.text import printable


def prepare_debugger(session: Session, branch: str = "") -> Callable[[], None]:
    """Check that Python's debugger can be opened. The result opens it, and needs the terminal."""
    if os.environ.get("PYTHONBREAKPOINT") == "0":
        raise InputError("PYTHONBREAKPOINT is 0, which switches the debugger off.")
    choice, rerun, note = runnable_decision(session, branch, with_loaded=True)
    tried = [check.branch for check in choice.trace if check.branch in rerun.names]
    _, other = versions(session, choice.tick)
    own = [name for name in (rerun.names if other else tried) if rerun.is_users(name)]
    branch = branch or next(iter(own + tried[::-1]), "")
    if branch not in rerun.all_names:
        raise no_such("branch", branch, rerun.all_names)
    if why := rerun.skipped(branch):
        raise InputError(printable(f"{branch} was not tried in this decision: {why}."))

    def open_debugger() -> None:
        if note:
            print(f"mmos: {note}")
        if error := rerun.debug(branch):
            session.say(error, "error")

    return open_debugger
