"""Watches another game, of whose rules and units nothing is known."""

from collections import deque
from dataclasses import dataclass, field
from math import dist, isfinite
from typing import Any

from mmos_tui.analysis.check.failures import Failures
from mmos_tui.analysis.check.feed_words import Meaning, meaning
from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.analysis.check.flicker import CHOICE_FLICKER, FIGHT_FLICKER, PLAN_FLICKERS, Flicker
from mmos_tui.analysis.check.gait import Gait
from mmos_tui.analysis.check.trail import LAP_SECONDS, Aim, Ground, Trail, figure, place_words
from mmos_tui.game.feed.game import FeedGame
from mmos_tui.history.frames import unpack_entity
from mmos_tui.model.events import Decision
from mmos_tui.model.feed import FeedActor, GameEvent, as_number, position_in, running_goals
from mmos_tui.model.motion import Place
from mmos_tui.model.text import printable
from mmos_tui.model.words import duration, who
from mmos_tui.query.scanning import Handlers, Scan

_NOWHERE = (0.0, 0.0, 0.0)
_ROUNDS = 20  # how often everybody is judged, in one span of patience
_RECENT = 8  # a change is a repetition if it is among this many before it
# These differ every time, whether or not anything is gained.
_COUNTERS = {"t", "time", "timestamp", "frame", "step", "steps", "elapsed", "attempt", "tries"}
_OUTCOMES = ("result", "status", "outcome", "reason")  # the fields that say how an event went


@dataclass(slots=True)
class _Subject:
    """What is remembered of one actor."""

    me: FeedActor
    gait: Gait | None = None
    trail: Trail | None = None  # while it ought to be getting somewhere
    node: str = ""  # the running leaf of its tree
    node_since: int = 0
    carried_until: int = -1  # up to this tick it may turn up anywhere
    lost_at: int | None = None  # since when its position is not a number
    target: str = ""  # in words
    targeted_at: Place = _NOWHERE  # where it stood when it took that target
    target_gap: float = 0  # and how far off the target was
    chosen_target: int | None = None
    chose_at: Place = _NOWHERE
    failed_at: Place = _NOWHERE
    news: deque[object] = field(default_factory=lambda: deque(maxlen=_RECENT))

    @property
    def at(self) -> Place:
        return self.gait.at if self.gait else _NOWHERE

    def has_left(self, place: Place) -> bool:
        """Whether it is more than a step or so from there."""
        return bool(self.gait and dist(place, self.at) > 1.5 * max(self.gait.steps, default=0))


