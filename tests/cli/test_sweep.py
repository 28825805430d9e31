import csv
import json
import os
import signal
import subprocess
from statistics import fmean

import pytest
from distributed import Event, LocalCluster

from tests.support.headless import MMOS, brain_file, mmos, mmos_json

SWEEP = ["sweep", "duel", "--seeds", "1..3", "--for", "40s"]
VARY = ["--vary", "mobs.witch.kite_budget=2.5,0"]
COUNT = ["--count", "kills=kind == 'kite'"]


def test_each_run_is_what_mmos_run_gives():
    found = mmos_json(*SWEEP, *VARY, *COUNT)
    assert [(run["seed"], run["value"]) for run in found["runs"]][:3] == [
        (1, 2.5),
        (1, 0),
        (2, 2.5),
    ]
    rule = ["--rule", "mobs.witch.kite_budget=0"]
    alone = mmos_json("run", "duel", "--for", "40s", "--seed", 3, *rule, *COUNT)
    for key in ("events", "outcomes", "intents", "counts"):
        assert found["runs"][-1][key] == alone[key]
    kited = [run["counts"]["kills"] for run in found["runs"] if run["value"]]
    assert found["summary"][0]["counts"]["kills"]["mean"] == pytest.approx(fmean(kited))


def test_the_table_says_how_many_seeds_got_worse():
    lines = mmos(*SWEEP, "--vary", "mobs.witch.damage=3,500").stdout.splitlines()
    row = next(index for index, line in enumerate(lines) if line.startswith("deaths"))
    assert lines[row + 1].endswith("0 better, 3 worse")


def test_until_lists_each_match_with_its_command():
    result = mmos(
        *SWEEP, *VARY, "--until", "kind == 'kite' and phase == 'exhausted' and actor == 2"
    )
    assert result.exit_code == 0
    assert "mmos watch duel --seed 3 --rule mobs.witch.kite_budget=2.5 --paused" in result.stdout
    assert "--until matched in 0 of 3 seeds with mobs.witch.kite_budget=0." in result.stdout
    assert mmos(*SWEEP, "--until", "kind == 'logout'").exit_code == 1


def test_csv_keeps_text_as_text():
    result = mmos(*SWEEP, *COUNT, "--csv", "--vary", 'mobs.witch.name="=1+1, too",@hag,crone')
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [row["value"] for row in rows] == ["'=1+1, too", "'@hag", "crone"] * 3
    assert int(rows[0]["count_kills"]) > int(rows[0]["kills"])


def test_a_value_may_be_a_list():
    found = mmos_json(*SWEEP, "--vary", "spawners.0.levels=[1, 1],[2,3]")
    assert [each["value"] for each in found["summary"]] == [[1, 1], [2, 3]]


@pytest.mark.parametrize("form", [[], ["--csv"], ["--json"]])
def test_a_failed_run_is_reported_beside_the_others(tmp_path, form):
    body = "@brain.add\ndef picky(turn):\n    assert turn.rules.rest_time == 1, 'no'"
    result = mmos(*SWEEP, "--vary", "rest_time=2,1", "--brain", brain_file(tmp_path, body), *form)
    assert result.exit_code == 2
    assert "Seed 3 with rest_time=2 failed" in result.stderr and "--at 1t" in result.stderr
    assert "failed" in result.stdout and "xp" in result.stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_results_so_far_and_leaves_no_worker(tmp_path, number):
    body = "brain.add(lambda turn: print('started', flush=True) if turn.tick == 2 else None)"
    words = ["--seeds", "1..9999", "--jobs", "1", "--brain", brain_file(tmp_path, body), "--json"]
    with subprocess.Popen(
        [*MMOS, "sweep", "duel", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        for _ in range(4):
            assert process.stderr.readline() == "started\n"
        os.killpg(process.pid, number)
        # A worker that lived on would hold these pipes open.
        try:
            printed, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    found = json.loads(printed)
    assert (process.returncode, found["interrupted"]) == (128 + number, True)
    assert found["runs"] and all(run["error"] is None for run in found["runs"])
    assert "Stopped after" in errors and "Traceback" not in errors


def test_a_dask_cluster_gives_the_same_results_without_the_files(tmp_path, monkeypatch):
    body = "brain.add(lambda turn: Intent('nap', [idle(1)]) if turn.chance('nap', 0.5) else None)"
    words = ["sweep", "mine.toml", "--seeds", "1..4", "--for", "30", "--brain", "mine.py", *VARY]
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path / "dask",
    ) as cluster:
        monkeypatch.chdir(tmp_path)  # where the workers are not
        mmos("world", "new", "mine.toml")
        brain_file(tmp_path, body)
        remote = mmos(*words, "--json", "--scheduler", cluster.scheduler_address)
    assert remote.exit_code == 0 and "nap" in remote.stdout
    assert remote.stdout == mmos(*words, "--json").stdout


def test_ctrl_c_stops_the_jobs_on_a_dask_cluster(tmp_path):
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=tmp_path / "dask",
        ) as cluster,
        cluster.get_client() as client,
    ):
        body = "from distributed import Event\nEvent('started').set()"
        brain = brain_file(tmp_path, f"import sys\nif 'sweep' not in sys.argv:\n    exec({body!r})")
        words = ["--for", "9999h", "--brain", brain, "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(
            [*MMOS, "sweep", "duel", *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                assert Event("started", client).wait(60)
                process.send_signal(signal.SIGINT)
                errors = process.communicate(timeout=60)[1]
            finally:
                process.kill()
        assert (process.returncode, errors) == (130, "Stopped after 0 of 20 runs.\n")
        # The worker has one thread, so this runs only if that thread has been set free.
        assert client.submit(abs, -1).result(timeout=60) == 1
