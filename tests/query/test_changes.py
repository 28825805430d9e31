"""The changes of a field add up to the whole change, and each has its true cause."""

from contextlib import suppress
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from mmos_tui.debug import why_field
from mmos_tui.model.errors import InputError
from mmos_tui.query.changes import LATEST_ROWS, Changes
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import reading_session
from tests.support.busy_brains import with_busy_brains
from tests.support.feeds import feed_journal
from tests.support.headless import DOCS, Tape, brain_of, finish
from tests.support.hunt import generated_world, seeds, some_command

KINDS = ["duel", "boss", "generated", "busy", "meddled"]


def session_at(journal, actor, tick=None):
    session = reading_session(journal, None)
    session.head.selected = actor
    session.head.tick = session.head.timeline.newest if tick is None else tick
    return session


def changes_of(journal, actor, name, first=0, tick=None):
    changes = why_field.ask(session_at(journal, actor, tick), name)
    finish(changes.read(first))
    return changes


def rows_of(*question):
    return [(row.before, row.after, row.cause) for row in changes_of(*question).rows[::-1]]


@cache
def run_of(kind, seed):
    if kind == "boss":
        brain = load_brain(DOCS / "examples/boss.py")
        return Tape(str(DOCS / "examples/crypt.toml"), seed=seed, brain=brain).run(900).journal
    tape, random = Tape(kind if kind == "duel" else generated_world(seed), seed=seed), Random(seed)
    if kind == "busy":
        with_busy_brains(tape.runner.engine)
    for _ in range(45):
        tape.run(20)
        for _ in range(random.randint(0, 4) if kind == "meddled" else 0):
            with suppress(InputError):
                tape.command(some_command(random, tape.runner.engine))
    return tape.journal


@pytest.fixture(params=[(kind, seed + 1) for kind in KINDS for seed in seeds(1)], ids=str)
def journal(request):
    return run_of(*request.param)


def assert_adds_up(journal, view, name):
    changes = changes_of(journal, view.id, f"me.{name}")
    value = journal.game.view(journal.timeline().frame(changes.first), view.id).values()
    for key in name.split("."):
        value = (value or {}).get(key)
    for row in reversed(changes.rows):
        assert (row.before, row.cause == "unexplained") == (value, False), (view.who, name, row)
        value = row.after
    assert value == changes.value
    assert all(older.last_tick <= newer.tick for newer, older in pairwise(changes.rows))
    return changes


def last_views(journal):
    return journal.game.views(journal.timeline().frame(journal.timeline().newest))


def test_health_gold_and_experience_add_up(journal):
    for view in last_views(journal):
        for name in {"hp", "gold", "xp"} & set(view.fields):
            changes = assert_adds_up(journal, view, name)
            assert changes.value == view.values()[name]
            if name != "hp":
                continue
            hits = journal.timeline().events(changes.first + 1, kinds=["hit"], actor=view.id)
            blows = [
                (h.tick, h.hp) for h in hits if h.target == view.id and h.damage and not h.action
            ]
            steps = [step for step in changes.steps[::-1] if "blow from" in step.cause]
            assert [(step.tick, step.after) for step in steps] == blows
            assert all(step.after < step.before for step in steps)
            assert all(r.after > r.before for r in changes.rows if r.cause == "regeneration")


def test_every_field_has_its_causes(journal):
    views = last_views(journal)
    struck = [hit.actor for hit in journal.timeline().events(kinds=["hit"])]
    for is_principal in (True, False):
        kind = [view for view in views if view.is_principal == is_principal]
        view = max(kind, key=lambda view: struck.count(view.id))
        for name in why_field._fields(view):
            assert_adds_up(journal, view, name)


def test_a_blow_and_regeneration_on_one_tick_are_two_rows():
    tape = Tape(rules={"regen_delay": 0}).command("set 1 hp 40").run(100)
    blow, regeneration = next(
        pair
        for pair in pairwise(changes_of(tape.journal, 1, "hp").rows)
        if "blow" in pair[0].cause and pair[1].cause == "regeneration"
    )
    hit = next(
        h for h in tape.timeline.events(blow.tick, blow.tick, kinds=["hit"]) if h.target == 1
    )
    assert regeneration.last_tick == blow.tick > regeneration.tick
    assert blow.before - blow.after == pytest.approx(hit.damage, abs=0.001)


