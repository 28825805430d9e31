"""Chooses the input that suits a path: a finished log, a followed one, or a pipe."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from mmos_tui.model.errors import InputError, refuse_recording, trying_to
from mmos_tui.model.text import printable
from mmos_tui.sources.feed.followed import FollowedInput
from mmos_tui.sources.feed.inputs import FileInput, Input, PipeInput


def open_input(path: Path, follow: bool = False) -> Input:
    """Open a file or a named pipe, or standard input if the path is `-`."""
    is_stdin = str(path) == "-"
    name = "standard input" if is_stdin else printable(str(path))
    with trying_to("read", name):
        # Without O_NONBLOCK, opening a named pipe would wait for a writer.
        descriptor = os.dup(0) if is_stdin else os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    mode, title = os.fstat(descriptor).st_mode, "feed" if is_stdin else printable(path.stem)
    try:
        if stat.S_ISDIR(mode):
            raise InputError(f"Cannot read {name}: it is a folder.")
        if is_stdin and os.isatty(descriptor):
            raise InputError("Nothing is piped to mmos. Put the game first: GAME | mmos ...")
        if not stat.S_ISREG(mode):
            return PipeInput(title, [descriptor])
        refuse_recording(os.pread(descriptor, 16, 0), name)
        if follow:
            return FollowedInput(title, os.dup(descriptor), None if is_stdin else path)
        return FileInput(title, os.dup(descriptor))
    finally:
        os.close(descriptor)
