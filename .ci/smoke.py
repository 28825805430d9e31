"""Uses each library once, through the installed product. It writes into the current folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """\
world duel
size 80x23
title Smoke
caption Wide 龍 and accented é text
skip to kind == "kite"
key i escape r escape ? escape
:why-not rest
key escape
do run
wait 0.5
"""
# How each format begins.
SIGNATURES = {"cast": b'"version"', "gif": b"GIF89a", "mp4": b"ftyp", "png": b"PNG", "svg": b"<svg"}


def mmos(*words: str) -> str:
    print("mmos", *words, flush=True)
    command = [sys.executable, "-m", "mmos_tui", *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_worlds_and_recordings() -> None:
    assert "No problems" in mmos("world", "check", "archipelago", "--rule", "reach=2")
    mmos("run", "duel", "--for", "30s", "--record", "duel.mmos")
    mmos("verify", "duel.mmos")
    assert "kite" in mmos("events", "duel.mmos", "--where", 'kind == "kite" and me.hp > 0')


def check_tables() -> None:
    Path("a.csv").write_text("ID;Frame;x;y\n1;0;0,5;1\n1;1;1,5;1\n2;0;3;3\n", "utf-8")
    assert "2 ticks from 4 lines, with up to 2 actors" in mmos("import", "a.csv", "table.mmos")
    assert "3 rows" in mmos("table", "table.mmos", "a.parquet")
    assert "2 ticks" in mmos("import", "a.parquet", "again.mmos")


def check_the_state_folder() -> None:
    from mmos_tui.history.saved_runs import runs_folder

    assert runs_folder().is_relative_to(Path.cwd()), runs_folder()


def check_the_app_and_its_exports() -> None:
    Path("a.demo").write_text(SCRIPT, "utf-8")
    for suffix, signature in SIGNATURES.items():
        mmos("demo", "a.demo", f"a.{suffix}")
        assert signature in Path(f"a.{suffix}").read_bytes()[:16], suffix
    assert "Kite budget" in Path("a.svg").read_text("utf-8")


def check_sweeps() -> None:
    from distributed import LocalCluster

    words = "sweep", "duel", "--seeds", "1..2", "--for", "20s", "--vary", "reach=1,2"
    local = json.loads(mmos(*words, "--json", "--jobs", "1"))
    assert "reach" in mmos(*words, "--jobs", "1", "--plot", "sweep.png")
    assert SIGNATURES["png"] in Path("sweep.png").read_bytes()[:16]
    with LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster:
        assert json.loads(mmos(*words, "--json", "--scheduler", cluster.scheduler_address)) == local


if __name__ == "__main__":
    os.environ["XDG_STATE_HOME"] = str(Path("state").resolve())
    check_worlds_and_recordings()
    check_tables()
    check_the_state_folder()
    check_the_app_and_its_exports()
    check_sweeps()
    print("The smoke test passed.")
