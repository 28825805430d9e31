"""The commands that need the screen."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

from mmos_tui.debug import why, why_field
from mmos_tui.debug.commands.files import file_words
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.commands.looking import read_timeline, timeline_ids
from mmos_tui.debug.commands.stopping import condition_words, read_condition
from mmos_tui.debug.editing import editor_command, run_editor
from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.debug.source import Capability
from mmos_tui.debug.status import Task
from mmos_tui.debug.trying import TRIAL_SECONDS, trying
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.fights.rows import FightRow, fight_test, fight_warning, list_fights
from mmos_tui.query.scanning import Scan
from mmos_tui.ui.controls import Controls
from mmos_tui.ui.scene import OVERLAYS
from mmos_tui.ui.screencast import Screencast
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.terminal import TerminalApp

_Work = Generator[int, None, Sheet]  # yields each tick that it reaches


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
        Command(
            "fights",
            "[EXPR]",
            "List the fights, or those that match, such as seconds > 10",
            partial(_fights, screen),
            lambda line, before: FightRow.__struct_fields__,
        ),
        Command(
            "stats",
            "[ACTOR|all]",
            "Sum up the selected actor's time, gold, XP and deaths",
            partial(_stats, screen),
        ),
        Command(
            "diff",
            "[N [M]]",
            "Compare this timeline with its parent, or with another",
            partial(_diff, screen),
            timeline_ids,
        ),
        Command(
            "why",
            "NAME",
            "List a field's changes with their causes, or ask about a branch",
            partial(_why, screen),
            lambda line, before: [] if before else why_field.names(line.session),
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
            "restart",
            "",
            "Start your game again, run it up to this tick, and compare",
            partial(_restart, screen),
            needs=Capability.CONTROL,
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
            "code",
            "[BRANCH]",
            "Step through the current decision's code",
            lambda line, text: screen.show_code(text),
            lambda line, before: why.branch_names(line.session),
            needs=Capability.RERUN,
        ),
        Command(
            "edit",
            "",
            "Open your editor at the Code view's line",
            partial(_edit, app),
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
    elif line.session.stepper and not branch:
        branch = line.session.stepper.step.call.branch
    open_debugger = prepare_debugger(line.session, branch)
    if app.is_headless:
        raise InputError("Python's debugger needs a terminal.")
    line.session.pause()
    line.session.save()
    with app.suspended():
        open_debugger()


def _edit(app: TerminalApp, line: CommandLine, text: str) -> None:
    command = editor_command(line.session)
    if app.is_headless:
        raise InputError("An editor needs a terminal.")
    line.session.save()
    with app.suspended():
        run_editor(command)


def _begin(screen: Controls, label: str, work: _Work, first: int, last: int) -> None:
    """Do the work in slices, and then open its sheet. The ticks are for the progress bar."""

    def steps() -> Iterator[int]:
        screen.open_sheet((yield from work))

    screen.session.pause()
    screen.session.task = Task(label, steps(), first, last, first, needs_the_past=True)


def _fights(screen: Controls, line: CommandLine, where: str) -> None:
    from mmos_tui.ui.sheets.fights import FightsSheet

    head, test = screen.head, fight_test(where or None)

    def work() -> _Work:
        rows = yield from list_fights(head.journal, head.timeline, test)
        return FightsSheet(screen.scene, rows, where)

    _begin(screen, "Measuring fights", work(), head.timeline.oldest, head.timeline.newest)
    if warning := fight_warning(where, head.game):
        line.session.say(warning, "warning")


def _stats(screen: Controls, line: CommandLine, who: str) -> None:
    from mmos_tui.analysis.stats.scan import gather_stats
    from mmos_tui.ui.sheets.actor_stats import StatsSheet

    head = screen.head
    actor = None if who == "all" else head.find(who) if who else head.selected

    def work() -> _Work:
        stats = yield from gather_stats(head.journal, head.timeline, actor)
        return StatsSheet(screen.scene, stats)

    _begin(screen, "Summing up", work(), head.timeline.oldest, head.timeline.newest)


def _why(screen: Controls, line: CommandLine, name: str) -> why.Answer | None:
    from mmos_tui.ui.sheets.changes import ChangesSheet

    if isinstance(changes := why_field.ask(line.session, name), why.Answer):
        return changes

    def work() -> _Work:
        yield from changes.read()
        return ChangesSheet(screen.scene, changes)

    _begin(screen, "Reading back", work(), changes.last, screen.head.timeline.oldest)
    return None


def _diff(screen: Controls, line: CommandLine, text: str) -> None:
    session, here = line.session, line.session.head.timeline
    pair = [read_timeline(session, word) for word in text.split()]
    if len(pair) > 2:
        raise UsageError
    if not pair:
        others = [timeline for timeline in session.journal.timelines if timeline is not here]
        if not others:
            can_fork = session.source.can(Capability.FORK, "set")
            forks = " A change made in the past forks another." if can_fork else ""
            raise InputError(f"There is only one timeline.{forks}")
        pair = [here.parent if here.parent in others and here.parent else others[-1]]
    first, second = pair if len(pair) == 2 else sorted([*pair, here], key=lambda h: h.id)
    _begin(screen, "Comparing", _comparing(screen, first, second), second.oldest, second.newest)


def _try(screen: Controls, line: CommandLine, branch: str) -> None:
    session = line.session
    actor, futures = session.head.selected, trying(session, branch)

    def work() -> _Work:
        old, new = yield from futures
        return (yield from _comparing(screen, old, new, new.newest, actor))

    start = session.head.tick if session.source.rerunning else 0  # another game is replayed
    end = session.head.tick + session.head.game.times.ticks(TRIAL_SECONDS)
    _begin(screen, f"Trying {branch}", work(), start, end)


def _restart(screen: Controls, line: CommandLine, text: str) -> None:
    from mmos_tui.analysis.diff.compare import compare

    head = line.session.head
    old, tick = head.timeline, head.tick
    line.session.forget_stop()

    def work() -> _Work:
        new = yield from line.session.source.restart(old, tick)
        ours = {each.episode: each for each in (old, *old.earlier_episodes())}
        pairs = [(ours[each.episode], each) for each in new.whole_run() if each.episode in ours]
        for pair in pairs or [(old, new)]:
            until = tick if pair[0] is old else NEVER
            one, other = ([Scan(head.game, each)] for each in pair)
            if until == tick or not (yield from compare(one, other)).same:
                break
        head.remember()
        head.move(until, pair[1])
        return (yield from _comparing(screen, *pair, until))

    _begin(screen, "Restarting the game", work(), 0, tick)


def _comparing(
    screen: Controls,
    first: Timeline,
    second: Timeline,
    until: int = NEVER,
    tried: int | None = None,
) -> _Work:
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
    comparison = yield from compare(scans[:1], scans[1:], until)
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
    return ComparisonSheet(screen.scene, comparison, (first, second), fates)
