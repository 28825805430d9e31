"""Reads a command as the app does, for a simulation that has no session of its own."""

import shlex

from mmos_tui.debug.commands import changing, looking
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.history.timeline import Timeline
from mmos_tui.sources.live.runner import Runner
from mmos_tui.sources.live.source import LiveSource
from mmos_tui.world.world import World


class _Listener(LiveSource):
    """Notes the change that a command asks for, in place of making it."""

    wanted: str | None = None

    def change(self, timeline: Timeline, tick: int, text: str, fork: bool = False) -> Timeline:
        self.wanted = text
        return timeline


def _try_next(line: CommandLine, text: str) -> None:
    """With no past to fork, it applies to the actor's next decision."""
    if not text:
        raise UsageError
    *who, branch = text.split()
    line.session.change(shlex.join(["try", str(changing.named_actor(line, who)), branch]))


_COMMANDS = (
    *(command for command in changing.COMMANDS if command.name != "changes"),
    *(command for command in looking.COMMANDS if command.name == "select"),
    Command("try", "[ACTOR] BRANCH", "", _try_next),
)


def read_command(
    text: str, runner: Runner, world: World, selected: int | None
) -> tuple[str | None, int | None]:
    """Return the change in the form that the engine takes, and the actor now selected."""
    journal = Journal.begin(world, runner.engine.state.seed)
    timeline = journal.timelines_by_id[1]
    Recorder(journal, SegmentStore()).begin(timeline, runner.frame)
    listener = _Listener(journal, runner.brain)
    session = Session(listener, timeline, runner.frame.tick)
    session.head.selected = selected
    CommandLine(session, _COMMANDS).run(text)
    return listener.wanted, session.head.selected
