"""What each type of line does to the recorded frames and events."""

import pytest

from mmos_tui.model.as_json import plain_event
from mmos_tui.model.events import Decision
from tests.support.feeds import SMALLEST, feed_journal, read_feed, skirmish

WAIT = {"type": "wait"}


def actors(journal, tick=None, timeline=1):
    line = journal.timeline(timeline)
    state = journal.game.state(line.frame(line.newest if tick is None else tick))
    return {actor["key"]: actor for actor in state["actors"]}


def events(journal, kind=None, timeline=1):
    return [e for e in journal.timeline(timeline).events() if kind in (None, e.kind)]


def ticks(lines):
    return [list(timeline.ticks()) for timeline in feed_journal(lines).timelines]


def test_the_smallest_feed_gives_an_actor_and_a_decision():
    journal = feed_journal(SMALLEST)
    sent = {"x": 1, "y": 2, "hp": 4, "state": "flee"}
    assert actors(journal) == {"orc": {"id": 1, "key": "orc", "name": "orc", **sent}}
    assert [(e.tick, e.actor, e.intent) for e in events(journal)] == [(7, 1, "flee")]


def test_a_line_changes_only_what_it_names_and_null_removes():
    journal = feed_journal(
        [
            {"tick": 0, "id": 5, "hp": 4, "mood": "calm", "name": "Grub", "key": "brass"},
            {"tick": 1, "id": 5.0, "hp": 3, "mood": None, "name": None},
        ]
    )
    assert actors(journal, 0)[5]["name"] == "Grub"
    assert actors(journal) == {5: {"id": 1, "key": 5, "name": "5", "hp": 3, "game_key": "brass"}}


def test_an_actor_that_comes_back_has_its_old_number_and_no_old_fields():
    journal = feed_journal(
        [
            {"tick": 0, "id": "a", "hp": 1},
            {"id": "b"},
            {"tick": 1, "id": "a", "gone": True},
            {"tick": 2, "id": "a"},
        ]
    )
    assert list(actors(journal, 1)) == ["b"]
    assert actors(journal)["a"] == {"id": 1, "key": "a", "name": "a"}


def test_whoever_is_missing_from_a_tick_line_is_gone():
    journal = feed_journal(
        [
            {"type": "tick", "tick": 0, "actors": [{"id": "a", "x": 1}, {"id": "b"}]},
            {"type": "tick", "tick": 1, "actors": [{"id": "a", "x": 2}, {"id": "c"}]},
            {"type": "tick", "tick": 2, "actors": []},
        ]
    )
    assert [list(actors(journal, tick)) for tick in range(3)] == [["a", "b"], ["a", "c"], []]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([{"tick": 3, "id": 1}, {"tick": 10**12, "id": 1}], [[3, 10**12]]),
        ([{"type": "hello"}, "starting", {"tick": 5, "id": 1}], [[5]]),
        ([{"id": 1}, {"tick": 5, "id": 1}], [[0, 5]]),
        ([{"id": 1}, WAIT, {"id": 1}, WAIT, WAIT], [[0, 1, 2]]),
        ([{"tick": 4, "id": 1}, WAIT, {"id": 2}, {"tick": 9}, WAIT, "bye"], [[4, 9]]),
        ([WAIT, WAIT, WAIT, {"tick": 1, "id": 1}, WAIT, {"tick": 3, "id": 1}], [[0, 1, 2, 3]]),
        ([{"tick": 1, "id": 1}, {"tick": 2}, {"tick": 1, "id": 1}], [[1, 2], [1]]),
        ([{"tick": 2, "id": 1}, WAIT, {"tick": 2, "id": 2}, WAIT, {"tick": 0}], [[2], [0]]),
    ],
)
def test_where_ticks_and_episodes_end(lines, expected):
    assert ticks(lines) == expected


def test_an_episode_keeps_the_map_and_the_numbers_but_not_the_actors():
    journal = feed_journal(
        [
            {"type": "map", "rows": ["..."]},
            {"tick": 5, "id": "a", "hp": 1},
            {"id": "b", "state": "idle"},
            {"tick": 0, "id": "b", "state": "idle"},
        ]
    )
    assert actors(journal, timeline=2) == {"b": {"id": 2, "key": "b", "name": "b", "state": "idle"}}
    assert journal.game.board(journal.timeline(2).frame(0)).size == (3, 1)
    assert [e.intent for e in events(journal, timeline=2)] == ["idle"]


