"""`mmos diff`: show where two recordings part ways."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.analysis.diff.comparison import Comparison, Divergence
    from mmos_tui.history.journal import Journal
    from mmos_tui.history.timeline import Timeline

TimelineIds = Annotated[
    list[int] | None,
    typer.Option(
        "--timeline",
        metavar="ID",
        help="Which timeline. Give it once for both files, or once for each.",
    ),
]


def diff(
    first: options.RecordingFile,
    second: Annotated[
        Path, typer.Argument(metavar="FILE", help="The recording to compare it with.")
    ],
    timeline: TimelineIds = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare two recordings: the first decision that differs, and the outcomes."""
    from mmos_tui.analysis.diff.compare import compare
    from mmos_tui.analysis.diff.text import comparison_lines
    from mmos_tui.query.scanning import Scan

    if timeline and len(timeline) > 2:
        raise InputError("Give --timeline once for both files, or once for each.")
    files = first, second
    journals = [options.read_journal(file) for file in files]
    for ids in _pairs_of_timelines(journals, timeline):
        one, other = journals[0].timeline(ids[0]), journals[1].timeline(ids[1])
        work = compare(Scan(journals[0].game, one), Scan(journals[1].game, other))
        comparison = finish(work, "Comparing", one.oldest, min(one.newest, other.newest))
        if not comparison.same:
            break
    setups = _setup_differences(_setup(journals[0], one), _setup(journals[1], other))
    if not timeline and _episodes(journals[0]) != _episodes(journals[1]):
        setups["episodes"] = _episodes(journals[0]), _episodes(journals[1])
        comparison = replace(comparison, has_more_episodes=True)

    parting = comparison.decision or comparison.event or comparison.field
    status = 0 if comparison.same else 1
    commands = [
        opening(
            replay_words(file, wanted),
            parting.tick,
            parting.actor,
            journal.header.is_feed,
        )
        for file, wanted, journal in zip(files, ids, journals, strict=True)
        if parting
    ]
    if as_json:
        answer([json_text(_as_json(comparison, setups, commands))], status)
    names = (str(first), str(second))
    if ids[0] is not None or first == second:
        names = (f"{first}:{one.id}", f"{second}:{other.id}")
    lines = [
        printable(f"{name}: {ours} against {theirs}") for name, (ours, theirs) in setups.items()
    ]
    if lines:
        lines.append("")
    lines += comparison_lines(comparison, names, shutil.get_terminal_size((100, 24)).columns)
    if commands:
        lines += ["", "Open that moment with:", *(f"  {command}" for command in commands)]
    answer(lines, status)


def _episodes(journal: "Journal") -> int:
    """A feed keeps each episode as a timeline. The built-in game's timelines are forks."""
    return len(journal.episodes())


def _pairs_of_timelines(
    journals: "list[Journal]", chosen: list[int] | None
) -> list[tuple[int | None, int | None]]:
    """The ids to compare, until a pair differs. None stands for a recording's default."""
    if chosen:
        return [(chosen[0], chosen[-1])]
    if max(map(_episodes, journals)) == 1:
        return [(None, None)]
    pairs = zip(journals[0].timelines, journals[1].timelines, strict=False)
    return [(one.id, other.id) for one, other in pairs]


def _setup(journal: "Journal", timeline: "Timeline") -> dict[str, object]:
    """The settings at the end of a run. They usually hold the cause of a difference."""
    from mmos_tui.world.settings import list_settings

    frame = timeline.frame(timeline.newest)
    setup, world = frame.setup, journal.game.world(frame)
    stored = journal.brains.get(setup.brain or "")
    return {
        "world": journal.header.world,
        "seed": journal.seed,
        "mmos": journal.header.engine,
        "brain": f"{stored.name} ({stored.digest})" if stored else setup.brain or "built-in",
        **{setting.name: setting.value for setting in (list_settings(world) if world else ())},
    }


def _setup_differences(
    ours: dict[str, object], theirs: dict[str, object]
) -> dict[str, tuple[object, object]]:
    # Two different worlds differ in too many settings for a list of them to help.
    names = ours if ours["world"] == theirs["world"] else ("world", "seed", "mmos", "brain")
    return {n: (ours[n], theirs[n]) for n in names if ours[n] != theirs.get(n, ours[n])}


def _as_json(comparison: "Comparison", setups: object, commands: list[str]) -> dict[str, object]:
    from mmos_tui.model.as_json import plain_event

    def described(parting: "Divergence | None") -> dict[str, object] | None:
        if parting is None:
            return None
        events = [plain_event(side.event) if side.event else None for side in parting.sides]
        return {"tick": parting.tick, "actor": parting.actor, "events": events}

    return {
        "same": comparison.same,
        "setup": setups,
        "spans": comparison.spans,
        "decision": described(comparison.decision),
        "event": described(comparison.event),
        "field": comparison.field,
        "outcomes": comparison.outcomes,
        "intents": comparison.intents,
        "commands": commands,
    }
