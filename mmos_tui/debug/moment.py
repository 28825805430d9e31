"""Finds the decision that a question is about, and prepares to make it again."""

from typing import NamedTuple

from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability, Rerun
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.schema import StoredBrain
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.as_json import first_mismatch, plain, shown
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check, Remade
from mmos_tui.model.text import printable
from mmos_tui.model.words import aim
from mmos_tui.query.choices import Choice, choice_in, hook_choices, latest_choice

_OWN_TICKS = 36_000  # how far from the playhead the selected actor's choices are read
_OTHERS_TICKS = 3000  # and everybody else's, which are many more


class Moment(NamedTuple):
    """The decision that a question is about."""

    choice: Choice
    rerun: Rerun | None
    obstacle: str = ""  # why it cannot be run again
    difference: str = ""  # sentences, if running it again does not give what was recorded
    of_hooks: bool = False  # whether it is a run of a mob's aggro hooks


def moment_of(session: Session, name: str = "") -> Moment:
    """Find the selected actor's decision in which that branch, intent or plan has a part.

    It is the latest that is stored, unless `name` is tried on ticks that store none. For a mob's
    branch or an interrupt it is then the present tick, and for an aggro hook its latest run.
    """
    head, rerunning = session.head, session.source.rerunning
    if (me := head.view) is None:
        raise InputError("Select an actor first.")
    if not me.is_principal and (hooks := _hook_moment(session, me, name)):
        return hooks
    stored = latest_choice(head.timeline, me)
    is_just_made = stored is not None and stored.tick == head.tick and bool(me.decided_at)
    if rerunning and not is_just_made and (not me.is_principal or _is_interrupts(session, name)):
        try:
            rerun = rerunning.rerun(head.timeline, me.id, head.tick)
            return _unstored(session, me, head.tick, rerun)
        except InputError:
            if stored is None or not (me.is_principal or me.target):
                raise  # a mob that is not fighting has no plan to ask about
    if stored is None:
        raise InputError(_no_choice_words(session, me))
    if rerunning is None:
        return Moment(stored, None)
    try:
        return _stored(session, stored, rerunning.rerun(head.timeline, me.id, stored.tick))
    except InputError as error:
        return Moment(stored, None, str(error))


class Runnable(NamedTuple):
    """A decision that can be stepped through."""

    choice: Choice
    rerun: Rerun
    note: str  # sentences, if what will run is not what made the record


def runnable_decision(session: Session, branch: str, with_loaded: bool = False) -> Runnable:
    """The decision that has just failed, or else the one that `moment_of` finds.

    It runs under the brain that made it, unless `with_loaded` is set or that one is not at hand.
    """
    rerunning, timeline = session.source.rerunning, session.head.timeline
    if rerunning is None:
        raise InputError(Capability.RERUN.value)
    if session.fault and (failed := session.fault.decision):
        tried = (Check(failed.branch, False, ""),)
        moment = Moment(
            Choice(failed.actor, failed.tick, failed.branch, "", "", None, tried, ""), None
        )
    else:
        moment = moment_of(session, branch)
    choice = moment.choice
    maker, other = versions(session, choice.tick)
    is_loaded = bool(other) and (with_loaded or not moment.rerun)
    # It is prepared anew, since checking it against the record may have changed a global.
    rerun = rerunning.rerun(timeline, choice.actor, choice.tick, is_loaded, moment.of_hooks)
    if is_loaded:
        return Runnable(choice, rerun, f"This decision was made by {maker}. This is {other}.")
    note = other and f"This is {maker}, which made the decision. The file is now {other}."
    return Runnable(choice, rerun, moment.difference or note)


def with_loaded_brain(session: Session, moment: Moment) -> Moment:
    """The same decision as a fork would make it, with the newest brain and today's rules."""
    rerunning, timeline, choice = session.source.rerunning, session.head.timeline, moment.choice
    assert rerunning
    rerun = rerunning.rerun(timeline, choice.actor, choice.tick, True, moment.of_hooks)
    return Moment(
        _as_choice(choice.actor, choice.tick, rerun.remake()), rerun, of_hooks=moment.of_hooks
    )


def versions(session: Session, tick: int) -> tuple[str, str]:
    """In words, the brain that decided on that tick, and the loaded one if that is another."""
    rerunning, brains = session.source.rerunning, session.journal.brains
    if rerunning is None:
        return "", ""

    def words(brain: StoredBrain) -> str:
        if brain.digest not in brains:
            return f"the loaded {brain.name}"
        return f"version {list(brains).index(brain.digest) + 1} of {brain.name}"

    digest, loaded = rerunning.brain_at(session.head.timeline, tick), rerunning.loaded
    maker = words(brains[digest]) if digest in brains else "a user's brain"
    other = words(loaded) if loaded and loaded.digest != digest else ""
    return maker if digest else "the built-in brain", other


