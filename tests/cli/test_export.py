import os
import shlex
import signal
import sys
from pathlib import Path

import pytest
from PIL import Image
from typer.main import get_command

from mmos_tui.cli.main import app
from mmos_tui.history.format.schema import Bookmark, SavedBreakpoint, SavedView
from mmos_tui.sources.live.runner import Runner
from tests.export.grids import Cast, decoded, difference, svg_text
from tests.support.feeds import feed_recording, utility
from tests.support.headless import MMOS, Tape, mmos
from tests.support.manual import examples, first_column, section
from tests.support.pty import Terminal

SMALL = "--size", "80x23"


@pytest.fixture(autouse=True)
def tape(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tape = Tape(path=tmp_path / "a.mmos").run(60)
    points = (SavedBreakpoint('kind == "kite"', None, False, True, 0),)
    ticks = {"late": 55, "chase": 27, "early": 3}
    marks = tuple(Bookmark(name, tick, tape.timeline.id) for name, tick in ticks.items())
    tape.recorder.note_view(SavedView(tape.timeline.id, 33, 2, points, marks))
    tape.recorder.flush()
    return tape


def export(out, *flags):
    result = mmos("export", "a.mmos", out, *SMALL, *flags)
    assert result.exit_code == 0, result.output
    return Path(out)


def test_a_cast_plays_the_range_past_breakpoints_with_bookmarks_as_markers():
    cast = Cast(export("a.cast", "--from", "2s", "--to", "3s"))
    assert [cast.header[key] for key in ("version", "width", "height")] == [2, 80, 23]
    assert cast.marks == [(0.7, "chase")]
    for seconds, tick in ((0, 20), (0.7, 27), (2, 30)):
        assert f"tick {tick} " in cast.text(seconds)


@pytest.mark.parametrize(("speed", "seconds"), [("0.25", 1.2), ("2", 0.2), ("max", 0.1)])
def test_speed_sets_the_length_and_never_passes_the_end(speed, seconds):
    cast = Cast(export("a.cast", "--from", "30t", "--to", "33t", "--speed", speed))
    assert cast.seconds == pytest.approx(seconds + 1)
    assert "tick 33 " in cast.text()


def test_it_never_simulates_or_saves_a_run(monkeypatch):
    before = Path("a.mmos").read_bytes()
    monkeypatch.delattr(Runner, "step")
    result = mmos("export", "a.mmos", "a.cast", "--to", "1h", "--speed", "64", *SMALL)
    assert "cut to fit" in result.stderr
    assert "tick 60 " in Cast(Path("a.cast")).text()
    assert "tick 60 " in Cast(export("b.cast", "--from", "60t")).text()
    assert Path("a.mmos").read_bytes() == before
    assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ([], ["tick 33", "witch #2 · level"]),
        (["--at", "12t", "--select", "maren"], ["tick 12", "Maren Holt #1 · level"]),
        (["--from", "1s", "--to", "2s"], ["tick 20"]),
    ],
)
def test_the_moment_of_a_still(flags, shown):
    text = svg_text(export("a.svg", *flags).read_bytes())
    assert [words for words in shown if words in text] == shown


def test_another_timeline(tape):
    first = tape.timeline.id
    tape.fork(10, "set 1 gold 777").run(5)
    forked = ["--at", "12t", "--select", "1", "--size", "120x36"]
    assert "777" in svg_text(export("a.svg", *forked, "--timeline", first + 1).read_bytes())
    assert "777" not in svg_text(export("b.svg", *forked, "--timeline", first).read_bytes())


def test_pictures():
    with Image.open(export("a.PNG")) as png, Image.open(export("a.gif", "--to", "3t")) as gif:
        assert (png.format, png.size) == ("PNG", (80 * 18, 23 * 36))
        assert (gif.format, gif.size, gif.n_frames) == ("GIF", (80 * 9, 23 * 18), 4)


