import re

import pytest

from mmos_tui.query.activities import Activities
from mmos_tui.sources.opening import replay_session
from mmos_tui.ui.ink import plain
from mmos_tui.ui.panels.lanes.findings import Checker
from mmos_tui.ui.panels.lanes.strip import Window, lane
from tests.support.app import opened
from tests.support.feeds import feed_journal, feed_recording


def ditherer(ticks=600):
    """`calm` changes state twice, and `edgy` on every tick from 200 to 260."""
    yield {"type": "hello", "tick_seconds": 0.1}
    for tick in range(ticks):
        yield {
            "tick": tick,
            "id": "calm",
            "x": tick / 9,
            "y": 0,
            "state": ["hunt", "eat", "rest"][tick * 3 // ticks],
        }
        yield {
            "id": "edgy",
            "x": tick / 9,
            "y": 3,
            "state": "ab"[tick % 2] if 200 <= tick < 260 else "walk",
        }


def lanes_of(lines, window):
    journal = feed_journal(list(lines))
    activities = Activities(journal.game, journal.timeline())
    activities.catch_up()
    while activities.is_reading:
        activities.work()
    views = journal.game.views(journal.timeline().frame(0))
    return [plain(lane(activities, view, window)) for view in views]


@pytest.mark.parametrize("stride", [4, 16, 64, 256])
def test_flicker_shows_at_any_zoom_and_a_plain_change_does_not(stride):
    calm, edgy = lanes_of(ditherer(), Window(0, stride, 600 // stride))
    mixed = [cell for cell, glyph in enumerate(edgy) if glyph == "▞"]
    assert "▞" not in calm and mixed and all(200 - stride < cell * stride <= 260 for cell in mixed)


def test_at_one_tick_a_cell_every_span_starts_on_its_tick():
    calm, edgy = lanes_of(ditherer(), Window(190, 1, 20))
    assert (calm, edgy) == ("╺hunt━━━━━╺eat━━━━━━", "╺walk━━━━━" + "╺" * 10)


async def test_they_list_mobs_and_targets_and_sort_filter_and_select():
    async with opened("archipelago") as user:
        await user.command("goto 1m")
        await user.press("r")
        assert (
            re.search(r"#\d+ kill \w+ #\d+ .*╺kill━", user.panel("#lanes"))
            and user.bench.map.display
        )
        await user.press("/", *"hp < 60", "enter")
        listed = user.bench.lanes.items()
        assert {view.is_principal for view in listed} == {True, False} and user.head.view.hp < 60
        await user.press("s", "S", "home")
        assert user.head.view.name == max(view.name for view in listed)
        await user.press("q")
        assert user.bench.log_panel.display and not user.bench.lanes.display


async def test_the_slash_finds_an_actor_and_closes_again():
    async with opened() as user:
        await user.press(".", "i", "/", *"arch", "enter")
        assert user.head.view.name == "archer" and user.bench.panel is user.bench.inspector


async def test_keys_and_the_mouse_scrub_and_read_nothing_again(tmp_path, monkeypatch):
    async with opened(
        session=replay_session(feed_recording(tmp_path / "a.mmos", ditherer()))
    ) as user:
        await user.press("r", "right", "right")
        assert user.head.tick == 32
        read = []
        monkeypatch.setattr(Activities, "_take", lambda self, page: read.append(page.first))
        monkeypatch.setattr(Checker, "_check", None)
        await user.press("Z", "down", "z")
        assert set(read) == {599}  # only the newest tick, which a game may add to
        await user.click_on("╺eat")
        assert user.head.view.name == "calm" and abs(user.head.tick - 200) <= 16


async def test_findings_are_marks_that_a_key_visits(tmp_path):
    async with opened(
        session=replay_session(feed_recording(tmp_path / "a.mmos", ditherer()))
    ) as user:
        await user.press("r")
        assert re.search(r"edgy .*━!▞?", user.panel("#lanes")) and "1 finding" in user.panel(
            "#lanes"
        )
        await user.press("f")
        assert user.head.view.name == "edgy" and 200 <= user.head.tick <= 202
        assert "edgy #2 keeps changing its mind" in user.screen


async def test_a_log_in_seconds_opens_at_a_scale_that_shows_it(tmp_path):
    lines = [{"time": n / 60, "id": "orc", "state": ["hunt", "flee"][n // 300]} for n in range(600)]
    async with opened(session=replay_session(feed_recording(tmp_path / "a.mmos", lines))) as user:
        await user.press("r")
        assert re.search("╺flee━", user.panel("#lanes"))
        await user.press(*"ZZZZZ")
        assert re.search(r"╷00:00\.2.*8\.2 ms a cell", user.panel("#lanes"), re.S)
        await user.press("s", "/", "o", "enter")
        assert "/ o  by name" in user.panel("#lanes")
