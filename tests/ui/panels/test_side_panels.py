import re
from pathlib import Path

from mmos_tui.sources.live.brains import load_brain, run_brain_source
from mmos_tui.sources.opening import live_session
from tests.support.app import opened
from tests.support.debugger import shipped
from tests.support.headless import brain_of
from tests.support.scenario import STILL, draw_world

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
_COUNTING_BRAIN = """
from pathlib import Path
from mmos_tui import Brain
brain = Brain()
@brain.add(before="wander")
def counted(turn):
    Path(__file__).with_name("ran").touch()  # a rerun has its own copy of any global
"""


async def test_goals_keeps_what_is_finished_with_its_duration():
    async with opened() as user:
        await user.command("goto 7")
        assert re.search(
            r"✓ move_to witch #2 6\.2 s ▶ attack witch #2 0\.6/60 s", user.words("#goals")
        )
        await user.command("goto 139t")
        assert "✓ kill witch 13.7 s" in user.words("#goals")


async def test_nearby_is_sorted_by_distance_and_counts_what_is_cut_off():
    world = draw_world("mmmmmmmm..@.mm", rules=STILL)
    async with opened(world, (160, 45)) as user:
        await user.command("goto 1", "set detection 20", "pause")
        stats = user.panel("#stats")
        gaps = [int(gap) for gap in re.findall(r"calm +(\d+)", stats)]
        assert gaps == [2, 3, 3, 4, 5, 6, 7][: len(gaps)]
        assert f" {10 - len(gaps)} more" in stats


async def test_a_pin_has_its_value_and_a_past_that_rewinds():
    async with opened() as user:
        assert "Pinned" not in user.screen
        await user.command("pin hp", "pin intent", "goto 4")
        early = user.words("#pinned")
        assert re.fullmatch(r"hp ▇+ 94 intent ━+ kill", early)
        await user.command("goto 25")
        assert re.match(r"hp ▇+▆+▅+", user.words("#pinned"))
        await user.command("goto 4")
        assert user.words("#pinned") == early
        await user.press("t")
        assert user.words("#pinned").startswith("#1 hp")


async def test_drawing_the_inspector_runs_no_brain(tmp_path):
    brain, ran = run_brain_source(_COUNTING_BRAIN, tmp_path / "counting.py"), tmp_path / "ran"
    async with opened(session=live_session(shipped("duel"), brain=brain)) as user:
        await user.press("n", "i", "down", "down", "down")
        assert "▸ counted not reached" in user.words("#inspector")
        assert not ran.exists()
        await user.press("enter")
        assert ran.exists()


async def test_the_inspector_leaves_the_fight_in_view_and_gives_the_choosers_health():
    async with opened(size=(80, 23)) as user:
        await user.command("goto 17")
        await user.press("i")
        assert "had 73/100 health, level 1" in user.words("#inspector")
        assert "✓ archer #3 level 1, 4.1 tiles" in user.words("#inspector")
        assert "Kite budget" in user.panel("#fight")


async def test_the_inspector_shows_a_mobs_branches_at_each_of_its_plans():
    async with opened() as user:
        await user.command("goto 2", "select 2")
        await user.press("n", "n", "i")
        assert user.head.tick == 52
        assert re.search(r"✗ back_away .* ▸✓ attack .* hold not reached", user.words("#inspector"))


async def test_an_interrupt_says_what_it_cut_short():
    brain = load_brain(EXAMPLES / "flee_when_hurt.py")
    async with opened(session=live_session(shipped("duel"), brain=brain)) as user:
        await user.command('break kind == "decision" and branch == "flee_when_hurt"')
        await user.press("c")
        assert "interrupting kill" in user.words("#log")
        await user.press("i")
        assert re.search(r"interrupts kill .* ▸✓ flee_when_hurt", user.words("#inspector"))


async def test_a_line_of_blows_gives_its_time_range():
    async with opened() as user:
        await user.command("goto 139t")
        assert "00:01.6–00:13.9 deals 70, takes 27 · witch #2" in user.words("#log")


_MOB_BRAIN = """
mob_brain = MobBrain()
mob_brain.add(name="snipe", after="close_in", species="archer")(lambda turn: None)
mob_brain.add(name="cackle", after="close_in", species="witch")(lambda turn: None)
mob_brain.aggro(name="lurk")(lambda turn: turn.noticed)
"""


async def test_the_inspector_lists_only_this_mobs_branches_in_the_brain_that_decided():
    async with opened(session=live_session(shipped("duel"), brain=brain_of(_MOB_BRAIN))) as user:
        await user.command("goto 3", "select 2")
        user.session.source.use(brain_of(_MOB_BRAIN.replace("cackle", "newer")))
        for panel in ("#goals", "#inspector"):
            unreached = re.findall(r"(\w+) not reached", user.words(panel))
            assert unreached[:3] == ["attack", "hold", "close_in"]
            await user.press("i")
        assert unreached[3:] == ["cackle"]


async def test_the_inspector_shows_memory_as_it_was_before_the_decision():
    source = """
        @brain.add
        def count(turn):
            turn.memory.update(home="inn", count=turn.memory.get("count", 0) + 1)
    """
    async with opened(session=live_session(shipped("duel"), brain=brain_of(source))) as user:
        await user.press("n", "i")
        assert "count unset → 1" in user.words("#inspector")
        await user.press("n")
        assert "before → after home inn count 1 → 2" in user.words("#inspector")


async def test_the_inspector_names_the_hook_that_began_a_fight():
    brain = load_brain(EXAMPLES / "pack.py")
    async with opened(session=live_session(shipped("camp"), brain=brain)) as user:
        await user.command("break answer_call")
        await user.press("c", "i")
        assert "answer_call won, and began this fight" in user.words("#inspector")
        assert "answer_call not reached" not in user.words("#inspector")