def test_without_pillow(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    result = mmos("export", "a.mmos", "a.gif")
    assert (result.exit_code, "pip install '.[pictures]'" in result.stderr) == (2, True)
    assert "tick 33" in svg_text(export("a.svg").read_bytes())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.webm", ".cast, .gif, .mp4, .png or .svg"),
        ("no/a.cast", "does not exist"),
        ("a.cast --size 0x0", "A size is from"),
        ("a.cast --from 5 --to 2", "backwards"),
        ("a.cast --from 1h", "holds 00:00.0 to 00:06.0"),
        ("a.png --at 1h", "holds 00:00.0 to 00:06.0"),
        ("a.cast --at 1 --from 2", "not both"),
        ("a.cast --to soon", "--to: "),
        ("a.cast --select nobody", "Nobody is called"),
        ("a.cast --timeline 9", "timeline"),
        ("a.png --font none.ttf", "Cannot read the font"),
        ("a.svg --font none.ttf", "is for a GIF, MP4 or PNG"),
    ],
)
def test_bad_input_writes_nothing(words, message, tmp_path):
    result = mmos("export", "a.mmos", *words.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.mmos"]


def test_too_long_a_gif_is_refused(tape):
    tape.run(1500)
    result = mmos("export", "a.mmos", "a.gif", "--speed", "0.25")
    assert (result.exit_code, "at most 10 minutes" in result.stderr) == (2, True)


def test_a_file_is_replaced_only_by_force_and_never_the_recording():
    Path("a.svg").write_text("mine")
    assert mmos("export", "a.mmos", "a.svg").exit_code == 2
    assert Path("a.svg").read_text() == "mine"
    assert export("a.svg", "--force").read_text("utf-8").startswith("<svg")
    Path("link.cast").symlink_to("a.mmos")
    assert "is an input" in mmos("export", "a.mmos", "link.cast", "--force").stderr


def test_it_shows_progress_and_a_signal_leaves_the_old_file(tape, tmp_path):
    tape.run(3000)
    Path("a.cast").write_text("mine")
    with Terminal([*MMOS, "export", "a.mmos", "a.cast", "--force"], cwd=tmp_path) as terminal:
        terminal.until(r"Drawing.* [1-9]\d?%")
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cast", "a.mmos"]
    assert Path("a.cast").read_text() == "mine"


@pytest.mark.parametrize("command", ["export", "demo"])
def test_the_manual_lists_every_flag(command):
    flags = {name for param in get_command(app).commands[command].params for name in param.opts}
    written = first_column(section("reference/demos.md", f"`mmos {command}`"), "Flag")
    assert {words.split()[0] for words in written} == {f for f in flags if f.startswith("--")}


def test_the_manuals_examples_run():
    lines = "".join(examples("demos.md", "sh")).splitlines()
    assert [mmos(*shlex.split(line)[1:]).exit_code for line in lines] == [0, 0, 0, 0]


def test_a_video_is_the_screen_for_the_length_that_is_printed_and_the_same_twice():
    result = mmos("export", "a.mmos", "a.mp4", *SMALL, "--from", "1s", "--to", "3s")
    assert result.stdout.startswith("Wrote a.mp4 (2.1 s, ")
    seconds, last = decoded(Path("a.mp4"))
    screen = Cast(export("a.cast", "--from", "1s", "--to", "3s")).screen()
    background = bytes.fromhex(screen.buffer[0][1].bg)
    assert (seconds, last.shape) == (pytest.approx(2.1), (23 * 18, 80 * 9, 3))
    assert difference(last[8, 2], list(background)) < 4
    assert export("b.mp4", "--from", "1s", "--to", "3s").read_bytes() == Path("a.mp4").read_bytes()


def test_the_directors_reasons_are_captions_and_markers():
    cast = Cast(export("a.cast", "--from", "27t", "--to", "30t", "--director"))
    [reason] = [label for _, label in cast.marks if label != "chase"]
    assert "witch" in reason
    assert (cast.header["height"], cast.text().count(reason)) == (26, 1)
    assert reason in cast.text().split("\n")[24]


def test_a_game_with_no_tick_length_is_exported_by_its_ticks():
    feed_recording(Path("game.mmos"), utility())
    result = mmos("export", "game.mmos", "a.cast", "--from", "9999")
    assert (result.exit_code, "none of that range" in result.stderr) == (2, True)
    assert mmos("export", "game.mmos", "a.cast", "--director").exit_code == 0
