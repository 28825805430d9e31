"""Answers "why?" from the stored evidence, and "why not?" by asking the brain again."""

from __future__ import annotations

from typing import NamedTuple

from mmos_tui.debug.describe import aim_words
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability, Rerun
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import Death, Decision, Hit
from mmos_tui.model.evidence import Check
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time, to_ticks

# Blows before a lull this long belong to another fight.
_LULL_TICKS = to_ticks(20)
_LONGEST_FIGHT_TICKS = to_ticks(600)


class Attacker(NamedTuple):
    id: int
    name: str
    damage: float
    blows: int


def decision_of(timeline: Timeline, me: Adventurer) -> Decision | None:
    """Its latest, if that is still kept."""
    events = timeline.events(me.decided_at, me.decided_at, kinds=["decision"], actor=me.id)
    return next((e for e in events if type(e) is Decision and e.actor == me.id), None)


def death_story(timeline: Timeline, death: Death) -> tuple[list[Attacker], Decision | None]:
    """Who did how much in the last fight, most first, and the decision that led there."""
    found: dict[int, Attacker] = {}
    since = death.tick
    first, kinds = death.tick - _LONGEST_FIGHT_TICKS, ["hit", "revive"]
    for page in timeline.pages(first, death.tick, kinds=kinds, actor=death.actor, backwards=True):
        for event in reversed(page.events):
            if type(event) is not Hit:
                since = death.tick + _LONGEST_FIGHT_TICKS  # an earlier life
            elif event.target == death.actor and since - event.tick <= _LULL_TICKS:
                since, name = event.tick, page.names.get(event.actor, "")
                _, _, damage, blows = found.get(event.actor, (0, "", 0.0, 0))
                found[event.actor] = Attacker(event.actor, name, damage + event.damage, blows + 1)
        if since - page.first > _LULL_TICKS:
            break
    is_kept = timeline.block_at(death.tick) is not None
    victim = timeline.frame(death.tick, FrameReader()).actor(death.actor) if is_kept else None
    decision = decision_of(timeline, victim) if type(victim) is Adventurer else None
    return sorted(found.values(), key=lambda attacker: -attacker.damage), decision


def current_decision(session: Session) -> Decision:
    me = session.head.actor
    if type(me) is not Adventurer:
        raise InputError("Select an adventurer: only they have a brain.")
    decision = decision_of(session.head.timeline, me)
    if decision is None:
        raise InputError(no_decision_words(me))
    return decision


def no_decision_words(me: Adventurer) -> str:
    when = f"last decided at {format_time(me.decided_at)}, before what is kept"
    return printable(
        f"{me.name} {when if me.decisions else 'has not decided yet'}. n goes to the next."
    )


def branch_names(session: Session) -> list[str]:
    """The branches of the loaded brain, for the kind of actor that is selected."""
    rerunning = session.source.rerunning
    return rerunning.branch_names(session.head.view) if rerunning else []


def why_not(session: Session, name: str) -> str:
    decision = current_decision(session)
    rerun: Rerun | str
    try:
        if session.source.rerunning is None:
            raise session.refusal(Capability.RERUN)
        rerun = session.source.rerunning.rerun(session.head.timeline, decision.actor, decision.tick)
    except InputError as error:
        rerun = str(error)
    tried = [check.branch for check in decision.trace]
    branches = [*tried, *session.head.game.branches, *branch_names(session)]
    branches += [] if isinstance(rerun, str) else rerun.names
    when = f"At {format_time(decision.tick)}"
    if name in (decision.branch, decision.intent):
        return f"{when} it did: {decision.branch} → {aim_words(decision)} ({_won(decision)})."
    if name in branches:
        return f"{when} {_verdict(decision, rerun, name)}."
    if name in session.head.game.intents:
        verdicts = (
            _verdict(decision, rerun, branch, name) for branch in session.head.game.intents[name]
        )
        return f"{when} {'; and '.join(verdicts)}."
    known = list(dict.fromkeys([*branches, *session.head.game.intents]))
    hint = suggest(name, known) or f" There are {', '.join(known)}."
    if isinstance(rerun, str):
        hint += f" {rerun}"
    raise InputError(printable(f'There is no branch or intent "{name}".{hint}'))


def _won(decision: Decision) -> str:
    return decision.trace[-1].reason


def _verdict(decision: Decision, rerun: Rerun | str, branch: str, intent: str = "") -> str:
    if stored := next((check for check in decision.trace if check.branch == branch), None):
        if stored.taken:
            return f"{branch} chose {decision.intent}: {_reason(stored, intent)}"
        return f"{branch} was tried and did not apply: {_reason(stored, intent)}"
    passed = f"{branch} was never reached, as {decision.branch} won first ({_won(decision)})"
    if isinstance(rerun, str):
        return f"{passed}. Whether it would have applied is not stored. {rerun.rstrip('.')}"
    if branch not in rerun.names:
        return f"{branch} was not on the brain's list"
    check, chosen, has_raised = rerun.attempt(branch)
    if has_raised:
        return f"{passed}. It would have raised {check.reason}"
    if chosen and intent in ("", chosen):
        return f"{passed}. It would have applied: {check.reason}"
    if chosen:
        return f"{passed}. It would have chosen {chosen}: {_reason(check, intent)}"
    return f"{passed}. It would not have applied either: {_reason(check, intent)}"


def _reason(check: Check, intent: str) -> str:
    errand = next((found for found in check.candidates if found.name == intent), None)
    if errand is None:
        return check.reason
    if errand.rejected:
        return f"{intent} was closed ({errand.rejected})"
    return f"{intent} was open, but lost the draw {check.reason}"
