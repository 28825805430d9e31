"""What the commands with no screen print, and the files that they may write."""

import codecs
import io
import json
import os
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import typer

from mmos_tui.model.errors import InputError
from mmos_tui.model.glyphs import to_ascii
from mmos_tui.model.text import printable


def prepare_output() -> None:
    """Make printing safe where standard output is closed, or the locale lacks a character."""
    codecs.register_error("mmos", _stand_in)
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="mmos")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return to_ascii(error.object[error.start]), error.start + 1


def json_text(value: object) -> str:
    """Format a value as JSON that is all ASCII, so that it survives any locale. NaN is null."""
    import msgspec

    loose = json.dumps(msgspec.to_builtins(value))
    return json.dumps(json.loads(loose, parse_constant=lambda nan: None), indent=2)


def answer(lines: Iterable[str], status: int) -> NoReturn:
    """Print, and exit with that status even if the reader has gone."""
    try:
        print("\n".join(lines), flush=True)
    except BrokenPipeError:
        discard_output()
    raise typer.Exit(status)


def tell(text: str) -> None:
    """Say something on standard error."""
    with suppress(OSError):  # the terminal may have gone, and the run must still be saved
        print(text, file=sys.stderr)


def discard_output() -> None:
    """Send further output nowhere, or Python would retry a failed write as it exits."""
    with suppress(OSError):  # output that is captured has no descriptor
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def watch_words(world: str, seed: int, rules: Sequence[str], brain: Path | None) -> list[str]:
    """The command that starts the same run in the app."""
    words = ["mmos", "watch", _operand(world), "--seed", str(seed)]
    for rule in rules:
        words += ["--rule", rule]
    return [*words, *(["--brain", str(brain)] if brain else []), "--paused"]


def replay_words(file: Path, timeline: int | None = None, brain: Path | None = None) -> list[str]:
    words = ["mmos", "replay", _operand(str(file))]
    words += [] if timeline is None else ["--timeline", str(timeline)]
    return words + (["--brain", str(brain)] if brain else [])


def opening(words: Sequence[str], tick: int, actor: int | None, is_feed: bool = False) -> str:
    """Add a moment to that command. In a feed, an id needs a #, or it could be a game's key."""
    selection = [] if actor is None else ["--select", f"#{actor}" if is_feed else str(actor)]
    return printable(shlex.join([*words, "--at", f"{tick}t", *selection]))


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def check_targets(targets: Mapping[str, Path], sources: Iterable[Path], force: bool) -> None:
    """Refuse any file that cannot be written, before another has been replaced."""
    from mmos_tui.history.format.segment import check_not_recording

    taken = {os.path.realpath(source): "is an input of this run" for source in sources}
    for flag, path in targets.items():
        real = Path(os.path.realpath(path))
        if problem := taken.get(str(real)) or _obstacle(path, real.parent):
            raise InputError(printable(f"{flag}: cannot write {path}: it {problem}."))
        check_not_recording(path)
        if path.is_file() and not force:
            raise InputError(printable(f"{path} exists. Add --force to replace it."))
        taken[str(real)] = f"is also named by {flag}"


def _obstacle(path: Path, folder: Path) -> str | None:
    if path.is_dir():
        return "is a folder"
    if path.exists():
        return None if os.access(path, os.W_OK) else "is read-only"
    if not folder.is_dir():
        return "is in a folder that does not exist"
    return None if os.access(folder, os.W_OK | os.X_OK) else "is in a read-only folder"
