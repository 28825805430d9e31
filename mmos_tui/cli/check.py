"""`mmos check`: list faults in what actors do, and hints on foolish habits."""

import shutil
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, plural, who

if TYPE_CHECKING:
    from mmos_tui.analysis.check.findings import Finding
    from mmos_tui.analysis.check.hints import Hint

# Every mob of a type has its type's fault, so the text shows only the first few.
_ALIKE_SHOWN = 3


def check(
    file: options.RecordingFile,
    start: options.FromTime = None,
    end: options.ToTime = None,
    timeline_id: options.TimelineId = None,
    patience: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="How long without progress is too long. By default 20s, or half of a short run.",
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Find actors that are stuck, pacing, flickering, looping, jumping or fighting badly."""
    from msgspec.structs import asdict

    from mmos_tui.analysis.check import scan

    journal = options.read_journal(file)
    timelines = journal.episodes() if timeline_id is None else [journal.timeline(timeline_id)]
    times, has_episodes = journal.game.times, len(timelines) > 1
    ticks = None if patience is None else options.read_time(patience, "--patience", times)
    if ticks == 0:
        raise InputError("--patience must be at least one tick.")
    findings: list[tuple[Finding, str]] = []
    hints: list[tuple[Hint, str]] = []
    is_too_short = bool(start or end or patience)
    first, last = options.read_range(start, end, times)
    spans = options.spans_within(timelines, first, last)
    timelines = [timeline for timeline in timelines if timeline.spans(first, last)]
    for timeline in timelines:
        extent = max(first, timeline.oldest), min(last, timeline.newest)
        report = finish(scan.check(journal, timeline, first, last, ticks), "Checking", *extent)
        is_too_short &= extent[1] - extent[0] < report.patience
        words = replay_words(file, timeline.id if has_episodes else timeline_id)
        findings += [
            (f, opening(words, f.tick, f.actor, journal.header.is_feed)) for f in report.findings
        ]
        hints += [(hint, opening(words, hint.tick, hint.actor)) for hint in report.hints]

    status = 1 if findings else 0
    if as_json:
        document = {
            "spans": spans,
            "findings": [asdict(found) | {"command": command} for found, command in findings],
            "hints": [asdict(hint) | {"command": command} for hint, command in hints],
        }
        answer([json_text(document)], status)

    verdict = plural(len(findings), "finding") if findings else "No findings"
    scope = f"from {times.format(spans[0][0])} to {times.format(spans[-1][1])}"
    if has_episodes:
        scope = f"in {plural(len(timelines), 'episode')}"
    lines = [*_finding_lines(findings, times), f"{verdict} {scope}."]
    if is_too_short:
        needed = duration(times, report.patience, is_round=True)
        lines.append(f"That is too short to be stuck in, which takes {needed}. Lower --patience.")
    answer([*lines, *_hint_lines(hints)], status)


def _finding_lines(findings: "list[tuple[Finding, str]]", times: TimeScale) -> list[str]:
    lines: list[str] = []
    alike: Counter[str] = Counter()
    for found, command in findings:
        fault = f"{found.name} {found.title}"
        alike[fault] += 1
        if alike[fault] > _ALIKE_SHOWN:
            continue
        heading = f"{times.format(found.tick)}  {found.kind}  {who(found.name, found.actor)}"
        again = f" (and {plural(found.episodes - 1, 'more time')})" if found.episodes > 1 else ""
        lines += [printable(f"{heading} {found.title}{again}"), *_indented(f"{found.detail}.")]
        lines += [f"  {command}", ""]
    for fault, count in alike.items():
        if count > _ALIKE_SHOWN:
            rest = (
                f'{count - _ALIKE_SHOWN:,} more of "{fault}" are left out. --json lists them all.'
            )
            lines += [printable(rest), ""]
    return lines


def _hint_lines(hints: "list[tuple[Hint, str]]") -> list[str]:
    lines = (
        ["", "Hints, on behaviour that is within the rules but may be foolish:"] if hints else []
    )
    for hint, command in hints:
        lines += ["", f"{hint.detail}.", *_indented(hint.advice), f"  {command}"]
    return lines


def _indented(text: str) -> list[str]:
    """Wrapped for a terminal. In a pipe it stays one line, so that it can be searched."""
    from mmos_tui.analysis.report_text import wrapped

    return [f"  {line}" for line in wrapped(text, shutil.get_terminal_size((9999, 0)).columns - 2)]
