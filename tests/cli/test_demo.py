import os
import subprocess
from pathlib import Path

import pytest

from mmos_tui.world.file.shipped import shipped_worlds
from tests.export.grids import Cast, svg_text
from tests.support.headless import MMOS, brain_file, json_rows, mmos
from tests.support.manual import examples

OPENING = "world duel\nsize 80x23\n"
KITES = 'kind == "kite" and phase == "start"'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def kite_tick():
    events = json_rows(mmos("run", "duel", "--for", "1m", "--events", "-").stdout)
    return next(event["tick"] for event in events if event["kind"] == "kite")


def run(lines, out="a.cast", *flags):
    Path("a.demo").write_text(OPENING + lines, "utf-8")
    return mmos("demo", "a.demo", out, *flags)


def cast_of(lines, *flags):
    result = run(lines, "a.cast", *flags)
    assert result.exit_code == 0, result.output
    return Cast(Path("a.cast"))


def test_captions_and_keys_have_rows_of_their_own():
    cast = cast_of("caption [b]One[/b]\nkey .\ndo bookmark here\ncaption Two\nwait 1\ncaption")
    *screen, above, words, below = cast.text(0).split("\n")
    assert (len(screen), words.split(), (above + below).strip()) == (23, ["[b]One[/b]", "."], "")
    assert "quit" in screen[-1]
    assert sorted(cast.marks) == [(0, "[b]One[/b]"), (0.4, "Two"), (0.4, "here")]
    assert cast.text().split("\n")[-2].strip() == ""


def test_a_wait_is_in_the_films_time_and_a_skip_takes_none():
    cast = cast_of("wait 0.5\nskip 10s\ndo speed 4\ndo run\nwait 0.5")
    assert (cast.header["height"], cast.seconds) == (23, 1.1)
    for seconds, tick in ((0.4, 0), (0.5, 100), (1.1, 120)):
        assert f"tick {tick} " in cast.text(seconds)


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (f"skip to {KITES}", "PAUSED"),
        (f"do speed max\nwait for {KITES}", "PAUSED"),
        (f"do speed 8\ndo run\nwait for {KITES}", "RUNNING"),
        (f"do break {KITES}\ndo run\nskip to breakpoint", "Breakpoint 1"),
        (f"do break {KITES}\ndo speed 8\nwait for breakpoint", "Breakpoint 1"),
        (f"do break {KITES}\ndo speed 64\nkey space\nwait for breakpoint", "Breakpoint 1"),
        (f"do break {KITES}\nkey c", "Breakpoint 1"),
        (f"skip 20s\nkey g\nskip to {KITES}", "past"),
    ],
)
def test_a_search_ends_on_the_tick_of_its_event(lines, state, kite_tick):
    text = cast_of(lines).text()
    assert (f"tick {kite_tick} " in text, state in text) == (True, True), text


@pytest.mark.parametrize(
    ("who", "title"), [("me", "witch #2 · level"), ("other", "Holt #1 · level")]
)
def test_selecting_from_the_event(who, title):
    assert title in cast_of(f"do select 3\nskip to {KITES}\nselect {who}").text()


def test_a_command_is_seen_being_typed():
    cast = cast_of(":goto 3s")
    assert ":goto 3s" in cast.text(0.5)
    assert ("tick 0 " in cast.text(0.5), "tick 30 " in cast.text()) == (True, True)


def test_a_still_is_taken_at_its_line():
    assert run("key .\ncaption <b>Here\nstill\ncaption Later\nkey . q", "a.svg").exit_code == 0
    text = svg_text(Path("a.svg").read_bytes())
    assert ("tick 1" in text, "<b>Here" in text, "Later" in text) == (True, True, False)


def test_missing_glyphs_are_reported():
    assert "empty boxes: 龍" in run("caption 龍", "a.png").stderr