def choosers(session: Session, with_others: bool = True) -> dict[str, set[str]]:
    """For each intent or plan, the branches that the game or the record shows can choose it."""
    head, found = session.head, dict[str, set[str]]()
    is_mob = head.view is not None and not head.view.is_principal
    if not is_mob:
        found = {intent: set(branches) for intent, branches in head.game.intents.items()}
    kinds = ("plan", "fight") if is_mob else ("decision",)
    for actor, ticks in [(head.selected, _OWN_TICKS), (None, _OTHERS_TICKS)][: 1 + with_others]:
        first, last = head.tick - ticks, head.tick + ticks
        for event in head.timeline.events(first, last, kinds=kinds, actor=actor, traces=False):
            if choice := choice_in(event):
                found.setdefault(choice.name, set()).add(choice.branch)
    return found


def _is_interrupts(session: Session, name: str) -> bool:
    """Whether it is an interrupt, or an intent that only interrupts are known to choose."""
    rerunning = session.source.rerunning
    assert rerunning
    interrupts = rerunning.triggered_names(of_mobs=False)
    if not (interrupts and name) or name in {*interrupts, *rerunning.branch_names(of_mobs=False)}:
        return name in interrupts
    return choosers(session).get(name, {name}) <= interrupts


def _hook_moment(session: Session, me: ActorView, name: str) -> Moment | None:
    """None unless `name` is an aggro hook that has run, or is empty and the mob has no fight."""
    head, rerunning = session.head, session.source.rerunning
    if not (rerunning and session.has_users_brain) or (me.target and not name):
        return None
    fights = list(hook_choices(head.timeline, me.id, head.tick - _OWN_TICKS, head.tick))
    stored = next((f for f in fights if any(check.branch == name for check in f.trace)), None)
    if name and not stored and name not in rerunning.triggered_names(of_mobs=True):
        return None
    try:
        run = rerunning.hook_run(head.timeline, me.id, head.tick, name)
    except InputError as error:
        obstacle = f"Only the runs of a hook that began a fight are stored. {error}"
        if stored is None:
            raise InputError(obstacle) from None
        return Moment(stored, None, obstacle, of_hooks=True)
    if run is None:
        return stored and Moment(stored, None, of_hooks=True)
    tick, rerun = run
    if stored := next((fight for fight in fights if fight.tick == tick), None):
        return _stored(session, stored, rerun)
    return _unstored(session, me, tick, rerun)


def _stored(session: Session, choice: Choice, rerun: Rerun) -> Moment:
    return _checked(session, choice, rerun, _difference_from(choice, rerun))


def _unstored(session: Session, me: ActorView, tick: int, rerun: Rerun) -> Moment:
    """A tick that stored no decision left the actor doing what it did."""
    remade, difference = rerun.remake(), ""
    if remade.name and (me.is_principal or remade.name != me.activity):
        difference = f"it chooses {_aim(remade)}, and in the record {me.activity} goes on"
    return _checked(session, _as_choice(me.id, tick, remade), rerun, difference)


def _difference_from(choice: Choice, rerun: Rerun) -> str:
    """The first difference in a few words, or an empty string if there is none."""
    try:
        remade = rerun.remake()
    except InputError as error:
        return f"it fails: {str(error).splitlines()[-1]}"
    if (remade.name, remade.label, remade.target) != (choice.name, choice.label, choice.target):
        return f"it chooses {_aim(remade)}, and the record has {_aim(choice)}"
    for was, now in zip(choice.trace, remade.trace, strict=False):
        if was.branch != now.branch:
            return f"it tries {now.branch} where the record has {was.branch}"
        if found := first_mismatch(plain(was), plain(now)):
            values = f"{shown(found.other)}, and the record has {shown(found.one)}"
            return f"the {found.path} of {was.branch} is {values}"
    return "" if choice.trace == remade.trace else "it tries other branches than the record has"


def _aim(made: Remade | Choice) -> str:
    return aim(made.name, made.label, made.target) or "nothing"


def _checked(session: Session, choice: Choice, rerun: Rerun, difference: str) -> Moment:
    if difference:
        cause = "The brain may depend on a global, a file, the clock or its own randomness."
        frame = session.head.timeline.frame(choice.tick, FrameReader())
        if release := session.journal.other_rules(frame):
            cause = f"mmos {release} recorded it, under other rules."
        difference = f"Run again, this decision differs from its record: {difference}. {cause}"
    return Moment(choice, rerun, "", printable(difference), rerun.kind == "aggro")


def _as_choice(actor: int, tick: int, remade: Remade) -> Choice:
    winner = next((check for check in remade.trace if check.taken), None)
    branch, reason = (winner.branch, winner.reason) if winner else ("", "")
    return Choice(
        actor, tick, branch, remade.name, remade.label, remade.target, remade.trace, reason
    )


def _no_choice_words(session: Session, me: ActorView) -> str:
    if me.decided_at is None:
        return printable(f"{me.name} has not decided yet. n goes to its next decision.")
    when = session.head.game.times.format(me.decided_at)
    return printable(f"{me.name} last decided at {when}, before what is kept. n goes to the next.")
