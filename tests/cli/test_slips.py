import subprocess
import sys

import pytest

from mmos_tui import open_recording

MMOS = [sys.executable, "-m", "mmos_tui"]


def mmos(*words, cwd):
    return subprocess.run([*MMOS, *words], cwd=cwd, capture_output=True, text=True)


def test_a_closed_pipe_does_not_cut_a_recording_short(tmp_path):
    words = ["run", "archipelago", "--for", "1m", "--events", "-", "--record", "a.mmos"]
    with subprocess.Popen([*MMOS, *words], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
    assert (process.returncode, open_recording(tmp_path / "a.mmos").last_tick) == (0, 600)
    assert "is a recording. Open it with" in mmos("run", "a.mmos", cwd=tmp_path).stderr
    assert "none of that range" in mmos("events", "a.mmos", "--from", "5m", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--record", "--json"], "looks like a flag"),
        (["--until", 'branch == "combt"'], 'Did you mean "combat"'),
    ],
)
def test_a_slip_is_refused_before_any_file_is_made(tmp_path, words, message):
    result = mmos("run", "duel", *words, cwd=tmp_path)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_new_world_is_not_mistaken_for_a_shipped_one(tmp_path):
    assert "world check ./duel" in mmos("world", "new", "duel", cwd=tmp_path).stdout
