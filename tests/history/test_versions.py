"""A kept recording of each format version reads as it did on the day that it was made."""

import json

import pytest

from mmos_tui.history.format.records import FORMAT_VERSION, preamble
from mmos_tui.history.journal import Journal
from tests.history.versions.make import FOLDER, named


def assert_holds(read, expected, place):
    """Fields may have been added since."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in read, f"{place} has lost {key}"
            assert_holds(read[key], value, f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(read) == len(expected), place
        for index, value in enumerate(expected):
            assert_holds(read[index], value, f"{place}[{index}]")
    else:
        assert read == expected, place


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_kept_recording(version):
    path = FOLDER / f"{version}.mmos"
    assert path.exists(), f"No recording of version {version} is kept: see {FOLDER}/make.py."
    assert path.read_bytes().startswith(preamble(version))
    facts, *ticks = map(json.loads, path.with_suffix(".jsonl").read_text().splitlines())
    journal = Journal.open(path)
    assert journal.warning is None
    read = {
        "header": journal.header,
        "world": journal.world.spec,
        "source": journal.world.source,
        "view": journal.view,
        "brains": journal.brains,
        "timelines": [timeline.origin for timeline in journal.timelines],
    }
    rules = facts["world"]["rules"]  # a recording outlives a rule that is withdrawn
    facts["world"]["rules"] = {k: v for k, v in rules.items() if hasattr(journal.world.rules, k)}
    assert_holds(named(read), facts, "run")

    lines = {None: []}
    for origin in facts["timelines"]:
        own = [line for line in ticks if line["timeline"] == origin["id"]]
        lines[origin["id"]] = lines[origin["parent"]][: origin["fork_tick"]] + own
        check_timeline(journal.timeline(origin["id"]), lines[origin["id"]])


@pytest.mark.parametrize("version", range(2, FORMAT_VERSION + 1))
def test_a_kept_recording_of_a_feed(version):
    journal = Journal.open(FOLDER / f"{version}-feed.mmos")
    game = journal.game
    assert (journal.warning, game.name, game.times.tick_seconds) == (None, "Kept", 0.5)
    hunger = [
        {tick: game.views(episode.frame(tick))[0].values()["hunger"] for tick in episode.ticks()}
        for episode in journal.timelines
    ]
    assert hunger == [{3: 1, 4: 1, 5_000_000: 2}, {0: 9}]
    (sniff,) = journal.timeline(1).events(kinds={"sniff"})
    assert (sniff.tick, sniff.actor, sniff.fields) == (4, 1, {"smell": ["hare"]})


def check_timeline(timeline, lines):
    assert timeline.spans() == [(0, len(lines) - 1)]
    entities, marks = {}, []
    for tick, line in enumerate(lines):
        for key, fields in line["changes"].items():
            entities[key] = fields and entities.get(key, {}) | fields
        entities = {key: entity for key, entity in entities.items() if entity}
        frame, place = timeline.frame(tick), f"timeline {timeline.id}, tick {tick}: "
        assert named(frame.entities).keys() == entities.keys(), place
        assert_holds(named(frame.entities), entities, f"{place}entities")
        assert_holds(named(list(timeline.events(tick, tick))), line["events"], f"{place}events")
        marks += [(actor, tick, mark) for actor, mark in line["marks"]]
    assert marks
    for actor in {mark[0] for mark in marks}:
        assert timeline.marks(actor) == [mark[1:] for mark in marks if mark[0] == actor]
