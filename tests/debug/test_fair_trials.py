"""A trial differs from its baseline in one decision, and a rerun is checked against its record."""

from pathlib import Path

import pytest

from mmos_tui.debug.moment import moment_of
from mmos_tui.debug.trying import trying
from mmos_tui.model.change import Change
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.headless import brain_of, finish

PACIFIST = """
    mob_brain = MobBrain()

    @mob_brain.add
    def pacifist(turn):
        return turn.hold() if {} else None
"""


def at_first_decision(brain=None, later=lambda user: None):
    user = Debugger.on(brain=brain)
    user("goto 20s")
    later(user)
    user("goto 70s", "goto 0")
    user.to_decision()
    return user


def happenings(timeline):
    return [event for event in timeline.events(last=600) if event.kind != "command"]


def edit_brain(user):
    user.session.source.use(brain := brain_of(PACIFIST.format(True)))
    user.session.change(Change.read(f"brain {brain.digest}"))


def test_the_old_future_is_the_baseline_if_nothing_else_has_changed():
    user = at_first_decision()
    baseline, trial = finish(trying(user.session, "wander"))
    assert (baseline.id, trial.id, len(user.session.journal.timelines)) == (1, 2, 2)


@pytest.mark.parametrize(
    ("later", "is_pacifist"), [(edit_brain, True), (lambda user: user("spawn troll 5 5"), False)]
)
def test_a_later_change_is_not_credited_to_the_tried_branch(later, is_pacifist):
    user = at_first_decision(brain_of(PACIFIST.format(False)), later)
    baseline, trial = finish(trying(user.session, "wander"))
    assert "compared with timeline 3" in user.said

    plain = at_first_decision(brain_of(PACIFIST.format(is_pacifist)))
    expected = finish(trying(plain.session, "wander"))
    assert [happenings(side) for side in (baseline, trial)] == list(map(happenings, expected))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return Intent('nap', [idle(n)], label=str(n))", "it chooses nap"),
        ("turn.because('tired', n=n)", "the inputs.n of fickle is"),
        ("assert n > 1 or turn.tick < 10", "it fails: AssertionError"),
    ],
)
def test_a_rerun_that_differs_from_its_record_says_so(body, words):
    source = f"""
        import itertools
        calls = itertools.count(1)

        @brain.add
        def fickle(turn):
            n = next(calls)
            {body}
    """
    user = Debugger.on(brain=brain_of(source))
    user.to_decision()
    user.to_decision()
    assert f"differs from its record: {words}" in moment_of(user.session).difference
    assert "may depend on a global" in moment_of(user.session).difference


def test_neither_a_trial_nor_a_question_changes_the_globals_of_the_original():
    source = """
        import itertools
        mob_brain, calls = MobBrain(), itertools.count()

        @mob_brain.add
        def tire(turn):
            return turn.hold() if next(calls) > 100 else None
    """
    plain, user = (Debugger.on(brain=brain_of(source)) for _ in range(2))
    plain("goto 60s")
    user("goto 1s")
    finish(trying(user.session, "wander"))
    user(
        "timeline 1",
        "goto 2s",
        f"select {user.events('fight')[0].actor}",
        "why-not hold",
        "goto 60s",
    )
    assert happenings(user.head.timeline) == happenings(plain.head.timeline)


def test_the_answer_to_why_not_has_the_difference_and_only_if_there_is_one():
    user = Debugger.on()
    user.to_decision()
    assert "differs" not in user("why-not wander")
    user = Debugger(replay_session(Path(__file__).parents[1] / "releases/0.1.0/archipelago.mmos"))
    user("goto 0")
    user.to_decision()
    assert "mmos 0.1.0 recorded it, under other rules" in user("why-not wander")
