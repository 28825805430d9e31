"""The same screen, for another game."""

import re

import pytest

from mmos_tui.sources.opening import replay_session
from tests.support import feeds
from tests.support.app import opened


@pytest.fixture
def watching(tmp_path):
    def open_feed(lines, **options):
        path = feeds.feed_recording(tmp_path / "feed.mmos", lines)
        return opened(session=replay_session(path), **options)

    return open_feed


async def test_the_smallest_feed_fills_the_panels(watching):
    async with watching(feeds.SMALLEST) as user:
        assert re.search(r"PAUSED +1× +tick 7 ", user.screen)
        assert "hp 4" in user.words("#stats")
        assert "▶ flee" in user.words("#goals")
        assert user.words("#log").startswith("7t flee")


async def test_goals_gauges_blows_and_the_games_log_are_shown(watching):
    async with watching(feeds.skirmish()) as user:
        await user.command("goto 1")
        assert re.search(r"▶ walk to Grub 1\.0/5 s .* ○ attack", user.words("#goals"))
        assert "│ level loaded" in user.words("#log")
        await user.command("goto 3")
        assert re.search(
            r"hero 30/30 o Grub -4 12/20 .* 1\.0 apart .* stamina DRAINING", user.words("#fight")
        )
        await user.command("goto 5")
        assert "WON in 2.0 s against Grub #2 dealt 20" in user.words("#fight")


async def test_a_tree_is_drawn_as_one_and_equal_decisions_share_a_line(watching):
    async with watching(feeds.behaviour_tree()) as user:
        await user.command("goto 25")
        assert re.fullmatch(
            r"0t sweep ×12 to 11t 12t charge ×8 to 19t 20t sweep ×6 to 25t", user.words("#log")
        )
        await user.command("goto 14")
        assert user.words("#log").endswith("12t charge ×3 to 14t")
        await user.press("i")
        tree = "▶ robot running ├ ▶ recharge running │ ├ ✓ battery low? success"
        assert tree in user.words("#inspector")
        assert "└ · sweep" in user.words("#inspector")
        await user.command("why-not sweep")
        assert re.search(r"└ ▶ charge running WON 3/3 ▸└ · sweep ASKED 12/12", user.words(".sheet"))


async def test_a_decisions_own_reason_is_shown_and_a_row_after_the_winner_did_not_fail(watching):
    trace = [{"branch": "flee", "taken": True, "reason": "hp is 2"}, {"branch": "idle"}]
    decision = {"type": "decision", "id": "orc", "intent": "flee", "reason": "scared"}
    async with watching([{"tick": 0, "id": "orc"}, decision | {"trace": trace}]) as user:
        await user.press("i")
        assert "→ flee scared ▸✓ flee hp is 2 idle not reached" in user.words("#inspector")
        assert "scared" in user.words("#log")


async def test_scores_are_ranked_bars(watching):
    async with watching(feeds.utility()) as user:
        await user.press("g", "i")
        scores = [float(s) for s in re.findall(r"[━╸─] +([\d.]+) ", user.panel("#inspector"))]
        assert scores == sorted(scores, reverse=True)
        assert len(scores) == 3
        assert re.search(r"\d work: won \d+ of \d+ decisions? so far$", user.words("#inspector"))


async def test_without_positions_the_lanes_have_the_maps_place(watching):
    lines = [{"tick": 0, "id": name, "state": "idle"} for name in ("ann", "bo")]
    async with watching(lines) as user:
        assert not user.bench.map.display
        await user.press("down")
        assert re.search(r"▸\S bo #2 idle", user.words("#lanes"))
        assert user.head.view.name == "bo"
        await user.press("L")
        assert "there is no map" in user.screen


async def test_help_and_the_palette_leave_out_what_cannot_work(watching):
    async with watching(feeds.behaviour_tree(), size=(120, 150)) as user:
        await user.press("?")
        palette = [command.title for command in user.app.get_system_commands(user.bench)]
        for offers in (user.screen, " ".join(palette)):
            assert not re.search(r":set|:pdb|:try|fork the|Zoom out to|kite", offers)
            assert ":why-not" in offers
            assert "100t on" in offers


@pytest.mark.parametrize("sample", [feeds.skirmish, feeds.behaviour_tree, feeds.utility])
async def test_every_sheet_opens(watching, sample):
    async with watching(sample(), size=(80, 23)) as user:
        await user.press(">")
        for key in "wbT?X":
            await user.press(key)
            assert user.bench.sheet is not None
            await user.press("q")
        await user.press(*"/a", "escape", *"avtnN][Dim", "enter")
        assert user.app.return_code is None


