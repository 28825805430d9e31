import re
from pathlib import Path

import pytest
from textual import events

from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import live_session
from mmos_tui.ui.keymap import KEYS
from mmos_tui.ui.keys import key_name
from tests.support.app import opened
from tests.support.debugger import shipped

_REFERENCE = ("app.md", "app-commands.md")
DOCS = Path(__file__).parents[2] / "docs"


async def test_the_clock_keys():
    async with opened() as user:
        ticks = []
        for key in "..,>><nNgG":
            await user.pilot.press(key)
            await user.settle()
            ticks.append(user.head.tick)
        second = [e.tick for e in user.head.timeline.events(kinds=["decision"])][1]
        assert ticks[:9] == [1, 2, 1, 101, 201, 101, second, 2, 0]
        assert ticks[9] == 201
        await user.press("+", "=", "+", "-", "space")
        await user.wait(1)
        assert re.search(r"RUNNING +4× +00:24\.1 +tick 241", user.screen)


async def test_the_speed_reached_shows_when_the_clock_falls_behind():
    async with opened() as user:
        await user.command("speed 64", "run")
        user.session.advance(1, slice_seconds=0)
        user.session.advance(1, slice_seconds=0)
        user.app.draw()
        assert "64× (at 0.1×)" in user.screen


async def test_a_burst_of_keys_keeps_its_order():
    async with opened() as user:
        await user.press(*"/arch", "enter", *":set hp 9", "enter", *"r/q", "enter", *"q.")
        assert (user.head.view.name, user.head.view.actor.hp.value) == ("archer", 9)
        assert (user.head.tick, user.bench.sheet) == (1, None)


async def test_the_command_line_completes_recalls_and_takes_a_paste():
    async with opened() as user:
        await user.press(*":sp", "tab", "tab")
        assert ":spawn" in user.screen.splitlines()[-1]
        await user.press(*" wit", "tab")
        user.app.post_message(events.Paste("9 5\n"))
        await user.press("enter", ":", "up", "enter")
        assert [e.text for e in user.head.timeline.events(kinds=["command"])] == [
            "spawn witch 9 5 1"
        ] * 2


async def test_a_mistake_is_told_in_place_and_does_not_stop_the_clock():
    async with opened() as user:
        await user.press("space")
        await user.command("break [red]knd")
        assert "Cannot read [red]knd" in user.screen.splitlines()[-1]
        assert user.session.clock.running
        await user.press("f")
        assert "Cannot read" not in user.screen


@pytest.mark.parametrize("closer", ["q", "escape", "ctrl+c"])
async def test_an_overlay_closes_before_anything_else(closer):
    async with opened() as user:
        before = user.panel("#body")
        for key in "?rwboLTi":
            await user.press(key)
            assert user.panel("#body") != before
            await user.press(closer)
            assert user.panel("#body") == before
        assert user.app.return_code is None


async def test_ctrl_c_cancels_and_then_quits():
    async with opened() as user:
        await user.command("goto 1", "break pvp")
        await user.pilot.press("c")
        assert "Looking for the next hit" in user.screen
        await user.pilot.press("L", "escape")
        assert (user.bench.sheet, user.session.task is not None) == (None, True)
        await user.pilot.press("ctrl+c")
        assert (user.session.task, user.app.return_code) == (None, None)
        await user.pilot.press("ctrl+c")
        assert user.app.return_code == 0


async def test_help_and_the_manual_list_every_key_and_command():
    manual = "".join((DOCS / "reference" / page).read_text() for page in _REFERENCE)
    async with opened(size=(120, 190)) as user:
        await user.press("?")
        screen = user.screen
        assert "Five things to try" in screen.splitlines()[4]
        for binding in (binding for group in KEYS.values() for binding in group):
            assert re.search(f"{re.escape(key_name(binding))} +{binding.description}", screen)
            assert f"`{key_name(binding)}`" in manual
        for command in user.scene.commands.commands.values():
            assert (command.synopsis in screen) == (command.name not in ("send", "restart"))
            assert f"`:{command.name}" in manual


async def test_the_palette_runs_a_binding():
    async with opened() as user:
        await user.pilot.press("ctrl+p", *"10 s on")
        await user.app.workers.wait_for_complete()
        await user.pilot.press("enter")
        await user.settle()
        assert user.head.tick == 100


async def test_the_world_view_counts_intents_and_lists_the_auction_house():
    async with opened("archipelago") as user:
        await user.command("goto 4m")
        await user.press("w")
        frame = user.head.frame
        killing = sum(me.intent == "kill" for me in frame.adventurers())
        assert re.search(rf"kill +[━╸─]+ +{killing} ", user.screen)
        assert re.search(rf"deaths +{sum(me.deaths for me in frame.adventurers())} ", user.screen)
        listing = frame.listings()[0]
        assert f"{listing.price} gold  {frame.actor(listing.seller).name}" in user.screen


async def test_the_breakpoint_menu_adds_counts_switches_and_deletes():
    async with opened() as user:
        await user.press("b", "down", "down", "enter", "c")
        assert user.head.view.actor.state == "dead"
        await user.press("b", "enter")
        assert "off · 1 hit" in user.screen
        await user.press("d")
        assert len(user.session.breakpoints) == 0


async def test_timelines_are_listed_and_switched():
    async with opened() as user:
        await user.command("goto 9", "goto 3", "set hp 5")
        await user.press("T")
        assert "from 1 at 00:03.0  :set 1 hp 5" in user.screen
        await user.press("up", "enter")
        assert (user.head.timeline.id, user.head.tick) == (1, 30)


async def test_a_brains_traceback_is_shown(tmp_path):
    path = tmp_path / "bad.py"
    path.write_text(
        "from mmos_tui import Brain\nbrain = Brain()\n@brain.add\ndef odd(turn):\n    {}['[b]']\n"
    )
    async with opened(session=live_session(shipped("duel"), brain=load_brain(path))) as user:
        await user.press("space")
        await user.wait(1)
        assert "KeyError: [b]" in user.screen
        assert re.search(r"PAUSED +1× +00:00\.1", user.screen)


async def test_a_change_waits_for_a_search_and_typing_gives_it_no_extra_time():
    async with opened() as user:
        await user.command("break pvp")
        await user.pilot.press("c")
        tick = user.head.tick
        await user.pilot.press(*":drop", "enter")
        assert (user.head.tick, user.session.task is not None) == (tick, True)
        assert "is still under way" in user.screen


async def test_a_diff_is_laid_out_again_when_the_terminal_shrinks():
    async with opened() as user:
        await user.command("goto 20", "goto 1t", "remove witch", "diff")
        await user.pilot.resize_terminal(80, 23)
        await user.wait(0)
        assert re.search(r"timeline 1 +the original +│ +timeline 2", user.screen)
        assert "first event" not in user.screen


async def test_only_frames_at_max_speed_that_no_key_asked_for_may_go_in_pieces(monkeypatch):
    async def is_fleeting_a_second_after(line):
        await user.command(line)
        assert not user.app.frame_is_fleeting
        seconds[0] += 1
        return user.app.frame_is_fleeting

    seconds = [0.0]
    monkeypatch.setattr("mmos_tui.ui.app.monotonic", lambda: seconds[0])
    async with opened() as user:
        user.session.clock.running = True
        assert not await is_fleeting_a_second_after("speed 8")
        assert await is_fleeting_a_second_after("speed max")
        user.session.pause()
        assert not user.app.frame_is_fleeting
