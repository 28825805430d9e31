import re

import pytest

from mmos_tui.sources.opening import replay_session
from tests.support.app import opened
from tests.support.feeds import feed_recording
from tests.support.scenario import draw_world


def underlined(user):
    rows = ("".join(c.text if c.underline else " " for c in row) for row in user.app.screen_grid())
    return " ".join(rows).split()


async def test_every_panel_shows_the_past_as_it_was():
    names = ("#stats", "#goals", "#log", "#fight")
    async with opened() as user:
        await user.press("space")
        then = {}
        for _ in range(12):
            await user.wait(2.3)
            then[user.head.tick] = [user.panel(name) for name in names]
        for tick, panels in reversed(then.items()):
            await user.command(f"goto {tick}t")
            await user.press("space")  # a running timer has no tenths
            assert [user.panel(name) for name in names] == panels


async def test_the_values_that_the_last_step_changed_are_marked():
    async with opened() as user:
        await user.command("goto 1", "set gold 77")
        assert underlined(user) == ["77"]
        await user.press("space")
        assert underlined(user) == []


@pytest.mark.parametrize(
    ("before", "now", "marked"),
    [
        ({"hp": 3}, {"max_hp": 8}, ["3/8"]),
        ({"hp": "full", "max_hp": 8}, {"hp": 3}, ["3/8"]),
        ({"hp": 3, "max_hp": 8}, {"hp": "full"}, ["full"]),
        ({"hp": 3, "max_hp": 8}, {"mood": "calm"}, ["calm"]),
    ],
)
async def test_a_field_that_comes_or_changes_type_is_marked(before, now, marked, tmp_path):
    lines = [{"tick": 0, "id": "imp", **before}, {"tick": 1, "id": "imp", **now}]
    session = replay_session(feed_recording(tmp_path / "feed.mmos", lines))
    async with opened(session=session) as user:
        await user.command("goto 1t")
        assert underlined(user) == marked


async def test_the_goal_stack_times_the_running_goal():
    async with opened() as user:
        await user.command("goto 3.3")
        goals = user.panel("#goals")
        assert "Goals · kill" in goals
        assert re.search(r"▶ move_to +witch #2 +3\.1/13 s", goals)
        assert re.search(r"attack +witch #2 +60 s", goals)


async def test_a_selected_mob_has_its_own_stats_and_its_plans_as_the_log():
    async with opened() as user:
        await user.command("goto 4")
        await user.press("t")
        assert "comfort 3" in user.panel("#stats")
        assert "✓ back_away" in user.panel("#goals")
        assert re.search(
            r"Plans.*\d too close \(comfort 3\) → back_away", user.panel("#log"), re.DOTALL
        )


async def test_a_log_line_opens_to_its_branches_and_leads_to_its_moment():
    async with opened() as user:
        await user.command("goto 2m")
        await user.press("tab", "home")
        await user.press("down", "right")
        log = user.panel("#log")
        assert re.search(r"▸00:00\.2 combat +→ kill witch #2 +done 13\.\d s", log)
        logout = next(user.head.timeline.events(kinds=["decision"])).trace[0]
        assert re.search(f"✗ logout +{re.escape(logout.reason)}", log)
        await user.press("enter")
        assert user.head.tick == 2
        await user.press("backspace")
        assert user.head.tick == 1200


async def test_the_log_filters_and_switches_to_everybody():
    async with opened("archipelago") as user:
        await user.command("goto 20", 'filter kind == "login"')
        assert user.panel("#log").count("logs in") == 1
        await user.press("a")
        assert user.panel("#log").count("logs in") == 9
        await user.press("tab", "up", "enter")
        assert (user.head.selected, user.head.tick) == (40, 1)
        await user.command("filter")
        assert user.scene.log_filter is None


async def test_a_hit_shows_its_event_even_if_the_log_would_hide_it():
    async with opened() as user:
        await user.command('break kind == "gold" and reason == "loot"')
        await user.press("c")
        assert re.search(r"▸00:\d\d\.\d gets \d+ gold \(loot\)", user.panel("#log"))


async def test_a_timeout_says_which_goal_after_how_long_and_how_far_from_done():
    world = draw_world("@.......w" + "." * 60, mobs={"caster": {"leash": 99, "kite_budget": 0}})
    async with opened(world) as user:
        await user.command("break timeout")
        await user.press("c")
        assert re.search(r"13\.0 s into move_to caster \(\d\.\d tiles away\)", user.screen)


