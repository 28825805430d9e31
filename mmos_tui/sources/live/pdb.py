"""Opens Python's debugger inside a branch."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mmos_tui.model.text import printable
from mmos_tui.sim.brain.calling import BrainError, Caller
from mmos_tui.sources.live.brains import users_traceback


def debug_branch(branch: str, run: Callable[[Caller], object]) -> str | None:
    """Give `run` a caller that enters the debugger. Returns the exception that ended it, if any."""
    from bdb import BdbQuit

    print(printable(f'mmos: in the branch "{branch}". Type q or c to end the debugger.'))
    apps_hook = sys.breakpointhook
    if apps_hook is refuse_breakpoint:
        sys.breakpointhook = sys.__breakpointhook__
    try:
        run(_call_under_hook if os.environ.get("PYTHONBREAKPOINT") else _call_under_pdb)
    except BrainError as error:
        if error.__cause__ and not isinstance(error.__cause__, BdbQuit | SystemExit):
            return printable(users_traceback(error.__cause__).splitlines()[-1])
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
        sys.breakpointhook = apps_hook
        # One more `n` for the debugger would otherwise move the app's clock.
        with suppress(EOFError, KeyboardInterrupt, OSError):
            input("mmos: the debugger has ended. Press enter to go back to the app. ")
    return None


def refuse_breakpoint(*arguments: object, **options: object) -> None:
    """Stands in for `breakpoint()` while the app has the terminal, where a prompt would hang."""
    raise RuntimeError("breakpoint() needs the terminal. Type :pdb to debug this decision.")


def _call_under_pdb(name: str, branch: Callable[[Any], Any], turn: object) -> Any:
    import pdb

    return pdb.Pdb(nosigint=True).runcall(branch, turn)


def _call_under_hook(name: str, branch: Callable[[Any], Any], turn: object) -> Any:
    breakpoint()
    return branch(turn)  # step into this call to enter the branch
