"""A run that Python code steps."""

import os
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from mmos_tui.analysis.sweep.seeds import checked_seed
from mmos_tui.analysis.trial import Question, Trial
from mmos_tui.api.commands import read_command
from mmos_tui.api.values import (
    Record,
    check_world,
    checked_condition,
    event_records,
    record_of,
    ticks_of,
)
from mmos_tui.game.builtin.game import BuiltInGame
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.errors import InputError
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.text import printable
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.engine import Engine
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sources.live.brains import UserBrain, check_params, digest_of, load_brain
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.world import World

FilePath = str | os.PathLike[str]

_NO_SOURCE = "# This brain was handed to Simulation as an object, so its source is not stored.\n"


class Simulation:
    """A world at tick 0. It gives the same events as `mmos run` with the same seed.

    `brain` is a `Brain`, or the path of a brain file. With `record`, the run is also written to
    that file, which is complete whenever a method has returned. `force` replaces an existing one.
    """

    def __init__(
        self,
        world: World,
        seed: int | None = None,
        *,
        brain: Brain | FilePath | None = None,
        mob_brain: MobBrain | None = None,
        record: FilePath | None = None,
        force: bool = False,
    ) -> None:
        check_world(world)
        user = _users_brain(brain, mob_brain)
        check_params(world, user)
        seed = world.spec.seed if seed is None else checked_seed(seed)
        # A recording has to say that a user's brain decided, or a replay would rerun the wrong one.
        engine = Engine.start(world, seed, user.digest if user and record else None)
        self._begin(world, Runner(engine, user, is_watched=False), record, force)

    @classmethod
    def from_recording(
        cls,
        path: FilePath,
        at: int | str | None = None,
        *,
        brain: Brain | FilePath | None = None,
        mob_brain: MobBrain | None = None,
        timeline: int | None = None,
        record: FilePath | None = None,
        force: bool = False,
    ) -> Self:
        """Carry on from a moment of a recording: a time, a bookmark's name, or else its end.

        With the brain that made the recording, the same events follow. The file is not changed.
        """
        user, journal = _users_brain(brain, mob_brain), Journal.open(Path(path))
        if journal.header.is_feed:
            raise InputError(printable(f"{path} was fed by another game, which mmos cannot run."))
        marks = journal.view.bookmarks if journal.view else ()
        if mark := next((mark for mark in marks if mark.name == at), None):
            at, timeline = mark.tick, timeline or mark.timeline
        past = journal.timeline(timeline)
        tick = past.newest if at is None else ticks_of(at)
        frame = past.frame(tick)
        if frame.setup.brain and user is None:
            raise InputError(
                "A user's brain decided in this recording. Pass it as brain=, or pass Brain() to "
                "carry on with the built-in one."
            )
        engine = Engine.restore(journal.world, journal.seed, frame, past.next_seq(tick))
        simulation, runner = cls.__new__(cls), Runner(engine, user, is_watched=False)
        simulation._begin(journal.world, runner, record, force)
        if journal.view and frame.actor(journal.view.selected):
            simulation._selected = journal.view.selected
        if note := journal.note_on_rules(frame):
            warnings.warn(note, stacklevel=2)
        if record:
            with simulation._saving():
                runner.note_what_is_in_force()
        return simulation

    def _begin(self, world: World, runner: Runner, record: FilePath | None, force: bool) -> None:
        self._world, self._game, self._runner = world, BuiltInGame(world), runner
        self._selected = self._game.opening_actor(runner.frame)
        if runner.brain and (warning := runner.brain.warning(runner.world)):
            warnings.warn(warning, stacklevel=3)
        if record is None:
            return
        path = Path(record)
        check_suffix(path, ".mmos")
        if path.is_file() and not force:
            raise InputError(printable(f"{path} exists. Pass force=True to replace it."))
        journal = Journal.begin(world, self.seed)
        self._warnings: list[str] = []
        store = SegmentStore(Segment.create(path, force))
        recorder = Recorder(journal, store, tell=self._warnings.append)
        weakref.finalize(self, recorder.close)
        with self._saving():
            recorder.begin(journal.timelines_by_id[1], runner.frame, runner.engine.state.next_seq)
            runner.record_to(recorder)

    @property
    def seed(self) -> int:
        return self._runner.engine.state.seed

    @property
    def tick(self) -> int:
        """The last tick that has run."""
        return self._runner.frame.tick

    def step(self) -> list[Record]:
        """Run one tick, and return its events. If a branch raises, the tick has not begun."""
        with self._saving():
            return event_records(self._runner.step().events)

    def run(self, duration: int | str, *, until: str | None = None) -> list[Record]:
        """Run that many ticks, or a time such as "10m", and return the events.

        With `until`, an expression, it stops after the first tick on which an event matches.
        """
        endings = () if until is None else (checked_condition(until, self._game).text,)
        trial = Trial(self._runner, Question(self.tick + ticks_of(duration), endings))
        events = []
        with self._saving():
            while not trial.is_over:
                events += event_records(trial.step())
        return events

    def command(self, text: str) -> list[Record]:
        """Change the world as the app's command line does, and return the change's events.

        An example is `"spawn witch 5 5"`. If it raises InputError, nothing has changed.
        """
        if not isinstance(text, str):
            raise TypeError(f'a command is text, such as "spawn witch 5 5", not {text!r}')
        change, self._selected = read_command(text, self._runner, self._world, self._selected)
        with self._saving():
            return event_records(self._runner.command(change).events) if change else []

    def frame(self) -> Record:
        """The state after the last tick, as `mmos state` prints it."""
        return record_of(self._game.state(self._runner.frame))

    def close(self) -> None:
        """Stop recording, so that another run may write the file. Leaving `with` does this."""
        if recorder := self._runner.recorder:
            recorder.close()
            self._runner.recorder = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """Put what the block records on disk, however it ends."""
        try:
            yield
        finally:
            if recorder := self._runner.recorder:
                recorder.flush()
                while self._warnings:
                    warnings.warn(self._warnings.pop(0), stacklevel=4)


def _users_brain(brain: object, mob_brain: object) -> UserBrain | None:
    if not isinstance(mob_brain, MobBrain | None):
        raise TypeError(f"mob_brain must be a MobBrain, not a {type(mob_brain).__name__}")
    if isinstance(brain, str | os.PathLike):
        if mob_brain:
            raise TypeError("give mob_brain in the brain's file, or give both as objects")
        return load_brain(Path(brain))
    if not isinstance(brain, Brain | None):
        raise TypeError(f"brain must be a Brain or a file's path, not a {type(brain).__name__}")
    if brain is None and mob_brain is None:
        return None
    both = brain or Brain(), mob_brain or MobBrain()
    return UserBrain(Path("FILE.py"), _NO_SOURCE, *both, digest_of(_NO_SOURCE))
