"""Answers "why not?" from the stored trace, and by running the decision again."""

from typing import NamedTuple

from mmos_tui.debug.moment import Moment, choosers, moment_of, versions, with_loaded_brain
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Rerun
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.evidence import Check
from mmos_tui.model.text import printable
from mmos_tui.model.words import aim
from mmos_tui.query.choices import Choice, latest_choice
from mmos_tui.query.ladder import Rung, blocker_of, ladder_of

_MOST_LISTED = 20
_STATUSES = {"failure": "failed", "success": "succeeded", "running": "was running"}
_TRIED = {
    "declined": "was tried and did not apply",
    "passed_over": "did not win",
    "skipped": "was not tried",
}


class Answer(NamedTuple):
    """Why a branch, intent or plan lost one decision."""

    choice: Choice
    asked: str
    verdict: str
    rungs: list[Rung]
    branches: list[str]  # the one that was asked about, or those that can choose what was

    def __str__(self) -> str:
        return self.verdict


def branch_names(session: Session) -> list[str]:
    """The branches that can be asked about, for the actor that is selected."""
    head, rerunning = session.head, session.source.rerunning
    if rerunning:
        return rerunning.branch_names(of_mobs=head.view is not None and not head.view.is_principal)
    choice = latest_choice(head.timeline, head.view) if head.view else None
    return list(dict.fromkeys(check.branch for check in choice.trace)) if choice else []


def choice_names(session: Session) -> list[str]:
    """The intents or plans that the selected actor is known to have."""
    return list(choosers(session, with_others=False))


def stored_ladder(session: Session, choice: Choice) -> list[Rung]:
    """The ladder of a stored decision or plan, as far as it is known without running a branch."""
    rerunning, timeline = session.source.rerunning, session.head.timeline
    later = rerunning.branches_of(timeline, choice.actor, choice.tick) if rerunning else ()
    return ladder_of(choice, later)


def unreached_words(rungs: list[Rung], index: int) -> str:
    """Words such as `never reached, as combat won first`."""
    if (blocker := blocker_of(rungs, index)) is None:
        return "never reached"
    check = blocker.check
    cause = _status_words(check) if check.status else f"{check.branch} won first"
    return f"never reached, as {cause}{_aside(check.reason)}"


def ask(session: Session, name: str, afresh: bool = False) -> Answer:
    """Explain why a branch, an intent or a plan did not win the selected actor's decision.

    With `afresh`, the answer is about that decision as a fork would make it.
    """
    moment = moment_of(session, name)
    maker, other = versions(session, moment.choice.tick)
    note, loaded = "", None
    if afresh:
        moment, note = with_loaded_brain(session, moment), other and f"That is with {other}."
    elif other:
        outcome, loaded = _under_loaded_brain(session, moment)
        note = f"The decision was made by {maker}. In {other}, {outcome}."
    elif len(session.journal.brains) > 1:
        note = f"The decision was made by {maker}."
    choice, rungs = moment.choice, _rerun_ladder(moment)
    listed = {rung.branch for rung in rungs}
    added = [branch for branch in loaded.all_names if branch not in listed] if loaded else []
    rungs += [loaded.attempt(branch) for branch in added if loaded]

    if (choice.branch or choice.decision) and name in (choice.branch, choice.name):
        asked, sentence = [choice.branch], f"it did: {_aim(choice)}{_aside(choice.reason)}"
    else:
        asked = _asked_about(session, moment, rungs, name)
        rungs += ladder_of(choice._replace(trace=()), [b for b in asked if not _has(rungs, b)])
        sentence = "; and ".join(
            _verdict(moment, rungs, index, name, other if rung.branch in added else "")
            for index, rung in enumerate(rungs)
            if rung.branch in asked
        )
        sentence = sentence or f"none of this actor's branches is known to choose {name}"
    is_unknown = moment.of_hooks or any(
        r.branch in asked and r.verdict == "unreached" for r in rungs
    )
    verdict = f"At {session.head.game.times.format(choice.tick)} {sentence.rstrip('.')}."
    notes = moment.obstacle if is_unknown else "", moment.difference, note
    # A branch of another species, or of another kind of decision, had no part in this one.
    rungs = [rung for rung in rungs if rung.verdict != "skipped" or rung.branch in asked]
    return Answer(choice, name, printable(" ".join([verdict, *filter(None, notes)])), rungs, asked)


def _rerun_ladder(moment: Moment) -> list[Rung]:
    """The ladder, with every branch that the trace lacks run now."""
    rungs, rerun = ladder_of(moment.choice), moment.rerun
    if rerun is None:
        return rungs
    # A trace does not mark the branch that `try` passed over. It is the one before the winner.
    has_rival = len(rungs) > 1 and rungs[-1].verdict == "won" and not moment.difference
    if has_rival and rerun.attempt(rungs[-2].branch).choice:
        rungs[-2] = rungs[-2]._replace(verdict="passed_over")
    names = dict.fromkeys([*rerun.names, *rerun.all_names])
    return rungs + [rerun.attempt(name) for name in names if not _has(rungs, name)]


