"""`mmos verify`: simulate a recording again, and compare."""

import sys
from contextlib import closing, redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import feed_flags, options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import moment, plural
from mmos_tui.sources.feed.options import FeedOptions

if TYPE_CHECKING:
    from mmos_tui.analysis.verify import Verdict
    from mmos_tui.history.timeline import Timeline
    from mmos_tui.query.differences import Difference

IgnoreEvidence = Annotated[
    bool,
    typer.Option(
        "--ignore-evidence",
        help="Let traces, reasons and memory differ, if the same things happen.",
    ),
]


def verify(
    ctx: typer.Context,
    file: options.RecordingFile,
    brain: options.BrainFile = None,
    ignore_evidence: IgnoreEvidence = False,
    timeline_id: options.TimelineId = None,
    fields: feed_flags.Fields = None,
    episodes: feed_flags.Episodes = False,
    up: feed_flags.Up = None,
    prefix: feed_flags.Prefix = True,
    as_json: options.AsJson = False,
) -> None:
    """Run a recording again, and name the first thing that differs.

    For a game of your own, end with -- and the command that starts it.
    """
    from mmos_tui.analysis import verify as verifying

    journal, game = options.read_journal(file), ctx.meta.get("game")
    timeline, times = journal.timeline(timeline_id), journal.game.times
    reading = feed_flags.feed_options(fields, None, episodes, up, prefix, None)
    if brain if game else reading != FeedOptions():
        flags = "--brain is for the built-in game" if game else "That flag is for reading a feed"
        raise InputError(f"{flags}, so it does not fit this command.")
    user_brain = options.read_brain(brain)
    with redirect_stdout(sys.stderr):
        if game:
            work = verifying.verify_game(journal, timeline, game, reading)
        else:
            work = verifying.verify(journal, timeline, user_brain)
        with closing(work):
            verdict = finish(work, "Verifying", timeline.oldest, timeline.newest)
    evidence, behaviour = None if ignore_evidence else verdict.evidence, verdict.behaviour
    first, telling = evidence or behaviour, behaviour or evidence
    is_one_of_many = bool(verdict.timeline and journal.timelines[1:])
    reopen = replay_words(file, verdict.timeline if is_one_of_many else timeline_id, brain)
    command = opening(reopen, telling.tick, telling.actor, bool(game)) if telling else None
    is_same = not (first or verdict.early_end)
    if as_json:
        found = {"difference": first, "behaviour": behaviour, "command": command}
        scope = {"spans": verdict.spans, "reload": verdict.reload}
        more = {"timeline": verdict.timeline, "early_end": verdict.early_end}
        answer([json_text({"same": is_same, **scope, **found, **more})], 0 if is_same else 1)

    lines = [] if game else _scope_lines(verdict)
    if is_same:
        answer([*lines, _agreement(verdict, ignore_evidence, timeline)], 0)
    if is_one_of_many:
        lines += [f"In episode {journal.timeline(verdict.timeline).episode}:"]
    lines += filter(None, [verdict.early_end])
    if first is None:
        answer(map(printable, lines), 1)
    lines += _difference_lines("The first difference", first, times)
    if behaviour is None:
        lines += ["Only evidence differs: the same things happen. --ignore-evidence allows that."]
    elif evidence:
        lines += _difference_lines("The first difference in what happens", behaviour, times)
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


def _agreement(verdict: "Verdict", ignore_evidence: bool, timeline: "Timeline") -> str:
    # The built-in game starts from the first frame of a stretch, and another game makes that too.
    ticks = sum(last - first + timeline.is_episode for first, last in verdict.spans)
    if not ticks:
        return "No tick was recorded after that, so there is nothing to compare."
    time, episodes = timeline.times.format, len(timeline.whole_run())
    span = f", {time(verdict.spans[0][0])} to {time(verdict.spans[-1][1])}"
    span = f" in {episodes:,} episodes" if episodes > 1 else span
    apart = ", apart from evidence" if ignore_evidence and verdict.evidence else ""
    return f"Verified {plural(ticks, 'tick')}{span}: every event and frame is the same{apart}."


def _difference_lines(heading: str, found: "Difference", times: TimeScale) -> list[str]:
    recorded, simulated = found.values
    return [
        f"{heading} is at {moment(found.tick, times)}: {found.place}.",
        f"  recorded:  {recorded}",
        f"  simulated: {simulated}",
    ]
