"""Carries living actors over a change of settings."""

import json
from collections.abc import Sequence
from contextlib import ExitStack

from mmos_tui.model.entities import Mob
from mmos_tui.model.errors import InputError
from mmos_tui.model.scalar import Scalar
from mmos_tui.sim.mobs.kite import refit_budget
from mmos_tui.sim.mobs.retreat import refit_retreat
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import gain_xp, set_health, set_rest_need, updating_stats
from mmos_tui.world.params import is_param
from mmos_tui.world.settings import list_settings, read_setting, tuned
from mmos_tui.world.world import World

_NUMBERS = {int, float}


def read_settings(world: World, words: Sequence[str]) -> dict[str, Scalar]:
    """Check names and JSON values, given in turn. They need only agree once all are changed."""
    try:
        settings = dict(zip(words[::2], map(json.loads, words[1::2]), strict=True))
    except ValueError:
        raise InputError("Give each setting's name, and then its value as JSON.") from None
    current = list_settings(world)
    for name, value in settings.items():
        if is_param(name):
            continue  # any brain may come into force, so its name and type are open
        if name not in current:
            raise InputError(f'There is no setting called "{name}".')
        if (
            type(value) is not type(current[name])
            and {type(value), type(current[name])} != _NUMBERS
        ):
            raise InputError(f"{name} cannot be {json.dumps(value)}.")
    after = tuned(world, settings.items())
    for name, value in settings.items():
        if type(value) is not bool and value is not None:  # neither has a range
            _, settings[name] = read_setting(after, name, json.dumps(value, ensure_ascii=False))
    return settings


def retune(state: State, settings: dict[str, Scalar]) -> None:
    actors, before = state.frame.actors(), state.world
    with ExitStack() as stack:
        for actor in actors:
            stack.enter_context(updating_stats(state, actor))
        state.setup.changes = tuple({**dict(state.setup.changes), **settings}.items())
        state.apply_settings()
    state.changed.add(0)

    world, rules = state.world, state.rules
    xp_rules = before.rules.max_level, before.rules.xp_per_level
    for actor in actors:
        if rules.health_regen != before.rules.health_regen:
            set_health(state, actor, actor.hp.at(state.tick), max(0, actor.hp.start - state.tick))
        if not isinstance(actor, Mob):
            if actor.state != "joining":
                set_rest_need(state, actor)
            if actor.xp and (rules.max_level, rules.xp_per_level) != xp_rules:
                gain_xp(state, actor, 0.0)
        elif (
            world.spec.mobs[actor.species] != before.spec.mobs[actor.species]
            or rules.kite_refund_rate != before.rules.kite_refund_rate
            or rules.retreat_refund_rate != before.rules.retreat_refund_rate
        ):
            actor.name = world.mob_name(actor.species)
            actor.style = world.spec.mobs[actor.species].style
            refit_budget(state, actor)
            refit_retreat(state, actor)
            state.changed.add(actor.id)
