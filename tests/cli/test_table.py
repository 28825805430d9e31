import csv
import io
import json
import random

import duckdb
import pytest

from mmos_tui.analysis.table import rows, writer
from mmos_tui.history.journal import Journal
from tests.support.headless import mmos
from tests.support.manual import examples


@pytest.fixture(autouse=True)
def small_batches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rows, "_STATES", 20)
    monkeypatch.setattr(writer, "_CELLS", 3000)


def feed(lines):
    with open("game.jsonl", "w") as log:  # noqa: PTH123
        log.writelines(json.dumps(line) + "\n" for line in lines)
    assert mmos("import", "game.jsonl", "run.mmos", "--strict").exit_code == 0


def table(*flags):
    """The rows of the Parquet file, without their nulls."""
    assert mmos("table", "run.mmos", "out.parquet", "--force", *flags).exit_code == 0
    found = duckdb.connect().sql("from 'out.parquet'")
    columns = list(zip(found.columns, map(str, found.types), strict=True))
    return [
        {
            name: json.loads(value) if kind == "JSON" else value
            for (name, kind), value in zip(columns, row, strict=True)
            if value is not None
        }
        for row in found.fetchall()
    ]


def printed(*flags):
    return list(csv.reader(io.StringIO(mmos("table", "run.mmos", "-", *flags).stdout)))


