"""Recording the live app. The app's clock is virtual here, and so is the capture's."""

import asyncio
import random
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from textual import events

from mmos_tui.export.capture import LiveCapture
from mmos_tui.export.headless import HeadlessApp
from mmos_tui.export.origin import Origin
from mmos_tui.export.raster import CellMasks, picture_of
from mmos_tui.sources.opening import live_session, replay_session
from mmos_tui.ui.terminal import grid_text
from mmos_tui.world.file.load import load_world
from tests.export.grids import Cast, decoded, difference
from tests.support.app import opened
from tests.support.feeds import feed_recording, utility, wait_until
from tests.support.headless import mmos
from tests.support.played_game import played_game

DUEL = Origin("duel")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Scripts play in a thread here, beside the test's event loop, and signals need the main one.
    monkeypatch.setattr("mmos_tui.cli.export.catching_stop", lambda: nullcontext(Mock(signal=0)))


@asynccontextmanager
async def recording_user(origin=DUEL, session=None):
    now = [0.0]
    start = partial(LiveCapture, origin, clock=lambda: now[0])
    async with opened(size=(80, 23), session=session, start_capture=start) as user:

        async def spend(seconds):
            now[0] += seconds
            await user.wait(seconds)
            user.app.send_changes()

        user.spend = spend
        yield user


def place(app):
    head = app.session.head
    return head.timeline.id, head.tick, head.selected, app.session.clock.running


async def played(script, monkeypatch):
    """Where the app stood at each `v` key of the script."""
    places, press = [], HeadlessApp.press

    async def noting(app, name):
        if name == "v" and app.workbench.footer.prompt is None:
            places.append(place(app))
        await press(app, name)

    monkeypatch.setattr(HeadlessApp, "press", noting)
    result = await asyncio.to_thread(mmos, "demo", script, "played.svg", "--force")
    assert result.exit_code == 0, f"{result.output}\n{Path(script).read_text()}"
    return places


@pytest.mark.parametrize("suffix", [".gif", ".mp4"])
async def test_a_film_has_the_length_and_the_screens_without_the_badge(suffix):
    async with recording_user() as user:
        await user.command(f"record a{suffix}")
        await user.spend(2)
        await user.press(">")
        await user.spend(1)
        await user.spend(2)
        screen = user.app.screen_grid()
        assert "REC" in grid_text(user.app.outgoing_rows(screen))
        await user.press("R")
        assert user.session.notice.text.startswith(f"Saved a{suffix} (5.0 s, ")
    seconds, last = decoded(Path(f"a{suffix}"))
    wanted = np.array(picture_of(screen, CellMasks(1)))
    assert seconds == pytest.approx(5, rel=0.02)
    assert difference(last, wanted) < 4
    assert difference(last[:16, :50], wanted[:16, :50]) < 10  # where the badge was


async def test_the_key_keeps_a_script_beside_its_cast_and_gives_a_command_that_works():
    Path("mmos-1.demo").write_text("mine")
    async with recording_user() as user:
        await user.press("R", ".")
        await user.spend(1)
        await user.press("R")
        message = user.session.notice.text
    assert message.startswith("Saved mmos-2.cast (1.0 s, ")
    assert "REC" not in Path("mmos-2.cast").read_text()
    assert "tick 1 " in Cast(Path("mmos-2.cast")).text()
    words = message.partition("run: mmos ")[2].split()
    assert (await asyncio.to_thread(mmos, *words)).exit_code == 0
    assert decoded(Path("mmos-2.gif"))[0] == pytest.approx(1.1, abs=0.11)
    assert Path("mmos-1.demo").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.webm", "name a .cast, .gif, .mp4 or .demo"),
        ("old.gif", "--force"),
        ("no/a.mp4", "No such"),
    ],
)
async def test_a_file_that_cannot_be_written_is_refused_at_the_start(name, words, tmp_path):
    Path("old.gif").write_text("mine")
    async with recording_user() as user:
        await user.command(f"record {name}")
        assert words in user.session.notice.text
    assert [path.name for path in tmp_path.iterdir()] == ["old.gif"]


KEYS = [*"..,nN+-<>gG]]tizrDc#", "space", "space", "space", "escape", "tab", "backspace", "down"]
COMMANDS = ["break kind == 'hit'", "set gold 7", "spawn rat", "gotoo 5", "run", "save b --force"]


@pytest.mark.parametrize("seed", [0, 2, 3])
async def test_any_session_plays_back_on_the_same_ticks(seed, monkeypatch):
    dice, places = random.Random(seed), []

    async def act(user):
        if dice.random() < 0.25:
            await user.press(":", *dice.choice(COMMANDS))
            await user.spend(dice.choice([0, 0.3]))
            await user.press("enter")
        else:
            await user.press(dice.choice(KEYS))
        await user.spend(dice.choice([0, 0.04, 0.2, 0.5]))

    async with recording_user() as user:
        for _ in range(seed * 2):
            await act(user)
        await user.press("escape", "escape")
        await user.command("record a.demo")
        for _ in range(8):
            await act(user)
            places.append(place(user.app))
            await user.press("v")
        await user.press("R")
    assert (await played("a.demo", monkeypatch))[-8:] == places, Path("a.demo").read_text()


async def test_a_script_is_written_for_a_person_to_edit():
    async with recording_user(Origin("duel", ("reach=2",)), session=tuned()) as user:
        await user.command("goto 1s", "record a.demo")
        await user.spend(1.5)
        await user.press(":", *"brx", "backspace", *"eak exhausted", "enter", "space")
        await user.spend(30)
        await user.spend(2)
        await user.press("R")
    lines = Path("a.demo").read_text().splitlines()
    assert lines[1:5] == ["world duel", "seed 1", "rule reach=2", "size 80x23"]
    assert "do goto 10t" in lines
    assert lines[-5:] == [
        "wait 1.5",
        ":break exhausted",
        "key space",
        "wait for breakpoint",
        "wait 2",
    ]


