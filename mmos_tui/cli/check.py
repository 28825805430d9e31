"""`mmos check`: list actors that are stuck, flickering or looping."""

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, opening, replay_words
from mmos_tui.cli.progress import finish
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time


def check(
    file: options.RecordingFile,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """List actors that are stuck, flickering or looping."""
    from msgspec.structs import asdict

    from mmos_tui.analysis.check import scan as checking
    from mmos_tui.analysis.report_text import plural, who

    timeline = options.read_journal(file).timeline(timeline_id)
    findings = finish(checking.check(timeline), "Checking", timeline.oldest, timeline.newest)
    commands = [opening(replay_words(file, timeline_id), f.tick, f.actor) for f in findings]
    pairs, status = list(zip(findings, commands, strict=True)), int(bool(findings))
    if as_json:
        listed = [asdict(finding) | {"command": command} for finding, command in pairs]
        answer([json_text({"spans": timeline.spans(), "findings": listed})], status)

    lines = []
    for finding, command in pairs:
        again = f" (and {plural(finding.episodes - 1, 'more time')})" * (finding.episodes > 1)
        heading = f"{format_time(finding.tick)}  {finding.kind}  {who(finding.name, finding.actor)}"
        lines += [printable(heading + again), printable(f"  {finding.detail}"), f"  {command}", ""]
    verdict = plural(len(findings), "finding") if findings else "No findings"
    span = f"{format_time(timeline.oldest)} to {format_time(timeline.newest)}"
    answer([*lines, f"{verdict} from {span}."], status)
