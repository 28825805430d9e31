"""A session with its command line, on a virtual clock."""

from functools import cache

from mmos_tui.debug import run_until
from mmos_tui.debug.commands.all import COMMANDS
from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.why import Answer
from mmos_tui.sources.opening import live_session
from mmos_tui.world.file.load import load_world

shipped = cache(load_world)


class Debugger:
    def __init__(self, session):
        self.session, self.head = session, session.head
        self.line = CommandLine(session, COMMANDS)

    @staticmethod
    def on(world="duel", brain=None, **options):
        world = shipped(world) if isinstance(world, str) else world
        return Debugger(live_session(world, brain=brain, **options))

    def __call__(self, *lines):
        for line in lines:
            reply = self.line.run(line)
            self.settle()
        return str(reply) if isinstance(reply, Answer) else reply

    def settle(self):
        for _ in range(20):
            if self.session.task is None:
                return
            self.session.advance(0)
        raise AssertionError(f"{self.session.task.label} does not end")

    def to_hit(self, backwards=False):
        run_until.to_breakpoint(self.session, backwards)
        self.settle()
        return self.session.hit

    def to_decision(self, backwards=False):
        run_until.to_decision(self.session, backwards)
        self.settle()

    def events(self, *kinds):
        return list(self.head.timeline.events(kinds=kinds or None))

    @property
    def said(self):
        return self.session.notice.text if self.session.notice else ""
