"""The short cuts that make reading fast must not change what is recorded."""

import json
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given

from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.decisions import ChangeWatcher
from mmos_tui.sources.feed.plain import PlainLines
from tests.support.feeds import as_bytes, read_feed
from tests.support.generated_feeds import changing_feeds, logs, trying
from tests.support.hunt import HUNT

OWN_FORM = [{"tick": 0, "id": "a", "x": 0.5, "hp": 1}] * 1001  # after these, names are settled
USUAL = {
    "x": [1, 2.5, -3.0],
    "y": [0, 0.25],
    "hp": [3, 4],
    "state": ["idle", "flee", 1],
    "name": ["Ann"],
    "target": ["a"],
    "calm": [True, False],
}
ODD = [None, True, 1, 1.0, -0.0, "1", "", "b", 1e15, 2e15, 2**64, float("nan"), [], ["eat"], {}]
ODD_NAMES = [*USUAL, "tick", "id", "type", "gone", "key", "game_key", "goals", "z", 'a"', "field0"]
OTHER_LINES = [
    {"type": "wait"},
    {"id": "a", "gone": True},
    {"type": "decision", "id": 1, "intent": "rest"},
    {"type": "event", "kind": "death", "id": "b"},
    {"type": "tick", "actors": [{"id": "a", "type": "orc"}, {"id": 1, "x": 2}]},
    {"type": "actor", "id": "b", "hp": 2},
    '{"id": "a", "hp": 5, "hp": 6.5}',
    '{"id": "a", "hp": 5} {"id": "b", "hp": 5}',
    '{"id": "a",',
    '"hp": 7}',
    b'{"id": "a", "state": "\xff"}',
    '\0{"id": "a", "hp": 8}',
    "",
]


def mostly_plain(random):
    tick = 0
    for _ in range(400):
        tick = random.choices([tick, tick + 1, max(0, tick - 1), 0], [85, 13, 1, 1])[0]
        line = {"id": random.choice(["a", "b", 1])}
        line |= {"tick": tick} if random.random() < 0.8 else {}
        for name in random.sample(list(USUAL), random.randint(0, 4)):
            line[name] = random.choice(USUAL[name])
        if random.random() < 0.15:
            line[random.choice(ODD_NAMES)] = random.choice(ODD)
        yield random.choice(OTHER_LINES) if random.random() < 0.08 else line


def outcome(log):
    """The frames are compared as they are stored, so that 1 is not 1.0 and order counts."""
    reader = read_feed(log)
    recorded = [
        (repr([timeline.frame(tick) for tick in timeline.ticks()]), repr(list(timeline.events())))
        for timeline in reader.recorder.journal.timelines
    ]
    return recorded, reader.line_number, reader.usable_lines, reader.problems.line_count


def assert_same_without_short_cuts(log):
    fast = outcome(log := as_bytes(OWN_FORM) + log)
    with (
        patch.object(PlainLines, "take", lambda self, lines, start, tick: start),
        patch.object(ChangeWatcher, "stirred", lambda self, changed: changed),
    ):
        assert fast == outcome(log)


@pytest.mark.parametrize("seed", range(20 * (HUNT or 1)))
def test_a_mostly_plain_feed_is_recorded_the_same(seed):
    assert_same_without_short_cuts(as_bytes(mostly_plain(Random(seed))))


@trying(30)
@given(logs | changing_feeds().map(as_bytes))
def test_any_feed_is_recorded_the_same(log):
    assert_same_without_short_cuts(log)


def test_an_actor_that_sent_decisions_is_watched_again_when_it_comes_back():
    decided = [{"type": "decision", "id": "a", "intent": "rest"}, {"id": "a", "state": "idle"}]
    returned = [{"tick": 1, "id": "a", "gone": True}, {"id": "a", "state": "idle"}]
    assert_same_without_short_cuts(as_bytes(decided + returned))


@pytest.mark.parametrize("limit", ["LINE_CHARACTERS", "STATE_BYTES"])
def test_the_limits_hold_for_plain_lines(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 900)
    lines = [{"id": "a", "note": "n" * size} for size in (1, 1, 1, 1, 1, 1000)]
    feed = [*OWN_FORM, {"tick": 1}, *lines[:1] * 200, {"tick": 2}, *lines]
    assert read_feed(feed).problems.line_count == 1


def test_most_lines_of_a_steady_feed_take_the_short_cut():
    steady = [
        {"tick": tick, "id": n, "name": f"Orc {n}", "x": tick / 2, "state": f"s{tick}"}
        for tick in range(40)
        for n in range(100)
    ]
    with patch("mmos_tui.sources.feed.reader.parse", side_effect=json.loads) as parse:
        assert read_feed(steady).line_number == 4000
    assert parse.call_count < 1200
