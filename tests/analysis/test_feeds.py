"""check, stats and diff work on another game's recording, and the rest say why they cannot."""

import re

import pytest

from tests.support.feeds import feed_recording, skirmish
from tests.support.headless import mmos, mmos_json


def orc(ticks, **fields):
    """Each field is a value, or a function of the tick."""
    for tick in ticks:
        sent = {name: value(tick) if callable(value) else value for name, value in fields.items()}
        yield {"tick": tick, "id": "orc", "x": 1, "y": 1, **sent}


@pytest.fixture
def record(tmp_path):
    return lambda lines, name="a": feed_recording(tmp_path / f"{name}.mmos", list(lines))


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"state": "chase"}, ["stuck"]),
        ({"goals": ["GoNextTo door"]}, ["stuck"]),
        ({"goals": ["find the key"]}, ["stuck"]),
        ({"state": "x", "path": [[9, 9]]}, ["stuck"]),
        ({"state": "chase", "x": lambda tick: tick // 10}, []),
        ({"state": "sleeping"}, []),
        ({"goals": ["wait for orders"]}, []),
        ({"kind": "tree"}, []),
        ({"state": lambda tick: "ab"[tick % 2], "x": lambda tick: tick}, ["flicker"]),
        ({"state": lambda tick: "ab"[tick // 15 % 2]}, ["flicker"]),
        ({"state": lambda tick: "ab"[tick // 15 % 2], "x": lambda tick: tick // 5}, []),
    ],
)
def test_what_check_finds(record, fields, kinds):
    findings = mmos_json("check", record(orc(range(400), **fields)))["findings"]
    assert [found["kind"] for found in findings] == kinds
    assert all(re.search(r"\dt\b", f["detail"]) and f["command"].endswith("'#1'") for f in findings)


def test_check_counts_in_the_games_own_seconds(record):
    def stuck_for(ticks):
        lines = [{"type": "hello", "tick_seconds": 0.02}, *orc(range(ticks), state="walk")]
        lines += orc([ticks, 5000], state="idle")
        return mmos_json("check", record(lines, ticks))["findings"]

    assert stuck_for(900) == [] and "for 24 s" in stuck_for(1201)[0]["detail"]


def test_patience_sets_how_long_is_too_long(record):
    file = record(orc(range(1000), state="walk", x=lambda tick: max(tick, 100)))
    assert mmos("check", file).exit_code == mmos("check", file, "--patience", "120t").exit_code == 0
    assert "stuck  orc #1" in mmos("check", file, "--patience", "80t").stdout
    for bad in ("0t", "soon"):
        result = mmos("check", file, "--patience", bad)
        assert result.exit_code == 2 and "--patience" in result.stderr


def test_a_feed_that_skips_billions_of_ticks(record):
    file = record(orc(range(0, 5 * 10**12, 10**12), state="idle"))
    assert mmos("check", file).stdout.startswith("No findings")
    assert mmos_json("stats", file)["time"]["idle"]["ticks"] == 4 * 10**12
    assert mmos_json("diff", file, file)["same"]


def test_stats_end_an_actors_time_when_it_is_gone(record):
    lines = [*orc(range(5, 30), state=lambda tick: "dig" if tick < 12 else "nap")]
    lines += [{"tick": 30, "id": "orc", "gone": True}, {"tick": 99, "id": "rock", "x": 0, "y": 0}]
    time = mmos_json("stats", record(lines))["time"]
    assert {k: (v["ticks"], v["seconds"]) for k, v in time.items()} == {
        "nap": (18, None),
        "dig": (7, None),
    }


def test_stats_count_the_games_deaths(record):
    found = mmos_json("stats", record(skirmish()))
    assert (found["deaths_by_killer"], found["deaths_by_attackers"]) == ({"hero": 1}, {"1": 1})


def test_diff_names_the_first_decision_and_an_earlier_field(record):
    one = record(["started at 10:00", *orc(range(50), state="dig", hp=5)])
    same = record(["started at 11:30", *orc(range(50), state="dig", hp=5)], "same")
    hurt = orc(
        range(0, 50, 2), state=lambda t: "dig" if t < 20 else "flee", hp=lambda t: 5 - t // 10
    )
    found = mmos_json("diff", one, other := record(hurt, "other"))
    assert (found["decision"]["tick"], found["field"]["tick"]) == (20, 10)
    assert (
        "The first field that differs: hp of orc #1 at tick 10." in mmos("diff", one, other).stdout
    )
    assert mmos("diff", one, same).exit_code == 0


def test_a_feed_and_the_built_in_game_can_be_compared(record, tmp_path):
    mmos("run", "duel", "--for", "9s", "--record", tmp_path / "duel.mmos")
    assert mmos("diff", tmp_path / "duel.mmos", record(skirmish())).exit_code == 1


def test_a_feed_has_fights(record):
    [row] = mmos_json("fights", record(skirmish()))["fights"]
    assert (row["attacker_name"], row["defender_name"], row["species"]) == ("hero", "Grub", "hero")
    assert (row["seconds"], row["attacker_damage"], row["outcome"]) == (2, 20, "defender_died")
    assert (row["defender_hp_before"], row["defender_hp_after"]) == (20, 0)


def test_what_cannot_work_says_why_in_one_line(record):
    result = mmos("verify", record(skirmish()))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "game" in result.stderr and result.stderr.count("\n") == 1


def test_no_episode_is_passed_over_in_silence(record):
    def episodes(name, *states):
        return record([line for state in states for line in orc(range(250), state=state)], name)

    stuck, healthy = episodes("a", "walk", "idle"), episodes("b", "idle", "idle")
    printed = mmos("check", stuck).stdout
    assert "--timeline 1" in printed and "1 finding in 2 episodes." in printed
    assert "episode 1 of 2" in mmos("stats", stuck).stderr
    assert "--timeline 1" in mmos_json("diff", stuck, healthy)["commands"][0]
    shorter = mmos_json("diff", healthy, episodes("c", "idle"))
    assert (shorter["same"], shorter["setup"]["episodes"]) == (False, [2, 1])
    assert mmos("diff", healthy, healthy).exit_code == 0


def test_stats_name_a_killer_with_no_kind_and_give_a_steady_level_once(record):
    lines = [*orc(range(50), state="dig", level=3), {"id": "troll", "x": 2, "y": 1}]
    lines += [{"type": "event", "kind": "death", "id": "orc", "killer": "troll"}]
    file = record(lines)
    assert mmos_json("stats", file)["deaths_by_killer"] == {"troll": 1}
    assert mmos("stats", file).stdout.count("3.0") == 1


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("1", "Cy #3"), ("cy", "Cy #3"), ("#1", "Ann #1"), ("20", "Bob #2"), ("boss", "boss #4")],
)
def test_select_finds_an_actor_that_is_not_there_at_the_end(record, wanted, found):
    names = {10: "Ann", 20: "Bob", 1: "Cy"}
    lines = [{"id": key, "name": name, "state": "idle"} for key, name in names.items()]
    lines += [{"tick": 5, "id": 1, "gone": True}, {"tick": 6, "id": "boss", "state": "roar"}]
    lines += [{"tick": 9, "id": "boss", "gone": True}]
    assert found in mmos("stats", record(lines), "--select", wanted).stdout


def test_diff_keeps_apart_the_nodes_of_a_tree_that_share_a_name(record):
    def ending(status):
        nodes = [(0, "root", "running"), (1, "seq", "failure"), (1, "seq", status)]
        trace = [{"depth": depth, "branch": name, "status": s} for depth, name, s in nodes]
        return record([{"type": "decision", "id": 1, "intent": status, "trace": trace}], status)

    shown = " ".join(mmos("diff", ending("running"), ending("success")).stdout.split())
    assert "├ ✗ seq failure │ ├ ✗ seq failure └ ▶ seq running ≠ └ ✓ seq success" in shown


def test_diff_gives_the_scores_that_made_the_difference(record):
    def choosing(intent, score):
        trace = [{"branch": "fight", "score": score}, {"branch": "flee", "score": 0.5}]
        return record([{"type": "decision", "id": 1, "intent": intent, "trace": trace}], intent)

    shown = mmos("diff", choosing("flee", 0.2), choosing("fight", 0.9)).stdout
    assert re.search(r" fight [━╸─]+ 0.2 ≠ ✓ fight [━╸─]+ 0.9", " ".join(shown.split()))
