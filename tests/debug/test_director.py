from itertools import pairwise

import pytest

from mmos_tui.debug.director import SHORTEST_STAY_SECONDS
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sources.opening import live_session, replay_session
from tests.support.debugger import shipped
from tests.support.feeds import feed_recording, skirmish
from tests.support.scenario import STILL, draw_world


def directed(session, ticks):
    """Yields after each tick that the clock plays."""
    session.director.turn_on()
    session.run()
    for _ in range(ticks):
        session.advance(0.1)
        yield session.head


@pytest.fixture(scope="module")
def opening():
    """The first three minutes of the default world: the session, and what each tick showed."""
    session, shown = live_session(shipped("archipelago"), seed=1), []
    for head in directed(session, 1800):
        shown.append((head.view, head.opponent_view, session.director.cut))
    return session, shown


def test_a_kite_budget_is_live_a_third_of_the_time_and_nobody_shown_is_logged_out(opening):
    _, shown = opening
    live = [foe for _, foe, _ in shown if foe and foe.gauges and foe.target_id]
    assert len(live) >= len(shown) / 3
    assert all(me.activity != "offline" for me, _, _ in shown)


def test_it_stays_a_while_never_leaves_a_fight_and_says_why_it_cut(opening):
    session, shown = opening
    cuts = list(dict.fromkeys(cut for _, _, cut in shown if cut))
    assert len(cuts) > 5
    for before, cut in pairwise(cuts):
        frame = session.head.timeline.frame(cut.tick)
        assert cut.tick - before.tick >= to_ticks(SHORTEST_STAY_SECONDS)
        assert not [mob for mob in frame.mobs() if mob.target == before.actor]
        assert frame.actor(cut.actor).name in cut.reason


def test_its_cuts_do_not_depend_on_how_time_is_handed_to_it(opening):
    session = live_session(shipped("archipelago"), seed=1)
    session.director.turn_on()
    session.run()
    session.advance(30)
    assert session.director.cut == opening[1][299][2]


def test_a_selection_turns_it_off_for_good():
    session = live_session(draw_world("@.....A", rules=STILL))
    ticks = directed(session, 5)
    head = next(ticks)
    followed, head.selected = head.selected, 3 - head.selected
    assert not session.director.is_on
    next(ticks)
    head.selected = followed
    assert not session.director.is_on


def test_turned_on_it_goes_straight_to_the_fight_with_a_kiter():
    world = draw_world("@" + "." * 30 + "A.g" + "." * 30 + "&...w", rules=STILL)
    session = live_session(world)
    session.run()
    session.advance(3)
    session.head.selected = 1
    session.director.turn_on()
    assert session.head.view.group == "Ember"
    assert session.director.reason.endswith("a caster that kites.")


def test_it_finds_the_fight_in_a_feed(tmp_path):
    lines = [{"tick": 0, "id": "bystander", "x": 1, "y": 1}, *skirmish()]
    session = replay_session(feed_recording(tmp_path / "feed.mmos", lines))
    session.seek(30)
    session.head.selected = session.head.find("bystander")
    session.director.turn_on()
    assert session.director.reason == "hero is fighting Grub."


def test_it_prefers_the_fight_that_will_last():
    drawing = "@...w" + "." * 40 + "A...w"
    world = draw_world(drawing, STILL, {"A": {"level": 9}}, {"caster": {"damage": 30}})
    session = live_session(world)
    session.run()
    session.advance(1.5)
    session.head.selected = None
    session.director.turn_on()
    assert session.head.view.level == 9
