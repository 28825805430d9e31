"""`mmos check`: list faults in what actors do, and hints on foolish habits."""

import shutil
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TimeScale

if TYPE_CHECKING:
    from mmos_tui.analysis.check.findings import Finding
    from mmos_tui.analysis.check.hints import Hint

# Every mob of a type has its type's fault, so the text shows only the first few.
_ALIKE_SHOWN = 3

CommandFor = Callable[["Finding | Hint"], str]


def check(
    file: options.RecordingFile,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Find actors that are stuck, flickering, looping or fighting badly."""
    from msgspec.structs import asdict

    from mmos_tui.analysis.check import scan
    from mmos_tui.analysis.report_text import plural

    journal = options.read_journal(file)
    timeline, times = journal.timeline(timeline_id), journal.game.times
    work = scan.check(journal, timeline)
    findings, hints = finish(work, "Checking", timeline.oldest, timeline.newest)

    def command_for(found: "Finding | Hint") -> str:
        words = replay_words(file, timeline_id)
        return opening(words, found.tick, found.actor, is_feed=journal.game.is_open_ended)

    status = 1 if findings else 0
    if as_json:
        document = {
            "spans": timeline.spans(),
            "findings": [asdict(found) | {"command": command_for(found)} for found in findings],
            "hints": [asdict(hint) | {"command": command_for(hint)} for hint in hints],
        }
        answer([json_text(document)], status)

    verdict = plural(len(findings), "finding") if findings else "No findings"
    lines = _finding_lines(findings, times, command_for)
    lines += [f"{verdict} from {times.format(timeline.oldest)} to {times.format(timeline.newest)}."]
    answer([*lines, *_hint_lines(hints, command_for)], status)


def _finding_lines(
    findings: "list[Finding]", times: TimeScale, command_for: CommandFor
) -> list[str]:
    from mmos_tui.analysis.report_text import plural, who

    lines: list[str] = []
    alike: Counter[str] = Counter()
    for found in findings:
        fault = f"{found.name} {found.title}"
        alike[fault] += 1
        if alike[fault] > _ALIKE_SHOWN:
            continue
        heading = f"{times.format(found.tick)}  {found.kind}  {who(found.name, found.actor)}"
        again = f" (and {plural(found.episodes - 1, 'more time')})" if found.episodes > 1 else ""
        lines += [printable(f"{heading} {found.title}{again}"), *_indented(f"{found.detail}.")]
        lines += [f"  {command_for(found)}", ""]
    for fault, count in alike.items():
        if count > _ALIKE_SHOWN:
            rest = (
                f'{count - _ALIKE_SHOWN:,} more of "{fault}" are left out. --json lists them all.'
            )
            lines += [printable(rest), ""]
    return lines


def _hint_lines(hints: "list[Hint]", command_for: CommandFor) -> list[str]:
    lines = (
        ["", "Hints, on behaviour that is within the rules but may be foolish:"] if hints else []
    )
    for hint in hints:
        lines += ["", f"{hint.detail}.", *_indented(hint.advice), f"  {command_for(hint)}"]
    return lines


def _indented(text: str) -> list[str]:
    """Wrapped for a terminal. In a pipe it stays one line, so that it can be searched."""
    from mmos_tui.analysis.report_text import wrapped

    return [f"  {line}" for line in wrapped(text, shutil.get_terminal_size((9999, 0)).columns - 2)]
