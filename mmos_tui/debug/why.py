"""Answers "why not?" from the stored trace, and by running the decision again."""

from typing import Literal, NamedTuple

from mmos_tui.debug import rerun_check, sent_trace
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Rerun
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.evidence import Check, Remade
from mmos_tui.model.text import printable
from mmos_tui.query.choices import Choice, choice_in, latest_choice

RungState = Literal["won", "failed", "would_win", "would_fail", "raised", "skipped", "unreached"]

_PAST_TICKS = 36_000  # how far back to look for the branches that have chosen an intent


class Rung(NamedTuple):
    """One row of the ladder that answers "why not?": a branch, and what came of it.

    It `won` or `failed` if it was tried. One that came after the winner is run again to see if it
    `would_win`, `would_fail` or `raised`; it stays `unreached` if that cannot be done. A branch
    that the rules did not try at this moment is `skipped`, and its check says why.
    """

    branch: str
    state: RungState
    check: Check | None = None
    choice: str | None = None  # the intent or plan that it returned
    is_asked: bool = False


class Answer(NamedTuple):
    """Why a branch, intent or plan lost one decision."""

    choice: Choice
    asked: str
    verdict: str
    rungs: list[Rung]

    def __str__(self) -> str:
        return self.verdict


class Moment(NamedTuple):
    """The decision that a question is about."""

    choice: Choice
    rerun: Rerun | None
    obstacle: str = ""  # why it cannot be run again
    difference: str = ""  # sentences, if running it again does not give what was recorded


def branch_names(session: Session) -> list[str]:
    """The branches that can be asked about, for the actor that is selected."""
    head, rerunning = session.head, session.source.rerunning
    if rerunning:
        return rerunning.branch_names(of_mobs=head.view is not None and not head.view.is_principal)
    choice = latest_choice(head.timeline, head.view) if head.view else None
    return list(dict.fromkeys(check.branch for check in choice.trace)) if choice else []


def no_choice_words(session: Session, me: ActorView) -> str:
    if me.decided_at is None:
        return printable(f"{me.name} has not decided yet. n goes to its next decision.")
    when = session.head.game.times.format(me.decided_at)
    return printable(f"{me.name} last decided at {when}, before what is kept. n goes to the next.")


def moment_of(session: Session, name: str = "") -> Moment:
    """Find the selected actor's current decision, or the present tick if `name` is tried on it.

    A mob's branches, and an adventurer's interrupts, are tried on ticks that store no decision.
    """
    head, rerunning = session.head, session.source.rerunning
    if (me := head.view) is None:
        raise InputError("Select an actor first.")
    stored = latest_choice(head.timeline, me)
    is_just_made = stored is not None and stored.tick == head.tick and bool(me.decided_at)
    if rerunning and not is_just_made and rerunning.is_tried_every_tick(me, name):
        try:
            rerun = rerunning.rerun(head.timeline, me.id, head.tick)
            remade = rerun.remake()
            difference = _explained(session, head.tick, rerun_check.from_frame(me, remade))
            return Moment(_as_choice(me, head.tick, remade), rerun, "", difference)
        except InputError:
            if stored is None or not (me.is_principal or me.target):
                raise  # a mob that is not fighting has no plan to ask about
    if stored is None:
        raise InputError(no_choice_words(session, me))
    if rerunning is None:
        return Moment(stored, None)
    try:
        rerun = rerunning.rerun(head.timeline, me.id, stored.tick)
    except InputError as error:
        return Moment(stored, None, str(error))
    difference = _explained(session, stored.tick, rerun_check.from_stored(stored, rerun))
    return Moment(stored, rerun, "", difference)


def moment_afresh(session: Session, name: str) -> Moment:
    """The same decision as a fork would make it, with the newest brain and today's rules."""
    head, rerunning, choice = (
        session.head,
        session.source.rerunning,
        moment_of(session, name).choice,
    )
    assert rerunning and head.view
    rerun = rerunning.rerun(head.timeline, choice.actor, choice.tick, bool(rerunning.brain_name))
    return Moment(_as_choice(head.view, choice.tick, rerun.remake()), rerun)


