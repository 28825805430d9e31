"""Saves a recording whose file was deleted, moved or replaced while it was being written.

The system keeps a file's contents for as long as a process has it open, so they can be copied out.
"""

import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from mmos_tui.history.format.segment import Segment, StorageError


def rescue_file(segment: Segment) -> str | None:
    """If its file has gone, write all of it again, and return words for the user.

    It never writes over a file that has taken the name.
    """
    place, name = segment.lost_place, segment.name
    if place is None:
        return None
    is_replaced = os.path.lexists(place)
    loss = f"{name} was {'replaced' if is_replaced else 'deleted or moved'} during the run"
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
    try:
        segment.move_to_copy(_free_name(place))
    except StorageError as error:
        try:
            segment.move_to_copy(_free_name(Path(tempfile.gettempdir(), place.name)))
        except (StorageError, OSError):
            raise StorageError(f"{loss}. {error}") from None
    if segment.path == place:
        return f"{loss}, so it has been written again."
    segment.was_displaced = True
    return f"{loss}. The whole recording is now in {segment.name}."


def _free_name(path: Path) -> Path:
    """That path, or else run-recovered.mmos for run.mmos, and then run-recovered-2.mmos."""
    if not os.path.lexists(path):
        return path
    endings = ("" if number == 1 else f"-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}-recovered{ending}{path.suffix}") for ending in endings)
    return next(name for name in names if not os.path.lexists(name))