def tuned():
    return live_session(load_world("duel", {"reach": 2}))


async def test_the_script_follows_whom_the_director_followed(monkeypatch):
    session, places = live_session(load_world("archipelago")), []
    async with recording_user(Origin("archipelago"), session) as user:
        await user.press("D", "space")
        await user.spend(7)
        await user.command("record a.demo")
        for seconds in (1, 14):
            await user.spend(seconds)
            places.append(place(user.app))
            await user.press("v")
        await user.press("R")
    assert len({selected for _, _, selected, _ in places}) > 1
    assert await played("a.demo", monkeypatch) == places


async def test_a_fed_game_is_saved_beside_the_script_and_followed_across_episodes(monkeypatch):
    session = replay_session(feed_recording(Path("game.mmos"), utility()))
    async with recording_user(Origin(), session) as user:
        await user.command("timeline 1")
        await user.press("g", "R", ".", "space")
        for _ in range(200):
            if user.head.timeline.id == 1:
                await user.spend(0.5)
        await user.press("space", "v", "R")
        wanted = place(user.app)
    assert wanted[0] == 2
    Path("game.mmos").unlink()
    assert await played("mmos-1.demo", monkeypatch) == [wanted]


@pytest.mark.parametrize("at_once", ["nothing", "the fork", "everything"])
async def test_a_script_follows_the_forks_of_another_game(monkeypatch, at_once):
    def quick_work(app):
        session, old = app.session, app.session.head.timeline
        is_far_enough = lambda: at_once == "the fork" and session.head.timeline is not old  # noqa: E731
        if at_once != "nothing":
            wait_until(lambda: not session.task or is_far_enough(), lambda: session.advance(0, 0))

    wanted = []
    with played_game(Path.cwd()) as game, monkeypatch.context() as patch:
        patch.setattr("mmos_tui.ui.app.MmosApp._finish_quick_work", quick_work)
        patch.setattr("mmos_tui.debug.trying.TRIAL_SECONDS", 1)
        game.do("goto 9t", "goto 4t")
        async with recording_user(Origin(), game.session) as user:
            await user.press("R")
            for command in "set hp 3", "restart", "try rest":
                await user.command(command)
                await game.finished(user)
                user.app.send_changes()
                await user.press(".")
                await game.finished(user)
                await user.press("v")
                wanted.append(place(user.app))
            await user.press("R")
    starts = game.starts
    assert [each[:2] for each in wanted] == [(2, 5), (3, 6), (4, 6)]
    assert "do diff 3 4" in Path("mmos-1.demo").read_text()
    assert (await played("mmos-1.demo", monkeypatch), game.starts) == (wanted, starts)


async def test_a_script_selects_the_same_actor_in_a_game_with_numbers_of_its_own(monkeypatch):
    lines = [{"tick": tick, "id": key} for tick in range(3) for key in (2, 1)]
    session = replay_session(feed_recording(Path("game.mmos"), lines))
    async with recording_user(Origin(), session) as user:
        await user.press("]", "R", ".", "v", "R")
        wanted = place(user.app)
    assert wanted[2] == 2
    assert await played("mmos-1.demo", monkeypatch) == [wanted]


async def test_forks_made_before_the_recording_are_made_again(monkeypatch):
    async with recording_user() as user:
        await user.command("goto 5s", "set gold 9", "goto 2s", "spawn rat", "goto 3s")
        await user.command("bookmark here", "goto 4s", "record a.demo", "goto here", "timeline 1")
        await user.press("G", "v", "R")
        wanted = place(user.app)
    assert "world duel" in Path("a.demo").read_text()
    assert await played("a.demo", monkeypatch) == [wanted] == [(1, 50, 1, False)]


async def test_a_world_with_no_file_is_written_beside_the_script(monkeypatch):
    async with recording_user(Origin(), session=tuned()) as user:
        await user.command("record a.demo")
        await user.press("v", "R")
    assert load_world("a.toml").rules.reach == 2
    assert await played("a.demo", monkeypatch) == [(1, 0, 1, False)]


@pytest.mark.parametrize(("is_named", "file"), [(True, "../run.mmos"), (False, "a.mmos")])
async def test_a_replay_is_played_from_its_recording(is_named, file, monkeypatch):
    mmos("run", "duel", "--for", "5s", "--record", "run.mmos")
    Path("clips").mkdir()
    origin = Origin(recording=Path("run.mmos") if is_named else None)
    async with recording_user(origin, replay_session(Path("run.mmos"))) as user:
        await user.command("goto 4s", "record clips/a.demo")
        await user.press("space")
        await user.spend(3)
        await user.press("v", "R")
    assert f"recording {file}" in Path("clips/a.demo").read_text()
    assert await played("clips/a.demo", monkeypatch) == [(1, 50, 1, False)]


async def test_a_click_on_the_time_bar_is_played_back(monkeypatch):
    async with recording_user() as user:
        await user.command("goto 20s", "record a.demo")
        x, y = map(int, user.bench.time_bar.region.center)
        for kind in (events.MouseDown, events.MouseUp):
            await user.app.on_event(kind(None, x, y, 0, 0, 1, False, False, False))
        await user.settle()
        await user.press("v", "R")
        wanted = place(user.app)
    assert 0 < wanted[1] < 200
    assert f"click {x} {y}" in Path("a.demo").read_text()
    assert await played("a.demo", monkeypatch) == [wanted]
