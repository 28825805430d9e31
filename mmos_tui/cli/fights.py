"""`mmos fights`: measure each fight of a recording."""

import shutil
from typing import Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.output import answer, json_text, tell
from mmos_tui.cli.progress import finish
from mmos_tui.model.errors import InputError, about, suggest
from mmos_tui.model.text import printable

Where = Annotated[
    str | None,
    typer.Option(
        "--where", metavar="EXPR", help="Keep only the fights that match, such as 'seconds > 10'."
    ),
]
By = Annotated[
    str | None,
    typer.Option(
        "--by", metavar="FIELD", help="Sum up for each value of a field, such as species."
    ),
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")]


def fights(
    file: options.RecordingFile,
    where: Where = None,
    by: By = None,
    select: options.OneActor = None,
    start: options.FromTime = None,
    end: options.ToTime = None,
    timeline_id: options.TimelineId = None,
    as_json: options.AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List each fight, with its length, damage, kiting and outcome."""
    from mmos_tui.analysis.fights import text
    from mmos_tui.analysis.fights.summary import GROUPINGS, FightSummary
    from mmos_tui.query.fights.bouts import bout_record, list_bouts, shares_in
    from mmos_tui.query.fights.rows import (
        FightRow,
        each_fight,
        fight_test,
        fight_warning,
        list_fights,
    )

    if as_json and as_csv:
        raise InputError("Give --json or --csv, not both.")
    if by is not None and by not in GROUPINGS:
        hint = suggest(by, GROUPINGS) or f" Give one of {', '.join(GROUPINGS)}."
        raise InputError(printable(f'--by: fights cannot be grouped by "{by}".{hint}'))
    with about("--where"):
        is_match = fight_test(where)
    journal = options.read_journal(file)
    timeline = options.read_timeline(journal, timeline_id)
    if warning := fight_warning(where, journal.game):
        tell(f"--where: {warning}")
    first, last = options.read_range(start, end, journal.game.times)
    spans = options.spans_within([timeline], first, last)
    extent, game = ("Measuring", spans[0][0], spans[-1][1]), journal.game
    actor = options.read_actor(journal, timeline, select)

    def is_wanted(row: FightRow) -> bool:
        return actor in (None, row.attacker, row.defender) and is_match(row)

    if by is None:
        rows = finish(list_fights(journal, timeline, is_wanted, first, last), *extent)
        if as_csv:
            answer(text.fights_csv(rows), 0)
        bouts = finish(list_bouts(game, timeline, actor, first, last), *extent) if actor else []
        if as_json:
            more = {"bouts": [bout_record(game, timeline, bout) for bout in bouts]} if actor else {}
            answer([json_text({"spans": spans, "fights": rows, **more})], 0)
        width = shutil.get_terminal_size((9999, 0)).columns
        lines = text.fights_table(rows, game, width)
        crowds = [(b, shares) for b in bouts if len(shares := shares_in(game, timeline, b)) > 2]
        lines = [*lines, *text.bouts_heading(width)] if crowds else lines
        for bout, shares in crowds:
            lines += text.bout_lines(bout, shares, game.times)
        answer(lines, 0)

    summary = FightSummary(by)
    work = each_fight(
        journal, timeline, lambda row: summary.add(row) if is_wanted(row) else None, first, last
    )
    finish(work, *extent)
    if as_json:
        groups = [{by: key, **group.as_json()} for key, group in summary.groups.items()]
        answer([json_text({"spans": spans, "by": by, "groups": groups})], 0)
    answer(text.summary_csv(summary) if as_csv else text.summary_table(summary), 0)