def _under_loaded_brain(session: Session, moment: Moment) -> tuple[str, Rerun | None]:
    """What the loaded brain makes of a decision that another made, in words and as a rerun."""
    try:
        choice, rerun, *_ = with_loaded_brain(session, moment)
    except InputError as error:
        return f"it cannot be made: {str(error).splitlines()[-1].rstrip('.')}", None
    if not choice.branch:
        return "no branch would have applied", rerun
    return f"{choice.branch} would have chosen {choice.name}", rerun


def _has(rungs: list[Rung], branch: str) -> bool:
    return any(rung.branch == branch for rung in rungs)


def _asked_about(session: Session, moment: Moment, rungs: list[Rung], name: str) -> list[str]:
    """The branch of that name, or else every branch that is known to choose that intent or plan."""
    if _has(rungs, name):
        return [name]
    if not rungs:
        words = f"It chose {moment.choice.name}, but the game sent no trace to say why not {name}."
        raise InputError(printable(words))
    known = choosers(session)
    for rung in rungs:
        if rung.choice:
            known.setdefault(rung.choice, set()).add(rung.branch)
    branches = [rung.branch for rung in rungs]
    if moment.obstacle:  # then the branches after the winner are known only by their names
        branches += branch_names(session)
    branches = list(dict.fromkeys(branches))
    if name in branches:
        return [name]
    if name in known:
        return [branch for branch in branches if branch in known[name]]
    listed = ", ".join(branches[:_MOST_LISTED])
    advice = f" If it is an intent or a plan, ask about its branch: {listed}."
    hint = suggest(name, [*branches, *known]) or advice
    message = f'mmos has not seen a branch that is named "{name}" or chooses it.{hint}'
    raise InputError(printable(f"{message} {moment.obstacle}".strip()))


def _aim(choice: Choice) -> str:
    words = aim(choice.name, choice.label, choice.target)
    return words if choice.branch in ("", words) else f"{choice.branch} → {words}"


def _verdict(moment: Moment, rungs: list[Rung], index: int, asked: str, brain: str) -> str:
    """A clause on one rung. `brain` names the loaded brain, if the rung comes from that alone."""
    choice, rung = moment.choice, rungs[index]
    branch, check = rung.branch, rung.check
    reason = _reason(check, asked)
    because = f": {reason}" if reason else ""
    if check.status:
        return _status_words(check) + because
    if check.score is not None and rung.verdict != "won":
        best = next((r.check.score for r in rungs if r.verdict == "won"), None)
        beaten = f"{choice.branch or choice.name} won" + ("" if best is None else f" with {best:g}")
        return f"{branch} scored {check.score:g}{_aside(reason)}, and {beaten}"
    if rung.verdict in ("won", "applied"):
        return f"{branch} {'chose' if rung.verdict == 'won' else 'led to'} {choice.name}{because}"
    if rung.verdict in _TRIED and not brain:
        return f"{branch} {_TRIED[rung.verdict]}{because}"

    passed = f"{branch} was {unreached_words(rungs, index)}"
    if brain:  # only the brain that decided can show that it lacked the branch
        passed = f"{branch} was not {'in the brain' if moment.rerun else 'tried'}"
    if rung.verdict == "unreached":
        return passed + (". Whether it would have applied is not stored" if moment.obstacle else "")
    outcome = {
        "would_apply": "have applied"
        if asked in (branch, rung.choice)
        else f"have chosen {rung.choice}",
        "would_decline": "not have applied either",
        "would_raise": "have raised",
        "skipped": "not have been tried",
    }[rung.verdict]
    because = f" {reason}" if rung.verdict == "would_raise" else because
    return f"{passed}. {f'In {brain} it' if brain else 'It'} would {outcome}{because}"


def _status_words(check: Check) -> str:
    status = (check.status or "").lower()
    return f"{check.branch} {_STATUSES.get(status, f'had the status {status}')}"


def _aside(reason: str) -> str:
    return f" ({reason})" if reason else ""


def _reason(check: Check, intent: str) -> str:
    """A branch that draws among intents lists them as candidates, each with its own reason."""
    listed = next((found for found in check.candidates if found.name == intent), None)
    if listed is None or listed.id or listed.at or listed.chosen or intent == check.branch:
        return check.reason
    if listed.rejected:
        return f"{intent} was closed ({listed.rejected})"
    return f"{intent} was open, but lost the draw {check.reason}"
