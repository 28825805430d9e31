"""The commands that measure a whole timeline, in slices, and then open a sheet."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from mmos_tui.debug.commands.line import Command, CommandLine
from mmos_tui.debug.status import Task

if TYPE_CHECKING:
    from mmos_tui.ui.controls import Controls
    from mmos_tui.ui.sheets.base import Sheet

T = TypeVar("T")


def measuring_commands(screen: Controls) -> list[Command]:
    return [
        Command(
            "fights",
            "[EXPR]",
            "List the fights, or those that match, such as seconds > 10",
            partial(_fights, screen),
            _fight_fields,
        ),
        Command(
            "stats",
            "[ACTOR|all]",
            "Sum up the selected actor's time, gold, XP and deaths",
            partial(_stats, screen),
        ),
    ]


def _fight_fields(line: CommandLine, before: str) -> tuple[str, ...]:
    from mmos_tui.query.fights.rows import FightRow

    return FightRow.__struct_fields__


def _fights(screen: Controls, line: CommandLine, where: str) -> None:
    from mmos_tui.query.fights.rows import fight_test, fight_warning, list_fights
    from mmos_tui.ui.sheets.fights import FightsSheet

    head = screen.head
    work = list_fights(head.journal, head.timeline, fight_test(where or None))
    _start(screen, "Measuring fights", work, lambda rows: FightsSheet(screen.scene, rows, where))
    if warning := fight_warning(where, head.game):
        line.session.say(warning, "warning")


def _stats(screen: Controls, line: CommandLine, who: str) -> None:
    from mmos_tui.analysis.stats.scan import gather_stats
    from mmos_tui.ui.sheets.actor_stats import StatsSheet

    head = screen.head
    actor = None if who == "all" else head.find(who) if who else head.selected
    work = gather_stats(head.journal, head.timeline, actor)
    _start(screen, "Summing up", work, partial(StatsSheet, screen.scene))


def _start(
    screen: Controls, label: str, work: Generator[int, None, T], make_sheet: Callable[[T], Sheet]
) -> None:
    def steps() -> Iterator[int]:
        screen.open_sheet(make_sheet((yield from work)))

    session, timeline = screen.session, screen.head.timeline
    first, last = timeline.oldest, timeline.newest
    session.pause()
    session.task = Task(label, steps(), first, last, first, needs_the_past=True)
