"""What a session was opened on, so that a script can open the same."""

from pathlib import Path
from typing import NamedTuple


class Origin(NamedTuple):
    """The command line's arguments. With neither file, the run is saved beside the script."""

    world: str | None = None  # a shipped name, or a path
    rules: tuple[str, ...] = ()  # each as NAME=VALUE
    recording: Path | None = None
    brain: Path | None = None
