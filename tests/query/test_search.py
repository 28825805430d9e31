"""A search takes shortcuts, and must find just what testing every event in full would."""

import pytest

from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.history import recorder
from mmos_tui.history.journal import Journal
from mmos_tui.query.expressions import Condition
from mmos_tui.query.reading import matching_pages
from mmos_tui.query.search import Searcher, finish
from tests.history.rig import Rig


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recorder, "KEYFRAME_TICKS", 60)
        rig = Rig(tmp_path_factory.mktemp("search") / "run.mmos")
        return rig.run(200, flush_every=9).fork(130).command().run(150, flush_every=9).flush()


@pytest.mark.parametrize(
    "text",
    [
        "True",
        "death",
        'kind == "death" and me.type == "mob"',
        "death and other.hp > me.hp",
        "damage > 5",
        "me.hp < me.max_hp / 2",
        'branch == "combat" or kind == "plan"',
        "len(trace) > 2",
        "involves(2) and me.distance < 3",
    ],
)
def test_a_search_finds_each_matching_event_whole(rig, text):
    journal, condition = Journal.open(rig.path), Condition(text, BUILT_IN)
    frames, game = rig.frames[2], journal.game

    def view_at(tick, actor_id):
        return game.view(frames[tick], actor_id)

    expected = [event for event in rig.events[2] if condition.holds(event, view_at)]
    assert expected
    pages = matching_pages(journal, journal.timeline(2), condition)
    assert [event for page in pages for event in page.events] == expected
    timeline = Journal.open(rig.path).timeline(2)
    found = finish(Searcher(game).between(timeline, [condition], 0, timeline.newest))
    assert [match.event for match in found] == expected


def test_events_can_be_read_without_their_traces(rig):
    light = list(Journal.open(rig.path).timeline(2).events(traces=False))
    assert [type(event) for event in light] == [type(event) for event in rig.events[2]]
    decision, whole = next(
        (a, b) for a, b in zip(light, rig.events[2], strict=True) if a.kind == "decision" and a != b
    )
    assert (decision.trace, decision.branch) == ((), whole.branch)