def dotted(values, prefix=""):
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from dotted(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value


def states(path):
    """What `mmos state` has for each actor on each tick."""
    journal = Journal.open(path)
    episodes, found = journal.episodes(), []
    for timeline in episodes:
        for tick in timeline.ticks():
            for actor in journal.game.state(timeline.frame(tick))["actors"]:
                row = {"tick": tick, **dict(dotted(actor))}
                if journal.header.is_feed:
                    row["id"] = row.pop("key")
                else:
                    row = {name: value for name, value in row.items() if value != {}}
                found.append(row | ({"episode": timeline.id} if len(episodes) > 1 else {}))
    return found


def unruly_game(seed):
    """Its fields come late, go, and change type. Its actors leave and come back."""
    dice, ids = random.Random(seed), [1, 2, 30, "a", "b", "7"]
    anything = [None, 1, 2**60 + 1, 2**64 - 1, 0.5, True, "", "1", "=x\x1b", [], [1, "a"], {}]
    later = {
        "hp": [1, 2, 2.5, None],
        "state": ["walk", "rest"],
        "target": [*ids, None],
        "path": [[[1, 2.5], [3, 4]], [], None],
        "goals": [["eat", {"kind": "go", "elapsed": 2}], None],
        "odd": [*anything, {"deep": {"er": 1}, "b": "x"}],
        "name": ["Ada", None],
        "big": [2**60 + 1, 0.25],
        "shapes": [{"eye": {"kind": "circle", "radius": 2}}, {"eye": None}],
        'say "hi"': [1],
    }
    for _ in range(2):
        for tick in [0, *sorted(dice.sample(range(1, 700), 150))]:
            yield {"tick": tick, "id": "keeper", "x": 0, "y": 0}
            for actor in dice.sample(ids, 2):
                name = dice.choice(list(later)[: 1 + tick // 65])
                change = {"gone": True} if dice.random() < 0.1 else {name: dice.choice(later[name])}
                yield {"id": actor, **change}


@pytest.mark.parametrize("seed", range(3))
def test_a_feeds_rows_are_its_states_by_either_route(seed, tmp_path):
    feed(unruly_game(seed))
    expected = states(tmp_path / "run.mmos")
    assert table() == expected
    assert table("--where", "id > 0") == expected
    second = [row for row in expected if row.pop("episode") == 2 and 100 <= row["tick"] <= 600]
    assert table("--timeline", 2, "--from", "100t", "--to", "600t") == second


def test_the_built_in_games_rows_are_its_states(tmp_path):
    mmos("run", "duel", "--for", "20s", "--record", "run.mmos")
    expected = states(tmp_path / "run.mmos")
    assert table() == expected
    names = ("tick", "id", "name", "kite.remaining", "hp")
    some = [{n: row[n] for n in names if n in row} for row in expected if row["tick"] % 50 == 5]
    assert table("--fields", "kite.remaining,hp", "--every", "5s", "--from", "5t") == some
    assert printed("--fields", "kite.remaining,hp")[0] == list(names)
    hurt = [row for row in expected if row["hp"] < row["max_hp"]]
    assert hurt and table("--where", "hp < max_hp") == hurt


def test_every_keeps_changes_that_were_made_between_its_ticks():
    ticks = (0, 1, 2, 7, 8, 9, 10)
    feed({"tick": tick, "id": "ab"[tick in (1, 8)], "hp": tick} for tick in ticks)
    found = [(row["tick"], row["hp"]) for row in table("--every", "5t")]
    assert found == [(0, 0), (7, 7), (7, 1), (10, 10), (10, 8)]


def test_nan_is_not_taken_for_a_missing_field():
    feed([{"id": 1, "hp": float("nan")}, {"id": 2}])
    assert [repr(row.get("hp")) for row in table()] == ["nan", "None"]


def test_text_stays_text_in_csv():
    said = {"name": "=1+1", "@a": "x\x1b[2J,\n", "hp": -1, "HP": 2, "l": ["\x9b"], "episode": 4}
    feed([{"id": 1, **said}, {"id": "b", "hp": "-"}])
    assert printed() == [
        ["tick", "id", "name", "'@a", "hp", "HP_1", "l", "game_episode"],
        ["0", "1", "'=1+1", "x�[2J,�", "-1", "2", '["\\u009b"]', "4"],
        ["0", "b", "b", "", "'-", "", "", ""],
    ]


def test_a_table_with_no_rows_and_a_field_that_nobody_has():
    feed([{"id": 1, "hp": 9}])
    empty = mmos("table", "run.mmos", "-", "--where", "hp < 5")
    assert empty.stdout == "tick,id,name\n" and "no actor matches" in empty.stderr
    assert "no row has hq" in mmos("table", "run.mmos", "-", "--fields", "hp,hq").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("out.txt", "must end in .parquet or .csv"),
        ("old.csv", "Add --force"),
        ("old.csv --force --fields hq", 'no actor has a field "hq"'),
        ("old.csv --force --every 0", "at least one tick"),
        ("old.csv --force --where hq<1", "--where"),
        ("old.csv --force --from 1h", "none of that range"),
        ("old.csv --force", "over 9 columns"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(words, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MOST_COLUMNS", 9)
    mmos("run", "duel", "--for", "1s", "--record", "run.mmos")
    (tmp_path / "old.csv").write_text("old")
    result = mmos("table", "run.mmos", *words.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert (tmp_path / "old.csv").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"old.csv", "run.mmos"}


def test_the_manuals_query_counts_the_weak():
    feed({"tick": tick, "id": n, "hp": 5 + n - tick} for tick in range(4) for n in range(3))
    mmos("table", "run.mmos", "before.parquet")
    names = {}
    exec(examples("commands.md", "python")[0], names)
    assert names["counts"].fetchall() == [(0, 0), (1, 1), (2, 2), (3, 3)]


def test_fields_leaves_out_a_table_that_has_too_many_names(monkeypatch):
    monkeypatch.setattr(writer, "MOST_COLUMNS", 9)
    feed({"tick": tick, "id": 1, "hp": 2, "seen": {f"at{tick}": tick}} for tick in range(30))
    assert table("--fields", "hp,seen.at29")[-1] == {
        "tick": 29,
        "id": 1,
        "name": "1",
        "hp": 2,
        "seen.at29": 29,
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_feeds_table_imports_again_with_the_same_episodes_and_values(seed, tmp_path):
    def in_order(path):
        return sorted(
            states(tmp_path / path), key=lambda r: (r["episode"], r["tick"], str(r["id"]))
        )

    feed(unruly_game(seed))
    mmos("table", "run.mmos", "out.parquet")
    assert mmos("import", "out.parquet", "again.mmos", "--strict").exit_code == 0
    assert in_order("again.mmos") == in_order("run.mmos")
