"""Saves a run as the app closes, and says where it is and whether it is whole."""

import shlex
import tempfile
from contextlib import suppress
from pathlib import Path

from mmos_tui.cli.output import replay_words, tell
from mmos_tui.debug.session import Session
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.segment import StorageError
from mmos_tui.history.saved_runs import crowding_words
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable


def save_and_leave(session: Session, is_quiet: bool = False) -> int:
    """Returns the exit status. With `is_quiet`, it speaks only of what has gone wrong."""
    failure = None
    try:
        if warning := session.source.save(session.view):
            tell(warning)
    except StorageError as error:
        failure = error
    file = session.journal.also
    is_displaced = file is not None and file.was_displaced
    if file and is_displaced:
        tell(f"The recording's file was replaced, so it is in {file.name}.")
    if failure:
        session.source.keep()
        tell(str(failure))
        if file and not file.is_stored:
            tell(f"{file.name} does not have the end of the run.")
        tell(_where_the_end_is(session))
    elif not is_quiet and session.source.is_resumable:
        if crowding := crowding_words():
            tell(crowding)
        tell("Come back to this moment with: mmos resume")
    return 2 if failure or is_displaced else 0


def _where_the_end_is(session: Session) -> str:
    journal, source = session.journal, session.source
    if all(segment.is_stored for segment in journal.segments) and source.is_resumable:
        return "The saved run has the end. Open it with mmos resume, and then use :save FILE."
    file = journal.also
    if path := file.path if file and file.is_stored else _copy_to_temporary_folder(session):
        command = printable(shlex.join(replay_words(path)))
        return f"The saved run is cut short, but the end is safe. Open it with: {command}"
    rest = " Open what was saved with: mmos resume" if source.is_resumable else ""
    return f"What came after the disk had filled is lost.{rest}"


def _copy_to_temporary_folder(session: Session) -> Path | None:
    """That folder is often on another disk, or outside a quota."""
    with suppress(OSError):
        path = Path(tempfile.mkdtemp(prefix="mmos-"), "recovered.mmos")
        with suppress(InputError):
            save_excerpt(session.journal, path, session.view)
            return path
        path.parent.rmdir()
    return None