def _explained(session: Session, tick: int, difference: str) -> str:
    if not difference:
        return ""
    if release := session.journal.other_rules(session.head.timeline.frame(tick, FrameReader())):
        cause = f"mmos {release} recorded it, under other rules."
    else:
        cause = "The brain may depend on a global, a file, the clock or its own randomness."
    return printable(f"Run again, this decision differs from its record: {difference}. {cause}")


def _as_choice(me: ActorView, tick: int, remade: Remade) -> Choice:
    winner = next((check for check in remade.trace if check.taken), None)
    branch, reason = (winner.branch, winner.reason) if winner else ("", "")
    aim = remade.name or me.activity, remade.label, remade.target
    return Choice(me.id, tick, branch, *aim, remade.trace, reason)


def ask(session: Session, name: str, moment: Moment | None = None) -> Answer:
    """Explain why a branch, an intent or a plan did not win the selected actor's decision."""
    moment = moment or moment_of(session, name)
    choice, loaded = moment.choice, _with_loaded_brain(session, moment.choice)
    rungs = _ladder(moment)
    added = [] if loaded is None else [n for n in loaded.all_names if not _has(rungs, n)]
    rungs += [_rerun_rung(loaded, branch) for branch in added if loaded]
    reruns = [rerun for rerun in (moment.rerun, loaded) if rerun]
    if not reruns:  # then the branches after the winner are known only by their names
        listed = [*branch_names(session), *session.head.game.intents.get(name, ())]
        rungs += [Rung(b, "unreached") for b in dict.fromkeys(listed) if not _has(rungs, b)]
    if (choice.branch or choice.decision) and name in (choice.branch, choice.name):
        because = f" ({choice.reason})" if choice.reason else ""
        asked, sentence = [choice.branch], f"it did: {_aim(choice)}{because}"
    elif session.source.rerunning is None:
        asked, sentence = [name], sent_trace.explain(choice, name)
    elif asked := _asked_about(session, name, rungs, reruns):
        verdicts = (
            _verdict(moment, rung, name, rung.branch in added)
            for rung in rungs
            if rung.branch in asked
        )
        sentence = "; and ".join(verdicts)
    elif name in session.head.game.intents or name in session.head.game.branches:
        sentence = f"no branch on this actor's list could choose {name}"
    else:
        known = list(dict.fromkeys([*(r.branch for r in rungs), *choice_names(session)]))
        hint = suggest(name, known) or f" There are {', '.join(known)}."
        message = f'There is no branch or intent "{name}".{hint} {moment.obstacle}'
        raise InputError(printable(message.strip()))
    verdict = f"At {session.head.game.times.format(choice.tick)} {sentence.rstrip('.')}."
    if moment.difference:
        verdict += f" {moment.difference}"
    if loaded:
        verdict += _loaded_brain_note(session, loaded)
    marked = [rung._replace(is_asked=rung.branch in asked) for rung in rungs]
    return Answer(choice, name, printable(verdict), marked)


def choice_names(session: Session) -> list[str]:
    """The intents or plans that the selected actor is known to have."""
    head = session.head
    built_in = head.game.intents if head.view is None or head.view.is_principal else ()
    return list(dict.fromkeys([*built_in, *_seen_choices(session)]))


def _seen_choices(session: Session) -> dict[str, set[str]]:
    """For each intent or plan of the selected actor's lately, the branches that chose it."""
    head, seen = session.head, dict[str, set[str]]()
    first, kinds = head.tick - _PAST_TICKS, ("decision", "plan")
    for event in head.timeline.events(first, head.tick, kinds=kinds, actor=head.selected):
        if event.actor == head.selected and (choice := choice_in(event)):
            seen.setdefault(choice.name, set()).add(choice.branch)
    return seen


def _with_loaded_brain(session: Session, choice: Choice) -> Rerun | None:
    """The same decision under the user's brain, if another brain made it."""
    rerunning, timeline = session.source.rerunning, session.head.timeline
    if not (rerunning and rerunning.brain_name) or rerunning.is_in_force(timeline, choice.tick):
        return None
    try:
        return rerunning.rerun(timeline, choice.actor, choice.tick, loaded=True)
    except InputError:
        return None


