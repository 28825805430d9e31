import re
from pathlib import Path

import pytest

from mmos_tui.game.view import Gauge
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import live_session, replay_session
from mmos_tui.ui.ink import plain
from mmos_tui.ui.panels.gauges import gauge_chart, gauge_line
from tests.support.app import opened
from tests.support.debugger import shipped
from tests.support.scenario import draw_world

ROOT = Path(__file__).parents[3]


def strip_of(user):
    return next(row for row in user.panel("#fight").splitlines() if "┊" in row)


async def test_it_tells_the_story_of_a_kiting_fight():
    async with opened() as user:
        await user.command("goto 45t")
        words = user.words("#fight")
        assert re.search(r"Maren -3 91/100 w witch 70/70", words)
        assert re.search(r"3\.0 tiles apart .* ╵reach 0\.5 ╵comfort 3 w reach 7\.7╵", words)
        assert re.search(r"Kite budget KITING █+.?░+ 0\.6/2\.5 s", words)
        assert "Too close (comfort 3), so it backs away and fires." in words
        assert re.search(r"@».*✦.*w»", strip_of(user))

        await user.command("goto 90t")
        words = user.words("#fight")
        assert re.search(r"SPENT refills in 1\.1 s", words)
        assert re.search(r"2\.5┤.* 0┤.* spent .* -12 s now", words)
        assert "kite budget is spent, so it stands and fires." in words

        await user.command("goto 139t")
        words = user.words("#fight")
        assert "WON in 12.3 s against witch #2 dealt 70, took 27" in words
        assert "kited for 5.0 s, spent twice" in words
        assert "SPENT" not in words


async def test_the_gap_on_the_strip_is_to_scale():
    async with opened() as user:
        cells = []
        for tick in (16, 26, 61):  # 5, 3 and 1 tiles apart
            await user.command(f"goto {tick}t")
            cells.append(strip_of(user).index("w") - strip_of(user).index("@"))
        assert cells == pytest.approx([5 * cells[0] / 5, 3 * cells[0] / 5, cells[0] / 5], abs=1)


async def test_the_smallest_terminal_keeps_the_healths_the_budget_and_the_distance():
    async with opened(size=(80, 23)) as user:
        await user.command("goto 40t")
        assert re.search(
            r"@ █.* 94 w █+ 70 .* 3\.0 apart .* Kite budget █.* 1\.1 s KITING",
            user.words("#fight"),
        )


async def test_each_further_attacker_has_a_line_and_a_death_to_several_is_one_fight():
    world = draw_world("g.g .@. ..g", mobs={"brute": {"damage": 6}})
    async with opened(world) as user:
        await user.command("goto 2")
        words = user.words("#fight")
        assert len(re.findall(r"\+ b brute #\d", words)) == 2
        assert "Kite budget" not in words
        await user.command("break death", "run")
        await user.wait(20)
        assert re.search(r"LOST in \d+\.\d s against brute #\d and 2 others", user.words("#fight"))


async def test_a_retreat_budget_is_a_second_gauge():
    world = draw_world("@....w" + "." * 40, mobs={"caster": {"flee_below": 1, "leash": 99}})
    async with opened(world) as user:
        await user.command("goto 1")
        assert re.search(
            r"Kite budget ━+ 2\.5 s Retreat budget FLEEING █.* 1\d\.\d s", user.words("#fight")
        )


async def test_a_users_gauge_branch_and_effect_are_shown():
    brain = load_brain(ROOT / "docs" / "examples" / "healer.py")
    async with opened(session=live_session(shipped("camp"), brain=brain)) as user:
        await user.command('break kind == "heal"')
        await user.press("c")
        assert re.search(r"Mana █+.?░* 6\.\d", user.words("#fight"))
        assert re.search(r"mend → act .* heals ", user.words("#log"))
        await user.press(",")
        assert "act mend" in user.words("#goals")
        await user.press("i")
        assert re.search(r"✓ mend \d wounded", user.words("#inspector"))


async def test_the_chart_shows_nothing_from_before_an_excerpt(tmp_path):
    def chart(user):
        return next(row for row in user.panel("#fight").splitlines() if "0┤" in row)[6:-2]

    async with opened() as user:
        await user.command("goto 4.5", f"save {tmp_path}/part 3.5")
        whole = chart(user)
    async with opened(session=replay_session(tmp_path / "part.mmos")) as user:
        await user.press("G")
        assert chart(user).strip() == whole[-5:]


@pytest.mark.parametrize("height", [2, 3, 6])
def test_a_full_gauge_reaches_the_row_of_its_top_label(height):
    assert plain(gauge_chart([Gauge("mana", 5, 5)] * 3, height, ("", ""))[0]) == "  5┤▅▅▅"


def test_a_spent_gauge_says_when_it_refills():
    line = plain(gauge_line(Gauge("Kite budget", 0, 2.5, "spent", "s", 4.0), None, 44, 12, True))
    assert re.fullmatch(r"Kite budget +SPENT +refills in 4\.0 s", line)


@pytest.mark.parametrize(
    "gauge", [Gauge("a", -5, 3), Gauge("b", 9, 3), Gauge("c", 0, 0), Gauge("d", 1e9, 1e12)]
)
def test_a_gauge_with_odd_numbers_keeps_its_shape(gauge):
    assert len(plain(gauge_line(gauge, None, 44, 12, True))) == 44
    assert {len(plain(row)) for row in gauge_chart([None, gauge] * 20, 4, ("-1", "now"))} == {44}


async def test_the_manual_shows_the_panel_as_it_is():
    async with opened() as user:
        await user.command("goto 45t")
        assert user.panel("#fight") in (ROOT / "docs" / "app.md").read_text(encoding="utf-8")


async def test_an_idle_budget_is_a_thin_line_with_no_chart():
    async with opened() as user:
        await user.command("goto 5t")
        assert re.search(r"Kite budget ━+ 2\.5 s It has not noticed", user.words("#fight"))


async def test_the_panels_tell_a_target_from_an_attacker_and_then_agree():
    mobs = {"caster": {"aggro": 9}, "brute": {"aggro": 0}}
    async with opened(draw_world("w......@.....g", {"wander_radius": 0}, mobs=mobs)) as user:
        await user.command("goto 1")
        target, attacker = user.head.view.target, user.head.opponent_view
        assert (target.name, attacker.name) == ("brute", "caster")
        assert f"{attacker.who} is after it" in user.panel("#goals")
        assert f"Fight · {attacker.who}" in user.panel("#fight")
        assert f"its target is {target.who}" in user.panel("#fight")
        await user.command("goto 8")
        assert user.head.opponent_view.id == target.id
        assert f"Fight · {target.who}" in user.panel("#fight")
        assert "is after it" not in user.panel("#goals")
