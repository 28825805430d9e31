from collections import Counter

import pytest

from mmos_tui.analysis.stats.scan import gather_stats
from mmos_tui.query.scanning import Scan
from mmos_tui.query.totals import Tally
from tests.support.headless import Tape, finish
from tests.support.scenario import STILL, draw_world


def stats(tape, actor=None):
    return finish(gather_stats(tape.journal, tape.timeline, actor))


def activities(tape, tick):
    views = tape.journal.game.views(tape.timeline.frame(tick))
    return {v.id: v.activity.replace("joining", "offline") for v in views if v.is_principal}


@pytest.fixture(scope="module")
def busy():
    rules = {"min_session": 30, "logout_chance": 0.3, "offline_min": 5, "offline_max": 9}
    return Tape("frontier", rules, seed=3).run(1200)


def test_time_by_intent_is_what_the_frames_show(busy):
    seen = [activities(busy, tick) for tick in range(1200)]
    everybody = Counter(word for frame in seen for word in frame.values())
    assert {"dead", "offline", "kill"} <= set(everybody)
    assert Counter({k: spent.ticks for k, spent in stats(busy).time.items()}) == everybody
    one = Counter({k: spent.ticks for k, spent in stats(busy, 3).time.items()})
    assert one == Counter(frame[3] for frame in seen)


def test_the_totals_agree_with_the_outcomes_and_the_last_frame(busy):
    found, tally = (
        stats(busy),
        Tally(busy.journal.game, Scan(busy.journal.game, busy.timeline).view),
    )
    tally.add(busy.timeline.events())
    first, last = (busy.timeline.frame(tick).adventurers() for tick in (0, 1200))
    assert sum(found.xp.values()) == tally.outcomes["xp"]
    assert found.deaths == sum(found.deaths_by_attackers.values()) == tally.outcomes["deaths"] > 0
    earned = sum(me.gold for me in last) - sum(me.gold for me in first)
    assert sum(flow.gained - flow.spent for flow in found.gold.values()) == earned
    assert found.levels[-1].max == max(me.level for me in last) > 1
    assert [stats(busy, me.id).deaths for me in last] == [me.deaths for me in last]


def test_a_death_is_counted_by_its_killer_and_its_attackers():
    world = draw_world(".g.@.g.", STILL | {"revive_time": 999}, mobs={"brute": {"damage": 20}})
    found = stats(Tape(world).run(100), 1)
    assert (found.deaths_by_killer, found.deaths_by_attackers) == ({"brute": 1}, {2: 1})


def test_a_mobs_time_goes_by_its_plans():
    found = stats(Tape().run(400), 2)
    assert found.name == "witch" and {"back_away", "attack", "not fighting"} <= set(found.time)
    assert found.deaths_by_killer == {"adventurers": 1}