@pytest.mark.parametrize("widgets_drawn", [0, 3, 6])
async def test_a_key_finishes_the_frame_that_gave_way_to_it(watching, tmp_path, widgets_drawn):
    async with watching(feeds.skirmish()) as user:
        user.head.move(30)
        await user.press("]")
        whole = user.screen
    async with opened(session=replay_session(tmp_path / "feed.mmos")) as user:
        user.head.move(30)
        user.app.draw_until(iter([False] * widgets_drawn + [True]).__next__)
        assert "12/20" in whole
        assert "12/20" not in user.screen
        await user.press("]")
        assert user.screen == whole


@pytest.mark.parametrize(
    "scores", [(0.0004, 0.0001), (0.804, 0.801), (1200.04, 1200.01), (1234567.02, 1234567.01)]
)
async def test_tiny_and_close_scores_can_be_told_apart(watching, scores):
    trace = [{"branch": name, "score": score} for name, score in zip("ab", scores, strict=True)]
    async with watching([{"type": "decision", "id": 1, "intent": "a", "trace": trace}]) as user:
        assert re.search(rf"a ━+\S* {scores[0]:,} b ━+\S* {scores[1]:,}", user.words("#goals"))


async def test_actors_with_no_state_have_a_named_row(watching):
    async with watching([{"id": "rock"}, {"id": "orc", "state": "flee"}], size=(160, 45)) as user:
        await user.press("w")
        assert re.search(r"no state +\S+ +1 ", user.screen)


async def test_very_small_and_large_stats_keep_their_digits(watching):
    async with watching([{"id": 1, "hp": 0.001, "max_hp": 0.004, "seed": 123456789012}]) as user:
        assert "0.001/0.004 seed 123,456,789,012" in user.words("#stats")


async def test_gauges_stay_in_view_after_a_fight(watching):
    async with watching(feeds.skirmish()) as user:
        await user.command("goto 5")
        assert re.search("WON .* stamina", user.words("#fight"))


async def test_it_opens_on_an_actor_that_decides(watching):
    async with watching([{"id": "rock"}, {"id": "orc", "state": "flee"}]) as user:
        assert user.head.view.name == "orc"


async def test_the_stats_say_in_full_that_nobody_is_selected(watching):
    async with watching([{"tick": 0}, {"tick": 1, "id": "orc"}], size=(100, 28)) as user:
        assert user.words("#stats") == "Nobody is selected. Press ] or / to pick somebody."


async def test_steps_and_watches_cross_from_one_episode_to_another(watching):
    lines = [{"tick": tick, "id": 1, "round": number} for number in (1, 2) for tick in range(3)]
    async with watching(lines) as user:
        await user.command("timeline 1", "goto 0", "watch round")
        await user.press("c")
        assert (user.head.timeline.id, user.head.tick) == (2, 0)
        assert "went from 1 to 2" in user.screen
        await user.press(",")
        assert (user.head.timeline.id, user.head.tick) == (1, 2)


async def test_the_games_numbers_are_never_taken_for_ours(watching):
    names = {2: "Ann", 1: "Bob", 70: "Cy"}
    lines = [{"id": key, "name": name, "x": key} for key, name in names.items()]
    async with watching(lines) as user:
        for typed, name in {"1": "Bob", "#1": "Ann", "70": "Cy", "#2": "Bob"}.items():
            await user.press("/", *typed, "enter")
            assert user.head.view.name == name
            await user.command("select #3", f"select {typed}")
            assert user.head.view.name == name
        await user.command("select 3")
        assert "The game has no actor with the id 3" in user.screen


async def test_nested_goals_folded_text_and_a_value_that_is_not_a_number(watching):
    lines = []
    for tick in range(9):
        hp = 20 if tick < 3 else float("nan")
        goals = [{"kind": "build", "children": ["dig", "carry"]}]
        lines += [{"tick": tick, "id": "ant", "hp": hp, "max_hp": 20, "goals": goals}]
        lines += [f"thought {tick}", "Ant:Update ()"]
    async with watching(lines) as user:
        await user.command("goto 8")
        assert "NaN/20" in user.words("#stats")
        assert "▾ build ▶ dig ○ carry" in user.words("#goals")
        assert user.words("#log").endswith("8t │ thought 8 16 lines")
