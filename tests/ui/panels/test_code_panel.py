import re

from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.live.reloading import Reloader
from tests.debug.test_stepping import CAREFUL
from tests.support.app import opened
from tests.support.debugger import Debugger
from tests.support.headless import brain_file, brain_of


async def test_a_wrong_comparison_is_found_fixed_and_decided_again(tmp_path):
    path = brain_file(tmp_path, CAREFUL)
    async with opened(session=Debugger.on(brain=load_brain(path)).session, size=(80, 24)) as user:
        Reloader(user.session)
        await user.command("goto 1")
        await user.press("s", "down")
        assert re.search(r"▶ 13» +if mob.kites and is_hurt\(turn.me\):", user.panel("#code"))
        assert (
            user.bench.map.region.height >= 7 and user.scene.inspected.check.candidates[0].id == 2
        )
        await user.press("right", "down")
        assert "return health > LIMIT health 1, LIMIT 0.6 → returns True" in user.words("#code")
        assert user.head.tick == 10

        path.write_text("# mended\n" + path.read_text().replace("health >", "health <"))
        for _ in range(2):
            await user.wait(0.25)
        assert re.search(r"▶ 9 return health < LIMIT .* → returns False", user.words("#code"))
        assert "was combat → kill witch #2, now pick → kill witch #2" in user.panel("#code")
        assert (user.head.timeline.id, user.head.tick) == (2, 2)


async def test_it_opens_at_the_inspectors_branch_and_follows_the_next_decision():
    async with opened() as user:
        await user.press("n", "i", "up", "s")
        assert "def pvp(" in user.panel("#code")
        await user.press("tab")
        assert "def combat(" in user.panel("#code")
        await user.press("n")
        assert f"at {user.head.time_words} · built in · step 1 of" in user.panel("#code")
        await user.press("q")
        assert user.bench.log_panel.display and user.session.stepper is None


async def test_an_exception_opens_on_its_line():
    body = "@brain.add\ndef bad(turn):\n    n = 0  # [red]\x1b\n    return 1 / n\n"
    async with opened(session=Debugger.on(brain=brain_of(body)).session) as user:
        await user.press("n")
        assert "n = 0 # [red]\ufffd → n 0 ▶ 6 return 1 / n n 0 → ZeroDivisionError" in user.words(
            "#code"
        )


async def test_s_still_sorts_a_table():
    async with opened() as user:
        await user.press("r", "s")
        assert "by name↑" in user.screen
