"""Opens Python's debugger inside the brain, on one decision made again."""

import os
import sys
from collections.abc import Callable

from mmos_tui.debug.session import Session
from mmos_tui.debug.why import Rerun, current_decision
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.text import printable
from mmos_tui.sim.brain.brain import Branch
from mmos_tui.sim.brain.branches import STANDARD
from mmos_tui.sim.brain.deciding import BrainError
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sources.live.brains import users_traceback


def prepare_debugger(session: Session, branch: str = "") -> Callable[[], None]:
    """Check that Python's debugger can be opened. The result opens it, and needs the terminal."""
    hook = os.environ.get("PYTHONBREAKPOINT")
    if hook == "0":
        raise InputError("PYTHONBREAKPOINT is 0, which switches the debugger off.")
    failure = session.fault.__cause__ if session.fault else None
    if isinstance(failure, BrainError):
        rerun, branch = Rerun(session, failure.actor, failure.tick), branch or failure.branch
    else:
        decision = current_decision(session)
        rerun = Rerun(session, decision.actor, decision.tick)
        tried = [check.branch for check in decision.trace if check.branch in rerun.names]
        own = [name for name in tried if rerun.brain[name] not in STANDARD]
        branch = branch or next(iter(own + tried[::-1]), "")
    if branch not in rerun.names:
        raise InputError(printable(f'There is no branch "{branch}".{suggest(branch, rerun.names)}'))

    def open_debugger() -> None:
        from bdb import BdbQuit

        if rerun.user:
            rerun.user.pin_source()
        print(printable(f'mmos: in the branch "{branch}". Type q or c to go back to the app.'))
        apps_hook = sys.breakpointhook
        if apps_hook is refuse_breakpoint:
            sys.breakpointhook = sys.__breakpointhook__
        try:
            rerun.attempt(branch, _call_under_hook if hook else _call_under_pdb)
        except BrainError as error:
            if error.__cause__ and not isinstance(error.__cause__, BdbQuit | SystemExit):
                session.say(printable(users_traceback(error.__cause__).splitlines()[-1]), "error")
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(None)
            sys.breakpointhook = apps_hook

    return open_debugger


def refuse_breakpoint(*arguments: object, **options: object) -> None:
    """Stands in for `breakpoint()` while the app has the terminal, where a prompt would hang."""
    raise RuntimeError("breakpoint() needs the terminal. Type :pdb to debug this decision.")


def _call_under_pdb(name: str, branch: Branch, turn: Turn) -> Intent | None:
    import pdb

    return pdb.Pdb(nosigint=True).runcall(branch, turn)


def _call_under_hook(name: str, branch: Branch, turn: Turn) -> Intent | None:
    breakpoint()
    return branch(turn)  # step into this call to enter the branch
