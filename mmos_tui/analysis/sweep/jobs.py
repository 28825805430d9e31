"""Runs many seeds on any executor. A job carries all that it needs, so no disk is shared."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import zstandard
from msgspec import Struct, msgpack
from msgspec.structs import asdict

from mmos_tui.analysis.trial import Question, Summary, Trial, deciding
from mmos_tui.model.errors import InputError
from mmos_tui.model.version import VERSION
from mmos_tui.sources.live.brains import BrainFault, UserBrain, run_brain_source
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.spec import WorldSpec
from mmos_tui.world.world import World

# Enough for a large cluster, and few enough that results are read while others are submitted.
_MOST_SUBMITTED = 2048
_PULSE_SECONDS = 0.1

# Called often, at points where it is safe to end the sweep by raising. A signal handler must not
# raise instead: it could leave the futures' locks held, and the executor could never shut down.
Pulse = Callable[[], object]


class Job(Struct, frozen=True):
    engine: str
    variant: int  # which of the worlds
    world: bytes
    seed: int
    question: Question
    brain: tuple[str, str] | None  # its path, for tracebacks, and its source


class Result(Struct, frozen=True):
    variant: int
    seed: int
    summary: Summary | None = None
    error: str | None = None  # why it has no summary
    failed_at: tuple[int, int | None] | None = None  # the last whole tick, and who was deciding

    def fields(self) -> dict[str, object]:
        """Every run has the same keys, whether or not it failed."""
        known = asdict(self.summary) if self.summary else {"seed": self.seed}
        return dict.fromkeys(Summary.__struct_fields__) | known | {"error": self.error}


def plan_jobs(
    worlds: Sequence[World], seeds: Sequence[int], question: Question, brain: UserBrain | None
) -> list[Job]:
    """Seed by seed, so that a sweep that is cut short still has runs to compare."""
    packed = [zstandard.compress(msgpack.encode(world.spec)) for world in worlds]
    source = (str(brain.path), brain.source) if brain else None
    return [
        Job(VERSION, variant, world, seed, question, source)
        for seed in seeds
        for variant, world in enumerate(packed)
    ]


def run_job(job: Job) -> Result:
    if job.engine != VERSION:
        raise InputError(f"The worker has mmos {VERSION}, and the sweep needs {job.engine}.")
    # Loaded afresh, so that no global carries over from whichever seed this worker ran last.
    brain = run_brain_source(job.brain[1], Path(job.brain[0])) if job.brain else None
    world = _unpacked(job.world, threading.get_ident())
    trial = Trial(Runner.start(world, job.seed, brain), job.question)
    try:
        while not trial.is_over:
            trial.step()
    except BrainFault as fault:
        return Result(job.variant, job.seed, None, str(fault), (trial.tick, deciding(fault)))
    return Result(job.variant, job.seed, trial.summary())


@lru_cache(maxsize=8)
def _unpacked(packed: bytes, thread: int) -> World:
    """Threads do not share a world, because its land keeps caches."""
    return World(msgpack.decode(zstandard.decompress(packed), type=WorldSpec))


def sweep(
    jobs: Sequence[Job],
    executor: Executor,
    pulse: Pulse = lambda: None,
    broken: type[Exception] = BrokenExecutor,
) -> Generator[Result, None, list[Job]]:
    """Yields each result as it comes. Returns the jobs that were lost if the executor broke."""
    running: dict[Future[Result], int] = {}
    lost: list[int] = []
    submitted = 0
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


def failure(job: Job, why: str) -> Result:
    return Result(job.variant, job.seed, error=why)
