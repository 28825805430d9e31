"""Opens the user's editor at the line that the Code view stands on."""

import os
import shlex
import subprocess
from pathlib import Path

from mmos_tui.debug.session import Session
from mmos_tui.model.environment import users_environment
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

# Most editors take `+LINE FILE`. These take `FILE:LINE`, after any words that are given here.
_COLON_EDITORS = {"code": ["--goto"], "codium": ["--goto"], "subl": [], "zed": [], "hx": []}


def editor_command(session: Session) -> list[str]:
    if (stepper := session.stepper) is None:
        raise InputError("Press s to open the Code view, and go to the line to edit.")
    call, line = stepper.step.call, stepper.step.lines.start
    if not stepper.is_run:
        raise InputError(stepper.note)
    if (path := call.source.path) is None:
        advice = f'replace it in a brain of your own, with replace("{call.branch}")'
        raise InputError(printable(f"This code is built in. To change it, {advice}."))
    written = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        program, *words = shlex.split(written)
    except ValueError:
        raise InputError(
            printable(f"The editor in VISUAL or EDITOR is no command: {written}")
        ) from None
    if (lead := _COLON_EDITORS.get(Path(program).name)) is not None:
        return [program, *words, *lead, f"{path}:{line}"]
    return [program, *words, f"+{line}", path]


def run_editor(command: list[str]) -> None:
    """It needs the terminal."""
    try:
        subprocess.run(command, check=False, env=users_environment())
    except OSError as error:
        words = f"Cannot start the editor {command[0]}: {error.strerror}. Set VISUAL or EDITOR."
        raise InputError(printable(words)) from None
