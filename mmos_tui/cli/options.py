"""The arguments and flags that commands share, and what loads each of them."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli.output import tell
from mmos_tui.model.errors import InputError, about
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import NEVER, TENTHS, TimeScale

if TYPE_CHECKING:
    from mmos_tui.history.journal import Journal
    from mmos_tui.history.timeline import Timeline
    from mmos_tui.sources.live.brains import UserBrain
    from mmos_tui.world.world import World

TIME_FORMS = "90, 90s, 10m, 1h30m, 1924t or 03:12.4"

# Set by `main`. It stays False if another program, such as a test, runs a command in its process.
is_own_process = False


def _checked_recording(path: Path | None) -> Path | None:
    if path:
        check_suffix(path, ".mmos")
    return path


WorldName = Annotated[
    str,
    typer.Argument(
        metavar="WORLD", help="The name of a shipped world, or the path of a world file."
    ),
]
RecordingFile = Annotated[Path, typer.Argument(metavar="FILE", help="A .mmos recording.")]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The seed for the dice. By default, the world's own."),
]
RuleFlags = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="Change a setting. Repeatable."),
]
BrainFile = Annotated[
    Path | None,
    typer.Option(
        "--brain",
        metavar="FILE.py",
        help="A Python file with your own branches for adventurers or mobs.",
    ),
]
RecordFile = Annotated[
    Path | None,
    typer.Option(
        "--record",
        metavar="FILE.mmos",
        help="Also write the run to this recording.",
        callback=_checked_recording,
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing file.")]
TimelineId = Annotated[
    int | None,
    typer.Option(
        "--timeline",
        metavar="ID",
        help="Which timeline to use. By default, the last viewed, or a feed's first episode.",
    ),
]
OneActor = Annotated[
    str | None,
    typer.Option("--select", metavar="ACTOR", help="Only this actor, by its id or its name."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
AtTime = Annotated[
    str | None,
    typer.Option("--at", metavar="TIME", help=f"The moment to open at, such as {TIME_FORMS}."),
]
FromTime = Annotated[
    str | None, typer.Option("--from", metavar="TIME", help="Leave out everything earlier.")
]
ToTime = Annotated[
    str | None, typer.Option("--to", metavar="TIME", help="Leave out everything later.")
]
Duration = Annotated[
    str,
    typer.Option("--for", metavar="TIME", help=f"How much time to simulate, such as {TIME_FORMS}."),
]
Until = Annotated[
    list[str] | None,
    typer.Option(
        "--until", metavar="EXPR", help="Stop on the first event that matches. Repeatable."
    ),
]
CountFlags = Annotated[
    list[str] | None,
    typer.Option("--count", metavar="NAME=EXPR", help="Count the events that match. Repeatable."),
]


def read_world(
    name: str, rules: list[str] | None = None, warn: Callable[[str], object] | None = None
) -> "World":
    from mmos_tui.world.file.load import load_world, parse_rule

    return load_world(name, dict(map(parse_rule, rules or ())), warn=warn)


def read_seed(seed: int | None, world: "World") -> int:
    from mmos_tui.analysis.sweep.seeds import checked_seed

    return world.spec.seed if seed is None else checked_seed(seed)


def read_brain(path: Path | None) -> "UserBrain | None":
    """Load a brain file. What it prints goes to standard error."""
    if path is None:
        return None
    from mmos_tui.sources.live.brains import load_brain
    from mmos_tui.sources.live.watchdog import own_this_process

    if is_own_process:
        own_this_process()
    with redirect_stdout(sys.stderr):
        return load_brain(path)


def check_brains(worlds: "list[World]", *brains: "UserBrain | None") -> None:
    """Refuse a parameter that suits none of the brains, and warn of what they will not use."""
    from mmos_tui.sources.live.brains import check_params

    for world in worlds:
        check_params(world, *brains)
    for brain in filter(None, brains):
        if warning := brain.warning(worlds[0]):
            tell(warning)


def read_time(text: str, flag: str, times: TimeScale = TENTHS) -> int:
    try:
        return times.parse(text)
    except InputError as error:
        raise InputError(printable(f"{flag}: {error}")) from None


def read_range(start: str | None, end: str | None, times: TimeScale) -> tuple[int, int]:
    """The first and last tick of `--from` and `--to`."""
    first = 0 if start is None else read_time(start, "--from", times)
    last = NEVER if end is None else read_time(end, "--to", times)
    if first > last:
        raise InputError("--from is later than --to.")
    return first, last


def spans_within(timelines: "list[Timeline]", first: int, last: int) -> list[tuple[int, int]]:
    """The stretches of ticks that are kept in a range. It is a mistake if there are none."""
    if spans := [span for timeline in timelines for span in timeline.spans(first, last)]:
        return spans
    if len(timelines) > 1:
        raise InputError("No episode holds any of that range.")
    raise InputError(
        f"The recording holds {timelines[0].spans_in_words()}, and none of that range."
    )


def read_journal(path: Path) -> "Journal":
    """Open a recording, with a warning on standard error if only a part of it is intact."""
    from mmos_tui.history.journal import Journal

    journal = Journal.open(path)
    if warning := journal.warning:
        tell(warning)
    return journal


def read_timeline(journal: "Journal", timeline_id: int | None) -> "Timeline":
    """The timeline of `--timeline`. Standard error says if an episode was chosen by default."""
    timeline = journal.timeline(timeline_id)
    if timeline_id is None and (note := journal.note_on_episode(timeline)):
        tell(f"{note} Choose another with --timeline.")
    return timeline


def read_actor(journal: "Journal", timeline: "Timeline", select: str | None) -> int | None:
    """The id of the actor of `--select`, who may have lived at any time in the run."""
    from mmos_tui.debug.playhead import Playhead

    if select is None:
        return None
    with about("--select"):
        actor = Playhead(journal, timeline, timeline.newest).find_in_run(select)
    view = journal.game.view(timeline.frame(timeline.newest), actor)
    if view and not view.is_principal and not select.strip().lstrip("#").isdecimal():
        tell(printable(f"This is {view.who}. For another of that name, give its id."))
    return actor
