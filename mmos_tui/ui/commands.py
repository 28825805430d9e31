"""The commands that need the screen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mmos_tui.debug import why
from mmos_tui.debug.commands.files import file_words
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.commands.looking import read_timeline, timeline_ids
from mmos_tui.debug.commands.stopping import condition_words, read_condition
from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.debug.source import Capability
from mmos_tui.debug.status import Task
from mmos_tui.debug.trying import TRIAL_SECONDS, trying
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.scanning import Scan
from mmos_tui.ui.controls import Controls
from mmos_tui.ui.measuring import measuring_commands
from mmos_tui.ui.scene import OVERLAYS
from mmos_tui.ui.screencast import Screencast
from mmos_tui.ui.terminal import TerminalApp


def screen_commands(app: TerminalApp, screen: Controls, screencast: Screencast) -> list[Command]:
    def opener(name: str, what: str) -> Command:
        return Command(name, "", what, lambda line, text: screen.action_open(name))

    return [
        Command(
            "filter",
            "[EXPR]",
            "Show only matching events in the log; all again with no EXPR",
            partial(_filter, screen),
            condition_words,
        ),
        Command(
            "overlay",
            "NAME",
            "Switch one of the map's overlays",
            partial(_overlay, screen),
            lambda line, before: OVERLAYS,
        ),
        opener("breakpoints", "List the breakpoints and bookmarks"),
        opener("timelines", "List the timelines"),
        *measuring_commands(screen),
        Command(
            "diff",
            "[N [M]]",
            "Compare this timeline with its parent, or with another",
            partial(_diff, screen),
            timeline_ids,
        ),
        Command(
            "try",
            "BRANCH",
            "Fork at the current decision, let that branch win, and compare",
            partial(_try, screen),
            lambda line, before: why.branch_names(line.session),
            needs=Capability.FORK,
        ),
        Command(
            "pdb",
            "[BRANCH]",
            "Make the current decision again under Python's debugger",
            partial(_pdb, app, screen),
            lambda line, before: why.branch_names(line.session),
            needs=Capability.RERUN,
        ),
        Command(
            "record",
            "[FILE] [--force]",
            "Record a .cast, .gif, .mp4 or .demo script, or stop",
            partial(_record, screencast),
        ),
        Command("help", "", "Show the help", lambda line, text: screen.action_help()),
        Command("quit", "", "Leave; mmos resume comes back", lambda line, text: app.exit()),
    ]


def _filter(screen: Controls, line: CommandLine, text: str) -> None:
    screen.scene.log_filter, warning = read_condition(line.session, text) if text else (None, None)
    if warning:
        line.session.say(warning, "warning")


def _overlay(screen: Controls, line: CommandLine, name: str) -> None:
    if name not in OVERLAYS:
        raise no_such("overlay", name, OVERLAYS)
    screen.scene.overlays ^= {name}


def _record(screencast: Screencast, line: CommandLine, text: str) -> str:
    if not text:
        return screencast.toggle()
    path, rest, force = file_words(text, ".cast")
    if rest:
        raise UsageError
    return screencast.toggle(path, force)


def _pdb(app: TerminalApp, screen: Controls, line: CommandLine, branch: str) -> None:
    if screen.is_inspecting and not branch and not line.session.fault:
        branch = screen.inspector.branch
    open_debugger = prepare_debugger(line.session, branch)
    if app.is_headless:
        raise InputError("Python's debugger needs a terminal.")
    line.session.pause()
    line.session.save()
    with app.suspended():
        open_debugger()


def _diff(screen: Controls, line: CommandLine, text: str) -> None:
    session, here = line.session, line.session.head.timeline
    pair = [read_timeline(session, word) for word in text.split()]
    if len(pair) > 2:
        raise UsageError
    if not pair:
        others = [timeline for timeline in session.journal.timelines if timeline is not here]
        if not others:
            forks = " A change made in the past forks another." if session.source.forking else ""
            raise InputError(f"There is only one timeline.{forks}")
        pair = [here.parent if here.parent in others and here.parent else others[-1]]
    first, second = pair if len(pair) == 2 else sorted([*pair, here], key=lambda h: h.id)
    session.pause()
    steps, (start, end) = _comparing(screen, first, second), (second.oldest, second.newest)
    session.task = Task("Comparing", steps, start, end, start, needs_the_past=True)


def _try(screen: Controls, line: CommandLine, branch: str) -> None:
    session = line.session
    actor, futures = session.head.selected, trying(session, branch)

    def steps() -> Iterator[int]:
        old, new = yield from futures
        yield from _comparing(screen, old, new, new.newest, actor)

    start = session.head.tick
    end = start + session.head.game.times.ticks(TRIAL_SECONDS)
    session.task = Task(f"Trying {branch}", steps(), start, end, start, needs_the_past=True)


def _comparing(
    screen: Controls,
    first: Timeline,
    second: Timeline,
    until: int = NEVER,
    tried: int | None = None,
) -> Iterator[int]:
    """`tried` is the actor whose decision was changed where the second timeline begins."""
    # These are imported here to keep them out of the app's start-up.
    from mmos_tui.analysis.diff.compare import compare
    from mmos_tui.analysis.diff.results import fate_of
    from mmos_tui.ui.sheets.comparison import ComparisonSheet

    session, game = screen.session, screen.session.head.game
    # Outcomes compare best over the same length of time.
    behind, ahead = sorted((first, second), key=lambda timeline: timeline.newest)
    if session.source.forking:
        yield from session.source.forking.catch_up(behind, min(ahead.newest, until))
    scans = Scan(game, first), Scan(game, second)
    comparison = yield from compare(*scans, until)
    fates = [fate_of(scan, tried, second.origin.fork_tick + 1, until) for scan in scans if tried]
    if comparison.tick is not None:
        session.head.remember()
        session.head.move(comparison.tick)
        actor = comparison.own_ids[session.head.timeline is second]
        screen.scene.select(actor or session.head.selected)
        # That the fork's own command comes before it is no news.
        sides = comparison.event.sides if comparison.event else ()
        if any(isinstance(side.event, CommandEvent) for side in sides):
            comparison = replace(comparison, event=None)
    screen.open_sheet(ComparisonSheet(screen.scene, comparison, (first, second), fates))
