import re

from mmos_tui.sources.opening import live_session
from mmos_tui.ui import theme
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.editor import Editor
from tests.support.app import opened
from tests.support.debugger import shipped


async def test_the_welcome_comes_once_under_the_map_and_blocks_no_key():
    async with opened(size=(80, 23), welcome=True) as user:
        assert "kiting" in user.words(".card")
        assert "? help" in user.words(".card")
        map_area = user.bench.map.region
        assert user.bench.card.region.y == map_area.bottom
        await user.press(".")
        assert (user.head.tick, "Welcome" in user.screen) == (1, False)
        assert user.bench.map.region == map_area
    async with opened(welcome=True) as user:
        assert "Welcome" not in user.screen


async def test_the_welcome_goes_by_itself():
    async with opened(welcome=True) as user:
        user.session.run()
        await user.wait(31)
        assert "Welcome" not in user.screen


async def test_whoever_opens_a_run_is_shown_its_bookmarks():
    async with opened(session=(session := live_session(shipped("duel")))) as user:
        await user.command("goto 3", "bookmark she should flee here")
        assert "◆ she should flee here" in user.screen.splitlines()[0]
    app = MmosApp(session, fps=20)
    async with app.run_test(size=(120, 36)):
        lines = app.workbench.card.lines(38, 5)
        assert "00:03.0 she should flee here" in "".join(part.text for part in lines[0])


async def test_neither_the_prompt_nor_a_long_message_covers_a_border():
    async with opened(size=(80, 23)) as user:
        before = user.screen.splitlines()
        await user.press(":")
        assert user.screen.splitlines()[:-1] == before[:-1]
        await user.press(*"why-not nothing-by-this-name-at-all", "escape")
        user.session.say("word " * 30)
        await user.wait(0)
        *_, border, time_bar, first, second = user.screen.splitlines()
        assert re.fullmatch("╰─+╯╰─+.*╯", border)
        assert (time_bar, first[:5], second[:5]) == (before[-2], " word", " word")


async def test_a_hint_can_be_clicked():
    async with opened() as user:
        footer = user.screen.splitlines()[-1]
        for text in (". ,", ". ,", ", step"):
            await user.pilot.click(offset=(footer.index(text), 35))
        assert user.head.tick == 1
        await user.click_on("? help")
        assert "Five things to try" in user.screen


async def test_a_drag_scrubs_the_time_bar():
    async with opened() as user:
        await user.command("goto 100")
        await user.pilot.mouse_down(offset=(20, 34))
        pressed = user.head.tick
        await user.pilot.hover(offset=(73, 34))
        await user.pilot.mouse_up(offset=(73, 34))
        assert 490 < user.head.tick - pressed < 520


async def test_the_time_bar_has_the_colours_of_the_actors_intents():
    async with opened() as user:
        await user.command("goto 58")
        cells = [cell.foreground for cell in user.app.screen_grid()[34] if cell.text == "━"]
        kill, dead = (tuple(theme.INTENTS[w].color.get_truecolor()) for w in ("kill", "dead"))
        assert (cells[10], cells[-1]) == (kill, dead)


async def test_d_hands_the_selection_to_the_director_until_the_user_selects():
    async with opened() as user:
        await user.press("D")
        assert "AUTO" in user.screen.splitlines()[0]
        await user.press("]")
        assert "AUTO" not in user.screen


def test_the_editor_moves_and_deletes_by_word():
    editor = Editor("set hp 5 now")
    for key in ("alt+backspace", "alt+b", "alt+b", "alt+d", "alt+f"):
        editor.press(key, None)
    assert (editor.before, editor.after) == ("set  5", " ")


async def test_a_crowded_time_bar_keeps_its_deaths_and_drops_lesser_marks():
    async with opened(size=(80, 24)) as user:
        await user.command("goto 20")
        assert "◇" in user.panel("#time")
        await user.command("goto 5m")
        bar = user.panel("#time")
        assert (bar.count("×"), "●" in bar, "◇" in bar) == (
            user.head.view.actor.deaths,
            True,
            False,
        )
