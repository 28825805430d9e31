"""`:try`: forks at a decision, lets another branch win it, and runs both futures on."""

from collections.abc import Generator

from mmos_tui.debug import why
from mmos_tui.debug.commands.sending import for_the_game
from mmos_tui.debug.moment import moment_of
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability, ForkingSource
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.text import printable
from mmos_tui.query.ladder import Rung

TRIAL_SECONDS = 60

Futures = Generator[int, None, tuple[Timeline, Timeline]]


def may_win(session: Session, rung: Rung) -> bool:
    """Whether that branch is worth a trial. Only another game itself can tell if it would apply."""
    if not session.source.can(Capability.FORK, "try"):
        return False
    return rung.verdict == "would_apply" if session.source.rerunning else not rung.check.taken


def trying(session: Session, branch: str) -> Futures:
    """The result forks, runs both futures, and returns the baseline and the trial.

    Raises InputError, with nothing changed, if the branch would not apply.
    """
    source, timeline = session.source, session.head.timeline
    if (lack := source.lack(Capability.FORK, "try")) or source.forking is None:
        raise InputError(lack)
    if source.rerunning:
        if branch not in (names := why.branch_names(session)):
            raise no_such("branch", branch, names)
        answer = why.ask(session, branch, afresh=True)
        if not any(rung.branch == branch and may_win(session, rung) for rung in answer.rungs):
            raise InputError(f"There is nothing to try. {answer.verdict}")
        choice = answer.choice
        change = Change("try", choice.actor, branch)
    else:
        choice = moment_of(session).choice
        if branch in (choice.branch, choice.name):
            raise InputError(printable(f"There is nothing to try. {branch} won that decision."))
        if choice.tick <= timeline.oldest:
            raise InputError("That decision is on the first tick, so there is none to fork at.")
        change = for_the_game(session, "try", choice.actor, branch=branch)
    session.pause()
    return _run_both(session, source.forking, change, choice.tick)


def _run_both(session: Session, source: ForkingSource, change: Change, tick: int) -> Futures:
    head, old = session.head, session.head.timeline
    start, end = old.nearest(tick - 1, backwards=True), tick + head.game.times.ticks(TRIAL_SECONDS)
    note = session.note_on_rules(old.frame(start))
    yield from session.changing(change, start)
    if note:
        session.say(note.strip())
    new = head.timeline
    yield from source.catch_up(new, end)
    yield from source.catch_up(old, end)
    # The old future may have had other code, other rules, or later changes by the user.
    if not (yield from source.repeats(old, start, end)):
        baseline = yield from source.change(old, start, Change("baseline"), fork=True)
        yield from source.catch_up(baseline, end)
        session.say(
            f"Timeline {old.id} would differ in more than this decision, so the trial is "
            f"compared with timeline {baseline.id}, a fork with no change."
        )
        old = baseline
    head.move(tick, new)
    return old, new
