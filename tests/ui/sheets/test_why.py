import re

from mmos_tui.export.script import _command
from mmos_tui.sources.opening import reading_session
from tests.support.app import opened
from tests.support.feeds import feed_journal


async def test_the_changes_are_newest_first_and_enter_goes_to_one():
    async with opened(size=(80, 24)) as user:
        await user.command("goto 10", "set hp 50", "goto 101t", "why hp")
        words = user.words(".sheet")
        assert "'s hp 50?" in user.screen
        assert re.search(r"▸00:10\.0 .* → 50 .* :set 1 hp 50 .* blows from witch #2", words)
        assert user.bench.sheet.region.y > user.bench.map.region.center[1]
        second = user.bench.sheet.items()[1]
        await user.press("down", "enter")
        assert (user.head.tick, user.bench.sheet) == (second.tick, None)
        await user.press("backspace")
        assert user.head.tick == 101


async def test_every_name_that_is_offered_has_an_answer():
    async with opened(size=(80, 24)) as user:
        await user.command("goto 6", "select 2")
        offered = user.scene.commands.completions("why ")[1]
        assert {"hp", "kite.remaining", "back_away"} <= set(offered)
        for name in offered:
            user.bench.action_command(f"why {name}")
            await user.settle()
            assert re.search(rf"Why (is witch's {name} |not {name}\?)", user.screen)


async def test_an_old_scripts_abbreviations_still_ask_why_not():
    async with opened() as user:
        await user.command("goto 1")
        for written in (":wh rest", ":why rest", ":why- rest"):
            await user.command(_command(written))
            assert "Why not rest?" in user.screen
            await user.press("escape")


async def test_any_value_of_a_feed_is_drawn_as_text_at_any_size():
    values = [1, 1e308, -1e308, "[red]\x1b[2J", None, [1], {"a": 2}, True, 2.5, 2.5001]
    lines = []
    for tick, value in enumerate(values):
        lines += [{"type": "tick", "tick": tick}, {"id": "a", "odd": value}]
    lines.append({"type": "event", "kind": "shout", "id": "a", "words": "long " * 12 + "end"})
    for size in ((80, 24), (24, 8)):
        session = reading_session(feed_journal(lines), None)
        async with opened(size=size, session=session) as user:
            await user.command("goto 9t", "select a", "why odd")
            if size == (80, 24):
                assert re.search(r"▸9t .* events in that.* … .*long end", user.words(".sheet"))
            await user.press("end")
            assert user.bench.sheet.current.before == 1
            assert "\x1b" not in user.screen
            assert "[red]" in user.screen or size != (80, 24)
