import re

import pytest
from rich.cells import cell_len

from mmos_tui.analysis.diff.compare import compare
from mmos_tui.cli.diff_text import comparison_lines
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.query.scanning import Scan
from tests.support.headless import Tape, brain_of, finish

THIRD_TIME = """
    @brain.add(before="combat")
    def third(turn):
        turn.memory["n"] = turn.memory.get("n", 0) + 1
        turn.because("a whim 日本語 \\x1b[2J " + "x" * 90)
        return Intent("sulk", [idle(3)]) if turn.memory["n"] == {} else None
"""
WALK_TO = """
    @brain.add
    def walk(turn):
        return Intent("walk", [move_to(({}, 5.5), "there")])
"""


def compared(one, other):
    return finish(compare([scan(one)], [scan(other)]))


def scan(tape):
    return Scan(tape.journal.game, tape.timeline)


def text(comparison, width=100):
    return "\n".join(comparison_lines(comparison, ("left", "right"), width))


def test_the_same_run_twice_is_the_same():
    comparison = compared(Tape().run(400), Tape().run(400))
    assert (comparison.same, comparison.tick, comparison.decision) == (True, None, None)
    assert comparison.totals[0] == comparison.totals[1]
    assert text(comparison).startswith("The runs are the same.")


def test_a_changed_choice_is_named_rather_than_an_earlier_changed_trace():
    plain, changed = Tape().run(600), Tape(brain=brain_of(THIRD_TIME.format(3))).run(600)
    third = list(plain.timeline.events(kinds=["decision"]))[2]
    comparison = compared(plain, changed)
    assert (comparison.tick, comparison.decision.actor, comparison.same) == (third.tick, 1, False)
    assert [totals.intents["sulk"] for totals in comparison.totals] == [0, 1]
    [row] = [line for line in text(comparison).splitlines() if "→ sulk" in line]
    assert row.startswith(f"→ {third.intent}") and "≠" in row


def test_a_branch_that_never_wins_differs_only_in_its_trace():
    comparison = compared(Tape().run(300), Tape(brain=brain_of(THIRD_TIME.format(-1))).run(300))
    assert not comparison.same
    assert text(comparison).startswith("Every choice is the same.")
    [shared] = [line for line in text(comparison).splitlines() if "✓ combat" in line]
    assert shared.count("✓ combat") == 2


def test_two_choices_that_differ_only_in_where_they_go():
    one, other = (Tape(brain=brain_of(WALK_TO.format(x))).run(20) for x in (8.5, 9.5))
    comparison = compared(one, other)
    assert comparison.tick == next(one.timeline.events(kinds=["decision"])).tick
    assert "goals[0].to[0] 8.5" in text(comparison)


def test_a_decision_on_one_side_only_says_what_the_other_was_doing():
    comparison = compared(Tape().run(400), Tape(rules={"mobs.witch.health": 10}).run(400))
    assert re.search(r"nothing on this tick: kill.*\n.* attack witch", text(comparison, 160))
    assert comparison.event.tick < comparison.tick


def test_a_fork_is_compared_with_its_parent_as_far_as_both_go():
    tape = Tape().run(500)
    parent = scan(tape)
    fork = scan(tape.fork(60, "drop 1").run(200))
    comparison = finish(compare([parent], [fork]))
    assert comparison.spans == [(0, 260)]
    assert comparison.event.sides[1].event.text == "drop 1"
    assert 60 < comparison.tick < 70
    assert "left holds 00:00.0 to 00:50.0, and right holds 00:00.0 to 00:26.0" in text(comparison)


def test_a_shorter_run_is_not_the_same_run():
    comparison = compared(Tape().run(100), Tape().run(50))
    assert (comparison.same, comparison.tick) == (False, None)


def test_a_difference_that_no_event_shows():
    comparison = compared(Tape().run(1), Tape(rules={"mobs.witch.health": 71}).run(1))
    assert text(comparison).startswith("No event differs, but the actors' last state does.")


def test_runs_with_no_tick_in_common(tmp_path):
    save_excerpt(Tape().run(200).journal, tmp_path / "late.mmos", SavedView(), 150)
    late = Journal.open(tmp_path / "late.mmos")
    comparison = finish(compare([scan(Tape().run(100))], [Scan(late.game, late.timeline())]))
    assert not comparison.same
    assert text(comparison).startswith("The runs have no tick in common.")


def test_it_yields_every_tick_so_that_it_can_be_sliced():
    ticks = list(compare([scan(Tape().run(100))], [scan(Tape(seed=2).run(100))]))
    assert set(ticks) == set(range(101))


@pytest.mark.parametrize("width", [40, 60, 78, 200])
def test_lines_fit_and_hold_no_control_character(width):
    comparison = compared(Tape().run(300), Tape(brain=brain_of(THIRD_TIME.format(1))).run(300))
    lines = comparison_lines(comparison, ("a" * 120, "b\n" * 9), width)
    assert max(map(cell_len, lines)) <= width
    assert all(line.isprintable() for line in lines)


def test_a_mobs_plan_is_the_first_decision_once_a_users_brain_chooses_it():
    body = """
        mob_brain = MobBrain()
        @mob_brain.add(before="back_away")
        def stand(turn):
            return turn.attack() if turn.distance < 3 else None
    """
    comparison = compared(Tape().run(300), Tape(brain=brain_of(body)).run(300))
    assert comparison.decision.actor == 2 and not comparison.same_choices
    [row] = [line for line in text(comparison).splitlines() if "✓ stand" in line]
    assert "≠" in row and "✓ back_away" in text(comparison)


def test_an_earlier_plan_is_shown_with_its_trace():
    comparison = compared(Tape().run(400), Tape(rules={"mobs.witch.comfort": 4}).run(400))
    assert (comparison.decision.actor, comparison.event.actor) == (1, 2)
    assert "✓ back_away" in text(comparison)


def test_a_plan_that_has_not_changed_is_shown_as_the_one_in_force():
    body = """
        mob_brain = MobBrain()
        mob_brain.add(lambda turn: turn.attack() if turn.in_reach else None, name="stand")
    """
    changes_its_mind = body.replace("turn.in_reach", "turn.in_reach and turn.distance > 3")
    comparison = compared(
        *(Tape(brain=brain_of(each)).run(100) for each in (body, changes_its_mind))
    )
    kept = comparison.decision.sides[0]
    assert (kept.event, kept.ladder[-1].branch, kept.ladder[-1].verdict) == (None, "stand", "won")
    assert "→ attack, unchanged since 00:0" in text(comparison)


def test_an_excerpt_agrees_with_its_run_wherever_it_was_cut(tmp_path):
    tape = Tape().run(320)
    busy = sorted({event.tick for event in tape.timeline.events()})
    for start in [*busy[:3], *busy[-3:], 300]:
        save_excerpt(tape.journal, tmp_path / f"{start}.mmos", SavedView(), start)
        part = Journal.open(tmp_path / f"{start}.mmos")
        comparison = finish(compare([scan(tape)], [Scan(part.game, part.timeline())]))
        assert comparison.parting is None and comparison.same_end