class FeedWatcher:
    """Reads every change to every actor, since a jump can be over in one tick."""

    def __init__(self, scan: Scan, findings: Findings, first: int, last: int) -> None:
        self._scan, self._findings, self._last = scan, findings, last
        times, self._patience = scan.times, findings.patience
        self._up = scan.game.hello.up if isinstance(scan.game, FeedGame) else None
        self._second = max(1, times.ticks(1))
        self._lap = times.ticks(LAP_SECONDS) if times.tick_seconds else 0
        self._choices = Flicker(findings, times, PLAN_FLICKERS)
        # Slower switching is normal in many games, so it counts only for an actor that stays put.
        self._on_the_spot = Flicker(findings, times, [FIGHT_FLICKER])
        slowly = CHOICE_FLICKER[0], times.seconds(self._patience) / 4
        self._targets = Flicker(findings, times, [slowly], Fault.SWITCHES)
        self._failures = Failures(findings)
        self._subjects: dict[int, _Subject] = {}
        self._world: Ground | None = None  # the ground that anybody has walked on
        self._reach = 0.0  # that of the fastest actor
        self._looked = first - 1
        self._first = self._next_round = first
        self._events: list[Decision | GameEvent] = []  # they wait for their tick's changes
        self.handlers: Handlers = dict.fromkeys((Decision, GameEvent), self._events.append)

    def look(self, tick: int) -> int:
        """Take in that tick, and return the next one to look at."""
        if tick <= self._looked:
            return tick + 1
        changed: dict[int, object] = {}
        if self._looked < self._first:
            changed.update(self._scan.frame(tick).entities)
        else:
            for _, packed in self._scan.timeline.changes(self._looked + 1, tick):
                changed.update({key: unpack_entity(entity) for key, entity in packed.items()})
        for actor, me in changed.items():
            self._see_change(actor, me, tick)
        for event in self._events:
            if subject := self._subjects.get(event.actor or 0):
                if isinstance(event, Decision):
                    self._see_decision(subject, event)
                else:
                    self._see_event(subject, event)
        self._events.clear()
        is_round = tick >= self._next_round or tick == self._last
        for actor in self._subjects if is_round else changed:
            if subject := self._subjects.get(actor):
                self._follow(subject, tick)
                if is_round:
                    self._judge(subject, tick)
        if is_round:
            self._next_round = tick + self._patience // _ROUNDS
        self._looked = tick
        return tick + 1

    def _see_change(self, actor: int, me: object, tick: int) -> None:
        subject = self._subjects.get(actor)
        if type(me) is not FeedActor:
            if subject:
                self._report_jump(subject)
                self._forgive(self._subjects.pop(actor))
            return
        subject = subject or self._subjects.setdefault(actor, _Subject(me))
        before, subject.me = subject.me, me
        if _may_be_carried(before, me):
            subject.carried_until = tick + 1
        if subject.node and not _doing(me, subject.node).moves and _is_news(subject, me.fields):
            subject.trail = None  # work on the spot shows only in its stats
        self._see_position(subject, tick)

    def _see_position(self, subject: _Subject, tick: int) -> None:
        actor, at = subject.me.id, position_in(subject.me.fields, self._up)
        if at is None:
            subject.gait = subject.lost_at = None
        elif not isfinite(sum(at)):
            since = subject.lost_at = tick if subject.lost_at is None else subject.lost_at
            odd = " and ".join(name for name, v in zip("xyz", at, strict=True) if not isfinite(v))
            self._findings.note(Fault.LOST, actor, since, tick, f"no number was sent for {odd}")
            subject.gait = subject.trail = None
        elif subject.gait is None:
            subject.gait, subject.lost_at, subject.trail = Gait(at, tick), None, None
        elif at != subject.gait.at:
            self._world = self._world or Ground(at)
            gait = subject.gait
            is_leap = not gait.step_to(at, tick, self._world)
            # Among the tiny steps of a tremble, some are many times the rest.
            if is_leap and gait.steps[-1] > max(self._spot(gait), gait.reach / 2):
                subject.trail = None

    def _follow(self, subject: _Subject, tick: int) -> None:
        me, gait = subject.me, subject.gait
        if gait and gait.jump:
            if gait.jump.tick <= subject.carried_until:
                gait.jump = None
            elif gait.moved_at > gait.jump.tick or tick - gait.jump.tick > self._second:
                self._report_jump(subject)
        if subject.target or "target" in me.fields or subject.chosen_target:
            self._see_target(subject, tick)
        doing = _doing(me, subject.node)
        aim = self._aim(subject, doing) if me.target or "path" in me.fields else None
        if not self._should_get_on(subject, doing, aim):
            subject.trail = None
        elif subject.trail is None:
            subject.trail = Trail(subject.at, tick, self._spot(gait))
        else:
            subject.trail.see(subject.at, tick, aim, 0 if doing.roams else self._lap)

    def _aim(self, subject: _Subject, doing: Meaning) -> Aim | None:
        """The end of its path, or else a target that it is making for."""
        if path := subject.me.fields.get("path"):
            (x, y, z), end = subject.at, tuple(path[-1][: 3 if self._up else 2])
            here = (x, y, z) if len(end) == 3 else (x, z if self._up == "y" else y)
            return Aim(end, dist(here, end))
        other = self._subjects.get(subject.me.target or 0)
        if other and other.gait and doing.moves and not doing.roams:
            return Aim(other.at, dist(subject.at, other.at))
        return None

    def _should_get_on(self, subject: _Subject, doing: Meaning, aim: Aim | None) -> bool:
        me, gait = subject.me, subject.gait
        if _is_down(me) or subject.lost_at is not None:
            return False
        if subject.node and not doing.stays and not me.target:
            return True
        if gait is None:
            return False
        if doing.follows and (leader := self._subjects.get(me.target or 0)) and leader.gait:
            return leader.gait.moved_at >= self._looked - self._second  # else it may wait too
        if doing.moves or (aim and aim.gap > gait.reach / 4):
            return True
        has_an_aim = me.fields.get("goals") or (me.target and "state" not in me.fields)
        return bool(gait.moves and (doing.may_move or (has_an_aim and not doing.stays)))

    def _spot(self, gait: Gait | None) -> float:
        """How far it may move and be standing still: a small part of a walk, or its own jitter."""
        if gait is None or not gait.steps:
            return 0.0
        self._reach = max(self._reach, gait.reach)
        return max(gait.reach / 20, min(self._reach / 50, 3 * max(gait.steps)))

    def _judge(self, subject: _Subject, tick: int) -> None:
        me, trail, spot = subject.me, subject.trail, self._spot(subject.gait)
        if tick == self._last:
            self._report_jump(subject)
        if subject.lost_at is not None:
            self._see_position(subject, tick)
        if trail is None:
            return
        trail.spot = spot
        if not (found := trail.fault(tick, self._patience)):
            return
        fault, since, words = found
        if fault is Fault.STUCK and subject.node and tick - subject.node_since >= self._patience:
            since = max(since, subject.node_since)
            took = duration(self._scan.times, tick - since, is_round=True)
            detail = f"{subject.node} has been running for {took} with nothing to show"
            self._findings.note(Fault.RUNS_FOR_EVER, me.id, since, tick, detail)
        else:
            view = self._scan.view(tick, me.id)
            doing = f"last in {view.activity}" if view and view.activity else "though it has an aim"
            self._findings.note_idle(fault, since, words, me.id, tick, doing)

    def _report_jump(self, subject: _Subject) -> None:
        if subject.gait and (jump := subject.gait.jump):
            subject.gait.jump, start, end = None, place_words(jump.start), place_words(jump.end)
            detail = f"went from {start} to {end}, and its usual step is {figure(jump.usual_step)}"
            self._findings.note(Fault.JUMPS, subject.me.id, jump.tick, jump.tick, detail)

    def _see_target(self, subject: _Subject, tick: int) -> None:
        me, start = subject.me, subject.targeted_at
        other = self._subjects.get(me.target or subject.chosen_target or 0)
        name = who(other.me.name, other.me.id) if other else str(me.fields.get("target", ""))
        if not name or name == subject.target:
            return
        # To go most of the way to each target in turn is to commute.
        if subject.has_left(start) and dist(subject.at, start) > subject.target_gap / 2:
            self._targets.forgive(me.id)
        subject.target, subject.targeted_at = name, subject.at
        subject.target_gap = dist(subject.at, other.at) if other else 0
        self._targets.see(me.id, tick, printable(name))

    def _see_decision(self, subject: _Subject, event: Decision) -> None:
        actor, tick, choice = event.actor, event.tick, f'"{event.intent}"'
        subject.chosen_target = event.target
        self._choices.see(actor, tick, choice)
        if subject.gait:
            if subject.has_left(subject.chose_at):
                self._on_the_spot.forgive(actor)
                subject.chose_at = subject.at
            self._on_the_spot.see(actor, tick, choice)
        node = next((row.branch for row in reversed(event.trace) if row.status == "running"), "")
        if node != subject.node:
            subject.node, subject.node_since = node, tick
            if not (subject.gait and _doing(subject.me, node).moves):
                subject.trail = None
        own = next((row for row in event.trace if row.branch == event.intent), None)
        if own and own.status == "failure" and not meaning(own.branch).asks:
            self._fail(subject, own.branch, event.target, tick, own.reason)
        elif own and own.status == "success":
            self._failures.succeed(actor, own.branch)

    def _see_event(self, subject: _Subject, event: GameEvent) -> None:
        sent = event.fields
        outcome = " ".join(str(sent[name]) for name in _OUTCOMES if name in sent)
        said = meaning(f"{event.word} {outcome}")
        if said.is_carried:
            subject.carried_until = event.tick + self._second
        if said.fails or sent.get("success") is False or sent.get("ok") is False:
            self._fail(subject, event.word, event.target or sent.get("target"), event.tick, outcome)
            return
        self._failures.succeed(subject.me.id, event.word)
        if not said.retries and (said.gains or _is_news(subject, sent, event.word, event.target)):
            self._forgive(subject)

    def _fail(self, subject: _Subject, action: str, target: Any, tick: int, why: str) -> None:
        if subject.has_left(subject.failed_at):  # to fail somewhere else is another matter
            subject.failed_at = subject.at
        aim = str(target), subject.failed_at
        self._failures.see_failure(subject.me.id, action, aim, tick, printable(why[:200]))

    def _forgive(self, subject: _Subject) -> None:
        subject.trail = None
        for flicker in (self._choices, self._on_the_spot, self._targets):
            flicker.forgive(subject.me.id)
        self._failures.forget(subject.me.id)


