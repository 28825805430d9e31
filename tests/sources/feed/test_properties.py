"""Seeded property tests of the parser, and of the published schema against it."""

import json
import re

import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.debug.describe import event_words
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.as_json import json_lines
from mmos_tui.sources.feed.reader import FeedReader
from tests.support import feeds
from tests.support.feeds import read_feed
from tests.support.generated_feeds import anything, keys, logs, stateless_lines, trying
from tests.support.headless import DOCS
from tests.support.manual import examples, first_column, section

SCHEMA = json.loads((DOCS / "feed.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def contents(journal):
    return [
        ([timeline.frame(tick) for tick in timeline.ticks()], list(timeline.events()))
        for timeline in journal.timelines
    ]


def words_in(view):
    described = [field.describe(view) for field in view.fields.values() if field.describe]
    goals = [word for goal in view.goals for word in (goal.kind, goal.label)]
    gauges = [word for gauge in view.gauges for word in (gauge.name, gauge.phase)]
    look = [view.look.glyph or "", view.look.color or ""]
    return [view.name, view.kind, view.activity, *view.fields, *described, *goals, *gauges, *look]


@trying(100)
@given(logs)
def test_any_feed_can_be_shown_and_none_of_its_text_can_act_on_a_terminal(log):
    journal = read_feed(log).recorder.journal
    game, shown = journal.game, []
    for frames, events in contents(journal):
        shown += [json_lines(events).decode(), game.name]
        shown += [event_words(event, {}) for event in events]
        for frame in frames:
            board = game.board(frame)
            shown += [look.glyph or "" for look in board.looks] if board else []
            for view in game.views(frame):
                shown += words_in(view)
                assert all(abs(x) + abs(y) < 1e30 for x, y in view.path)
                assert board or view.at is None
    assert not CONTROL.search("".join(shown))


@trying(50)
@given(logs, st.integers(1, 9))
def test_it_makes_no_difference_how_the_bytes_are_split(log, size):
    reader = FeedReader(lambda name: Recorder(Journal.begin_feed("feed"), SegmentStore()))
    for start in range(0, len(log), size):
        reader.read(log[start : start + size])
    reader.end_of_file()
    reader.finish()
    assert contents(reader.recorder.journal) == contents(read_feed(log).recorder.journal)


@trying(50)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 2),
            keys,
            st.none() | st.dictionaries(st.sampled_from(["hp", "bag", "mood"]), anything),
            st.sampled_from(['{"id": True}', '{"tick": 0, "id', "noise", '{"type": "x"}', ""]),
        ),
        min_size=1,
    )
)
def test_the_frames_are_the_merged_good_lines_whatever_lies_between_them(changes):
    tick, world, expected, sent = 0, {}, {}, []
    for gap, key, fields, noise in changes:
        tick += gap
        sent += [{"tick": tick, "id": key, **({"gone": True} if fields is None else fields)}, noise]
        if fields is None:
            world.pop(key, None)
        else:
            merged = world.get(key, {}) | fields
            world[key] = {name: value for name, value in merged.items() if value is not None}
        expected[tick] = dict(world)
    journal = read_feed(sent).recorder.journal
    (frames, _), *other_episodes = contents(journal)
    views = {frame.tick: journal.game.views(frame) for frame in frames}
    assert {t: {v.actor.key: v.actor.fields for v in seen} for t, seen in views.items()} == expected
    assert not other_episodes


@trying(250)
@given(stateless_lines)
def test_the_schema_accepts_exactly_the_lines_that_the_parser_does(line):
    assert VALIDATOR.is_valid(line) == (read_feed([line]).problems.line_count == 0)


def test_the_samples_and_the_manuals_lines_fit_the_schema_and_the_parser():
    VALIDATOR.check_schema(SCHEMA)
    written = [list(map(json.loads, text.splitlines())) for text in examples("feeds.md", "json")]
    assert len(written) == 4
    for sample in [*written, list(feeds.skirmish()), list(feeds.behaviour_tree())]:
        assert all(VALIDATOR.is_valid(line) for line in sample if isinstance(line, dict))
        assert read_feed(sample).problems.line_count == 0


def test_the_reference_lists_every_field_of_the_schema():
    headings = {name: name for name in ("hello", "map", "actor", "decision", "event")}
    for name, heading in (headings | {"traceRow": "A row of a trace"}).items():
        listed = first_column(section("reference/feed.md", heading), "Field")
        assert listed == list(SCHEMA["$defs"][name]["properties"])
