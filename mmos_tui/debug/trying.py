"""`:try`: forks at a decision, lets another branch win it, and runs both futures on."""

from collections.abc import Generator

from mmos_tui.debug import why
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability, ForkingSource
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError, no_such

TRIAL_SECONDS = 60

Futures = Generator[int, None, tuple[Timeline, Timeline]]


def trying(session: Session, branch: str) -> Futures:
    """Fork at once. The result runs both futures, and returns the baseline and the trial.

    Raises InputError, with nothing changed, if the branch would not apply.
    """
    if (forking := session.source.forking) is None:
        raise session.refusal(Capability.FORK)
    if branch not in (names := why.branch_names(session)):
        raise no_such("branch", branch, names)
    answer = why.ask(session, branch, afresh=True)
    if not any(rung.branch == branch and rung.verdict == "would_apply" for rung in answer.rungs):
        raise InputError(f"There is nothing to try. {answer.verdict}")
    choice, old = answer.choice, session.head.timeline
    session.pause()
    note = session.note_on_rules(old.frame(choice.tick - 1))
    session.change(Change("try", choice.actor, branch), choice.tick - 1)
    if note:
        session.say(note.strip())
    return _run_both(session, forking, old, choice.tick)


def _run_both(session: Session, source: ForkingSource, old: Timeline, tick: int) -> Futures:
    new, end = session.head.timeline, tick + session.head.game.times.ticks(TRIAL_SECONDS)
    yield from source.catch_up(new, end)
    yield from source.catch_up(old, end)
    # The old future may have had another brain, other rules, or later changes by the user.
    if not (yield from source.repeats(old, tick - 1, end)):
        baseline = source.change(old, tick - 1, Change("baseline"), fork=True)
        yield from source.catch_up(baseline, end)
        session.say(
            f"Timeline {old.id} would differ in more than this decision, so the trial is "
            f"compared with timeline {baseline.id}, a fork with no change."
        )
        old = baseline
    session.head.move(tick, new)
    return old, new
