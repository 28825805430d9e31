"""`mmos verify`: simulate a recording again, and compare."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import moment, plural, who

if TYPE_CHECKING:
    from mmos_tui.analysis.verify import Difference, Verdict

IgnoreEvidence = Annotated[
    bool,
    typer.Option(
        "--ignore-evidence",
        help="Let traces, reasons and memory differ, if the same things happen.",
    ),
]


def verify(
    file: options.RecordingFile,
    brain: options.BrainFile = None,
    ignore_evidence: IgnoreEvidence = False,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Simulate a recording again, and name the first thing that differs."""
    from mmos_tui.analysis import verify as verifying

    journal = options.read_journal(file)
    timeline, user_brain = journal.timeline(timeline_id), options.read_brain(brain)
    with redirect_stdout(sys.stderr):
        work = verifying.verify(journal, timeline, user_brain)
        verdict = finish(work, "Verifying", timeline.oldest, timeline.newest)
    evidence, behaviour = None if ignore_evidence else verdict.evidence, verdict.behaviour
    first, telling = evidence or behaviour, behaviour or evidence
    reopen = replay_words(file, timeline_id, brain)
    command = opening(reopen, telling.tick, telling.actor) if telling else None
    if as_json:
        found = {"difference": first, "behaviour": behaviour, "command": command}
        scope = {"spans": verdict.spans, "reload": verdict.reload}
        answer([json_text({"same": not first, **scope, **found})], 1 if first else 0)

    lines = _scope_lines(verdict)
    if first is None:
        answer([*lines, _agreement(verdict, ignore_evidence)], 0)
    lines += _difference_lines("The first difference", first)
    if behaviour is None:
        lines += ["Only evidence differs: the same things happen. --ignore-evidence allows that."]
    elif evidence:
        lines += _difference_lines("The first difference in what happens", behaviour)
    if user_brain and user_brain.digest == timeline.frame(first.tick).setup.brain:
        lines += [
            "This very brain made the recording, so it depends on something besides its turn: "
            "its own randomness, the clock, a global or another file. "
            "Use turn.roll and turn.memory."
        ]
    answer([*map(printable, lines), f"Open it with: {command}"], 1)


def _scope_lines(verdict: "Verdict") -> list[str]:
    lines, start = [], verdict.spans[0][0]
    if verdict.new_rules == start:
        lines += [f"Another release's rules ran until {moment(start)}: starting from there."]
    elif verdict.reload == start:
        lines += [f"The brain was last reloaded at {moment(start)}: starting from there."]
    elif start:
        lines += [f"The recording begins at {moment(start)}: starting from there."]
    if len(verdict.spans) > 1:
        lines += ["Each stretch after damage starts again from its own first frame."]
    return lines


def _agreement(verdict: "Verdict", ignore_evidence: bool) -> str:
    ticks = sum(last - first for first, last in verdict.spans)
    if not ticks:
        return "No tick was recorded after that, so there is nothing to compare."
    span = f"{format_time(verdict.spans[0][0])} to {format_time(verdict.spans[-1][1])}"
    apart = ", apart from evidence" if ignore_evidence and verdict.evidence else ""
    return f"Verified {plural(ticks, 'tick')}, {span}: every event and frame is the same{apart}."


def _difference_lines(heading: str, found: "Difference") -> list[str]:
    from mmos_tui.model.as_json import shown

    def brief(value: object) -> str:
        if found.field == "event" and isinstance(value, dict):
            value = {
                k: v for k, v in value.items() if k not in ("tick", "seq", "trace", "mob_trace")
            }
        return shown(value)

    holder = f" of its {found.event} event" if found.event else ""
    return [
        f"{heading} is at {moment(found.tick)}: "
        f"{who(found.name, found.actor)}, field {found.field}{holder}.",
        f"  recorded:  {brief(found.recorded)}",
        f"  simulated: {brief(found.simulated)}",
    ]
