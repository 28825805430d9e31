"""A bad line gets a message that names its cause, and every good line is kept."""

import pytest

from mmos_tui.cli.options import read_journal
from mmos_tui.model import shape
from mmos_tui.sources.feed import limits
from tests.support.feeds import as_bytes, read_feed, skirmish
from tests.support.manual import rows, section

FIRST, LAST = {"tick": 1, "id": "a", "hp": 1}, {"tick": 2, "id": "a", "mp": 2}


def problems(reader):
    return [str(problem) for problem in reader.problems.by_cause.values()]


def last_state(reader):
    journal = reader.recorder.journal
    return journal.game.state(journal.timeline().frame(journal.timeline().newest))["actors"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "ok": True}', "True, False and None"),
        ('{"id": "True", "x": NaN,}', "comma before a closing"),
        ('{"id": "a", "x": 1,5, "y": 2}', "decimal comma"),
        ("{'id': 'a'}", "double quotes"),
        ('{id: "a"}', "double quotes"),
        ('{"id": "a",}', "comma before a closing bracket"),
        ('{"id": "a"}{"id": "b"}', "two objects share a line"),
        ('{"id": "a"},', "a comma follows"),
        ('[{"id": "a"}]', "not a list"),
        ("{", "several lines"),
        ('{"id": "a", "x": ', "does not end"),
        ('{"id": "a", "note": "to: do', "does not end"),
        ('{"id": "a", "deep": ' + "[" * 32 + "]" * 32 + "}", "at most 32 deep"),
        ('{"id": "a", "deep": ' + "[" * 100_000, "at most 32 deep"),
        ({"x": 1}, 'needs an "id"'),
        ({"id": True}, '"id" must be text or a whole number'),
        ({"id": "a", "tick": -1}, '"tick" must be a whole number'),
        ({"id": "a", "tick": "7"}, 'This is "7"'),
        ({"id": "a", "tick": True}, "This is true"),
        ({"id": "a", "type": "decison"}, 'Did you mean "decision"?'),
        ({"id": "a", "type": "wolf", "kind": "grey"}, 'goes in "kind"'),
        ({"id": "a", "x": "12"}, '"x" must be a number, not text'),
        (
            {"id": "a", "goals": [3]},
            'each item of "goals" must be text or an object, not a whole number',
        ),
        ({"id": "a", "path": [{"x": 1}]}, 'each item of "path" must be a list, not an object'),
        ({"id": "a", "path": [[1, "2"]]}, 'a part of an item of "path" must be a number'),
        ({"id": "a", "gauges": {"g": 3}}, 'each item of "gauges" must be an object'),
        ({"id": "a", "gauges": {"g": {}}}, 'each item of "gauges" needs "value"'),
        ({"id": "a", "seed": 2**64}, "more than 64 bits"),
        ({"type": "decision", "id": "a"}, 'needs "intent"'),
        ({"type": "event", "id": "a"}, 'needs "kind"'),
        ({"type": "hello", "tick_seconds": 0}, '"tick_seconds" must be a number >='),
        ({"type": "map", "rows": ["."], "legend": {".": "gras"}}, 'Did you mean "grass"?'),
        ({"type": "map", "legend": {"ab": "grass"}}, 'a key of "legend"'),
        ({"type": "map", "cells": [[1, 1, "#"]]}, "The cell at 1, 1 is left out"),
        ({"type": "map", "rows": ["." * 2001]}, "2000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_cause_is_named_once_and_its_repeats_are_counted(line, cause):
    reader = read_feed([FIRST, line, line, line, LAST])
    (words,) = problems(reader)
    assert words.startswith("Line 2: ")
    assert cause in words
    repeats = "The problem of line 2 came 2 more times, last on line 4."
    assert [e.text for e in reader.recorder.journal.timeline().events()] == [words, repeats]
    assert last_state(reader) == [{"id": 1, "key": "a", "name": "a", "hp": 1, "mp": 2}]


def test_one_bad_field_or_actor_does_not_cost_the_rest_of_its_line():
    reader = read_feed([{"type": "tick", "actors": [{"id": 1, "x": [], "hp": 2}, {}, {"id": 2}]}])
    assert [(actor["key"], actor.get("hp")) for actor in last_state(reader)] == [(1, 2), (2, None)]
    assert (len(problems(reader)), reader.problems.line_count) == (2, 1)


def test_a_line_that_is_cut_off_by_the_end_is_named():
    reader = read_feed(as_bytes([FIRST, LAST]) + b'{"tick": 3, "id": "a", "h')
    assert problems(reader)[0].startswith("Line 3: the input ends in the middle of this line.")
    assert reader.recorder.journal.timeline().newest == 2


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: bytes(4097) + text.encode(),
        lambda text: b"\0\n" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n{", "\n\n \ufeff{").rstrip().encode(),
        lambda text: b"\x1b[?1h\x1b=" + text.encode(),
    ],
)
def test_the_way_a_log_was_saved_makes_no_difference(save):
    clean = as_bytes(skirmish())
    expected, reader = read_feed(clean), read_feed(save(clean.decode()))
    assert not problems(reader)
    assert last_state(reader) == last_state(expected)
    timelines = [one.recorder.journal.timeline() for one in (reader, expected)]
    assert list(timelines[0].events()) == list(timelines[1].events())


def test_text_in_another_encoding_is_kept_with_a_warning():
    reader = read_feed(['{"id": "José", "hp": 1}'.encode("cp1252")])
    assert "not UTF-8" in problems(reader)[0]
    assert last_state(reader)[0]["name"] == "Jos\ufffd"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_an_encoding_with_no_byte_order_mark_is_named_and_not_guessed(encoding):
    reader = read_feed(as_bytes([FIRST, LAST]).decode().encode(encoding))
    assert "UTF-16 with no byte order mark" in problems(reader)[0]
    assert reader.usable_lines == 0


def test_the_limits_hold(monkeypatch):
    for name, most in {"LINE_CHARACTERS": 100, "ACTORS": 2, "FIELDS": 3}.items():
        monkeypatch.setattr(limits, name, most)
    many = dict.fromkeys("abcde", 1)
    reader = read_feed([{"id": 1, **many}, {"id": 2}, {"id": 3}, {"id": 2, "note": "x" * 100}])
    assert [words.split(".")[0] for words in problems(reader)] == [
        "Line 1: an actor may have at most 3 fields",
        "Line 3: there may be at most 2 actors at a time",
        "Line 4: a line may have at most 100 characters",
    ]
    assert [list(actor)[3:] for actor in last_state(reader)] == [["a", "b", "c"], []]


def test_actors_that_outgrow_a_recording_are_removed_largest_first(monkeypatch):
    monkeypatch.setattr(limits, "STATE_BYTES", 1000)
    sizes = enumerate([300, 500, 400, 10])
    reader = read_feed({"tick": tick, "id": f"n{size}", "note": "x" * size} for tick, size in sizes)
    assert problems(reader) == [
        "Line 4: all actors together may hold at most 1,000 bytes. "
        'The largest are removed, first "n500".'
    ]
    assert [actor["key"] for actor in last_state(reader)] == ["n300", "n400", "n10"]


@pytest.fixture
def reopened(tmp_path, monkeypatch):
    """Imports a feed and opens its recording, with every limit on size made much smaller."""
    monkeypatch.setattr("mmos_tui.history.format.packing.MAX_UNPACKED_BYTES", 12_000)
    monkeypatch.setattr("mmos_tui.sources.feed.writer._BLOCK_EVENT_BYTES", 5000)
    monkeypatch.setattr(limits, "LOOKS_BYTES", 5000)

    def reopened(lines):
        reader = read_feed(lines, tmp_path / "run.mmos")
        return reader, read_journal(tmp_path / "run.mmos").timeline()

    return reopened


@pytest.mark.parametrize(("kind", "field"), [("hello", "kinds"), ("map", "legend")])
def test_looks_that_pile_up_leave_a_recording_that_opens(reopened, kind, field):
    looks = [{"type": kind, field: {chr(0x4E00 + n): {"glyph": "x"}}} for n in range(600)]
    reader, timeline = reopened([FIRST, *looks, LAST])
    assert f'"{field}" may hold at most 5,000 bytes' in problems(reader)[0]
    assert timeline.frame(2).entities[1].fields == {"hp": 1, "mp": 2}


@pytest.mark.parametrize("per_tick", [1, 7, 100])
def test_large_events_are_all_read_back(reopened, per_tick):
    sent = [(n // per_tick, n % per_tick, f"{n:01000}") for n in range(100)]
    lines = ({"tick": t, "type": "event", "kind": "say", "id": 1, "words": w} for t, _, w in sent)
    _, timeline = reopened(lines)
    assert [(e.tick, e.seq, e.fields["words"]) for e in timeline.events()] == sent
    assert list(timeline.ticks()) == sorted({tick for tick, _, _ in sent})
    assert all(timeline.frame(tick).entities[1].key == 1 for tick in timeline.ticks())


def test_endless_kinds_of_problem_do_not_flood_the_log():
    reader = read_feed([{"type": "map", "legend": {".": f"g{n}"}} for n in range(500)])
    assert (len(problems(reader)), reader.problems.line_count) == (51, 500)


def test_the_manual_gives_the_real_limits():
    stated = [int(row[1].replace(",", "")) for row in rows(section("reference/feed.md"), "What")]
    assert stated == [
        limits.LINE_CHARACTERS,
        limits.NESTING,
        limits.ACTORS,
        limits.FIELDS,
        limits.STATE_BYTES,
        limits.LOOKS_BYTES,
        limits.COMMANDS,
        shape.MAX_SHAPES,
        shape.MAX_POINTS,
        limits.MAP_SIDE,
        limits.NAME_CHARACTERS,
        limits.TEXT_CHARACTERS,
    ]
