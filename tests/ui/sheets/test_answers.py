import re

import pytest

from mmos_tui.model.ticks import format_time
from tests.support.app import opened
from tools.docs.glossary_page import PAGE, page_text


async def test_why_not_is_a_ladder_that_marks_the_winner_and_the_branch_asked_about():
    async with opened() as user:
        await user.command("goto 1", "why-not rest")
        words = user.words(".sheet")
        assert re.search(r"✗ logout .* logout roll .* 0\.\d{3} >= 0\.000", words)
        assert re.search(r"✓ combat .* WON .* never reached .* ▸✗ rest .* ASKED would not", words)
        assert "threshold 0.7" in words


async def test_enter_tries_a_branch_and_compares_the_two_futures():
    async with opened() as user:
        await user.command("goto 1", "why-not rest")
        await user.press("enter")
        assert "There is nothing to try" in user.screen
        assert "Why not rest?" in user.screen
        await user.press("down", "down", "enter")
        words = user.words(".sheet")
        assert re.search(r"timeline 1 the original │ timeline 2 :try 1 wander", words)
        assert re.search(r"→ kill witch #2 ≠ → wander", words)
        assert "Outcomes of all adventurers" in words
        await user.press("left")
        assert (user.head.timeline.id, user.bench.sheet) == (1, None)


@pytest.mark.parametrize(
    ("tick", "actor", "branch"), [(10, 1, "wander"), (300, 1, "wander"), (45, 2, "attack")]
)
async def test_a_trial_leads_with_what_became_of_its_actor(tick, actor, branch):
    async with opened() as user:
        await user.command(f"goto {tick}t", f"select {actor}", f"try {branch}")
        words, trial = user.words(".sheet"), user.head.timeline
        lead = re.search(rf"What became of [\w ]+ #{actor} by (.*) For all adventurers", words)[1]
        assert words.index(lead) < words.index("The first decision")
        for timeline in (trial.parent, trial):
            events = timeline.events(trial.origin.fork_tick + 1, trial.newest)
            own = [event for event in events if event.actor == actor]
            deaths = [format_time(event.tick) for event in own if event.kind == "death"]
            assert (f"at {deaths[0]}" if deaths else "did not die") in lead
            kills = sum(event.kind == "kill" for event in own)
            assert (f"kills {kills}," in lead) == bool(kills)


async def test_a_mobs_plan_that_did_not_change_is_shown_as_still_in_force():
    async with opened() as user:
        await user.command("goto 45t", "select 2", "try attack")
        words = user.words(".sheet")
        assert re.search(r"✓ back_away .* → back_away, unchanged since 00:02\.7 ≠ → attack", words)


async def test_a_sheet_dims_what_is_behind_it():
    def map_colours(user):
        return {cell.background for cell in user.app.screen_grid()[3][1:70]}

    async with opened() as user:
        bright = map_colours(user)
        await user.press("T")
        assert all(red == green == blue < 60 for red, green, blue in map_colours(user))
        await user.press("q")
        assert map_colours(user) == bright


async def test_help_explains_the_focused_panel_and_has_the_glossary():
    async with opened(size=(80, 23)) as user:
        await user.press("tab", "?")
        assert "This panel: Log" in user.screen
        await user.click_on("Glossary")
        assert re.search(r"actor +Anybody who acts", user.screen)


async def test_the_fourth_tip_stops_within_a_minute_of_the_run():
    async with opened("archipelago") as user:
        await user.command("break exhausted")
        await user.press("c")
        assert user.session.hit.tick < 600


def test_the_manuals_glossary_is_the_apps():
    assert PAGE.read_text(encoding="utf-8") == page_text()
