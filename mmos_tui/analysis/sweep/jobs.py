"""Runs many seeds on any executor. A job carries all that it needs, so no disk is shared."""

import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import zstandard
from msgspec import Struct, msgpack
from msgspec.structs import asdict

from mmos_tui.analysis.sweep.measures import take_measures
from mmos_tui.analysis.trial import Question, Summary, Trial, deciding
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.errors import InputError
from mmos_tui.model.version import VERSION
from mmos_tui.sources.live.brains import BrainFault, UserBrain, run_brain_source
from mmos_tui.sources.live.own_modules import OwnModules, SourceFile
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.spec import WorldSpec
from mmos_tui.world.world import World

MAX_RUNS = 1_000_000
# Enough for a large cluster, and few enough that results are read while others are submitted.
_MOST_SUBMITTED = 2048
_PULSE_SECONDS = 0.1

# Called often, at points where it is safe to end the sweep by raising. A signal handler must not
# raise instead: it could leave the futures' locks held, and the executor could never shut down.
Pulse = Callable[[], object]


class Job(Struct, frozen=True):
    """One run of a sweep."""

    engine: str
    variant: int  # which of the setups
    world: bytes
    seed: int
    question: Question
    brain: SourceFile | None
    modules: dict[str, SourceFile] = {}  # the brain's own


class Result(Struct, frozen=True):
    """What one job came to."""

    variant: int
    seed: int
    summary: Summary | None = None
    error: str | None = None  # why it has no summary
    failed_at: tuple[int, int | None] | None = None  # the last whole tick, and who was deciding
    measures: dict[str, float | None] = {}

    def fields(self, question: Question) -> dict[str, object]:
        """Every run of a sweep has the same keys, whether or not it failed."""
        fields = dict.fromkeys(Summary.__struct_fields__)
        fields |= asdict(self.summary) if self.summary else {"seed": self.seed}
        if question.measures:
            fields["measures"] = self.measures or None
        return fields | {"error": self.error}


def plan_jobs(
    setups: Sequence[tuple[World, UserBrain | None]], seeds: Sequence[int], question: Question
) -> list[Job]:
    """The jobs go seed by seed, so that a sweep that is cut short still has runs to compare."""
    if len(setups) * len(seeds) > MAX_RUNS:
        raise InputError(f"A sweep can have at most {MAX_RUNS:,} runs, counting seeds and values.")
    worlds = [zstandard.compress(msgpack.encode(world.spec)) for world, _ in setups]
    brains = [
        (SourceFile(str(brain.path), brain.source), brain.own_sources) if brain else (None, {})
        for _, brain in setups
    ]
    return [
        Job(VERSION, variant, world, seed, question, *brains[variant])
        for seed in seeds
        for variant, world in enumerate(worlds)
    ]


def run_job(job: Job) -> Result:
    if job.engine != VERSION:
        raise InputError(f"The worker has mmos {VERSION}, and the sweep needs {job.engine}.")
    # Loaded afresh, so that no global carries over from whichever seed this worker ran last.
    brain = None
    if job.brain:
        path = Path(job.brain.path)
        brain = run_brain_source(job.brain.text, path, OwnModules(path.parent, job.modules))
    world = _unpacked(job.world, threading.get_ident())
    # A measure is taken from a recording of the run, which is never saved.
    measures = dict(job.question.measures)
    recorder = Recorder(Journal.begin(world, job.seed), SegmentStore()) if measures else None
    trial = Trial(Runner.start(world, job.seed, brain, recorder), job.question)
    is_cancelled = _cancellation()
    try:
        while not trial.is_over:
            trial.step()
            if is_cancelled():
                return failure(job, "It was cancelled.")
    except BrainFault as fault:
        return Result(job.variant, job.seed, None, str(fault), (trial.tick, deciding(fault)))
    taken = take_measures(measures, recorder.journal) if recorder else {}
    return Result(job.variant, job.seed, trial.summary(), measures=taken)


def _cancellation() -> Callable[[], bool]:
    """Return a test of whether nobody wants this job's result any more.

    Dask cannot stop a task that has begun. It only marks the task, so the job has to look.
    """
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError, KeyError):  # this thread is not running a task of Dask's
            worker = distributed.get_worker()
            task = worker.state.tasks[worker.get_current_task()]
            return lambda: task.state == "cancelled"
    return lambda: False


@lru_cache(maxsize=8)
def _unpacked(packed: bytes, thread: int) -> World:
    """Threads do not share a world, because its land keeps caches."""
    return World(msgpack.decode(zstandard.decompress(packed), type=WorldSpec))


def sweep(
    jobs: Sequence[Job],
    executor: Executor,
    pulse: Pulse = lambda: None,
    broken: type[Exception] = BrokenExecutor,
    is_borrowed: bool = False,
) -> Generator[Result, None, list[Job]]:
    """Yields each result as it comes. Returns the jobs that were lost if the executor broke.

    A borrowed executor lives on, so its jobs are cancelled if the sweep is cut short.
    """
    running: dict[Future[Result], int] = {}
    lost: list[int] = []
    submitted = 0
    try:
        while True:
            pulse()
            with suppress(broken):
                while submitted < len(jobs) and len(running) < _MOST_SUBMITTED:
                    running[executor.submit(run_job, jobs[submitted])] = submitted
                    submitted += 1
            if not running:
                return [*(jobs[index] for index in sorted(lost)), *jobs[submitted:]]
            for future in wait(running, _PULSE_SECONDS, FIRST_COMPLETED).done:
                index = running.pop(future)
                if future.cancelled() or isinstance(error := future.exception(), broken):
                    lost.append(index)
                elif error is None:
                    yield future.result()
                else:
                    why = str(error) if isinstance(error, InputError) else repr(error)
                    yield failure(jobs[index], why)
    finally:
        if is_borrowed:
            # The last goes first, so that none starts in the place of one that was cancelled.
            for future in reversed(running):
                future.cancel()


def failure(job: Job, why: str) -> Result:
    return Result(job.variant, job.seed, error=why)
