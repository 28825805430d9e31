"""Commands that write a file."""

import shlex
from os.path import expanduser
from pathlib import Path

from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.commands.looking import read_time
from mmos_tui.debug.source import Capability
from mmos_tui.history.atomic_write import replacing
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import Bookmark
from mmos_tui.history.format.segment import check_free
from mmos_tui.model.errors import InputError
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.ticks import NEVER
from mmos_tui.world.file.write import tuned_text


def file_words(text: str, suffix: str) -> tuple[Path, list[str], bool]:
    """The file that a command names, the words after it, and whether --force is among them."""
    try:
        words = shlex.split(text)
    except ValueError:
        raise InputError("A quote is not closed.") from None
    force, words = "--force" in words, [word for word in words if word != "--force"]
    if not words or "\0" in words[0] or not Path(words[0]).name:
        raise UsageError
    path = Path(expanduser(words[0]))  # noqa: PTH111 (Path's raises for an unknown user)
    return path if path.suffix else path.with_name(path.name + suffix), words[1:], force


def _save(line: CommandLine, text: str) -> str:
    session = line.session
    path, times, force = file_words(text, ".mmos")
    check_suffix(path, ".mmos")
    if len(times) > 2:
        raise UsageError
    moments = (read_time(session, written) for written in times)
    ticks = [moment.tick if isinstance(moment, Bookmark) else moment for moment in moments]
    first, last = [*ticks, *(0, NEVER)[len(ticks) :]]
    timeline, time = session.head.timeline, session.head.game.times.format
    save_excerpt(session.journal, path, session.view, first, last, force)
    span = f"{time(max(first, timeline.oldest))} to {time(min(last, timeline.newest))}"
    me = session.head.view
    if me and me.decided_at is not None and timeline.oldest <= me.decided_at < first:
        span += f", which leaves out {me.name}'s decision at {time(me.decided_at)}"
    return f"Saved {span}. Open it with: mmos replay {shlex.quote(str(path))}"


def _write(line: CommandLine, text: str) -> str:
    session = line.session
    path, rest, force = file_words(text, ".toml")
    check_suffix(path, ".toml")
    if rest:
        raise UsageError
    world = tuned_text(session.journal.world, session.head.frame.setup.changes)
    check_free(path, force)
    with replacing(path) as part:
        part.write_text(world, encoding="utf-8")
    return f"Wrote the tuned world to {path}."


COMMANDS = (
    Command("save", "FILE.mmos [FROM [TO]] [--force]", "Save the run, or a range of it", _save),
    Command(
        "write",
        "FILE.toml [--force]",
        "Write the world with its changed settings",
        _write,
        needs=Capability.FORK,
    ),
)
