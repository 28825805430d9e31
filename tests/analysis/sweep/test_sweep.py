import subprocess
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from mmos_tui.analysis.sweep.jobs import plan_jobs, run_job, sweep
from mmos_tui.analysis.sweep.pools import sweep_here
from mmos_tui.analysis.sweep.seeds import parse_seeds
from mmos_tui.analysis.sweep.spread import interval, overviews
from mmos_tui.analysis.trial import Question, read_question
from mmos_tui.model.errors import InputError
from mmos_tui.sources.live.own_modules import SourceFile
from mmos_tui.world.file.load import load_world
from tests.support.headless import Tape, brain_of

COUNTS_IN_A_GLOBAL = """
    calls = 0
    @brain.add
    def second(turn):
        global calls
        calls += 1
        return Intent("sulk", [idle(2)]) if calls == 2 else None
"""


def jobs(seeds, brain=None, ticks=300, rules=({},)):
    setups = [(load_world("duel", own), brain) for own in rules]
    return plan_jobs(setups, seeds, Question(ticks, (), (("hits", "kind == 'hit'"),)))


def in_order(results):
    return sorted(results, key=lambda result: (result.seed, result.variant))


def test_every_executor_gives_the_same_results():
    planned = jobs(range(4), brain_of(COUNTS_IN_A_GLOBAL))
    alone = [run_job(job) for job in planned]
    assert all(result.summary.intents["sulk"] == 1 for result in alone)
    assert in_order(sweep_here(planned, 2)) == alone
    with ThreadPoolExecutor(3) as threads:
        assert in_order(sweep(planned, threads)) == alone


def test_outcomes_agree_with_the_last_frame():
    world = load_world("frontier")
    [job] = plan_jobs([(world, None)], [3], Question(1500))
    outcomes, everyone = run_job(job).summary.outcomes, Tape(world, seed=3).run(1500).runner.frame
    total = {
        name: sum(getattr(me, name) for me in everyone.adventurers())
        for name in ("kills", "deaths", "timeouts", "decisions")
    }
    assert total["kills"] == outcomes["kills"] + outcomes["pvp_kills"] > 0
    assert total["deaths"] == outcomes["deaths"] > 0
    assert (total["timeouts"], total["decisions"]) == (outcomes["timeouts"], outcomes["decisions"])


@pytest.mark.parametrize(
    ("crash", "error"), [("1 / 0", "ZeroDivisionError"), ("os._exit(9)", "Its process died.")]
)
def test_one_seeds_crash_costs_only_its_own_result(crash, error):
    planned = jobs(range(7))
    source = brain_of(f"import os\n@brain.add\ndef crash(turn):\n    {crash}").source
    planned[2] = replace(planned[2], brain=SourceFile("mine.py", source))
    results = in_order(sweep_here(planned, 2))
    assert [result.seed for result in results if result.summary] == [0, 1, 3, 4, 5, 6]
    assert error in results[2].error


def test_more_jobs_than_are_submitted_at_once(monkeypatch):
    monkeypatch.setattr("mmos_tui.analysis.sweep.jobs._MOST_SUBMITTED", 2)
    assert [result.seed for result in in_order(sweep_here(jobs(range(7)), 2))] == [*range(7)]


def test_a_worker_of_another_version_refuses():
    with ThreadPoolExecutor(1) as thread:
        [result] = sweep([replace(jobs([1])[0], engine="9.9")], thread)
    assert "the sweep needs 9.9" in result.error


def test_a_change_is_paired_seed_by_seed_and_knows_which_way_is_better():
    planned = jobs(range(3), ticks=600, rules=({}, {"mobs.witch.damage": 500}))
    results = [run_job(job) for job in planned][1:]  # seed 0 has lost its partner
    gentle, deadly = overviews(results, 2)
    assert (gentle.runs, deadly.runs, gentle.outcomes["xp"].change) == (2, 3, None)
    xp, deaths = deadly.outcomes["xp"].change, deadly.outcomes["deaths"].change
    assert (xp.lower, xp.worse, xp.better) == (2, 2, 0)
    assert (deaths.higher, deaths.worse, deaths.better) == (2, 2, 0)
    assert deadly.counts["hits"].change.better is None


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (100, 1.984)])
def test_the_interval_is_students(count, t):
    low, high = interval([-1, 1] * (count // 2))
    assert -low == high == pytest.approx(t / (count - 1) ** 0.5, rel=5e-4)


def test_one_seed_has_no_interval():
    assert interval([3]) is None


def test_seeds():
    assert parse_seeds("3..5, 9,4,0") == [3, 4, 5, 9, 0]


@pytest.mark.parametrize("text", ["", "5..1", "-1", "1..", "1...3", "1.5", "0..100000", "9" * 20])
def test_bad_seeds(text):
    with pytest.raises(InputError, match="seed"):
        parse_seeds(text)


@pytest.mark.parametrize("flags", [['kind=="hit"'], ["hp<=3"], ["=1"], ["a="], ["a=1", "a=2"]])
def test_bad_counts(flags):
    with pytest.raises(InputError, match="--count"):
        read_question(1, (), flags, game=Tape().journal.game, has_brain=False, warn=print)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_needs_no_main_guard(method, tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, mmos_tui\n"
        f"multiprocessing.set_start_method({method!r})\n"
        "runs = mmos_tui.sweep(mmos_tui.load_world('duel'), [1, 2], 50)\n"
        "print([(run.ticks, run.error) for run in runs])\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[(50, None), (50, None)]\n", "")


def test_an_interrupted_sweep_cancels_its_jobs_on_a_borrowed_executor():
    class Idle(Executor):
        def submit(self, function, job):
            submitted.append(Future())
            return submitted[-1]

    def pulse():
        if submitted:
            raise KeyboardInterrupt

    submitted = []
    with pytest.raises(KeyboardInterrupt):
        next(sweep(jobs(range(3)), Idle(), pulse, is_borrowed=True))
    assert [future.cancelled() for future in submitted] == [True] * 3
