"""`mmos diff`: show where two recordings part ways."""

import re
import shutil
import sys
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.cli.sweep import Measures
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.analysis.diff.comparison import Comparison, Divergence
    from mmos_tui.history.journal import Journal
    from mmos_tui.history.timeline import Timeline

_ID_TEST = re.compile(r"(\b(actor|target|killer|id) *[=!]= *|involves\( *)\d")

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
    measure: Measures = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare two recordings: the first decision that differs, and the outcomes."""
    from mmos_tui.analysis.diff.compare import compare
    from mmos_tui.cli.diff_text import comparison_lines
    from mmos_tui.query.scanning import Scan

    if timeline and len(timeline) > 2:
        raise InputError("Give --timeline once for both files, or once for each.")
    files = first, second
    journals = [options.read_journal(file) for file in files]
    if timeline:
        runs = [[journals[0].timeline(timeline[0])], [journals[1].timeline(timeline[-1])]]
    else:
        runs = [journal.episodes() for journal in journals]
    measures = _measures(measure, journals, runs) if measure else [{}, {}]
    scans = ([Scan(j.game, each) for each in run] for j, run in zip(journals, runs, strict=True))
    ours, theirs = scans
    work = compare(ours, theirs)
    comparison = finish(work, "Comparing", runs[0][0].oldest, max(run[0].newest for run in runs))
    ids, parting = comparison.timelines, comparison.parting
    setups = _setup_differences(*map(_setup, journals, ids))
    if len(ours) != len(theirs):
        setups["episodes"] = len(ours), len(theirs)

    status = 0 if comparison.same else 1
    names_timeline = bool(timeline or comparison.episode)
    commands = [
        opening(
            replay_words(file, wanted if names_timeline else None),
            parting.tick,
            actor,
            journal.game.has_open_names,
        )
        for file, wanted, actor, journal in zip(
            files, ids, comparison.own_ids, journals, strict=True
        )
        if parting
    ]
    if as_json:
        answer([json_text(_as_json(comparison, setups, commands) | {"measures": measures})], status)
    names = (f"{first}:{ids[0]}", f"{second}:{ids[1]}") if timeline else (str(first), str(second))
    lines = [
        printable(f"{name}: {ours} against {theirs}") for name, (ours, theirs) in setups.items()
    ]
    if lines:
        lines.append("")
    width = shutil.get_terminal_size((100, 24)).columns
    lines += comparison_lines(comparison, names, width, measures)
    if commands:
        lines += ["", "Open that moment with:", *(f"  {command}" for command in commands)]
    answer(lines, status)


def _measures(
    flags: list[str], journals: "list[Journal]", runs: "list[list[Timeline]]"
) -> list[dict[str, float | None]]:
    from mmos_tui.analysis.sweep.measures import take_measures
    from mmos_tui.analysis.trial import read_measures

    warnings: list[str] = []
    has_brain = any(journal.brains for journal in journals)
    for journal, run in zip(journals, runs, strict=True):
        texts = read_measures(flags, journal.game, has_brain, warnings.append, run[-1])
    if any(j.game.has_open_names for j in journals) and _ID_TEST.search(" ".join(texts.values())):
        advice = 'Write me.key == "orc" or other.key == "orc", which is the same actor in both.'
        warnings.append(f"--measure: each feed numbers its own actors. {advice}")
    sys.stderr.writelines(f"{warning}\n" for warning in dict.fromkeys(warnings))
    return [take_measures(texts, *each) for each in zip(journals, runs, strict=True)]


def _setup(journal: "Journal", timeline_id: int) -> dict[str, object]:
    """The settings at the end of a run. They usually hold the cause of a difference."""
    from mmos_tui.world.settings import list_settings

    timeline = journal.timeline(timeline_id)
    frame = timeline.frame(timeline.newest)
    setup, world = frame.setup, journal.game.world(frame)
    stored = journal.brain_in(frame)
    return {
        "world": journal.header.world,
        "seed": journal.seed,
        "mmos": journal.header.engine,
        "tick_seconds": journal.game.times.tick_seconds,
        "brain": f"{stored.name} ({stored.digest})" if stored else setup.brain or "built-in",
        **(list_settings(world, stored.params if stored else {}) if world else {}),
    }


def _setup_differences(
    ours: dict[str, object], theirs: dict[str, object]
) -> dict[str, tuple[object, object]]:
    # Two different worlds differ in too many settings for a list of them to help.
    names = (
        ours
        if ours["world"] == theirs["world"]
        else ("world", "seed", "mmos", "tick_seconds", "brain")
    )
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
        "episode": comparison.episode,
        "spans": comparison.spans,
        "decision": described(comparison.decision),
        "event": described(comparison.event),
        "field": comparison.field,
        "ticks": [totals.ticks for totals in comparison.totals],
        "outcomes": list(map(or_, comparison.counts("outcomes"), comparison.counts("game_events"))),
        "intents": [totals.intents for totals in comparison.totals],
        "commands": commands,
    }
