"""A run that Python code steps."""

from mmos_tui.analysis.sweep.seeds import checked_seed
from mmos_tui.analysis.trial import Question, Trial
from mmos_tui.api.values import Record, check_world, event_records, record_of, ticks_of
from mmos_tui.game.builtin.game import BuiltInGame
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.world import World


class Simulation:
    """A world at tick 0. It gives the same events as `mmos run` with the same seed."""

    def __init__(
        self, world: World, seed: int | None = None, *, brain: Brain | None = None
    ) -> None:
        check_world(world)
        if not isinstance(brain, Brain | None):
            raise TypeError(f"brain must be a Brain, not a {type(brain).__name__}")
        self._seed = world.spec.seed if seed is None else checked_seed(seed)
        self._game = BuiltInGame(world)
        self._runner = Runner.start(world, self._seed)
        if brain:
            self._runner.engine.brain = brain

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def tick(self) -> int:
        """The last tick that has run."""
        return self._runner.frame.tick

    def step(self) -> list[Record]:
        """Run one tick, and return its events. If a branch raises, the tick has not begun."""
        return event_records(self._runner.step().events)

    def run(self, duration: int | str, *, until: str | None = None) -> list[Record]:
        """Run that many ticks, or a time such as "10m", and return the events.

        With `until`, an expression, it stops after the first tick on which an event matches.
        """
        endings = () if until is None else (until,)
        trial = Trial(self._runner, Question(self.tick + ticks_of(duration), endings))
        events = []
        while not trial.is_over:
            events += event_records(trial.step())
        return events

    def frame(self) -> Record:
        """The state after the last tick, as `mmos state` prints it."""
        return record_of(self._game.state(self._runner.frame))
