"""`mmos why`: explain a value, or a branch's part in a decision."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError, about
from mmos_tui.model.text import printable

if TYPE_CHECKING:
    from mmos_tui.debug.why import Answer
    from mmos_tui.query.changes import Changes

Name = Annotated[
    str, typer.Argument(metavar="NAME", help="A field such as hp, or a branch or an intent.")
]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="TIME", help="The moment to ask about. By default, the last."),
]
Select = Annotated[
    str | None,
    typer.Option("--select", metavar="ACTOR", help="Whom to ask about, by id or name."),
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="TIME", help="List all of a field's changes since this moment."),
]


def why(
    file: options.RecordingFile,
    name: Name,
    at: At = None,
    select: Select = None,
    since: From = None,
    brain: options.BrainFile = None,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Explain why a field has its value, or why a branch did not win."""
    from mmos_tui.debug import why_field
    from mmos_tui.query.changes import Changes
    from mmos_tui.sources.opening import reading_session

    journal = options.read_journal(file)
    times, timeline = journal.game.times, options.read_timeline(journal, timeline_id)
    tick = timeline.newest if at is None else options.read_time(at, "--at", times)
    first = None if since is None else options.read_time(since, "--from", times)
    if first is not None and first > tick:
        raise InputError(f"--from must not be later than {times.format(tick)}.")
    timeline.frame(tick)  # which says what the recording holds, if not that
    session = reading_session(journal, options.read_brain(brain))
    head = session.head
    head.timeline, head.tick = timeline, tick
    if select is not None:
        with about("--select"):
            head.selected = head.find_in_run(select)
    elif head.view is None:
        head.select_opening()
    if (me := head.view) is None:
        raise InputError(printable(f"{select or 'An actor'} is not there at {head.time_words}."))

    with redirect_stdout(sys.stderr):  # a branch may print
        found = why_field.ask(session, name)
    if isinstance(found, Changes):
        finish(found.read(first), "Reading back", tick, first or timeline.oldest)
        lines, keys = _change_lines(found), _change_keys(found)
    elif first is not None:
        raise InputError(
            printable(f'--from is for a field, and "{name}" is a branch or an intent.')
        )
    else:
        lines, keys = _ladder_lines(found), _ladder_keys(found)
    keys = {"actor": me.id, "name": me.name, "tick": tick, **keys}
    answer([json_text(keys)] if as_json else map(printable, lines), 0)


def _change_keys(found: "Changes") -> dict[str, object]:
    keys = ("tick", "last_tick", "before", "after", "cause")
    rows = [{key: getattr(row, key) for key in keys} for row in found.rows]
    spans = [(found.first, found.last)]
    return {"field": found.field, "value": found.value, "spans": spans, "changes": rows}


def _change_lines(found: "Changes") -> list[str]:
    cells = list(map(found.cells, found.rows))
    a, b, c, d = (max((len(row[index]) for row in cells), default=0) for index in range(4))
    lines = [
        f"  {when:{a}}  {before:>{b}} → {after:{c}} {difference:>{d}}  {row.cause}"
        for (when, before, after, difference), row in zip(cells, found.rows, strict=True)
    ]
    return [found.question, *lines, f"{found.extent}."]


def _ladder_keys(found: "Answer") -> dict[str, object]:
    rungs = [
        {"branch": r.branch, "verdict": r.verdict, "reason": r.check.reason} for r in found.rungs
    ]
    return {"decided_at": found.choice.tick, "answer": found.verdict, "branches": rungs}


def _ladder_lines(found: "Answer") -> list[str]:
    names = ["  " * rung.depth + rung.branch for rung in found.rungs]
    width = max(map(len, names), default=0)
    return [found.verdict] + [
        f"  {name:{width}}  {rung.verdict.replace('_', ' '):13}  {rung.check.reason}".rstrip()
        for name, rung in zip(names, found.rungs, strict=True)
    ]
