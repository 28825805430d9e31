import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmos_tui.debug.describe import event_sentence
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.model.events import EVENT_TYPES, Heal, RetreatPhase
from mmos_tui.query.expressions import Condition
from mmos_tui.query.log import Log, Topic
from mmos_tui.query.recent import Recent
from tests.support.debugger import Debugger


@pytest.fixture(scope="module")
def run():
    user = Debugger.on("archipelago")
    user("goto 6m", "rule min_session 0", "rule logout_chance 1", "spawn adventurer", "goto 7m")
    return user


def read(log, topic, now, focus, margin):
    log.aim(topic, now, focus, margin)
    while log.is_reading:
        log.work()
    return [entry.event for entry in log.entries]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4200), st.integers(0, 900)), min_size=1, max_size=5))
def test_the_log_holds_an_unbroken_run_around_its_focus_and_no_future(run, moves):
    timeline = run.head.timeline
    topic, everything = (
        Topic(timeline, 1, Condition("True", BUILT_IN)),
        list(timeline.events(actor=1)),
    )
    log = Log(run.head.game, topic)
    for now, back in moves:
        focus = max(0, now - back)
        held = read(log, topic, now, focus, 10)
        assert held == [event for event in everything if log.first <= event.tick <= log.last]
        earlier = [event for event in everything if event.tick < focus][-10:]
        later = [event for event in everything if focus <= event.tick <= now][:10]
        assert all(event in held for event in earlier + later)
        assert log.last <= now


@settings(max_examples=15, deadline=None)
@given(st.lists(st.integers(-150, 150), max_size=12))
def test_recent_events_are_right_after_any_moves(run, moves):
    recent, timeline, tick = Recent(["hit", "decision"], 200), run.head.timeline, 400
    for move in moves:
        tick = max(0, tick + move)
        wanted = timeline.events(tick - 200, tick, kinds=["hit", "decision"], actor=1)
        assert recent.up_to(timeline, 1, tick) == list(wanted)


def test_a_filter_reaches_back_to_the_oldest_tick_and_keeps_the_outcome(run):
    topic = Topic(
        run.head.timeline,
        None,
        Condition('kind == "decision" and tick < 3 and actor == 1', BUILT_IN),
    )
    log = Log(run.head.game, topic)
    (decision,) = read(log, topic, 4200, 4200, 10)
    end = next(event for event in run.events("intent_end") if event.actor == 1)
    assert log.outcomes[1, decision.tick] == end


def test_an_actors_log_shows_what_was_done_to_it_and_changed_rules(run):
    topic = Topic(run.head.timeline, 1)
    events = read(Log(run.head.game, topic), topic, 4200, 4200, 1000)
    assert any(event.kind == "hit" and event.target == 1 for event in events)
    assert "rule min_session 0" in [event.text for event in events if event.kind == "command"]


def test_reading_ends_even_if_now_is_past_the_newest_tick(run):
    topic = Topic(run.head.timeline, 1)
    log = Log(run.head.game, topic)
    log.aim(topic, 5000, 4200, 5)
    for _ in range(500):
        log.work()
    assert (log.is_reading, log.last) == (False, 5000)


def test_every_kind_of_event_has_words(run):
    samples = {
        e.kind: event_sentence(e, p.names) for p in run.head.timeline.pages() for e in p.events
    }
    later = {"heal": Heal(1, 2, 20, 60, "mend"), "retreat": RetreatPhase(2, "turn", 3.5)}
    samples |= {kind: event_sentence(e, {1: "shaman", 2: "archer"}) for kind, e in later.items()}
    assert samples["heal"] == "shaman #1 heals archer #2 by 20, to 60 (mend)"
    assert samples.keys() == EVENT_TYPES.keys()
    assert not [words for words in samples.values() if "None" in words or words.startswith("#")]