def test_changes_of_state_and_top_goal_are_decisions_until_the_actor_sends_its_own():
    journal = feed_journal(
        [
            {"tick": 0, "id": 1, "state": "work", "goals": [{"kind": "walk", "elapsed": 0}]},
            {"tick": 1, "id": 1, "state": "work", "goals": [{"kind": "walk", "elapsed": 1}, "x"]},
            {"tick": 2, "id": 1, "goals": ["dig"]},
            {"tick": 3, "id": 1, "state": "rest"},
            {"tick": 4, "id": 1, "state": "work"},
            {"type": "decision", "id": 1, "intent": "mine"},
            {"tick": 5, "id": 1, "state": "rest"},
        ]
    )
    decided = [(e.tick, e.intent) for e in events(journal)]
    assert decided == [(0, "work"), (2, "dig"), (3, "rest"), (4, "mine")]


def test_a_decision_keeps_its_trace_and_finds_a_target_that_is_sent_after_it():
    row = {"branch": "hunt", "roll": 0.2, "chance": 0.5, "inputs": {"hp": 3, "near": [1]}}
    trace = [{"branch": "rest", "reason": "not\ntired"}, {**row, "candidates": [{"id": "a"}]}]
    line = {"type": "decision", "id": "a", "intent": "hunt", "target": "b", "reason": "hungry"}
    (decision,) = events(feed_journal([{**line, "trace": trace}, {"id": "b", "name": "Bo"}]))
    rest, hunt = decision.trace
    assert (decision.branch, decision.target, decision.label) == ("hunt", 2, "Bo")
    assert (decision.reason, rest.taken, rest.reason) == ("hungry", False, "not tired")
    assert (hunt.taken, hunt.roll, hunt.inputs) == (True, 0.2, {"hp": 3, "near": "[1]"})
    assert [(candidate.name, candidate.id) for candidate in hunt.candidates] == [("a", 1)]


def test_an_event_is_kept_as_sent_even_with_one_of_our_own_kinds():
    fields = {"items": ["a", {"b": None}], "note": "two\nlines", "target": "the door"}
    line = {"type": "event", "kind": "decision", "id": "a", "seq": 9, **fields}
    (event,) = events(feed_journal([line]))
    assert not isinstance(event, Decision)
    ours = {"tick": 0, "seq": 0, "kind": "decision", "actor": 1}
    assert plain_event(event) == {**ours, "game_seq": 9, **fields}


def test_a_death_names_its_killer_though_the_victim_is_gone():
    (death,) = events(feed_journal(skirmish()), "death")
    assert (death.tick, death.actor, death.killer) == (44, 2, 1)


@pytest.mark.parametrize(("corpse", "revival"), [({"hp": 0}, {"hp": 5}), ({"x": 1}, {"x": 9})])
def test_an_actor_is_dead_until_it_shows_life(corpse, revival):
    journal = feed_journal(
        [
            {"tick": 0, "type": "event", "kind": "death", "id": 1},
            {"id": 1, **corpse},
            {"tick": 1, "id": 1, "state": "rotting", **corpse},
            {"tick": 2, "id": 1, **revival},
        ]
    )
    frames = map(journal.timeline().frame, range(3))
    assert [journal.game.view(frame, 1).is_dead for frame in frames] == [True, True, False]


def test_other_lines_are_the_log_of_their_tick():
    lines = [
        "[INFO] up",
        {"tick": 3, "id": 1},
        "\x1b[31mred\x1b[0m",
        "",
        {"tick": 4},
        "42",
        "{a} b",
    ]
    reader = read_feed(lines)
    logged = [(e.tick, e.text) for e in events(reader.recorder.journal, "log")]
    assert logged == [(3, "[INFO] up"), (3, "red"), (4, "42"), (4, "{a} b")]
    assert reader.problems.line_count == 0


@pytest.mark.parametrize(
    ("statuses", "branch"),
    [
        (["failure", "failure", "success", "failure", "failure"], "none"),
        (["running", "failure", "success", "failure", "running"], "patrol"),
        (["success", "success", "success", "success", None], "shoot"),
    ],
)
def test_nothing_under_a_failed_node_is_the_winner(statuses, branch):
    nodes = zip(
        ["root", "fight", "near?", "shoot", "patrol"], [0, 1, 2, 2, 1], statuses, strict=True
    )
    trace = [{"branch": name, "depth": depth, "status": status} for name, depth, status in nodes]
    journal = feed_journal([{"type": "decision", "id": 1, "intent": "none", "trace": trace}])
    assert [event.branch for event in journal.timeline().events()] == [branch]


@pytest.mark.parametrize("named", [{}, {"branch": "walk"}])
def test_a_node_that_was_not_reached_is_not_taken_for_its_name(named):
    trace = [{"branch": "walk" if named else "go", "status": "running"}, {"branch": "walk"}]
    line = {"tick": 0, "type": "decision", "id": "a", "intent": "walk", "trace": trace, **named}
    (decision,) = feed_journal([line]).timeline().events(kinds={"decision"})
    assert [row.taken for row in decision.trace] == [True, False]
    assert decision.branch == trace[0]["branch"]
