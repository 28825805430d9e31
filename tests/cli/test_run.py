import json
import resource
import shlex
import signal
import subprocess

import pytest

from mmos_tui.history.journal import Journal
from tests.support.headless import MMOS, brain_file, json_rows, mmos, mmos_json


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_summary_names_the_seed():
    assert mmos("run", "duel", "--for", "5s").stdout.startswith("Duel, seed 1: 00:05.0 (50 ticks)")
    assert mmos_json("run", "duel", "--for", "0", "--seed", 0)["seed"] == 0


def test_the_summary_the_events_and_the_recording_agree(here):
    run = ["run", "duel", "--for", "1m", "--seed", 5]
    count = ["--count", "low = kind == 'hit' and other.hp < 30"]
    summary = mmos_json(*run, *count, "--events", "e.jsonl", "--record", "a.mmos")
    printed = mmos(*run, "--events", "-").stdout
    assert printed == (here / "e.jsonl").read_text() == mmos("events", "a.mmos").stdout
    events = json_rows(printed)
    assert list(events[0])[:3] == ["tick", "seq", "kind"]
    assert summary["events"] == len(events)
    assert summary["outcomes"]["xp"] == sum(e["xp"] for e in events if e["kind"] == "kill") > 0
    assert summary["counts"]["low"] == sum(e["kind"] == "hit" and e["hp"] < 30 for e in events) > 0


def test_until_stops_on_that_tick_and_says_how_to_open_it(here):
    brain, rule = brain_file(here, "", "my brain.py"), "mobs.witch.name=old hag"
    flags = ["--seed", "3", "--rule", rule, "--brain", str(brain)]
    summary = mmos_json("run", "duel", *flags, "--until", "kind == 'kill'")
    assert (summary["match"]["kind"], summary["match"]["tick"]) == ("kill", summary["ticks"])
    moment = ["--paused", "--at", f"{summary['ticks']}t", "--select", "1"]
    assert shlex.split(summary["command"]) == ["mmos", "watch", "duel", *flags, *moment]


@pytest.mark.parametrize("command", [["run"], ["sweep", "--seeds", "1", "--jobs", "1"]])
@pytest.mark.parametrize("later", ["kind == 'kill'", "kind == 'decision'"])
def test_of_several_untils_the_earliest_match_wins(command, later):
    first = ["--until", "kind == 'login'"]
    alone = mmos_json(*command, "duel", *first)
    assert mmos_json(*command, "duel", *first, "--until", later) == alone
    assert mmos_json(*command, "duel", "--until", later, *first) == alone


def test_until_points_at_the_recording_if_there_is_one():
    result = mmos(
        "run", "duel", "--until", "kind == 'login'", "--record", "a.mmos", "--events", "-"
    )
    assert result.stderr.endswith("Open it with: mmos replay a.mmos --at 1t --select 1\n")
    assert {event["tick"] for event in json_rows(result.stdout)} == {1}


def test_until_that_never_matches_is_a_negative_answer():
    result = mmos("run", "duel", "--for", "3s", "--until", "kind == 'logout'")
    assert result.exit_code == 1
    assert result.stdout.endswith("--until never matched in 00:03.0.\n")


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--force", "--until", "("],
        ["--force", "--brain", "absent.py"],
        ["--force", "--events", "nowhere/e.jsonl"],
        ["--force", "--events", "."],
        ["--force", "--events", "./old.mmos"],
        ["--force", "--brain", "mine.py", "--events", "mine.py"],
    ],
)
def test_a_refused_run_touches_no_file(here, flags):
    brain_file(here, "")
    (here / "old.mmos").write_text("mine")
    before = {path: path.read_bytes() for path in here.iterdir()}
    result = mmos("run", "duel", "--events", "new.jsonl", "--record", "old.mmos", *flags)
    assert result.exit_code == 2
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_force_replaces(here):
    for name in ("a.mmos", "e.jsonl"):
        (here / name).write_text("old " * 9999)
    mmos("run", "duel", "--for", "1s", "--record", "a.mmos", "--events", "e.jsonl", "--force")
    assert mmos("events", "a.mmos").stdout == (here / "e.jsonl").read_text()


def test_what_a_brain_prints_goes_to_standard_error(here):
    brain = brain_file(here, "print('loading')\nbrain.add(lambda turn: print('thinking'))")
    result = mmos("run", "duel", "--for", "1s", "--brain", brain, "--json")
    assert json.loads(result.stdout)["ticks"] == 10
    assert result.stderr == "loading\nthinking\n"


def test_a_brains_fault_keeps_every_whole_tick(here):
    brain = brain_file(here, "@brain.add\ndef late(turn):\n    assert turn.tick < 50, 'too late'")
    result = mmos("run", "duel", "--brain", brain, "--record", "a.mmos", "--events", "e.jsonl")
    newest = Journal.open(here / "a.mmos").timeline().newest
    assert result.exit_code == 2
    assert f"on tick {newest + 1} " in result.stderr and "AssertionError: too late" in result.stderr
    assert result.stderr.endswith(f"--at {newest}t --select 1\n")
    assert mmos("events", "a.mmos").stdout == (here / "e.jsonl").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_everything_saved(here, number):
    body = f"import signal\nbrain.add(lambda turn: signal.raise_signal({number:d}))"
    words = ["run", "duel", "--for", "9h", "--brain", brain_file(here, body), "--record", "a.mmos"]
    done = subprocess.run(
        [*MMOS, *words, "--json"],
        capture_output=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    summary, journal = json.loads(done.stdout), Journal.open(here / "a.mmos")
    assert (done.returncode, done.stderr, summary["interrupted"]) == (128 + number, b"", True)
    assert (journal.timeline().newest, journal.warning) == (summary["ticks"], None)


@pytest.mark.parametrize("flag", ["--record", "--events"])
def test_a_full_disk_gets_one_line(flag):
    done = subprocess.run(
        [*MMOS, "run", "duel", "--for", "9h", flag, "out"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    assert done.returncode == 2
    assert done.stderr.startswith("Cannot write out: File too large.")
    assert done.stderr.count("\n") == 1
