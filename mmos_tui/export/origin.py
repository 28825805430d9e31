"""What a session was opened on, so that a script can open the same."""

import shlex
from itertools import count
from pathlib import Path
from typing import NamedTuple


class Origin(NamedTuple):
    """The command line's arguments. With neither file, the run is saved beside the script."""

    world: str | None = None  # a shipped name, or a path
    rules: tuple[str, ...] = ()  # each as NAME=VALUE
    recording: Path | None = None
    brain: Path | None = None

    def demo_command(self, script: Path) -> str:
        """The command that makes a GIF from a script of this session."""
        brain = ["--brain", str(self.brain)] if self.brain else []
        return shlex.join(["mmos", "demo", str(script), str(beside(script, ".gif")), *brain])


def beside(script: Path, suffix: str) -> Path:
    """A free name for a file that belongs with a script."""
    numbered = (script.with_name(f"{script.stem}-{number}{suffix}") for number in count(2))
    first = script.with_suffix(suffix)
    return next(path for path in numbered if not path.exists()) if first.exists() else first
