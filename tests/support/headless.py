"""Recordings, brains and commands for the tests of what has no screen."""

import json
import sys
from pathlib import Path
from textwrap import dedent

from typer.testing import CliRunner

from mmos_tui.cli.main import app
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.change import Change
from mmos_tui.sources.live.brains import run_brain_source
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.file.load import load_world

DOCS = Path(__file__).parents[2] / "docs"
MMOS = [sys.executable, "-m", "mmos_tui"]

_PRELUDE = "from mmos_tui import *\nbrain = Brain()\n"


def mmos(*words):
    """Runs the command in this process."""
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def mmos_json(*words):
    return json.loads(mmos(*words, "--json").stdout)


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def brain_of(body):
    return run_brain_source(_PRELUDE + dedent(body), Path("mine.py"))


def brain_file(folder, body, name="mine.py"):
    (folder / name).write_text(_PRELUDE + dedent(body), encoding="utf-8")
    return folder / name


def finish(work):
    """The result of a generator."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


class Tape:
    """A run that is being recorded, in memory unless it has a path."""

    def __init__(self, world="duel", rules=None, *, seed=1, brain=None, path=None):
        world = load_world(world, rules) if isinstance(world, str) else world
        self.journal = Journal.begin(world, seed)
        self.recorder = Recorder(self.journal, SegmentStore(path and Segment.create(path)))
        self.runner = Runner.start(world, seed, brain, self.recorder)

    @property
    def timeline(self):
        return self.journal.timeline()

    def run(self, ticks):
        for _ in range(ticks):
            self.runner.step()
        self.recorder.flush()
        return self

    def command(self, text):
        self.runner.command(Change.read(text))
        self.recorder.flush()
        return self

    def reload(self, brain):
        self.runner.use(brain)
        return self.command(f"brain {brain.digest}")

    def fork(self, tick, text):
        timeline = self.timeline
        self.runner = Runner.restore(self.journal, timeline, tick, self.runner.brain)
        self.recorder.fork(timeline, self.runner.frame, timeline.next_seq(tick), text)
        self.runner.record_to(self.recorder)
        return self.command(text)