def _loaded_brain_note(session: Session, loaded: Rerun) -> str:
    name = session.source.rerunning.brain_name if session.source.rerunning else ""
    for branch in loaded.names:
        check, chosen, has_raised = loaded.attempt(branch)
        if chosen or has_raised:
            result = f"raised {check.reason}" if has_raised else f"chosen {chosen}"
            return f" Another brain made this decision: in {name}, {branch} would have {result}."
    return f" Another brain made this decision: in {name}, no branch would have applied."


def _ladder(moment: Moment) -> list[Rung]:
    choice, rerun = moment.choice, moment.rerun
    rungs: list[Rung] = []
    for check in choice.trace:
        if check.taken and check.branch == choice.branch:
            rungs.append(Rung(check.branch, "won", check, choice.name))
        elif not (check.reason or check.taken) and any(rung.state == "won" for rung in rungs):
            rungs.append(Rung(check.branch, "unreached", check))  # a feed may list these too
        else:
            rungs.append(Rung(check.branch, "failed", check))
    names = dict.fromkeys([*rerun.names, *rerun.all_names]) if rerun else ()
    return rungs + [_rerun_rung(rerun, name) for name in names if rerun and not _has(rungs, name)]


def _has(rungs: list[Rung], branch: str) -> bool:
    return any(rung.branch == branch for rung in rungs)


def _rerun_rung(rerun: Rerun, branch: str) -> Rung:
    if why := rerun.skipped(branch):
        return Rung(branch, "skipped", Check(branch, False, why))
    check, chosen, has_raised = rerun.attempt(branch)
    if has_raised:
        return Rung(branch, "raised", check)
    return Rung(branch, "would_win" if chosen else "would_fail", check, chosen)


def _asked_about(session: Session, name: str, rungs: list[Rung], reruns: list[Rerun]) -> list[str]:
    """The branch of that name, or else every branch that can choose that intent or plan."""
    if _has(rungs, name):
        return [name]
    known = _seen_choices(session).get(name, set())
    known |= set(() if reruns else session.head.game.intents.get(name, ()))
    known |= {b for rerun in reruns for b in rerun.all_names if rerun.mentions(b, name)}
    return [rung.branch for rung in rungs if rung.branch in known or rung.choice == name]


def _aim(choice: Choice) -> str:
    target = f" #{choice.target}" if choice.target else ""
    aim = f"{choice.name} {choice.label}".strip() + target
    return aim if choice.branch in ("", aim) else f"{choice.branch} → {aim}"


def _verdict(moment: Moment, rung: Rung, asked: str, is_new: bool) -> str:
    choice, branch = moment.choice, rung.branch
    reason = _reason(rung.check, asked) if rung.check else ""
    if rung.state == "won":
        return f"{branch} chose {choice.name}: {reason}"
    if rung.state == "failed":
        return f"{branch} was tried and did not apply: {reason}"
    if rung.state == "skipped":
        return f"{branch} was not tried: {reason}"
    passed = f"{branch} was never reached, as {choice.branch} won first ({choice.reason})"
    if is_new:
        passed = f"{branch} was not in the brain"
    if rung.state == "unreached":
        return f"{passed}. Whether it would have applied is not stored. {moment.obstacle}"
    if rung.state == "raised":
        return f"{passed}. It would have raised {reason}"
    if rung.state == "would_fail":
        return f"{passed}. It would not have applied either: {reason}"
    if asked in (branch, rung.choice):
        return f"{passed}. It would have applied: {reason}"
    return f"{passed}. It would have chosen {rung.choice}: {reason}"


def _reason(check: Check, intent: str) -> str:
    """A branch that draws among intents lists them as candidates, each with its own reason."""
    listed = next((found for found in check.candidates if found.name == intent), None)
    if listed is None or listed.id or listed.at or listed.chosen:
        return check.reason
    if listed.rejected:
        return f"{intent} was closed ({listed.rejected})"
    return f"{intent} was open, but lost the draw {check.reason}"
