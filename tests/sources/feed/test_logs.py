"""Files that were not written for mmos become the lines that a game would have sent."""

import bz2
import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import zipfile
from contextlib import closing
from itertools import pairwise

import duckdb
import pytest
import zstandard

from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.errors import InputError
from mmos_tui.model.feed import FeedActor
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.opening import open_input
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.reader import FeedReader
from tests.support.feeds import as_bytes, in_memory, read_feed
from tests.support.headless import mmos

ROWS = [
    {"tick": tick, "id": key, "x": tick + 0.5, "y": y, "state": "dig"}
    for tick in range(8)
    for key, y in (("mole", 1), ("Zoë", 2))
]


@pytest.fixture
def opened(tmp_path):
    def read_file(content, name="game.log", **flags):
        content = content.encode() if isinstance(content, str) else content
        path, options = tmp_path / name, FeedOptions(**flags)
        path.write_bytes(content if isinstance(content, bytes) else as_bytes(content))
        intake = Intake(open_input(path, options=options), in_memory, options)
        with closing(intake.input):
            intake.take(None)
        return intake.reader

    return read_file


@pytest.fixture(params=["file", "stream"])
def either(request, opened):
    return opened if request.param == "file" else read_feed


def episodes(reader):
    """For each episode, each tick's actors with their fields."""
    assert not reader.problems.by_cause

    def actors(frame):
        return {one.key: one.fields for one in frame.entities.values() if type(one) is FeedActor}

    timelines = reader.recorder.journal.timelines
    return [{tick: actors(line.frame(tick)) for tick in line.ticks()} for line in timelines]


def expected():
    return episodes(read_feed(ROWS))


def table(rows, between=","):
    return "".join(between.join(map(str, r)) + "\n" for r in [rows[0], *map(dict.values, rows)])


def parquet(tmp_path, query):
    duckdb.connect().execute(f"copy ({query}) to '{tmp_path}/made' (format parquet)")
    return (tmp_path / "made").read_bytes()


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("inner", data)
    return file.getvalue()


def steps(*pairs):
    return [{"tick": int(pair[1:]), "id": pair[0], "n": int(pair[1:])} for pair in pairs]


@pytest.mark.parametrize(
    "content",
    [
        table(ROWS),
        table(ROWS, "\t").replace("\n", "\r\n").encode("utf-16"),
        "\ufeffRun 7\n\n" + table(ROWS, ";").replace(".5", ",5") + "  \n",
        table(ROWS[:6]) + table(ROWS[6:]),
        table(sorted(ROWS, key=lambda row: row["id"])),
        table(ROWS).replace("tick,id,x,y,state", "Frame, Agent ID,X (m),Y (m),State"),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
        as_bytes(ROWS),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_form_of_file_gives_the_same_run(opened, content, pack):
    assert (
        episodes(opened(pack(content.encode() if type(content) is str else content))) == expected()
    )


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, zstandard.compress, zipped])
def test_a_compressed_file_is_read_up_to_the_limit(opened, pack, monkeypatch):
    assert episodes(opened(pack(as_bytes(ROWS)))) == expected()
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 0)
    with pytest.raises(InputError, match="unpacks to more than 100 bytes"):
        opened(pack(as_bytes(ROWS)))


