"""Everything that a mob's branch can ask and do. Part of the public API."""

from __future__ import annotations

from collections.abc import Iterable

from mmos_tui.model.entities import Adventurer, Effect, Goal, Mob
from mmos_tui.model.motion import Point, distance
from mmos_tui.sim.brain import actions
from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.trace_builder import Aim
from mmos_tui.sim.brain.values import as_destination, as_point
from mmos_tui.sim.brain.vetting import vet_goal
from mmos_tui.sim.brain.views import Seen
from mmos_tui.sim.mobs.plan import FightTick, MobPlan
from mmos_tui.sim.mobs.plans.act import Act
from mmos_tui.sim.mobs.plans.attack import Attack
from mmos_tui.sim.mobs.plans.back_away import BackAway
from mmos_tui.sim.mobs.plans.close_in import CloseIn
from mmos_tui.sim.mobs.plans.flee import Flee
from mmos_tui.sim.mobs.plans.go_home import GoHome
from mmos_tui.sim.mobs.plans.hold import Hold
from mmos_tui.sim.mobs.plans.move_to import MoveTo
from mmos_tui.sim.mobs.stepping import way_back
from mmos_tui.sim.mobs.views import Budget, MobMe
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Place
from mmos_tui.world.spec import MobSpec


class BaseMobTurn(BaseTurn):
    """What a mob can see, whether it is calm or fighting. Adventurers have moved this tick."""

    _PARAM_TABLE = "mob_brain"
    _actor: Mob
    _me: MobMe | None = None

    def __init__(self, state: State, mob: Mob, species: MobSpec, here: Point) -> None:
        BaseTurn.__init__(self, state, mob, here, state.tick)
        self.settings = species

    @property
    def me(self) -> MobMe:
        if self._me is None:
            mob = self._actor
            self._me = MobMe(
                mob.id,
                mob.name,
                mob.species,
                mob.style,
                self._here,
                mob.home,
                mob.level,
                mob.hp.at(self.tick),
                mob.max_hp,
                mob.damage,
                mob.speed,
            )
        return self._me

    def adventurers(self, within: float | None = None) -> list[Seen]:
        """The adventurers in view, or within that many tiles, nearest first."""
        return list(self._look(self._state.adventurer_grid, self._view_range(within)))

    def allies(self, within: float | None = None) -> list[Seen]:
        """The other living mobs in view, or within that many tiles, nearest first."""
        return list(self._look(self._state.mob_grid, self._view_range(within)))

    def distance_to(self, thing: Seen | Place | Point) -> float:
        """Tiles in a straight line."""
        return distance(self._here, as_point(thing))

    def _view_range(self, within: float | None) -> float:
        if within is not None:
            return within
        return max(self.rules.detection_range, self.settings.aggro, self.settings.reach)

    def _require_adventurer(self, actor_id: int) -> None:
        actor = self._state.actor(actor_id)
        if type(actor) is not Adventurer or not actor.present:
            what = "is a mob" if type(actor) is Mob else "is not in play"
            raise ValueError(f"a mob can fight only an adventurer, and actor {actor_id} {what}")


class AggroTurn(BaseMobTurn):
    """A calm mob's chance to pick a fight. An aggro hook returns an adventurer, or None."""

    def __init__(
        self, state: State, mob: Mob, species: MobSpec, here: Point, noticed: Adventurer | None
    ) -> None:
        super().__init__(state, mob, species, here)
        self._noticed = noticed

    @property
    def noticed(self) -> Seen | None:
        """The adventurer within `aggro` that the mob would attack if it had no hook."""
        return self.actor(self._noticed.id) if self._noticed else None

    def _vet(self, result: object) -> Seen:
        if type(result) is not Seen:
            raise TypeError(
                f"an aggro hook returns an adventurer or None, not {type(result).__name__}"
            )
        self._require_adventurer(result.id)
        return result

    def _aim(self, result: Seen) -> Aim:
        return Aim(result.name, result.id)


