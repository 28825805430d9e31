"""The script lines that direct the viewer's eye, and scripts that play a recording."""

import os
from pathlib import Path

import pytest
from textual.geometry import Region

from mmos_tui.export.emphasis import with_spot_lit
from tests.export.grids import Cast, grid_of, svg_text
from tests.support.feeds import feed_recording, skirmish
from tests.support.headless import mmos

DUEL = "world duel\nsize 80x23\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(script, out="a.cast"):
    Path("a.demo").write_text(script, "utf-8")
    return mmos("demo", "a.demo", out, "--force")


def cast_of(script):
    result = run(script)
    assert result.exit_code == 0, result.output
    return Cast(Path("a.cast"))


def changed(cast, first, second):
    """The cells whose colours differ between two moments."""
    one, other = cast.screen(first).buffer, cast.screen(second).buffer
    return {(x, y) for y in range(23) for x in range(80) if one[y][x].bg != other[y][x].bg}


def place_of(text, screen):
    return next((row.index(text), y) for y, row in enumerate(screen.split("\n")) if text in row)


def test_a_title_holds_the_game_still_for_two_seconds():
    cast = cast_of(f"{DUEL}do run\ntitle [b]Kiting # 1 | And why\nwait 1")
    assert ("[b]Kiting # 1" in cast.text(1.9), "And why" in cast.text(1.9)) == (True, True)
    assert ("And why" in cast.text(2), "tick 0 " in cast.text(2)) == (False, True)
    assert (cast.seconds, "tick 10 " in cast.text()) == (3.1, True)


def test_a_still_can_show_a_title():
    result = run(f"{DUEL}title Kiting\nstill\nwait 1", "a.svg")
    assert result.stdout.startswith("Wrote a.svg (80x23, ")
    assert "Kiting" in svg_text(Path("a.svg").read_bytes())


def test_a_highlight_dims_all_but_its_panel_until_it_is_switched_off():
    cast = cast_of(f"{DUEL}wait 1\nhighlight goals\nwait 1\nhighlight off\nwait 1")
    dimmed = changed(cast, 0, 1)
    assert place_of("Goals", cast.text()) not in dimmed
    assert place_of("MMOS", cast.text()) in dimmed
    assert (cast.text(0), changed(cast, 0, 2)) == (cast.text(1), set())


def test_everybody_means_the_lanes_which_open_for_the_highlight():
    cast = cast_of(f"{DUEL}wait 1\nhighlight everybody\nwait 1\nhighlight log\nwait 1")
    assert ["Lanes" in cast.text(index) for index in range(3)] == [False, True, False]


def test_a_highlight_dims_the_map_around_an_actor():
    cast = cast_of(f"{DUEL}wait 1\nhighlight Maren\nwait 1")
    dimmed = changed(cast, 0, 1)
    assert place_of("@", cast.text()) not in dimmed
    assert place_of("Goals", cast.text()) not in dimmed
    assert len(dimmed) > 100


def test_a_label_that_reaches_into_a_highlight_is_lit_whole():
    label = "witch kiting, 1.3 s left"
    grid = grid_of(f"w {label}  ~ Far Isle")
    [row] = with_spot_lit(grid, (0, 0), Region(0, 0, 99, 1))
    assert "".join(cell.text for cell in row if cell in grid[0]) == f"w {label}"


def test_zoom_and_camera_move_the_map_but_not_the_selection():
    moves = ("zoom out", "zoom normal\ncamera 5 5", "camera follow")
    cast = cast_of("size 80x23\nwait 1\n" + "".join(f"{move}\nwait 1\n" for move in moves))
    screens = [cast.text(seconds).split("\n")[2:10] for seconds in range(4)]
    maps = ["".join(row[:40] for row in rows) for rows in screens]
    sides = ["".join(row[-25:] for row in rows) for rows in screens]
    assert (len(set(maps[:3])), len(set(sides))) == (3, 1)
    assert "@" in maps[3]


def test_the_director_is_off_until_a_script_asks():
    cast = cast_of(f"{DUEL}wait 1\ndirector on\nwait 1\ndirector off\nwait 1")
    assert ["AUTO" in cast.text(seconds) for seconds in range(3)] == [False, True, False]


def test_keys_never_run_the_clock_past_the_next_play_to():
    cast = cast_of(f"{DUEL}key space v v\nplay to 3t\nkey space")
    assert ("tick 3 " in cast.text(), "PAUSED" in cast.text()) == (True, True)


def test_a_recording_plays_from_its_start_and_may_be_forked_without_saving_a_run():
    mmos("run", "duel", "--for", "5s", "--record", "my run.mmos")
    before = Path("my run.mmos").read_bytes()
    cast = cast_of("recording my run.mmos\nwait 1\nskip 2s\ndo spawn rat\nskip 10s")
    assert ("tick 0 " in cast.text(0), "tick 120 " in cast.text()) == (True, True)
    assert Path("my run.mmos").read_bytes() == before
    assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())


def test_another_games_recording_is_played_with_its_own_events():
    feed_recording(Path("game.mmos"), skirmish())
    assert "replay" in cast_of("recording game.mmos\nwait for kind == 'hit'\nhighlight me").text()


@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ("recording none.mmos\nwait 1", 2, ":1: "),
        ("recording run.mmos\nwait for timeout", 1, "where the recording ends"),
        ("recording run.mmos\nplay to 1m", 1, "The end of the recording stopped the clock"),
        (f"{DUEL}do break kind == 'login'\nplay to 9s", 1, "A breakpoint stopped the clock"),
        (f"{DUEL}highlight inspector", 2, ":3: The inspector panel is not on the screen"),
        (f"{DUEL}highlight gaols", 2, 'Did you mean "goals"'),
        (f"{DUEL}click 80 0", 2, ":3: That is off the screen"),
    ],
)
def test_a_failure_says_why(script, status, message):
    mmos("run", "duel", "--for", "3t", "--record", "run.mmos")
    result = run(script)
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