async def test_the_inspector_steps_through_branches_and_lights_the_candidates():
    world = draw_world("@...m~o.....m", rules={"logout_chance": 0.001})
    async with opened(world) as user:
        await user.press("n", "i")
        inspector = user.panel("#inspector")
        assert re.search(r"✓ dummy #2 +level 1, 4\.0 tiles", inspector)
        assert re.search(r"✗ dummy #3\W+level 1, 6\.0 tiles, unreachable", inspector)
        assert re.search(r"✗ dummy #4\W+level 1, 12\.0 tiles, out of sight", inspector)
        x, y, width, height = user.bench.map.content_region
        cells = [c for row in user.app.screen_grid()[y : y + height] for c in row[x : x + width]]
        chosen, *rejected = [cell.background for cell in cells if cell.text == "d"]
        assert chosen != rejected[0] == rejected[1] == (138, 138, 138)
        await user.press("up", "up")
        assert re.search(r"logout roll .* 0\.\d{3} >= 0\.001", user.panel("#inspector"))
        await user.press("down", "down", "down")
        assert "never reached, as combat won first" in user.words("#inspector")


async def test_the_time_bar_marks_moments_and_seeks_by_key_and_mouse():
    async with opened() as user:
        await user.command("goto 25", "bookmark odd", "goto 3m")
        bar = user.screen.splitlines()[-2]
        assert all(mark in bar for mark in "×▲◇◆")
        await user.pilot.click(offset=(bar.index("×"), 34))
        assert user.head.view.actor.state == "dead"
        await user.press("g", "shift+tab", "down")
        assert "kite budget spent" in user.screen
        before = user.head.tick
        await user.press("right")
        assert 10 < user.head.tick - before < 20


async def test_an_open_line_that_is_taller_than_the_log_scrolls():
    async with opened(draw_world("@...."), size=(70, 10)) as user:
        await user.press("n", "tab", "right")
        more = int(re.search(r"↓ (\d) more", user.panel("#log"))[1])
        assert "✓ wander" not in user.panel("#log")
        await user.press(*["down"] * more)
        assert "✓ wander" in user.panel("#log")


async def test_after_going_to_a_line_the_later_ones_stay_in_reach():
    async with opened() as user:
        await user.command("goto 30", 'filter kind == "decision"')
        ticks = [event.tick for event in user.head.timeline.events(kinds=["decision"])]
        await user.press("tab", "home", "enter")
        assert (user.head.tick, "▶" in user.panel("#log")) == (ticks[0], True)
        await user.press("down", "down", "enter")
        assert user.head.tick == ticks[2]
        await user.press("end")
        assert user.panel("#log").count("→") == 3


async def test_a_stop_shows_its_event_from_the_top():
    async with opened(size=(80, 23)) as user:
        await user.command("break death")
        await user.press("c")
        assert re.match(r"▸[\d:.]+ dies, killed by", user.words("#log"))


async def test_a_timer_has_tenths_only_while_the_clock_is_paused():
    async with opened() as user:
        await user.command("goto 37t")
        assert " 3.5/13 s" in user.words("#goals")
        await user.press("space")
        assert " 3/13 s" in user.words("#goals")


async def test_nested_data_has_a_row_for_each_key_and_only_a_changed_one_is_marked(tmp_path):
    boards = [{"home": "inn", "seen": {"foes": foes, "calm": True}} for foes in (40, 41)]
    lines = [{"tick": t, "id": 1, "note": "", "board": board} for t, board in enumerate(boards)]
    async with opened(session=replay_session(feed_recording(tmp_path / "f.mmos", lines))) as user:
        await user.press(".")
        assert re.fullmatch(r"board ─+ home inn seen.foes 41 seen.calm true", user.words("#stats"))
        assert underlined(user) == ["41"]


@pytest.mark.parametrize("world", ["duel", "archipelago"])
async def test_the_five_things_to_try_work_in_order(world):
    async with opened(world) as user:
        await user.press("space")
        await user.wait(3)
        await user.press("space", ".", ",", "n", "i")
        await user.command("break spent")
        await user.press("c")
        assert "has spent its kite budget" in user.screen
        await user.press(".", "s")
        assert "def " in user.words("#code")
        await user.press("t")
        await user.command("why-not rest")
        assert "Why not rest?" in user.screen
