import os
import subprocess
import sys
from pathlib import Path

import pytest

from mmos_tui.model.version import VERSION
from tests.support.headless import MMOS, mmos


def test_version():
    assert mmos("--version").stdout == f"mmos {VERSION}\n"


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from mmos_tui.cli.main import app; app(['--help'], standalone_mode=False);"
        "print({'numpy', 'tcod', 'textual', 'rich', 'msgspec', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["rn"], "Did you mean 'run'"),
        (["run"], "WORLD"),
        (["run", "[red]\x1b[2J"], 'called "[red]\ufffd[2J"'),
        (["run", "duel", "--for", "soon"], '--for: "soon" is not a time'),
        (["run", "duel", "--seed", "x"], "--seed"),
        (["run", "duel", "--seed", "-1"], "A seed is a whole number"),
        (["run", "duel", "--rule", "logout_chanse=0"], "logout_chance"),
        (["run", "duel", "--until", "knd == 1"], '--until: There is no field "knd"'),
        (["run", "duel", "--until", ""], "An expression is needed"),
        (["run", "duel", "--brain", "absent.py"], "Cannot read absent.py"),
        (["run", "duel", "--record", "-"], "cannot be piped"),
        (["events", __file__], "is not an mmos recording"),
        (["state", "absent.mmos"], "Cannot read absent.mmos"),
        (["sweep", "duel", "--json", "--csv"], "not both"),
        (["sweep", "duel", "--scheduler", "tcp://127.0.0.1:x"], "Cannot reach a Dask scheduler"),
        (["sweep", "duel", "--jobs", "0"], "--jobs"),
        (["sweep", "duel", "--vary", "logout_chance"], "NAME=A,B,C"),
        (["sweep", "duel", "--vary", "logout_chance=0,7"], "--vary logout_chance: "),
        (["sweep", "duel", "--vary", "reach=1,2", "--rule", "rest_time=x"], "--rule rest_time: "),
        (["sweep", "duel", "--vary", "reach=1", "--vary", "reach=2"], "reach"),
    ],
)
def test_bad_input_gets_its_cause_and_status_2(words, cause):
    result = mmos(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("words", "status"), [(["--events", "-"], 0), (["--until", "tick < 0"], 1)]
)
def test_a_closed_pipe_is_quiet_and_keeps_a_negative_answer(words, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*MMOS, "run", "duel", *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["--version"]])
def test_output_to_a_full_disk_gets_one_line(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*MMOS, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Cannot carry on: No space left on device.\n")


def test_a_trace_can_be_read_in_an_ascii_locale(tmp_path):
    for seed in (1, 2):
        mmos("run", "duel", "--for", "2m", "--seed", seed, "--record", tmp_path / f"{seed}.mmos")
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*MMOS, "diff", *tmp_path.iterdir()], capture_output=True, env=env)
    assert b"x logout  " in done.stdout and b"?" not in done.stdout
