"""Many seeds, run from Python on an executor of the caller's."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from itertools import islice
from pathlib import Path

from mmos_tui.analysis.sweep import jobs as jobs
from mmos_tui.analysis.sweep.measures import Measure
from mmos_tui.analysis.sweep.pools import core_count, sweep_here
from mmos_tui.analysis.sweep.seeds import MAX_SEEDS, checked_seed
from mmos_tui.analysis.trial import Question
from mmos_tui.api.values import Record, check_world, record_of, ticks_of
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.model.errors import InputError
from mmos_tui.query.expressions import Condition
from mmos_tui.sources.live.brains import check_params, load_brain
from mmos_tui.world.world import World


def sweep(
    world: World,
    seeds: Iterable[int],
    duration: int | str,
    *,
    until: str | None = None,
    counts: Mapping[str, str] | None = None,
    measures: Mapping[str, str] | None = None,
    brain: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
) -> list[Record]:
    """Return one record for each seed, in their order. With no executor it uses every core.

    `counts` holds conditions by name, and `measures` texts such as `mean(fight.seconds)`.
    `brain` is a file, since its text has to travel to the workers.
    """
    check_world(world)
    chosen = [checked_seed(seed) for seed in islice(seeds, MAX_SEEDS + 1)]
    if len(chosen) > MAX_SEEDS:
        raise InputError(f"A sweep can have at most {MAX_SEEDS:,} seeds.")
    question = Question(
        ticks_of(duration),
        () if until is None else (Condition(until, BUILT_IN).text,),
        tuple((name, Condition(text, BUILT_IN).text) for name, text in (counts or {}).items()),
        tuple((measures or {}).items()),
    )
    for _, text in question.measures:
        Measure(text, BUILT_IN)  # so that a mistake is raised here, and not in every run
    user_brain = load_brain(Path(brain)) if brain else None
    check_params(world, user_brain)
    planned = jobs.plan_jobs([(world, user_brain)], list(dict.fromkeys(chosen)), question)
    results = {job.seed: jobs.failure(job, "The executor broke.") for job in planned}
    if executor:
        stream: Iterable[jobs.Result] = jobs.sweep(planned, executor, is_borrowed=True)
    else:
        stream = sweep_here(planned, core_count())
    results |= {result.seed: result for result in stream}
    return [record_of(results[seed].fields(question)) for seed in chosen]
