"""Answers "why?" from the stored evidence, and "why not?" by asking the brain again."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from mmos_tui.debug.describe import aim_words
from mmos_tui.debug.session import Session
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import INTENTS, Adventurer
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import Death, Decision, Hit
from mmos_tui.model.evidence import Check
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time, to_ticks
from mmos_tui.sim.brain.brain import Brain, Branch
from mmos_tui.sim.brain.branches import STANDARD
from mmos_tui.sim.brain.deciding import BrainError, try_branch
from mmos_tui.sim.brain.intents import ERRAND_DRIVES, Intent
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.live.brains import UserBrain, call_watched
from mmos_tui.sources.live.runner import needs_brain

BUILT_IN = tuple(branch.__name__ for branch in STANDARD)

_BRANCHES_OF_INTENT = {
    "kill": ("pvp", "combat"),
    "visitSettlement": ("logout", "rest"),
    "exploreDock": ("explore",),
    **dict.fromkeys(ERRAND_DRIVES, ("errand",)),
}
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
    return session.author.brain.brain.names if session.author.brain else list(BUILT_IN)


class Rerun:
    """One decision made again, on the frame before it. It changes nothing."""

    def __init__(self, session: Session, actor: int, tick: int) -> None:
        """Raises InputError if the brain that made it, or that frame, is not at hand."""
        timeline, journal = session.head.timeline, session.journal
        if not timeline.block_at(tick - 1):
            raise InputError("The frame before that decision is not kept.")
        frame = timeline.frame(tick - 1, FrameReader())
        digest = frame.setup.brain
        self.user: UserBrain | None = session.author.brains.get(digest or "")
        if digest and not self.user:
            hint = " It must be the version that made it." * bool(session.author.brain)
            raise InputError(needs_brain(journal, digest) + hint)
        self.brain = self.user.brain if self.user else Brain()
        self._state = Engine.restore(journal.world, journal.seed, frame).state
        me = frame.actor(actor)
        if type(me) is not Adventurer:
            raise InputError("That decision is on another timeline.")
        self._me = me
        self.names = [
            name
            for name in self.brain.names
            if name != "errand" or self._state.rules.errands or self.brain[name] not in STANDARD
        ]

    def attempt(
        self, name: str, call: Callable[[str, Branch, Turn], Intent | None] = call_watched
    ) -> tuple[Intent | None, Check]:
        """Try one branch, after those before the winner, which may have written memory."""
        turn = Turn(self._state, self._me)
        for earlier in self.names[: self.names.index(name)]:
            memory = dict(turn.memory)
            if try_branch(turn, earlier, self.brain[earlier], call_watched)[0]:
                turn.memory = memory
                break
        return try_branch(turn, name, self.brain[name], call)


def why_not(session: Session, name: str) -> str:
    decision = current_decision(session)
    rerun: Rerun | str
    try:
        rerun = Rerun(session, decision.actor, decision.tick)
    except InputError as error:
        rerun = str(error)
    tried = [check.branch for check in decision.trace]
    branches = [*tried, *BUILT_IN, *branch_names(session)]
    branches += rerun.names if isinstance(rerun, Rerun) else []
    when = f"At {format_time(decision.tick)}"
    if name in (decision.branch, decision.intent):
        return f"{when} it did: {decision.branch} → {aim_words(decision)} ({_won(decision)})."
    if name in branches:
        return f"{when} {_verdict(decision, rerun, name)}."
    if name in _BRANCHES_OF_INTENT:
        verdicts = (_verdict(decision, rerun, branch, name) for branch in _BRANCHES_OF_INTENT[name])
        return f"{when} {'; and '.join(verdicts)}."
    known = list(dict.fromkeys([*branches, *INTENTS]))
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
    try:
        chosen, check = rerun.attempt(branch)
    except BrainError as error:
        return f"{passed}. It would have raised {error.__cause__!r}"
    if chosen and intent in ("", chosen.name):
        return f"{passed}. It would have applied: {check.reason}"
    if chosen:
        return f"{passed}. It would have chosen {chosen.name}: {_reason(check, intent)}"
    return f"{passed}. It would not have applied either: {_reason(check, intent)}"


def _reason(check: Check, intent: str) -> str:
    errand = next((found for found in check.candidates if found.name == intent), None)
    if errand is None:
        return check.reason
    if errand.rejected:
        return f"{intent} was closed ({errand.rejected})"
    return f"{intent} was open, but lost the draw {check.reason}"
