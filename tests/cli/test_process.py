"""What the `mmos` process passes on to a game, and how it uses memory."""

import json
import os
import subprocess
import sys

import pytest
import zstandard
from typer.testing import CliRunner

from mmos_tui.cli.main import app
from tests.support.feeds import SMALLEST, feed_recording
from tests.support.pty import MMOS, Terminal

NAMES = ("LANG", "LC_ALL", "LC_CTYPE", "OPENBLAS_NUM_THREADS")


@pytest.mark.parametrize(
    "chosen", [[], ["LANG=C.UTF-8", "OPENBLAS_NUM_THREADS=1"], ["LC_CTYPE=POSIX"]]
)
def test_a_started_game_gets_the_users_own_environment(tmp_path, chosen):
    clean = ["env", *(f"-u{name}" for name in NAMES), *chosen]
    script = f"env > {tmp_path}/$0; echo '{json.dumps(SMALLEST[0])}'; exec \"$@\""
    game = ["sh", "-c", script, "game"]
    with Terminal([*clean, "sh", "-c", script, "user", *MMOS, "feed", "--", *game]) as terminal:
        terminal.until("ended")
    users, games = (set((tmp_path / name).read_text().splitlines()) for name in ("user", "game"))
    assert games == users


def test_checking_many_episodes_does_not_hold_on_to_each(tmp_path):
    lines = ({"tick": n % 2, "id": 1, "x": n} for n in range(2000))
    code = """
import atexit, weakref
from mmos_tui.cli.main import main
from mmos_tui.history.format.packing import Unpacker

alive, counts, make = weakref.WeakSet(), [], Unpacker.__init__
Unpacker.__init__ = lambda self: make(self) or alive.add(self) or counts.append(len(alive))
atexit.register(lambda: print(len(counts), max(counts)))
main()
"""
    command = [sys.executable, "-c", code, "check", feed_recording(tmp_path / "run.mmos", lines)]
    made, most_alive = map(int, subprocess.check_output(command).split()[-2:])
    assert made >= 1000
    assert most_alive < 20


def test_running_out_of_memory_is_not_taken_for_damage(tmp_path, monkeypatch):
    class Starved:
        def decompress(self, data):
            raise zstandard.ZstdError(
                "zstd decompressor error: Allocation error : not enough memory"
            )

        def decompressobj(self):
            return self

    path = feed_recording(tmp_path / "run.mmos", SMALLEST)
    monkeypatch.setattr(zstandard, "ZstdDecompressor", Starved)
    result = CliRunner().invoke(app, ["check", os.fspath(path)])
    assert result.exit_code == 2
    assert result.stderr.startswith("mmos ran out of memory.")