def test_an_overkill_takes_what_was_left_and_a_revival_gives_all_back():
    tape = Tape().run(1).command("set 1 hp 5").command("set 2 damage 500").run(200)
    rows = rows_of(tape.journal, 1, "hp")
    assert rows[0] == (100, 5, ":set 1 hp 5")
    death = next(index for index, row in enumerate(rows) if row[1] == 0)
    assert rows[death][0] < 50
    assert rows[death][2].startswith("a killing blow from witch #2")
    assert rows[death + 1][:2] == (0, 100)
    assert rows[death + 1][2].startswith("wakes at")


def test_commands_on_one_tick_each_get_their_part():
    tape = Tape().run(1)
    world = tape.journal.world
    tape.command("set 1 hp 50").command(f"set 1 xp {world.xp_needed(1) + 3}")
    tape.command("rule base_health 130")
    gained = 50 + world.rules.health_per_level
    assert rows_of(tape.journal, 1, "hp") == [
        (100, 50, ":set 1 hp 50"),
        (50, gained, "reaches level 2"),
        (gained, gained + 30, ":rule base_health 130"),
    ]
    assert rows_of(tape.journal, 1, "xp")[1][1:] == (3, "spent on reaching level 2")


def test_a_fork_has_its_parents_past_and_the_whole_of_the_tick_that_it_began_on():
    tape = Tape().run(400)
    hit = next(hit for hit in tape.timeline.events(kinds=["hit"]) if hit.target == 1)
    blow, command = rows_of(tape.fork(hit.tick, "set 1 hp 7").journal, 1, "hp")
    assert blow[:2] == (100, hit.hp)
    assert command == (hit.hp, 7, ":set 1 hp 7")


def test_a_drift_is_one_row_and_a_target_has_a_name():
    journal = Tape().run(100).journal
    drain = changes_of(journal, 2, "kite.remaining").rows[-1]
    assert drain.cause == "kiting"
    assert drain.before - drain.after == pytest.approx((drain.last_tick - drain.since) / 10)
    assert drain.count > 5
    target = changes_of(journal, 1, "target")
    assert target.cells(target.rows[-1])[1:] == ("nothing", "witch #2", "")


def test_a_branch_comes_before_a_field_of_its_name():
    brain = brain_of("brain.add(lambda turn: turn.memory.update(phase=2), name='gold')")
    session = reading_session(Tape(brain=brain).run(20).journal, brain)
    session.head.tick = 20
    assert "gold was tried and did not apply" in str(why_field.ask(session, "gold"))
    fields = {"me.gold": "gold", "phase": "memory.phase", "fight": "drives.fight"}
    assert {name: why_field.ask(session, name).field for name in fields} == fields
    assert not isinstance(why_field.ask(session, "explore"), Changes)
    assert rows_of(session.journal, 1, "memory.phase") == [
        (None, 2, "set by its brain, as combat won")
    ]
    with pytest.raises(InputError, match=r'Did you mean "drives[.]fight"'):
        why_field.ask(session, "drives.figth")


def feed(lines_at, ticks):
    return feed_journal(
        [line for t in ticks for line in ({"type": "tick", "tick": t}, *lines_at(t))]
    )


def test_a_feed_lists_events_and_claims_no_cause():
    def lines_at(tick):
        yield {
            "id": "a",
            "hp": 20 + tick - 9 * (tick >= 12),
            "blackboard": {"enemy": "b" * (tick > 6)},
        }
        yield {"id": "b"}
        if tick == 12:
            yield {"type": "event", "kind": "hit", "id": "b", "target": "a", "damage": 9}

    journal = feed(lines_at, range(0, 30, 3))
    assert rows_of(journal, 1, "hp") == [
        (20, 29, "no events"),
        (29, 23, "events in that tick: b #2 hits a #1 for 9"),
        (23, 38, "no events"),
    ]
    assert rows_of(journal, 1, "blackboard.enemy") == [("", "b", "no events")]


def test_only_the_latest_rows_are_read_unless_a_first_tick_is_given():
    journal = feed(lambda tick: [{"id": "a", "mood": f"m{tick // 10}"}], range(2001))
    latest = changes_of(journal, 1, "mood", None)
    assert (len(latest.rows), latest.rows[-1].before) == (LATEST_ROWS, "m100")
    assert latest.first == 1000
    assert len(rows_of(journal, 1, "mood")) == 200
    assert rows_of(journal, 1, "mood", 1985, 1995) == [("m198", "m199", "no events")]


def test_a_command_before_the_first_tick_is_named():
    journal = Tape().command("set 1 gold 9").run(5).journal
    assert changes_of(journal, 1, "gold").extent == "No change since 00:00.0, after :set 1 gold 9"
