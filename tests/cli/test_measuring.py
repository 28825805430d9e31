"""`mmos fights`, `mmos stats`, and the text of `mmos check`."""

import csv
from statistics import median

import pytest
from rich.cells import cell_len

from tests.support.headless import Tape, mmos, mmos_json
from tests.support.scenario import STILL, draw_world


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("measuring") / "a.mmos"
    mmos("run", "frontier", "--for", "2m", "--rule", "mobs.witch.name==1+1", "--record", path)
    return path


def test_every_form_lists_the_same_fights(file):
    listed = mmos_json("fights", file)["fights"]
    rows = list(csv.DictReader(mmos("fights", file, "--csv").stdout.splitlines()))
    assert [int(row["start"]) for row in rows] == sorted(fight["start"] for fight in listed)
    assert list(rows[0]) == list(listed[0])
    assert {row["attacker_name"] for row in rows if row["species"] == "witch"} == {"'=1+1"}
    assert f"{len(listed)} fights." in mmos("fights", file).stdout


def test_where_and_by(file):
    long = [fight for fight in mmos_json("fights", file)["fights"] if fight["seconds"] > 3]
    assert mmos_json("fights", file, "--where", "seconds > 3")["fights"] == long
    words = ["fights", file, "--where", "seconds > 3", "--by", "species"]
    groups = mmos_json(*words)["groups"]
    for group, row in zip(
        groups, csv.DictReader(mmos(*words, "--csv").stdout.splitlines()), strict=True
    ):
        own = [fight["seconds"] for fight in long if fight["species"] == group["species"]]
        assert group["fights"] == len(own) == sum(group["outcomes"].values())
        assert (
            group["seconds"]["median"] == float(row["seconds_median"]) == pytest.approx(median(own))
        )
        assert f"{group['species']}: {len(own)} fight" in mmos(*words).stdout
    assert (
        mmos("fights", file, "--where", "seconds > 999", "--by", "outcome").stdout == "No fights.\n"
    )


def test_the_table_fits_a_narrow_terminal(file, monkeypatch):
    monkeypatch.setenv("COLUMNS", "90")
    printed = mmos("fights", file).stdout
    assert max(map(cell_len, printed.splitlines())) <= 90 and "more columns" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fights", "--where", "secs > 1"], "--where"),
        (["fights", "--by", "speces"], 'Did you mean "species"'),
        (["fights", "--json", "--csv"], "not both"),
        (["stats", "--select", "99999"], "--select: There is no actor"),
    ],
)
def test_a_mistake_is_named(file, words, message):
    result = mmos(*words, file)
    assert result.exit_code == 2 and message in result.stderr


def test_stats_of_one_actor_by_its_name(file):
    name = mmos_json("stats", file, "--select", 2)["name"]
    printed = mmos("stats", file, "--select", name).stdout
    assert printed.startswith(f"{name} #2, from 00:00.0 to 02:00.0") and "Time by intent" in printed


def test_hints_do_not_change_the_exit_status(file):
    result = mmos("check", file)
    assert result.exit_code == 0 and "No findings" in result.stdout and "Hints" in result.stdout
    assert mmos_json("check", file)["hints"][0]["command"] in result.stdout


def test_many_findings_that_are_alike_are_cut_short(tmp_path):
    wolf = {"aggro": 30, "leash": 5, "damage": 0}
    Tape(
        draw_world(f"@{'.' * 15}ggggg", STILL, mobs={"brute": wolf}), path=tmp_path / "a.mmos"
    ).run(300)
    printed = mmos("check", tmp_path / "a.mmos").stdout
    assert printed.count("  loop  brute") == 3 and '2 more of "brute goes home' in printed


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("species == 'wich'", 'Did you mean "witch"'),
        ("outcome in ('leash', 'win')", 'outcome is never "win"'),
        ("defender == 'Maren Holt'", 'Write defender_name == "Maren Holt"'),
        ("'5' < seconds", "seconds is a number"),
        ("species == 3", "species is text"),
        ("species == 'witch' and first_melee_seconds == None", ""),
    ],
)
def test_a_condition_that_can_never_match_gets_a_warning(file, where, words):
    warning = mmos("fights", file, "--where", where).stderr
    assert words in warning and bool(warning) == bool(words)


def test_so_does_a_measure():
    measure = "a=count(fight where species == 'wich')"
    result = mmos("sweep", "duel", "--seeds", 1, "--for", "1s", "--measure", measure)
    assert result.stderr.startswith('--measure a: species is never "wich"')


def test_selecting_a_mob_by_name_says_which_it_is(tmp_path):
    Tape(path=tmp_path / "a.mmos").run(5)
    assert "This is witch #2" in mmos("stats", tmp_path / "a.mmos", "--select", "witch").stderr
