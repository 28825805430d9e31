"""Adventurers and mobs as actor views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.builtin.names import ENGAGING_PLANS, plan_phrase
from mmos_tui.game.view import (
    ActionView,
    ActorView,
    Gauge,
    GoalView,
    Ranges,
    ShapeView,
    shape_views,
)
from mmos_tui.model.entities import Adventurer, Goal, Kite, Mob, Retreat
from mmos_tui.model.evidence import NO_REASON
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import TOLERANCE, Point
from mmos_tui.model.ticks import to_seconds
from mmos_tui.world.spec import MobSpec
from mmos_tui.world.world import World

A = TypeVar("A", Adventurer, Mob)
WorldAt = Callable[[Frame], World]

_IDLE_MOB = {
    "calm": "It is calm: it strolls near its home, and plans only in a fight.",
    "returning": "It is walking home, and cannot be hit on the way.",
    "dead": "It is dead.",
}

# What a player would call each built-in intent and state.
ACTIVITY_WORDS = {
    "kill": "fighting",
    "visitSettlement": "off to an inn",
    "travelDock": "travelling",
    "exploreDock": "exploring",
    "gather": "gathering",
    "shop": "shopping",
    "auction": "at the auction",
    "learn": "training",
    "wander": "wandering",
    "offline": "logged out",
}


def view_of(frame: Frame, actor_id: int | None, world_at: WorldAt) -> ActorView | None:
    entity = frame.entities.get(actor_id) if actor_id else None
    if type(entity) is Adventurer:
        return AdventurerView(entity, frame, world_at)
    return MobView(entity, frame, world_at) if type(entity) is Mob else None


def _goal_view(goal: Goal, tick: int) -> GoalView:
    return GoalView(
        goal.kind,
        goal.label,
        goal.target if goal.to is None else None,  # otherwise it is a node or a listing
        None if goal.started is None else to_seconds(tick - goal.started),
        to_seconds(goal.timeout_ticks) or None,
    )


class _BuiltInView(ActorView, Generic[A]):
    """What the views of adventurers and mobs share."""

    __slots__ = ("_world_at", "actor", "frame", "id", "tick")

    def __init__(self, actor: A, frame: Frame, world_at: WorldAt) -> None:
        self.actor: A = actor
        self.id, self.frame, self.tick, self._world_at = actor.id, frame, frame.tick, world_at

    @property
    def world(self) -> World:
        """The world, with the settings that are in force in this frame."""
        return self._world_at(self.frame)

    @property
    def name(self) -> str:
        return self.actor.name

    @property
    def at(self) -> Point:
        return self.actor.walk.at(self.tick)

    @property
    def target(self) -> ActorView | None:
        return view_of(self.frame, self.actor.target, self._world_at)

    @property
    def target_id(self) -> int | None:
        return self.actor.target

    @property
    def gauges(self) -> Sequence[Gauge]:
        return [Gauge(m.name, m.value, m.max, m.phase) for m in self.actor.gauges]

    @property
    def shapes(self) -> Sequence[ShapeView]:
        shapes = self.actor.shapes
        return list(shape_views(shapes, self.at)) if shapes else ()

    @property
    def is_present(self) -> bool:
        return self.actor.present

    @property
    def is_dead(self) -> bool:
        return self.actor.state == "dead"

    @property
    def level(self) -> int:
        return self.actor.level

    @property
    def health(self) -> tuple[float, float]:
        return self.actor.hp.at(self.tick), self.actor.max_hp

    @property
    def path(self) -> Sequence[Point]:
        return self.actor.walk.ahead(self.tick)


def _action_view(goal: Goal | None, tick: int) -> ActionView | None:
    if goal is None or goal.kind != "act" or goal.started is None:
        return None
    return ActionView(goal.label, min(1.0, (tick + 1 - goal.started) / (goal.duration_ticks or 1)))


class AdventurerView(_BuiltInView[Adventurer]):
    """An adventurer: a simulated player, with a brain and a goal stack."""

    __slots__ = ()

    fields = ADVENTURER_FIELDS
    kind = "adventurer"
    decides_first = True

    @property
    def group(self) -> str:
        return self.actor.faction

    @property
    def activity(self) -> str:
        me = self.actor
        return me.intent or ("deciding" if me.state == "online" else me.state)

    @property
    def is_online(self) -> bool:
        return self.actor.state not in ("offline", "joining")

    @property
    def action(self) -> ActionView | None:
        return _action_view(next(iter(self.actor.goals), None), self.tick)

    @property
    def activity_words(self) -> str:
        return ACTIVITY_WORDS.get(self.activity, self.activity)

    @property
    def goals(self) -> Sequence[GoalView]:
        return [_goal_view(goal, self.tick) for goal in self.actor.goals]

    @property
    def idle_words(self) -> str:
        me = self.actor
        left = to_seconds(max(0, me.until - self.tick))
        if me.state == "dead":
            return f"Dead. Wakes in {left:.1f} s."
        if me.state == "offline":
            return f"Logged out. Back in {left:.0f} s."
        if me.state == "joining":
            return f"Logs in after {max(left, 0.1):.1f} s."
        cooldown = me.cooldown.at(self.tick)
        return f"It decides again {f'in {cooldown:.1f} s' if cooldown else 'on the next tick'}."

    @property
    def ranges(self) -> Ranges:
        return Ranges(reach=self.actor.reach, sight=self.actor.detection)

    @property
    def decided_at(self) -> int | None:
        return self.actor.decided_at if self.actor.decisions else None


class MobView(_BuiltInView[Mob]):
    """A mob: a monster, which picks a plan on each tick of a fight."""

    __slots__ = ()

    fields = MOB_FIELDS
    is_principal = False

    @property
    def species(self) -> MobSpec:
        return self.world.spec.mobs[self.actor.species]

    @property
    def kind(self) -> str:
        return self.actor.species

    @property
    def group(self) -> str:
        return self.actor.style

    @property
    def activity(self) -> str:
        return self.actor.plan or self.actor.state

    @property
    def activity_words(self) -> str:
        return plan_phrase(self.actor.plan) if self.actor.plan else self.actor.state

    @property
    def idle_words(self) -> str:
        return _IDLE_MOB.get(self.actor.state, "")

    @property
    def ranges(self) -> Ranges:
        species = self.species
        comfort = species.comfort if self.actor.kite and species.comfort else None
        stretch = self.world.rules.engaged_reach if self.actor.plan in ENGAGING_PLANS else 1
        return Ranges(species.reach * stretch, comfort, species.aggro or None)

    @property
    def goals(self) -> Sequence[GoalView]:
        return [_goal_view(self.actor.action, self.tick)] if self.actor.action else ()

    @property
    def action(self) -> ActionView | None:
        return _action_view(self.actor.action, self.tick)

    @property
    def fight_words(self) -> Sequence[str]:
        mob = self.actor
        if not mob.plan:
            return ["It has not noticed anybody yet." if mob.state == "calm" else self.idle_words]
        if mob.plan == "back_away" and mob.kite and mob.kite.exhausted:
            return ["That step used the last of its kite budget.", "Its kite budget is spent."]
        deed = plan_phrase(mob.plan)
        if mob.action:
            deed = f"performs {mob.action.label}"
        elif mob.plan == "back_away" and mob.kite and not mob.kite.kiting:
            deed = "tries to back away, but is cornered"
        elif mob.mob_branch == "back_away":
            deed = "backs away and fires"
        elif mob.plan == "attack" and self.species.kites:
            deed = "stands and fires"
        if mob.reason in ("", NO_REASON):
            return [f"Its branch {mob.mob_branch} won, so it {deed}.", f"It {deed}."]
        reason = mob.reason[0].upper() + mob.reason[1:]
        briefest = "Its kite budget is spent." if mob.kite and mob.kite.exhausted else f"It {deed}."
        return [f"{reason}, so it {deed}.", f"{reason}: {deed}.", briefest]

    @property
    def decided_at(self) -> int | None:
        return self.actor.planned_at if self.actor.plan else None

    @property
    def gauges(self) -> Sequence[Gauge]:
        mob = self.actor
        if self.is_dead:
            return ()
        budgets = [self._kite_gauge(mob.kite)] if mob.kite else []
        if mob.retreat:
            budgets.append(self._retreat_gauge(mob.retreat))
        return [*budgets, *super().gauges]

    def _kite_gauge(self, kite: Kite) -> Gauge:
        gauge = Gauge("Kite budget", kite.remaining.at(self.tick), self.species.kite_budget)
        wait = kite.recovery_timer.at(self.tick) if kite.exhausted else None
        return _in_phase(gauge, "kiting" if kite.kiting else None, wait)

    def _retreat_gauge(self, retreat: Retreat) -> Gauge:
        left = retreat.remaining.at(self.tick)
        gauge = Gauge("Retreat budget", left, self.species.retreat_budget)
        wait = retreat.hold_at(self.tick) if retreat.exhausted else None
        return _in_phase(gauge, "fleeing" if retreat.fleeing else None, wait)


def _in_phase(budget: Gauge, spent_on: str | None, wait: float | None) -> Gauge:
    """Complete a budget of seconds with the word for what it is doing."""
    if wait is not None:
        return budget._replace(phase="holding" if budget.value else "spent", unit="s", wait=wait)
    resting = "refilling" if budget.value < budget.maximum - TOLERANCE else "ready"
    return budget._replace(phase=spent_on or resting, unit="s", is_draining=bool(spent_on))
