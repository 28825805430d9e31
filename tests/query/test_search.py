"""A search takes shortcuts, and must find just what testing every event in full would."""

from pathlib import Path

import pytest

from mmos_tui.history import recorder
from mmos_tui.history.frames import PackedReader
from mmos_tui.history.journal import Journal
from mmos_tui.query.expressions import Condition
from mmos_tui.query.plain_views import plain_fields, plain_views_on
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
    journal, condition = Journal.open(rig.path), Condition(text)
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


@pytest.mark.parametrize("release", ["this", "0.1.0"])
def test_a_plain_field_has_the_value_that_the_whole_view_gives(rig, release):
    old = Path(__file__).parents[1] / "releases/0.1.0/archipelago.mmos"
    journal = Journal.open(rig.path if release == "this" else old)
    timeline = journal.timeline()
    readers = {n: plain_views_on(timeline, PackedReader(), frozenset([n])) for n in plain_fields()}
    assert {"hp", "level", "state", "type", "gold", "species"} <= plain_fields()
    for tick in (0, 90, 135, 60, 61, timeline.newest):
        frame = timeline.frame(tick)
        for key in [*frame.entities, None, 10**6]:
            whole = journal.game.view(frame, key)
            for name, view_at in readers.items():
                plain = view_at(tick, key)
                assert (plain is None) == (whole is None)
                if whole and name in whole.fields:
                    assert plain.fields[name].get(plain) == whole.fields[name].get(whole), name