def test_parquet_keeps_episodes_nested_fields_and_nulls(opened, tmp_path, monkeypatch):
    rows = "(2, 5, 'a', 1, [1, 2]), (1, 0, 'a', 3, null), (1, 1, 'a', null, null)"
    content = parquet(tmp_path, f'from (values {rows}) t(episode, tick, id, "bag.gold", seen)')
    assert episodes(opened(content)) == [
        {0: {"a": {"bag": {"gold": 3}}}, 1: {"a": {}}},
        {5: {"a": {"bag": {"gold": 1}, "seen": [1, 2]}}},
    ]
    monkeypatch.setattr(limits, "PARQUET_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        opened(content)


def test_each_cell_has_its_own_type(opened):
    text = 'tick,id,pos,hp,ok,code,type\n0,1.10,"(1, 2)",NA,True,007,map\n0,1.1,"[3,4]",5,no,7,ox\n'
    assert episodes(opened(text))[0][0] == {
        "1.10": {"x": 1, "y": 2, "ok": True, "code": "007", "kind": "map"},
        "1.1": {"x": 3, "y": 4, "hp": 5, "ok": "no", "code": 7, "kind": "ox"},
    }


@pytest.mark.parametrize(("mark", "gold"), [("comma", 1.25), ("point", 1250)])
def test_the_flag_settles_a_decimal_mark(opened, mark, gold):
    assert episodes(opened("tick;id;gold\n0;a;1,250\n", decimal=mark)) == [
        {0: {"a": {"gold": gold}}}
    ]


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("tick;id;gold\n0;a;1,250\n", "a.csv", "--decimal"),
        ("tick,who\n0,a\n", "a.csv", "names are tick, who. Add --field id=NAME"),
        ("time,who\n0,a\n", "a.txt", "--field id=NAME"),
        ("when,id\n0,a\n", "a.csv", "--field tick=NAME"),
        ("step,frame,id\n0,0,a\n", "a.csv", '"step" or "frame"'),
        ("tick id x\n0 a 1\n", "a.csv", "Spaces will not do"),
        ("tick,id,x,x\n0,a,1,2\n", "a.csv", 'two columns are called "x"'),
        ("tick,id,x\n0,a,1\n1,a,1,5\n", "a.csv", "Line: 3"),
        ("tick,id,x\n0,a,1\n1,a\n", "a.csv", "Line: 3"),
        (table(ROWS).encode("cp1252"), "a.csv", "not UTF-8"),
        (gzip.compress(as_bytes(ROWS))[:-20], "a.gz", "cut short"),
        (json.dumps(ROWS)[:-20], "a.json", "one list of objects"),
        (b"PAR1 and no more", "a.parquet", "not a Parquet file"),
        ("0,0,1.5,walk\n1,0,2.5,walk\n", "a.csv", "no header"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_read_gets_its_cause_and_its_cure(opened, content, name, words):
    with pytest.raises(InputError) as caught:
        opened(content, name)
    assert words in str(caught.value)
    assert "mmos-" not in str(caught.value)


def test_json_is_read_after_a_prefix_and_other_json_is_not(either):
    noise = ['{main} config: {"id": "level1"}', 'the server said {"type": "ok"}']
    lines = [*noise, *(f"[12:00:01][ 7]Log: \x1b[32m{json.dumps(row)}\x1b[0m" for row in ROWS)]
    reader = either(lines)
    assert episodes(reader) == expected()
    assert list(reader.last_output) == noise
    assert "--no-prefix" in reader.assumptions[0]
    assert not either(lines, prefix=False).usable_lines


@pytest.mark.parametrize(
    ("place", "fields"),
    [
        (lambda x, y: {"pos": [x, y]}, {}),
        (lambda x, y: {"transform": {"position": {"x": x, "y": y}}}, {}),
        (lambda x, y: {"posX": x, "posY": y}, {}),
        (lambda x, y: {"body": {"at": [y, x]}}, {"x": "body.at.1", "y": "body.at.0"}),
        (lambda x, y: {"x": y, "y": x}, {"x": "y", "y": "x"}),
    ],
)
def test_a_games_own_names_become_ours(either, place, fields):
    lines = [
        {"Step": row["tick"], "agent_id": row["id"], "State": "dig", **place(row["x"], row["y"])}
        for row in ROWS
    ]
    reader = either(lines, fields=fields)
    assert episodes(reader) == expected()
    assert '"agent_id" as id' in reader.assumptions[0]


def test_a_flag_that_names_nothing_is_refused(opened):
    with pytest.raises(InputError, match='no line has "ped"'):
        opened(ROWS, fields={"id": "ped"})


@pytest.mark.parametrize("word", ["Wolf", "hero", "tractor", "agent", 3])
def test_a_games_own_type_is_the_kind(either, word):
    assert episodes(either([{"tick": 0, "id": 1, "type": word}])) == [{0: {1: {"kind": word}}}]


@pytest.mark.parametrize("sign", [{"type": "wait"}, {"type": "hello"}, {"tick": 0}])
def test_no_clock_is_inferred_for_a_feed_that_has_its_own(either, sign):
    lines = [{"id": "a", "time": 3.5, "frame": 9}, {"id": "b", "time": 3.6}, sign]
    assert episodes(either(lines)) == [{0: {"a": {"time": 3.5, "frame": 9}, "b": {"time": 3.6}}}]


@pytest.mark.parametrize(
    ("name", "times", "shown"),
    [
        ("time", [0, 0.25, 0.75], ["00.00", "00.25", "00.75"]),
        ("t", [0.0167, 0.0333, 0.05], ["00.0167", "00.0333", "00.0500"]),
        ("time", [0.1, 0.1 + 0.2, 7], ["00.1", "00.3", "07.0"]),
        ("time", [1e-7, 2e-7], ["00.0000001", "00.0000002"]),
        ("time", [1_700_000_000.1, 1_700_000_000.3], ["00.0", "00.2"]),
        ("time", ["2025-03-01T12:00:00", "2025-03-01T12:00:30"], ["00.0", "30.0"]),
        ("time", [1_700_000_000_100, 1_700_000_000_300], ["00.0", "00.2"]),
        ("time", ["00:00:01.5", "00:00:30"], ["01.5", "30.0"]),
        ("time", ["2025-03-01T12:00:00"], ["00.0"]),
        ("tick", [0, 0.5, 1, 1.5], ["00.0", "00.5", "01.0", "01.5"]),
    ],
)
def test_each_moment_is_kept_and_shown_as_sent(opened, name, times, shown):
    timeline = opened([{name: time, "id": "a"} for time in times]).recorder.journal.timeline()
    assert [timeline.times.format(tick)[3:] for tick in timeline.ticks()] == shown


def test_a_stream_keeps_each_moment_too():
    timeline = read_feed({"time": n / 64, "id": "a"} for n in range(9)).recorder.journal.timeline()
    assert [timeline.times.seconds(t) for t in timeline.ticks()] == [n / 64 for n in range(9)]


@pytest.mark.parametrize(
    ("order", "ticks"),
    [
        ("a0 b0 a1 a2 b1 b2 a3", [[0, 1, 2, 3]]),
        ("a0 a2 a1 a3", [[0, 1, 2, 3]]),
        ("a0 a1 a2 a3 b1 b2 c0 c1", [[0, 1, 2, 3]]),
        ("a2 b1 c0 a3 b2 c1", [[0, 1, 2, 3]]),
        ("a0 b0 a1 a2 a3 b1 b2 b3 a4", [[0, 1, 2, 3, 4]]),
        ("a0 a1 a0 a1", [[0, 1], [0, 1]]),
        ("a0 a1 a2 b0 a0 a1", [[0, 1, 2], [0, 1]]),
        ("a0 b0 a1 b1 a2 c0 d0 c1 d1", [[0, 1, 2], [0, 1]]),
        ("a0 a1 a2 b0 b1 b2 a0 a1 b0 b1", [[0, 1, 2], [0, 1]]),
    ],
)
def test_a_file_is_put_in_order_and_a_restart_is_still_an_episode(opened, order, ticks):
    lines = steps(*order.split())
    found = episodes(opened(lines))
    assert [list(episode) for episode in found] == ticks
    for line in lines:
        assert any(e.get(line["tick"], {}).get(line["id"]) == {"n": line["n"]} for e in found)
    drops = sum(b["tick"] < a["tick"] for a, b in pairwise(lines))
    assert opened(lines, episodes=True).episode_count == drops + 1


def test_an_episode_field_settles_any_order(opened):
    lines = [row | {"episode": episode} for episode in (1, 2) for row in ROWS]
    assert episodes(opened(random.Random(1).sample(lines, len(lines)))) == episodes(
        read_feed(lines)
    )
    rising = [{"tick": tick, "id": "a", "episode": tick // 2} for tick in range(6)]
    assert opened(rising).episode_count == 1


def test_a_late_line_in_a_stream_counts_for_the_tick_that_it_arrives_in():
    (found,) = episodes(read_feed(steps("a0", "a1", "a2", "b1", "a3")))
    assert (list(found), found[2]["b"]) == ([0, 1, 2, 3], {"n": 1})


@pytest.mark.parametrize("sign", ["hello", "wait"])
def test_no_line_of_a_game_in_lockstep_is_held_back(sign):
    reader = FeedReader(lambda name: Recorder(Journal.begin_feed("game"), SegmentStore()))
    for count, line in enumerate([{"type": sign}, *steps("a4", "a5", "b3"), {"id": 1, "t": 2}], 1):
        reader.read(as_bytes([line]))
        assert reader.usable_lines == count


def test_an_actor_leaves_after_its_last_row(opened):
    lines = steps("a0", "b0", "a1", "b1", "b2", "b3", "b4")
    staying = opened(lines)
    assert "--snapshots" in staying.assumptions[0]
    assert episodes(opened(table(lines), snapshots=False)) == episodes(staying)
    for reader in opened(lines, snapshots=True), opened(table(lines)):
        assert ["".join(here) for here in episodes(reader)[0].values()] == ["ab", "ab", *"bbb"]


def test_a_problem_keeps_its_line_number_through_sorting(opened):
    reader = opened("Title\ntick,id,x\n0,a,1\n1,a,1\n0,b,far\n")
    assert [problem.first_line for problem in reader.problems.by_cause.values()] == [5]


def test_import_says_what_it_assumed(tmp_path):
    (tmp_path / "a.csv").write_text("frame,ped\n1,7\n2,7\n")
    result = mmos("import", tmp_path / "a.csv", tmp_path / "a.mmos", "--field", "id=ped")
    assert result.stdout.startswith("Imported 2 ticks")
    assert '"frame" as tick' in result.stderr


def test_a_log_in_our_own_form_needs_no_database(tmp_path):
    (tmp_path / "a.log").write_bytes(as_bytes(ROWS + ROWS))
    words = [sys.executable, "-X", "importtime", "-m", "mmos_tui", "import", tmp_path / "a.log"]
    result = subprocess.run([*words, tmp_path / "a.mmos"], capture_output=True, text=True)
    assert "in 2 episodes" in result.stdout
    assert "duckdb" not in result.stderr


@pytest.mark.parametrize("clock", ["tick", "time"])
@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_a_table_in_any_order_is_one_episode(opened, seed, clock):
    rows = random.Random(seed).sample(ROWS, len(ROWS)) if seed else ROWS[::-1]
    reader = opened(table(rows).replace("tick", clock))
    assert episodes(reader) == expected()
    assert any("--episodes" in words for words in reader.assumptions)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (table(ROWS[8:] + ROWS[:8]), 1),
        (table(ROWS + ROWS), 2),
        (table(steps("a0", "b0", "a1", "b1", "a2", "c0", "d0", "c1", "d1")), 2),
        ("time,id\n0.01,a\n0.52,a\n1.03,a\n0.02,a\n0.51,a\n", 2),
    ],
)
def test_a_table_that_starts_again_still_has_episodes(opened, text, count):
    assert opened(text).episode_count == count


@pytest.mark.parametrize(
    ("kinds", "seen", "actors"),
    [("ww..ss.ww", "ww..ss.ww", 3), ("ww..ww", "wwwwww", 1), ("mm.am.a", "mmmamma", 1)],
)
def test_a_reused_id_in_a_table_is_absent_between_its_lives(opened, kinds, seen, actors):
    rows = [f"{tick},1,{kind}" for tick, kind in enumerate(kinds) if kind != "."]
    rows += [f"{tick},2,tree" for tick in range(len(kinds))]
    reader = opened("\n".join(["tick,id,type", *rows]))
    (ticks,) = episodes(reader)
    assert "".join(here[1]["kind"] if 1 in here else "." for here in ticks.values()) == seen
    line = reader.recorder.journal.timeline()
    everybody = (one for tick in ticks for one in line.frame(tick).entities.values())
    assert len({one.id for one in everybody if type(one) is FeedActor and one.key == 1}) == actors


@pytest.mark.parametrize(
    "text",
    ["[ 1.5 -2. ]", "X=1.500 Y=-2.000", "(1.50, -2.00)", "(np.float64(1.5), np.float64(-2.0))"],
)
def test_a_position_may_be_printed_as_text(either, text):
    lines = [{"tick": 0, "id": 1, "pos": text, "score": "3 4"}, {"id": 2, "pos": "room 3 4"}]
    assert episodes(either(lines)) == [
        {0: {1: {"x": 1.5, "y": -2, "score": "3 4"}, 2: {"pos": "room 3 4"}}}
    ]


def test_a_date_in_milliseconds_is_said_to_be_one(opened):
    assert "milliseconds" in " ".join(opened([{"time": 1_700_000_000_100, "id": 1}]).assumptions)


def test_a_log_of_python_dicts_is_not_taken_for_a_table(tmp_path):
    (tmp_path / "a.log").write_text("".join(f"INFO:root:{row}\n" for row in ROWS))
    assert "json.dumps" in mmos("import", tmp_path / "a.log", tmp_path / "a.mmos").stderr


@pytest.mark.parametrize("missing", ["", "NA", "N/A", "NULL"])
def test_a_missing_name_or_target_is_removed_like_any_other_field(opened, missing):
    text = f"tick,id,name,target\n0,NA,Ann,bo\n1,NA,{missing},{missing}\n"
    ((first, second),) = (ticks.values() for ticks in episodes(opened(text, "a.csv")))
    assert (first, second) == ({"NA": {"name": "Ann", "target": "bo"}}, {"NA": {}})


@pytest.mark.parametrize("name", ["a.csv", "A.CSV", "a.tsv"])
def test_a_table_cannot_be_followed(tmp_path, name):
    (tmp_path / name).write_text(table(ROWS))
    with pytest.raises(InputError, match="without --follow"):
        open_input(tmp_path / name, follow=True)
