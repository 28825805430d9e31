"""Expressions over another game, whose fields and kinds of event are its own."""

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.query.checking import check_condition
from mmos_tui.query.compiling import MISSING
from mmos_tui.query.completion import completions
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.query.reading import matching_pages
from mmos_tui.query.search import Searcher, finish
from tests.support.feeds import feed_journal

JOURNAL = feed_journal(
    [
        {"tick": 0, "id": "fox", "kind": "hunter", "hunger": 1, "top-speed": 9},
        {"id": "fox", "sly": True, "tame": False},
        {"id": "hare", "kind": "prey", "hunger": 0},
        {"tick": 1000, "type": "event", "kind": "sniff", "id": "fox", "target": "hare", "max": 3},
        {"tick": 2000, "type": "event", "kind": "dig", "id": "fox", "target": "den", "timeout": 5},
        "a line of plain text",
        {"tick": 10**9, "id": "fox", "hunger": 2},
        {"type": "event", "kind": "death", "id": "hare", "killer": "fox", "target": "hare"},
        {"id": "hare", "gone": True},
        {"tick": 10**10, "type": "decision", "id": "fox", "intent": "nap"},
    ]
)
GAME, TIMELINE = JOURNAL.game, JOURNAL.timeline()


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ('kind == "sniff"', ["sniff"]),
        ("max > 2 or timeout", ["sniff", "dig"]),
        ('other.kind == "prey"', ["sniff"]),
        ('target == "den"', ["dig"]),
        ("target == 2", ["sniff", "death"]),
        ('death and me.kind == "prey" and other.hunger == 2 and killer == "fox"', ["death"]),
        ('me["top-speed"] == 9 and intent == "nap"', ["decision"]),
        ('"plain" in text', ["log"]),
        ("me.sly == true and me.tame == false and intent != null", ["decision"]),
        ("word or fields or __class__ or me.__class__ or me.frame", []),
    ],
)
def test_what_matches(text, kinds):
    condition, warning = check_condition(text, GAME)
    pages = matching_pages(JOURNAL, TIMELINE, condition)
    assert ([event.kind for page in pages for event in page.events], warning) == (kinds, None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('kind == "snif"', 'Did you mean "sniff"?'),
        ("me.hungr > 1", 'Did you mean "hunger"?'),
        ('intnet == "nap"', 'Did you mean "intent"?'),
        ("hunger > 1", "Did you mean me.hunger?"),
        ('actor == "fox"', 'Write me.name == "fox".'),
        ('target == "fox"', 'Write other.name == "fox".'),
    ],
)
def test_a_likely_slip_is_only_a_warning(text, words):
    assert words in check_condition(text, GAME, timeline=TIMELINE).warning


def test_a_field_that_recent_events_have_gets_no_warning():
    journal = feed_journal([{"id": 1, "hp": 3}, {"type": "event", "kind": "ow", "id": 1, "hp": 2}])
    text = 'hp < max(3, tick) and intent != "x"'
    assert check_condition(text, journal.game, timeline=journal.timeline()).warning is None


def test_an_id_has_no_fields():
    with pytest.raises(InputError, match=r"Write other\.hunger"):
        check_condition("target.hunger < 9", GAME)


def test_a_watch_visits_only_the_ticks_that_were_sent():
    watches = [ActorExpression("hunger", GAME, actor) for actor in (1, 2)]
    found = finish(Searcher(GAME).between(TIMELINE, watches, 0, TIMELINE.newest))
    assert [(m.tick, m.change) for m in found] == [(10**9, (1, 2)), (10**9, (0, MISSING))]


def test_completion_offers_the_games_own_fields():
    assert {"me.hunger", "death"} <= set(completions(GAME, TIMELINE.frame(0), ""))
