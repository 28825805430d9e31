"""Runs many seeds on any executor. A job carries all that it needs, so no disk is shared."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import zstandard
from msgspec import Struct, msgpack

from mmos_tui.debug.analysis.trial import Question, Summary, Trial, deciding
from mmos_tui.debug.brains import BrainFault, UserBrain, run_brain_source
from mmos_tui.debug.runner import Runner
from mmos_tui.model.errors import InputError
from mmos_tui.model.version import VERSION
from mmos_tui.world.spec import WorldSpec
from mmos_tui.world.world import World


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


def sweep(jobs: Sequence[Job], executor: Executor) -> Generator[Result, None, list[Job]]:
    """Yields each result as it comes. Returns the jobs that were lost if the executor broke."""
    futures: dict[Future[Result], int] = {}
    with suppress(BrokenExecutor):
        for index, job in enumerate(jobs):
            futures[executor.submit(run_job, job)] = index
    lost = list(range(len(futures), len(jobs)))
    for future in as_completed(futures):
        job = jobs[futures[future]]
        if future.cancelled():
            yield failure(job, "The executor cancelled it.")
        elif (error := future.exception()) is None:
            yield future.result()
        elif isinstance(error, BrokenExecutor):
            lost.append(futures[future])
        else:
            yield failure(job, str(error) if isinstance(error, InputError) else repr(error))
    return [jobs[index] for index in sorted(lost)]


def failure(job: Job, why: str) -> Result:
    return Result(job.variant, job.seed, error=why)
