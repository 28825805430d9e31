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
    from mmos_tui.debug.stepper import Stepper
    from mmos_tui.debug.why import Answer
    from mmos_tui.query.changes import Changes

Name = Annotated[
    str,
    typer.Argument(
        show_default=False, metavar="[NAME]", help="A field such as hp, or a branch or an intent."
    ),
]
Code = Annotated[
    bool, typer.Option("--code", help="Print the lines of the decision, with their values.")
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
    name: Name = "",
    code: Code = False,
    at: At = None,
    select: Select = None,
    since: From = None,
    brain: options.BrainFile = None,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
) -> None:
    """Explain why a field has its value, or why a branch did not win."""
    from mmos_tui.debug import why_field
    from mmos_tui.debug.stepper import Stepper
    from mmos_tui.debug.stepping import stepper_for
    from mmos_tui.query.changes import Changes
    from mmos_tui.sources.opening import reading_session

    if not (name or code):
        raise InputError("Give a field, a branch or an intent to ask about, or --code.")
    if code and since is not None:
        raise InputError("--from is for a field, and does not go with --code.")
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
        found = stepper_for(session, name) if code else why_field.ask(session, name)
    if isinstance(found, Stepper):
        lines, keys = _code_answer(found, f"{me.who} at {times.format(found.choice.tick)}", name)
    elif isinstance(found, Changes):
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


def _code_answer(found: "Stepper", title: str, branch: str) -> tuple[list[str], dict[str, object]]:
    """Every step, or those of one branch. A helper's steps are indented under their caller."""
    from mmos_tui.debug.stepper import remarks_on

    if not found.is_run:
        raise InputError(found.note)
    if branch and branch not in found.branches:
        ran = ", ".join(found.branches)
        raise InputError(printable(f'No branch "{branch}" ran in this decision. These did: {ran}.'))
    lines, steps = [f"{title}: {found.outcome}. {found.note}".strip()], []
    for step in (step for step in found.steps if branch in ("", step.call.branch)):
        call, said = step.call, "".join(remark.words for remark in remarks_on(step))
        source = call.source.text.split("\n")[step.lines.start - 1 : step.lines.stop - 1]
        margin = "    " * call.depth
        if step is call.steps[0]:
            lines += [*[""] * (not call.depth), f"{margin}{call.function} ({call.source.name})"]
        lines += [
            f"{margin}{n:4}  {text.expandtabs(4)}"
            for n, text in zip(step.lines, source, strict=False)
        ]
        lines[-1] = f"{lines[-1]:60}  # {said}" if said else lines[-1]
        place = {"branch": call.branch, "file": call.source.name, "function": call.function}
        steps.append({**place, "line": step.lines.start, "code": "\n".join(source), "values": said})
    return lines, {
        "decided_at": found.choice.tick,
        "answer": found.outcome,
        "note": found.note,
        "steps": steps,
    }
