import resource
import shutil
import signal

import pytest

from mmos_tui.export.cast import CastEncoder, LiveCast
from mmos_tui.model.errors import InputError
from mmos_tui.ui.terminal import Painter
from tests.export.grids import Cast, encoded, grid_of
from tests.support.headless import MMOS
from tests.support.pty import Terminal


def live_cast(path, force=False, clock=lambda: 0, size=(20, 3)):
    return LiveCast(path, size, Painter("truecolor"), force, clock)


def test_a_live_cast_can_be_read_before_it_is_closed(tmp_path):
    times, grid = iter([10, 10, 10.5, 10.5, 12.25, 13]), grid_of("héllo")
    live = live_cast(tmp_path / "a.cast", clock=lambda: next(times), size=(33, 7))
    live.show(grid)
    live.mark("a\x1b[2J")
    cast = Cast(tmp_path / "a.cast")
    assert "(3.0 s" in live.finish()
    assert [cast.header[key] for key in ("version", "width", "height")] == [2, 33, 7]
    assert cast.events[1] == [0.5, "r", f"{len(grid[0])}x{len(grid)}"]
    assert (cast.text().strip(), cast.marks) == ("héllo", [(2.25, "a\ufffd[2J")])
    assert cast.screen().cursor.hidden
    assert not Cast(tmp_path / "a.cast").screen().cursor.hidden


def test_a_live_cast_replaces_a_file_only_by_force(tmp_path):
    (path := tmp_path / "a.cast").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        live_cast(path)
    assert path.read_text() == "mine"
    live_cast(path, force=True).finish()
    assert Cast(path).header["width"] == 20
    with pytest.raises(InputError, match="No such file"):
        live_cast(tmp_path / "no" / "a.cast")


def test_a_full_disk_leaves_whole_lines(tmp_path):
    live = live_cast(tmp_path / "a.cast")
    live.show(grid_of("kept"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match="The cast ends here"):
            live.mark("lost" * 1000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    live.finish()
    assert Cast(tmp_path / "a.cast").text().split() == ["kept"]


def test_an_encoder_times_its_frames_and_writes_only_changes(tmp_path):
    frames = [(grid_of("one"), 100), (grid_of("one"), 250), (grid_of("two"), 1000)]
    (tmp_path / "a.cast").write_bytes(encoded(CastEncoder, frames))
    cast = Cast(tmp_path / "a.cast")
    assert [event[0] for event in cast.events] == [0, 0.35, 1.35]
    assert (cast.text(0.3), cast.text()) == ("one", "two")


def test_the_key_records_what_the_user_saw_even_if_the_app_is_killed(tmp_path):
    with Terminal([*MMOS, "watch", "duel", "--paused"], cwd=tmp_path) as terminal:
        terminal.until("PAUSED")
        terminal.send("R")
        terminal.until("REC")
        terminal.send("Bhere\r")
        terminal.until("Bookmarked")
        terminal.send("...")
        terminal.until("tick 3")
        terminal.send(".")
        terminal.until("tick 4")
        terminal.signal(signal.SIGKILL)
        terminal.wait_for_exit()
    cast = Cast(tmp_path / "mmos-1.cast")
    assert [label for _, label in cast.marks] == ["here"]
    assert any("tick 3" in cast.text(time) for time, _, _ in reversed(cast.events))


@pytest.mark.skipif(not shutil.which("asciinema"), reason="asciinema is not installed")
def test_the_real_asciinema_plays_a_cast(tmp_path):
    with (tmp_path / "a.cast").open("wb") as file:
        encoder = CastEncoder(file)
        encoder.show(grid_of("╭─ first ─╮"), 40)
        encoder.mark("a marker")
        encoder.show(grid_of("╭─ Ωмега ─╮"), 40)
        encoder.finish()
    own = {"ASCIINEMA_CONFIG_HOME": str(tmp_path)}
    with Terminal(["asciinema", "play", str(tmp_path / "a.cast")], env=own) as terminal:
        terminal.until("╭─ Ωмега ─╮")
        assert terminal.wait_for_exit() == 0
        assert "marker" not in terminal.text()
