"""Chooses the input that suits a path: a finished log, a followed one, or a pipe."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from mmos_tui.model.errors import InputError, refuse_recording, trying_to
from mmos_tui.model.text import printable
from mmos_tui.sources.feed.finished import FinishedInput
from mmos_tui.sources.feed.followed import FollowedInput
from mmos_tui.sources.feed.inputs import Input, PipeInput
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.tables import PARQUET_START
from mmos_tui.sources.feed.unpacking import PACKED_STARTS


def open_input(path: Path, follow: bool = False, options: FeedOptions | None = None) -> Input:
    """Open a file or a named pipe, or standard input if the path is `-`."""
    options = options or FeedOptions()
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
        if follow or not stat.S_ISREG(mode):
            refuse_snapshots(options)
        if not stat.S_ISREG(mode):
            return PipeInput(title, [descriptor])
        refuse_recording(start := os.pread(descriptor, 16, 0), name)
        is_binary = start.startswith((*PACKED_STARTS, PARQUET_START))
        if follow and (is_binary or path.suffix.lower() in (".csv", ".tsv")):
            raise InputError(
                f"Only a log of JSON lines can be followed. Open {name} without --follow."
            )
        if follow:
            return FollowedInput(title, os.dup(descriptor), None if is_stdin else path)
        with trying_to("read", name):
            try:
                return FinishedInput(title, name, os.dup(descriptor), options)
            except InputError as error:
                raise InputError(printable(f"Cannot read {name}: {error}")) from None
    finally:
        os.close(descriptor)


def refuse_snapshots(options: FeedOptions) -> None:
    """For a feed that is still arriving, where no line is known to be an actor's last."""
    if options.snapshots:
        raise InputError('--snapshots needs a finished file. A running game can send "gone": true.')
