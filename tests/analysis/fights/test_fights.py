from itertools import pairwise

import pytest

from mmos_tui.analysis.distribution import Distribution
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.query.fights.rows import fight_test, list_fights
from tests.support.headless import Tape, finish
from tests.support.scenario import STILL, draw_world, zone


def fights(tape, where=None):
    return finish(list_fights(tape.journal, tape.timeline, fight_test(where)))


@pytest.fixture(scope="module")
def busy():
    return Tape("frontier", seed=3).run(1500)


def test_there_is_a_row_for_each_fight_event(busy):
    events = list(busy.timeline.events(kinds=["fight"]))
    rows = fights(busy, "species != 'adventurer'")
    starts = {(e.tick, e.actor, e.target, e.reason) for e in events if e.phase == "start"}
    ends = {(e.tick, e.actor) for e in events if e.phase == "end"}
    assert {(r.start, r.attacker, r.defender, r.started_by) for r in rows} == starts
    for row in (row for row in rows if row.outcome != "unfinished"):
        # A mob may notice its target's death only on the next tick.
        lag = (0, 1) if row.outcome == "defender_died" else (0,)
        assert any((row.end + ticks, row.attacker) in ends for ticks in lag)
    assert len(rows) == len(starts) > 50


def test_the_figures_agree_with_the_events_and_the_frames(busy):
    timeline = busy.timeline
    hits = list(timeline.events(kinds=["hit"]))
    for row in fights(busy):
        during = [hit for hit in hits if row.start <= hit.tick <= row.end]
        dealt = [h for h in during if (h.actor, h.target) == (row.attacker, row.defender)]
        taken = [h for h in during if (h.actor, h.target) == (row.defender, row.attacker)]
        assert row.attacker_damage == pytest.approx(sum(hit.damage for hit in dealt))
        assert row.defender_damage == pytest.approx(sum(hit.damage for hit in taken))
        if row.outcome != "unfinished" and row.started_by == "hit":
            on_mob = sum(hit.damage for hit in during if hit.target == row.attacker)
            assert row.defender_damage + row.attacker_hurt_by_others == pytest.approx(on_mob)
        assert row.first_melee_seconds == ((taken[0].tick - row.start) / 10 if taken else None)
        assert (row.outcome == "attacker_died") <= (row.attacker_hp_after == 0)
        assert (row.outcome == "defender_died") <= (row.defender_hp_after == 0)
        assert min(row.attacker_hp_before, row.defender_hp_before) > 0


@pytest.mark.parametrize("budget", [0, 0.7, 2.5])
def test_kiting_is_the_time_for_which_the_budget_drained(budget):
    tape = Tape(rules={"mobs.witch.kite_budget": budget}).run(400)
    row = fights(tape, "species == 'witch'")[0]
    frames = (tape.timeline.frame(tick) for tick in range(row.start, row.end + 1))
    kiting = sum(frame.actor(row.attacker).kite.kiting for frame in frames)
    spent = [e for e in tape.timeline.events(0, row.end, kinds=["kite"]) if e.phase == "exhausted"]
    # On the tick that spends the budget it still backs away, but the frame already shows the hold.
    assert round(row.kite_seconds * 10) == kiting + len(spent) > 0
    assert row.exhaustions == len(spent) and bool(spent) == bool(budget)


def test_the_blow_that_provokes_a_mob_is_part_of_its_fight():
    [row] = fights(Tape(draw_world("..@m..")).run(100))
    assert (row.started_by, row.outcome, row.first_melee_seconds) == ("hit", "attacker_died", 0)
    assert (row.attacker_hp_before, row.defender_damage) == (30, 30)


def test_a_killing_first_blow_shows_the_health_that_there_was():
    world = draw_world("..@g..", STILL, mobs={"brute": {"damage": 500}})
    row = fights(Tape(world).command("set 1 hp 7").run(20))[0]
    assert (row.outcome, round(row.defender_hp_before), row.defender_hp_after) == (
        "defender_died",
        7,
        0,
    )


def test_two_adventurers_trading_blows_are_one_fight():
    world = draw_world("..@.&..", {"pvp_chance": 1}, zones=[zone("Ring", 0, 9, pvp=True)])
    [row] = fights(Tape(world).run(150))
    assert (row.species, row.started_by) == ("adventurer", "pvp")
    assert row.outcome.endswith("_died") and min(row.attacker_damage, row.defender_damage) > 0


def test_a_fight_between_adventurers_ends_with_its_last_blow():
    world = draw_world(
        f"..@.&..~~{'.' * 9}", {"pvp_chance": 1}, zones=[zone("Ring", 0, 7, pvp=True)]
    )
    tape = Tape(world).run(30).command("teleport 1 15 0").run(200)
    [row] = fights(tape)
    assert (row.outcome, row.end) == ("broke_off", [*tape.timeline.events(kinds=["hit"])][-1].tick)


def test_blows_from_anybody_else_are_counted_apart():
    world = draw_world(".@m.A", {"share_mobs": True}, mobs={"dummy": {"health": 100}})
    [row] = fights(Tape(world).run(100))
    assert row.defender_damage + row.attacker_hurt_by_others == 100 and row.attacker_hurt_by_others
    one, other = fights(Tape(draw_world("g.@.g", STILL)).run(100))
    assert one.defender_hurt_by_others == other.attacker_damage > 0


def test_an_excerpt_may_begin_and_end_inside_a_fight(tmp_path):
    tape = Tape().run(300)
    whole = fights(tape)[0]
    save_excerpt(tape.journal, tmp_path / "part.mmos", SavedView(), whole.start + 5, whole.end - 5)
    journal = Journal.open(tmp_path / "part.mmos")
    [row] = finish(list_fights(journal, journal.timeline()))
    assert (row.start, row.end) == (whole.start + 5, whole.end - 5)
    assert (row.started_by, row.outcome) == ("earlier", "unfinished")


def test_percentiles_are_numpys():
    import numpy

    values, spread = [3, 1, 4, 1, 5, 9, 2.5, 6], Distribution()
    for value in [*values, None]:
        spread.add(value)
    for name, share in {"min": 0, "p10": 10, "median": 50, "p90": 90, "max": 100}.items():
        assert spread.statistic(name) == pytest.approx(numpy.percentile(values, share))
    assert (spread.statistic("sum"), spread.statistic("mean")) == (31.5, 31.5 / 8)
    assert (Distribution().statistic("sum"), Distribution().statistic("mean")) == (0, None)


def test_it_works_in_slices_so_that_the_app_can_take_keys(busy):
    reached = [0, *list_fights(busy.journal, busy.timeline)]
    assert reached[-1] == 1500 and max(b - a for a, b in pairwise(reached)) <= 300
