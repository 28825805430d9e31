"""Rewording and added fields are excused for an older release, and behaviour never is."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from mmos_tui.analysis.releases import LAST_FIELDS
from mmos_tui.analysis.verify import verify
from mmos_tui.history.journal import Journal
from mmos_tui.model.events import Decision, Fight, Hit, IntentEnd, Plan
from mmos_tui.sources.live.runner import Runner
from tests.support.headless import Tape, finish, mmos

RELEASES = Path(__file__).parents[1] / "releases"
OLD = RELEASES / "0.1.0"


def change_events(monkeypatch, change):
    """Stands in for a release whose engine reports its events in another way."""
    step = Runner._recorded

    def changed(runner, made):
        made.events[:] = map(change, made.events)
        return step(runner, made)

    monkeypatch.setattr(Runner, "_recorded", changed)


def reworded(event):
    if type(event) is Decision:
        trace = tuple(
            replace(row, reason="other words", inputs={**(row.inputs or {}), "added": 1})
            for row in event.trace
        )
        return replace(event, label="elsewhere", trace=trace)
    return replace(event, reason="other words") if type(event) in (Plan, IntentEnd) else event


def verified(journal):
    return finish(verify(journal, journal.timeline(), None))


def test_every_release_with_fixtures_has_its_fields_listed():
    assert {path.name for path in RELEASES.glob("[0-9]*")} == set(LAST_FIELDS)


@pytest.mark.parametrize("name", ["leash.mmos", "world.mmos"])
def test_rewording_is_excused_for_an_older_release(name, monkeypatch):
    change_events(monkeypatch, reworded)
    verdict = verified(Journal.open(OLD / name))
    assert (verdict.evidence, verdict.behaviour) == (None, None)


def test_rewording_is_a_difference_for_this_release(monkeypatch):
    journal = Tape().run(100).journal
    change_events(monkeypatch, reworded)
    assert verified(journal).behaviour.field == "label"


def test_an_added_field_is_excused(monkeypatch):
    change_events(monkeypatch, lambda e: replace(e, hp=-1.0) if type(e) is Hit else e)
    assert verified(Journal.open(OLD / "leash.mmos")).behaviour.field == "hp"
    journal = Journal.open(OLD / "leash.mmos")
    monkeypatch.setitem(LAST_FIELDS, "0.0.1", {**LAST_FIELDS["0.1.0"], Hit: "damage"})
    journal.header = replace(journal.header, engine="0.0.1")
    assert verified(journal).behaviour is None


def test_a_changed_code_is_behaviour(monkeypatch):
    def renamed(event):
        is_leash = type(event) is Fight and event.reason == "leash"
        return replace(event, reason="too far") if is_leash else event

    change_events(monkeypatch, renamed)
    found = verified(Journal.open(OLD / "leash.mmos")).behaviour
    assert (found.event, found.field, found.recorded) == ("fight", "reason", "leash")


def test_a_changed_roll_in_a_trace_is_still_evidence(monkeypatch):
    def rerolled(event):
        if type(event) is not Decision:
            return event
        return replace(event, trace=tuple(replace(row, roll=2.0) for row in event.trace))

    change_events(monkeypatch, rerolled)
    assert verified(Journal.open(OLD / "world.mmos")).evidence.field == "trace[0].roll"


def test_a_changed_rule_is_caught():
    journal = Journal.open(OLD / "leash.mmos")
    journal.world = Tape(rules={"mobs.witch.damage": 1}).journal.world
    assert verified(journal).behaviour is not None


def test_diff_looks_past_the_release_in_either_order(tmp_path, monkeypatch):
    change_events(monkeypatch, reworded)
    now, other = tmp_path / "now.mmos", tmp_path / "other.mmos"
    mmos("run", OLD / "world.toml", "--for", "1m", "--record", now)
    mmos("run", OLD / "world.toml", "--for", "1m", "--record", other, "--seed", 99)
    for pair in [(OLD / "world.mmos", now), (now, OLD / "world.mmos")]:
        assert "The runs are the same." in mmos("diff", *pair).stdout
    assert mmos("diff", OLD / "world.mmos", other).exit_code == 1
