"""Makes one past decision again, for "why not?" and for Python's debugger. It changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check, Remade
from mmos_tui.model.frame import Frame
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import format_time, to_seconds
from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.branch_list import Named
from mmos_tui.sim.brain.calling import BrainError, Caller, call_directly
from mmos_tui.sim.brain.deciding import branches_for, decide, is_free
from mmos_tui.sim.brain.selection import select, try_branch
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.engine import Engine
from mmos_tui.sim.mobs.aggro import hooks_due, look_out
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.lifecycle import take_calm_turn
from mmos_tui.sim.mobs.planner import choose_plan, fight_or_ending
from mmos_tui.sim.mobs.turn import AggroTurn, MobTurn
from mmos_tui.world.world import World

Kind = Literal["decision", "interrupt", "plan", "aggro"]

_NOT_DECIDING = {
    "online": "was waiting out its cooldown",
    "sailing": "was at sea",
    "offline": "was logged out",
    "joining": "had not logged in",
    "dead": "was dead",
    "fighting": "was in a fight, when no aggro hook runs",
    "returning": "was walking home",
    "calm": "was not in a fight",
    "target_gone": "had lost its target, which ended the fight",
    "leash": "was past its leash, which ended the fight",
}


class Attempt(NamedTuple):
    """What one branch does when it is tried."""

    outcome: str | None  # the name of the intent, plan or adventurer that it chooses
    check: Check


class Rerun:
    """The decision that an actor makes on the tick after the frame `before`.

    An adventurer decides from that frame alone. A mob chooses after others have moved, so the
    tick is run again up to its turn. A mob's decision is its plan, or the run of its aggro hooks
    if it stays calm or `of_hooks` is set. Raises InputError if the actor has nothing to decide.
    `call` is used for every branch that runs, unless a method is given another.
    """

    # Each `_stop_before` method sets these, over a private copy of the world.
    kind: Kind
    remake: Callable[[], Remade]  # makes the whole decision again
    _branches: list[Named]  # those that the decision goes through, in order
    _new_turn: Callable[[], BaseTurn]

    def __init__(
        self,
        world: World,
        seed: int,
        before: Frame,
        actor: int,
        brain: Brain | None = None,
        mob_brain: MobBrain | None = None,
        call: Caller = call_directly,
        of_hooks: bool = False,
    ) -> None:
        self._world, self._seed, self._before, self.call = world, seed, before, call
        self._brain, self._mob_brain = brain or Brain(), mob_brain or MobBrain()
        self._tick = before.tick + 1
        found = before.actor(actor)
        if found is None:
            raise InputError(f"There was no actor {actor} before {format_time(self._tick)}.")
        self._actor = found
        is_mob = type(found) is Mob
        if is_mob:
            self._stop_before_mob(of_hooks)
        else:
            self._stop_before_adventurer()
        self.names = [name for name, _ in self._branches]
        # Every name that `attempt` and `skipped` accept.
        self.all_names = list((self._mob_brain if is_mob else self._brain)._entries)

    def attempt(self, name: str, call: Caller | None = None) -> Attempt:
        """Try one branch, even one that was not reached. `call` is used for that branch only."""
        if why := self.skipped(name):
            return Attempt(None, Check(name, False, why))
        # The branches before it run first, up to the winner, since they may write memory.
        turn = self._new_turn()
        for earlier in self._branches:
            if earlier[0] == name:
                break
            memory = dict(turn.memory)
            if try_branch(turn, *earlier, self.call).result is not None:
                turn.memory = memory
                break
        row = try_branch(turn, name, dict(self._branches)[name], call or self.call)
        return Attempt(row.result.name if row.result else None, turn._close([row])[0])

    def skipped(self, name: str) -> str | None:
        """Why the engine leaves a branch out at this moment. None if it is on the list."""
        actor = self._actor
        if name in self.names:
            return None
        if isinstance(actor, Adventurer):
            return self._skipped_by_adventurer(name, actor)
        if off := self._mob_brain._why_off(name, actor, self._species):
            return off
        if name not in self._mob_brain.hooks:
            return "it is tried only in a fight"
        if self.kind == "plan":
            return "an aggro hook runs only while the mob is calm"
        every = to_seconds(self._mob_brain._with_triggers[name][1].every_ticks)
        return f"nobody was within aggro, and otherwise it runs every {every:g} s"

    def _skipped_by_adventurer(self, name: str, me: Adventurer) -> str:
        if name not in self._brain.interrupts:
            if me.goals:
                return f"it is tried only between intents, and {me.intent} was running"
            return "the rule errands is off"
        if not me.goals:
            return "an interrupt is tried only while an intent is running"
        if name == me.interrupt:
            return f"it began the running intent, {me.intent}, and never interrupts its own"
        _, trigger = self._brain._with_triggers[name]
        times = []
        if trigger.on_hit and me.hit_at is None:
            times.append("after a hit, and there has been none")
        elif trigger.on_hit and me.hit_at is not None:
            ago = to_seconds(self._tick - me.hit_at)
            times.append(f"on the tick after a hit, and the last was {ago:g} s before")
        if period := trigger.every_ticks:
            wait = to_seconds(period - self._tick % period)
            times.append(f"every {to_seconds(period):g} s, and the next time is {wait:g} s later")
        return f"it is tried only {'; or '.join(times)}"

    def _restore(self) -> Engine:
        engine = Engine.restore(self._world, self._seed, self._before)
        engine.brain, engine.mob_brain, engine.call = self._brain, self._mob_brain, self.call
        return engine

    def _stop_before_adventurer(self) -> None:
        state, brain = self._restore().state, self._brain
        me = state.entities[self._actor.id]
        assert type(me) is Adventurer
        if not (is_free(me, self._tick) or (me.goals and me.present)):
            raise self._no_decision(me.state)

        def remake() -> Remade:
            made = decide(state, me, brain, self.call)
            if (intent := made.intent) is None:
                return Remade(made.trace)
            return Remade(made.trace, intent.name, intent.label, intent.target)

        self.kind, self.remake = "interrupt" if me.goals else "decision", remake
        self._branches, self._new_turn = branches_for(state, me, brain), lambda: Turn(state, me)

    def _stop_before_mob(self, of_hooks: bool) -> None:
        engine, brain = self._restore(), self._mob_brain
        mob = engine.state.entities[self._actor.id]
        assert type(mob) is Mob
        self._species = engine.state.world.spec.mobs[mob.species]
        engine.run_tick(stop_before=mob.id)
        if mob.state == "calm":
            if of_hooks:
                self._stop_before_hooks(engine, mob)
                return
            with suppress(BrainError):  # a hook that fails leaves it calm
                take_calm_turn(engine.state, mob, self._species, brain, self.call)
            if mob.target is None and any(brain._named(name, mob) for name in brain.hooks):
                self._stop_before_mob(of_hooks=True)
                return
        if of_hooks or mob.state != "fighting":
            raise self._no_decision(mob.state)
        fight = fight_or_ending(engine.state, mob, self._species)
        if isinstance(fight, str):
            raise self._no_decision(fight)
        self._actor = mob

        def remake() -> Remade:
            rows = choose_plan(turn := MobTurn(fight), brain, self.call)
            plan = rows[-1].result
            return Remade(turn._close(rows), plan.name, "", plan.target or mob.target)

        self.kind, self.remake = "plan", remake
        self._branches = brain._branches_of(mob, fight.species)
        self._new_turn = lambda: MobTurn(fight)

    def _stop_before_hooks(self, engine: Engine, mob: Mob) -> None:
        state, here = engine.state, mob.walk.at(self._before.tick)
        noticed, _ = look_out(state, mob, here, self._species.aggro)
        hooks = hooks_due(self._mob_brain, mob, self._tick, noticed)

        def remake() -> Remade:
            rows = select(turn := self._new_turn(), hooks, self.call)
            prey = rows[-1].result if rows else None
            return Remade(turn._close(rows), *(("fight", "", prey.id) if prey else ()))

        self.kind, self.remake, self._branches = "aggro", remake, hooks
        self._new_turn = lambda: AggroTurn(state, mob, self._species, here, noticed)

    def _no_decision(self, why: str) -> InputError:
        when = format_time(self._tick)
        return InputError(
            printable(f"{self._actor.name} made no decision at {when}: it {_NOT_DECIDING[why]}.")
        )