class MobTurn(BaseMobTurn):
    """One tick of a mob's fight. Nothing here changes the world: a branch returns a plan."""

    _target: Seen | None = None

    def __init__(self, fight: FightTick) -> None:
        BaseMobTurn.__init__(self, fight.state, fight.mob, fight.species, fight.here)
        self._fight = fight
        self.distance = fight.gap  # tiles to the target
        self.reach = fight.reach  # the tiles that its attack reaches on this tick
        self.in_reach = fight.can_hit  # within reach, with no mountain in between

    # Looking

    @property
    def target(self) -> Seen:
        """The adventurer that it is fighting."""
        if self._target is None:
            self._target = self.actor(self._fight.target.id)
            assert self._target is not None, "a fight ends when its target is gone"
        return self._target

    @property
    def cornered(self) -> bool:
        """Whether the land or its leash leaves it no step to back away by."""
        return way_back(self._fight, self._actor.speed * self.settings.kite_speed) is None

    @property
    def plan(self) -> str | None:
        """The name of the plan that it followed on the last tick of this fight."""
        return self._actor.plan

    @property
    def action(self) -> str | None:
        """The name of the action that it has begun, and not finished."""
        return self._actor.action.label if self._actor.action else None

    @property
    def kite(self) -> Budget:
        """The budget that backing away spends."""
        kite, full, tick = self._actor.kite, self.settings.kite_budget, self.tick - 1
        if kite is None:
            return Budget(full, full)
        hold = kite.recovery_timer.at(tick)
        return Budget(kite.remaining.at(tick), full, kite.exhausted, hold, kite.kiting)

    @property
    def retreat(self) -> Budget:
        """The budget that fleeing spends."""
        retreat, full, tick = self._actor.retreat, self.settings.retreat_budget, self.tick - 1
        if retreat is None:
            return Budget(full, full)
        hold = retreat.hold_at(tick)
        return Budget(retreat.remaining.at(tick), full, retreat.exhausted, hold, retreat.fleeing)

    # Plans. Given a `target`, the mob fights that adventurer from this tick on.

    def attack(self, target: Seen | None = None) -> MobPlan:
        """Stand, and fire if the target is in reach."""
        return Attack(target=actions.id_of(target))

    def close_in(self, target: Seen | None = None) -> MobPlan:
        """Walk towards the target, without firing."""
        return CloseIn(target=actions.id_of(target))

    def hold(self, target: Seen | None = None) -> MobPlan:
        """Stand, without firing."""
        return Hold(target=actions.id_of(target))

    def back_away(self, target: Seen | None = None, *, fire: bool = True) -> MobPlan | None:
        """Step back. Returns None, with the reason given, while the kite budget is exhausted."""
        if self._actor.kite and self._actor.kite.exhausted:
            self._refuse("its kite budget is spent")
            return None
        return BackAway(bool(fire), target=actions.id_of(target))

    def flee(self, target: Seen | None = None) -> MobPlan | None:
        """Run. Returns None, with the reason given, while the retreat budget is exhausted."""
        retreat = self._actor.retreat
        if retreat and retreat.exhausted:
            is_spent = retreat.recovery_timer.value > 0
            self._refuse("its retreat budget is spent" if is_spent else "it has turned to fight")
            return None
        return Flee(target=actions.id_of(target))

    def move_to(self, where: Seen | Place | Point, target: Seen | None = None) -> MobPlan:
        """Walk to where an actor, a place or an (x, y) is, without firing."""
        return MoveTo(as_destination(where), target=actions.id_of(target))

    def go_home(self) -> MobPlan:
        """End the fight, and walk home to heal."""
        return GoHome()

    def act(self, name: str, seconds: float, effects: Iterable[Effect] = ()) -> MobPlan:
        """Stand and perform an action, which has its effects once it is chosen for that long."""
        return Act(actions.act(name, seconds, effects))

    def _refuse(self, objection: str) -> None:
        """Add why a plan cannot be had to the reason for which the branch wanted it."""
        trace = self._trace
        trace.reason = f"{trace.reason}, but {objection}" if trace.reason else objection

    def _vet(self, result: object) -> MobPlan:
        if type(result) is Goal and result.kind == Act.name:
            result = Act(result)
        if not isinstance(result, MobPlan):
            raise TypeError(
                "a mob's branch returns a plan, such as turn.attack(), or None, "
                f"not {type(result).__name__}"
            )
        if result.target is not None:
            self._require_adventurer(result.target)
        if type(result) is Act:
            return Act(vet_goal(self._state, self._actor, result.action))
        return result

    def _aim(self, result: MobPlan) -> Aim:
        if type(result) is Act:
            aimed_at = next((each.target for each in result.action.effects if each.target), None)
            return Aim(result.action.label, aimed_at)
        places = (result.to,) if type(result) is MoveTo else ()
        return Aim(result.name, result.target or self._fight.target.id, places)
