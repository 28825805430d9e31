from pathlib import Path

import pytest

from mmos_tui.debug import run_until
from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger


def ticks_of(user, kind, **fields):
    events = user.events(kind)
    return [e.tick for e in events if all(getattr(e, k) == v for k, v in fields.items())]


@pytest.mark.parametrize("speed", ["0.25", "1", "64", "max"])
@pytest.mark.parametrize("is_past", [False, True])
def test_a_hit_stops_on_its_very_tick_and_selects_its_actor(speed, is_past):
    user = Debugger.on()
    if is_past:
        user("goto 60", "goto 0")
    user("break exhausted", f"speed {speed}", "run")
    user.session.advance(100)
    assert user.head.tick == ticks_of(user, "kite", phase="exhausted")[0]
    assert not user.session.clock.running
    assert user.head.view.name == "witch"
    assert user.said == "Breakpoint 1: witch #2 has spent its kite budget"


def test_searching_visits_every_hit_in_both_directions_and_counts_each_once():
    user = Debugger.on()
    user('break kind == "kill"')
    forwards = [user.to_hit().tick for _ in range(8)]
    assert forwards == ticks_of(user, "kill")
    assert [user.to_hit(backwards=True).tick for _ in range(7)] == forwards[-2::-1]
    assert user.to_hit(backwards=True) is None
    assert (user.head.tick, user.said) == (forwards[0], "There is no earlier hit.")
    assert next(iter(user.session.breakpoints)).hits == 8


def test_hits_in_one_tick_are_visited_one_by_one():
    user = Debugger.on("archipelago")
    user('break kind == "login" and actor <= 3')
    assert [(user.to_hit().tick, user.head.selected) for _ in range(2)] == [(1, 1), (1, 2)]
    user.session.run()
    assert (user.head.selected, user.session.clock.running) == (3, False)
    assert "(3 of 3 in this tick)" in user.said
    assert user.to_hit(backwards=True).actor == 2


def test_a_condition_sees_the_state_after_its_tick():
    user = Debugger.on()
    user('break kind == "hit" and other.type == "adventurer" and other.hp < 90')
    hit = user.to_hit()
    assert hit.event == next(e for e in user.events("hit") if e.target == 1 and e.hp < 90)


def test_selected_means_whoever_was_selected_when_it_was_entered():
    user = Debugger.on()
    user("select archer", 'break kind == "fight" and actor == selected', "select 1")
    assert user.to_hit().event.actor == 3


def test_a_breakpoint_that_is_off_or_deleted_does_not_stop():
    user = Debugger.on()
    user("break exhausted", "break combat", "disable 1", "delete 2", "run")
    user.session.advance(20)
    assert user.head.tick == 200
    with pytest.raises(InputError, match="No breakpoint is on"):
        user.to_hit()
    user("enable all")
    assert user.to_hit(backwards=True).tick == ticks_of(user, "kite", phase="exhausted")[-1]


def test_a_search_shows_progress_and_can_be_cancelled():
    user = Debugger.on()
    user('break kind == "auction"')
    run_until.to_breakpoint(user.session)
    user.session.advance(0)
    assert user.session.task.reached == user.head.tick > 0
    assert user.session.cancel()
    assert (user.session.task, user.session.cancel()) == (None, False)
    user.session.undo_jump()
    assert user.head.tick == 0


def test_a_watch_stops_where_the_value_changes_in_either_direction():
    user = Debugger.on()
    user("watch kills")
    ticks = [user.to_hit().tick for _ in range(4)]
    assert ticks == ticks_of(user, "kill")
    assert user.said == "Watch 1: kills of #1 went from 3 to 4"
    assert [user.to_hit(backwards=True).tick for _ in range(3)] == ticks[-2::-1]


def test_a_watch_sees_a_value_that_changes_while_its_actor_sleeps():
    user = Debugger.on()
    user("watch me.rest_need > 0.01")
    tick, timeline = user.to_hit().tick, user.head.timeline
    before, after = (timeline.frame(t).actor(1).rest_need.at(t) for t in (tick - 1, tick))
    assert before <= 0.01 < after


def test_a_search_on_a_fork_does_not_find_the_old_future():
    user = Debugger.on()
    user("goto 40", "goto 1", "rule mobs.witch.kite_budget 0", "goto 10", "goto 0")
    user('break kind == "kite" and phase == "exhausted" or kind == "intent_end"')
    assert user.to_hit().event.kind == "intent_end"


def test_decisions_are_stepped_in_both_directions():
    user, seen = Debugger.on(), []
    for _ in range(5):
        user.to_decision()
        seen.append(user.head.tick)
    assert seen == ticks_of(user, "decision")
    user.to_decision(backwards=True)
    assert user.head.tick == seen[-2]


def test_a_mobs_plans_are_its_decisions_until_it_dies():
    user, seen = Debugger.on(), []
    user("select witch")
    while not user.said:
        user.to_decision()
        seen.append(user.head.tick)
    assert seen[:-1] == ticks_of(user, "plan", actor=2)
    assert (user.said, seen[-1]) == ("There is no later decision.", ticks_of(user, "death")[0])


def test_a_mob_that_has_been_replaced_stays_selectable():
    user = Debugger.on()
    user("goto 60", "select 2")
    assert user.head.frame.actor(2) is None
    assert (user.head.view.name, user.head.view.actor.state) == ("witch", "dead")


def test_a_search_notices_that_its_breakpoints_have_changed():
    user = Debugger.on()
    user("break level-up")
    run_until.to_breakpoint(user.session)
    user.session.advance(0, slice_seconds=0)
    user.line.run("delete 1")
    user("break death")
    assert user.session.hit.event.kind == "death"


def test_a_stored_breakpoint_with_a_comma_opens_switched_off_with_the_reason():
    user = Debugger(replay_session(Path(__file__).parents[1] / "releases/0.1.0/forked.mmos"))
    (point,) = [point for point in user.session.breakpoints if "," in point.label]
    assert not point.enabled
    assert "A comma makes a list" in user.said
    with pytest.raises(InputError, match="A comma makes a list"):
        user(f"enable {point.number}")
    assert point.test not in user.session.breakpoints.tests
    assert point.label in [saved.text for saved in user.session.view.breakpoints]


def test_a_condition_that_can_never_match_is_set_with_a_warning():
    user = Debugger.on()
    user('break me.species == "wich"')
    assert 'Did you mean "witch"?' in user.said
    assert len(user.session.breakpoints.enabled) == 1
