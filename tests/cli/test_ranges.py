"""`--from` and `--to` on the commands that sum up a run."""

import json
from collections import Counter

import pytest

from tests.support.headless import Tape, mmos, mmos_json


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("ranges") / "run.mmos"
    Tape(path=path).run(1500)
    return path


def test_a_fight_that_a_bound_cuts_is_as_at_the_edge_of_a_recording(run):
    fights = mmos_json("fights", run)["fights"]
    whole = max(fights[:-1], key=lambda fight: fight["seconds"])
    middle, mob = (whole["start"] + whole["end"]) // 2, ("--select", whole["attacker"])
    early = mmos_json("fights", run, "--to", f"{middle}t", *mob)
    late = mmos_json("fights", run, "--from", f"{middle + 1}t", *mob)
    assert (early["spans"], late["spans"]) == ([[0, middle]], [[middle + 1, 1500]])
    before, after = early["fights"][-1], late["fights"][0]
    assert (before["end"], before["outcome"]) == (middle, "unfinished")
    assert (after["start"], after["started_by"]) == (middle + 1, "earlier")
    assert (early["bouts"][-1]["end"], late["bouts"][0]["start"]) == (middle, middle + 1)
    for figure in ("attacker_damage", "defender_damage", "kite_seconds"):
        assert before[figure] + after[figure] == pytest.approx(whole[figure], abs=0.11)
    exact = mmos_json("fights", run, "--from", f"{whole['start']}t", "--to", f"{whole['end']}t")
    assert whole in exact["fights"]


@pytest.mark.parametrize("cut", [1, 333, 600, 1001])
def test_the_time_in_two_parts_adds_up_to_the_whole(run, cut):
    def ticks(stats):
        return Counter({intent: spent["ticks"] for intent, spent in stats["time"].items()})

    early, late = (mmos_json("stats", run, flag, f"{cut}t") for flag in ("--to", "--from"))
    assert ticks(early) + ticks(late) == +ticks(mmos_json("stats", run))
    assert (early["spans"], late["spans"]) == ([[0, cut]], [[cut, 1500]])
    assert early["levels"][-1]["tick"] == cut == late["levels"][0]["tick"]


@pytest.mark.parametrize("command", ["stats", "fights", "check"])
def test_a_range_must_hold_a_tick(run, command):
    assert "none of that range" in mmos(command, run, "--from", "1h").stderr
    assert "later than --to" in mmos(command, run, "--from", "9", "--to", "8").stderr
    assert mmos_json(command, run, "--from", "9", "--to", "9")["spans"] == [[90, 90]]


def test_check_finds_only_what_is_in_the_range(tmp_path):
    """The actor flickers from tick 200 to tick 300."""
    states = ("ab"[tick % 2 and 200 <= tick < 300] for tick in range(500))
    lines = (json.dumps({"tick": tick, "id": 1, "state": s}) for tick, s in enumerate(states))
    (tmp_path / "log").write_text("\n".join(lines))
    mmos("import", tmp_path / "log", run := tmp_path / "run.mmos")
    assert mmos("check", run, "--to", "190t").stdout.startswith("No findings from ")
    assert mmos_json("check", run, "--from", "310t")["findings"] == []
    [found] = mmos_json("check", run, "--from", "240t", "--to", "280t")["findings"]
    assert 240 <= found["tick"] < found["last_tick"] <= 280