def test_a_flag_wins_over_the_script_whose_world_is_beside_it(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/mine.toml").write_bytes(shipped_worlds()["duel"].read_bytes())
    Path("sub/a.demo").write_text("world mine.toml\nseed 42\nrule name=Script\nstill")
    assert mmos("demo", "sub/a.demo", "a.svg", "--rule", "name=Flag").exit_code == 0
    text = svg_text(Path("a.svg").read_bytes())
    assert ("Flag" in text, "seed 42" in text) == (True, True)


@pytest.mark.parametrize(
    ("lines", "status", "message"),
    [
        ("skip to timeout within 2s", 1, ":3: Nothing matched from 00:00.0 to 00:02.0"),
        ("wait for timeout within 0.3", 1, ":3: Nothing matched from 00:00.0 to 00:00.3"),
        ("do break kind == 'login'\nwait for timeout", 1, ":4: A breakpoint stopped"),
        ("wait for breakpoint", 2, ":3: No breakpoint is on"),
        ("wait 9m\n:gotoo 5", 2, ':4: There is no command "gotoo"'),
        ("do select nobody", 2, ":3: Nobody is called"),
        ("key t", 2, ":3: The selected actor has no opponent"),
        ("key q\nwait 1", 2, ":4: The app has quit"),
        ("key B\n:run", 2, ":4: Something else is being typed"),
        ("skip to kind == 'login'\nselect other", 2, ":4: The event that was waited for has no"),
        ("rule errands=false\nrule nothing=1\nwait 1", 2, ":4: rule nothing: "),
        ("wait 40m\nwait 40m", 2, ":4: It can last at most 60 minutes"),
        ("skip 99h", 2, ":3: A demo can simulate at most 4 hours"),
        ("do goto 99h", 2, ":3: A demo can simulate at most 4 hours"),
        ("do sav a.cast --force", 2, ":3: A demo writes only its own output"),
        ("key :\ntype write w\nkey enter", 2, ":5: A demo writes only its own output"),
        ("key R", 2, ":3: A demo writes only its own output"),
        (":pdb", 2, ":3: A demo writes only its own output"),
    ],
)
def test_a_failure_names_its_line_and_writes_nothing(lines, status, message, tmp_path):
    Path("a.cast").write_text("mine")
    result = run(lines, "a.cast", "--force")
    assert (result.exit_code, f"a.demo{message}" in result.stderr) == (status, True), result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cast", "a.demo"]
    assert Path("a.cast").read_text() == "mine"


def test_a_misspelt_world_gets_its_line_and_a_suggestion(tmp_path):
    Path("a.demo").write_text("\nworld dual\nwait 1")
    message = mmos("demo", tmp_path / "a.demo", "a.cast").stderr
    assert ("a.demo:2: " in message, 'Did you mean "duel"' in message) == (True, True)


def test_a_brain_that_fails(tmp_path):
    brain = brain_file(tmp_path, "@brain.add(before='combat')\ndef bad(turn):\n    1 / 0\n")
    result = run("skip to timeout", "a.cast", "--brain", brain)
    assert (result.exit_code, Path("a.cast").exists()) == (2, False)
    assert ("a.demo:3: " in result.stderr, "ZeroDivisionError" in result.stderr) == (True, True)


def test_two_runs_give_the_same_bytes_in_any_environment():
    lines = "caption Look\nkey space r up enter i escape w w ? escape m m tab z\n:why-not rest"
    assert run(lines).exit_code == 0
    odd = {"PYTHONHASHSEED": "5", "LC_ALL": "C", "NO_COLOR": "1", "TERM": "dumb", "COLUMNS": "33"}
    subprocess.run([*MMOS, "demo", "a.demo", "b.cast"], env=os.environ | odd, check=True)
    assert Path("a.cast").read_bytes() == Path("b.cast").read_bytes()
    assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())


def test_the_manuals_script():
    Path("kite.demo").write_text(examples("demos.md", "demo")[0], "utf-8")
    assert mmos("demo", "kite.demo", "kite.svg").exit_code == 0
    assert "Breakpoint 1" in svg_text(Path("kite.svg").read_bytes())
