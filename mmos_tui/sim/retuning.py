"""Carries living actors over a change of settings."""

from contextlib import ExitStack

from mmos_tui.model.entities import Mob, Scalar
from mmos_tui.sim.budgeting import refit_budget
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import restating, set_health, set_rest_need


def retune(state: State, settings: dict[str, Scalar]) -> None:
    actors, before = state.frame.actors(), state.world
    with ExitStack() as stack:
        for actor in actors:
            stack.enter_context(restating(state, actor))
        state.setup.changes = tuple({**dict(state.setup.changes), **settings}.items())
        state.apply_settings()
    state.changed.add(0)

    world, rules = state.world, state.rules
    for actor in actors:
        if rules.health_regen != before.rules.health_regen:
            set_health(state, actor, actor.hp.at(state.tick), max(0, actor.hp.start - state.tick))
        if not isinstance(actor, Mob):
            if actor.state != "joining":
                set_rest_need(state, actor)
        elif (
            world.spec.mobs[actor.species] != before.spec.mobs[actor.species]
            or rules.kite_refund_rate != before.rules.kite_refund_rate
        ):
            actor.name = world.mob_name(actor.species)
            actor.style = world.spec.mobs[actor.species].style
            refit_budget(state, actor)
            state.changed.add(actor.id)
