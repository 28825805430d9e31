"""Reads a command as the app does, for a simulation that has no session of its own."""

from mmos_tui.debug.commands import changing, looking
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.change import Change
from mmos_tui.sources.live.runner import Runner
from mmos_tui.sources.live.source import LiveSource
from mmos_tui.world.world import World


def _try_next(line: CommandLine, text: str) -> Change:
    """With no past to fork, it applies to the actor's next decision."""
    if not text:
        raise UsageError
    *who, branch = text.split()
    return Change("try", changing.named_actor(line, who), branch)


_COMMANDS = (
    *(command for command in changing.COMMANDS if command.name != "changes"),
    *(command for command in looking.COMMANDS if command.name == "select"),
    Command("try", "[ACTOR] BRANCH", "", _try_next),
)


def read_command(
    text: str, runner: Runner, world: World, selected: int | None
) -> tuple[Change | None, int | None]:
    """Return the change that the text asks for, if any, and the actor now selected."""
    journal = Journal.begin(world, runner.engine.state.seed)
    timeline = journal.timelines_by_id[1]
    Recorder(journal, SegmentStore()).begin(timeline, runner.frame)
    session = Session(LiveSource(journal, runner.brain), timeline, runner.frame.tick)
    session.head.selected = selected
    reply = CommandLine(session, _COMMANDS).interpret(text)
    return reply if isinstance(reply, Change) else None, session.head.selected