def _is_down(me: FeedActor) -> bool:
    """Many games send no `death`, and leave a corpse in the state that it died in."""
    health = as_number(me.fields.get("hp", me.fields.get("health")))
    is_spent = health is not None and health <= 0
    return me.is_dead or is_spent or me.fields.get("alive") is False


def _may_be_carried(before: FeedActor, me: FeedActor) -> bool:
    """Whether it may turn up anywhere, as it does when it comes back to life or rides a ferry."""
    hp, was = as_number(me.fields.get("hp")), as_number(before.fields.get("hp"))
    has_healed = hp is not None and was is not None and hp > 2 * was
    has_revived = before.is_dead or has_healed or (_is_down(before) and not _is_down(me))
    return has_revived or _doing(before).is_carried or _doing(me).is_carried


def _doing(me: FeedActor, node: str = "") -> Meaning:
    """The meaning of its state or intent, its running goal and its running node, all together."""
    goal = None
    if goals := me.fields.get("goals"):
        *_, innermost = running_goals(goals)
        goal = innermost.get("kind") or innermost.get("label")
    return meaning(f"{me.fields.get('state', me.intent or '')} {goal or ''} {node}")


def _is_news(subject: _Subject, fields: dict[str, Any], *more: object) -> bool:
    """Whether these values are a change that is not a repetition."""
    values = more, [value for name, value in fields.items() if name not in _COUNTERS]
    if values in subject.news:
        return False
    subject.news.append(values)
    return True
