"""Makes changes to a world. Each checks all its words before it changes anything."""

from collections.abc import Callable
from functools import partial
from inspect import signature

from msgspec.structs import replace

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.fields import settable
from mmos_tui.model.change import Change
from mmos_tui.model.entities import DRIVES, Actor, Adventurer, Mob
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.motion import Tile, centre
from mmos_tui.model.text import printable
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.economy.belongings import change_gold, declare_belongings
from mmos_tui.sim.economy.trade import expire
from mmos_tui.sim.goals.stack import end_intent
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.fights import end_fight
from mmos_tui.sim.population import add_adventurer, add_mob
from mmos_tui.sim.retuning import read_settings, retune
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import delay_regen, gain_xp, set_rest_need, set_stat, updating_stats
from mmos_tui.world.settings import read_setting
from mmos_tui.world.spec import AdventurerSpec

# What `set` can change, by name.
_SETTABLE = {Adventurer: settable(ADVENTURER_FIELDS.values()), Mob: settable(MOB_FIELDS.values())}

# Given the state and a change's words, it makes the change and returns any actor concerned.
_Edit = Callable[..., Actor | None]


def apply(state: State, change: Change, brain: Brain, mob_brain: MobBrain) -> None:
    first_seq = state.next_seq
    try:
        edit = _edit_for(state, change, _EDITS | {"try": partial(_try, brain, mob_brain)})
        actor = edit(state, *change.words)
    except InputError as error:
        raise InputError(printable(str(error))) from None
    # The command's own event goes before those that it caused.
    caused, state.events, state.next_seq = state.events, [], first_seq
    for event in (CommandEvent(change.text, actor.id if actor else None), *caused):
        state.emit(event)
    state.wake_everybody()


def _edit_for(state: State, change: Change, edits: dict[str, _Edit]) -> _Edit:
    verb, words = change.verb, change.words
    try:
        change.text.encode()
        signature(edits[verb]).bind(state, *words)
    except UnicodeError:
        raise InputError(f'"{change.text}" cannot be read as a command.') from None
    except KeyError:
        raise InputError(f'There is no command "{verb}".{suggest(verb, edits)}') from None
    except TypeError:
        wanted = len(signature(edits[verb]).parameters) - 1
        raise InputError(f'"{verb}" takes {wanted} more words, not {len(words)}.') from None
    return edits[verb]


def _spawn(state: State, species: str, x: str, y: str, level: str) -> None:
    tile, mobs = _land_tile(state, x, y), state.world.spec.mobs
    if species == "adventurer":
        party = AdventurerSpec(at=tile, level=_whole(level, "The level", 1, state.rules.max_level))
        add_adventurer(state, party)
    elif species in mobs:
        mob_level = _whole(level, "The level", 1, 1000)
        add_mob(state, species, mob_level, centre(tile), None, centre(tile))
    else:
        known = [*mobs, "adventurer"]
        hint = suggest(species, known) or f" There are {', '.join(known[-20:])}."
        raise InputError(f'There is no mob type "{species}".{hint}')


def _remove(state: State, actor_id: str) -> Actor:
    actor = _actor(state, actor_id)
    if isinstance(actor, Mob):
        end_fight(state, actor, "removed")
    elif actor.state != "joining":
        end_intent(state, actor, "dropped", "removed")
        for listing in state.frame.listings():
            if listing.seller == actor.id:
                expire(state, listing)
        declare_belongings(state, actor, -1, "removed")
    state.remove(actor)
    return actor


def _set(state: State, actor_id: str, field: str, written: str) -> Actor:
    actor = _living(state, actor_id)
    fields = _SETTABLE[type(actor)]
    if field not in fields:
        hint = suggest(field, fields) or f" It has {', '.join(fields)}."
        raise InputError(f'{actor.name} has no "{field}" to set.{hint}')
    low, high = fields[field].limits or (0, 0)
    if field == "hp":
        high = actor.max_hp
    elif field == "level" and isinstance(actor, Adventurer):
        high = state.rules.max_level
    value = (_whole if fields[field].type == "whole" else _number)(written, field, low, high)

    state.changed.add(actor.id)
    if field == "hp":
        delay_regen(state, actor, value)
    elif field == "level":
        with updating_stats(state, actor):
            actor.level = int(value)
        if isinstance(actor, Adventurer) and actor.xp >= state.world.xp_needed(actor.level):
            actor.xp = 0.0
    elif isinstance(actor, Mob) or field in _SETTABLE[Mob]:
        set_stat(state, actor, field, value)
    elif field in DRIVES:
        actor.drives = replace(actor.drives, **{field: value})
    elif field == "rest_need":
        set_rest_need(state, actor, value)
    elif field == "xp":
        gain_xp(state, actor, value - actor.xp)
    elif field == "gold" and actor.state != "joining":
        change_gold(state, actor, int(value) - actor.gold, "command")
    else:
        setattr(actor, field, value)
    return actor


def _teleport(state: State, actor_id: str, x: str, y: str) -> Actor:
    actor, to = _living(state, actor_id), centre(_land_tile(state, x, y))
    if isinstance(actor, Adventurer) and actor.state == "sailing":
        end_intent(state, actor, "dropped", "teleported")
    region = state.land.ground.region
    if isinstance(actor, Mob) and region(to) != region(actor.home):
        actor.home = to
    state.stand(actor, to)
    return actor


def _drop(state: State, actor_id: str) -> Actor:
    actor = _actor(state, actor_id)
    if not isinstance(actor, Adventurer) or not actor.goals:
        raise InputError(f"{actor.name} has no goal stack to drop.")
    end_intent(state, actor, "dropped", "dropped by the user")
    return actor


def _roll(state: State, actor_id: str, purpose: str, written: str) -> Actor:
    actor = _actor(state, actor_id)
    # A roll is never 1, but people will type that for "as high as can be".
    value = min(_number(written, "A roll", 0, 1), 0.999999)
    actor.fixed_rolls = tuple({**dict(actor.fixed_rolls), purpose: value}.items())
    state.changed.add(actor.id)
    return actor


def _try(brain: Brain, mob_brain: MobBrain, state: State, actor_id: str, branch: str) -> Actor:
    """Let a branch win the actor's next decision, if it applies."""
    actor = _living(state, actor_id)
    if isinstance(actor, Mob):
        known = [name for name in mob_brain.names if mob_brain._named(name, actor)]
    else:
        known = [*brain.names, *brain.interrupts]
    if branch not in known:
        hint = suggest(branch, known) or f" It has {', '.join(known)}."
        raise InputError(f'{actor.name} has no branch "{branch}" to try.{hint}')
    actor.trying = branch
    state.changed.add(actor.id)
    return actor


def _rule(state: State, name: str, written: str) -> None:
    retune(state, dict([read_setting(state.world, name, written)]))


def _reload(state: State, *words: str) -> None:
    """Take on a saved world file's settings. The words alternate between name and JSON value."""
    retune(state, read_settings(state.world, words))


def _brain(state: State, digest: str) -> None:
    state.setup.brain = digest
    state.changed.add(0)


def _rules(state: State, release: str) -> None:
    """Note that a run which another release began goes on under these rules."""
    state.setup.rules = release
    state.changed.add(0)


def _baseline(state: State) -> None:
    """Changes nothing. It begins the fork that a trial is compared with."""


def _actor(state: State, written: str) -> Actor:
    actor = state.actor(int(written)) if written.isdecimal() and len(written) < 20 else None
    if actor is None:
        raise InputError(f"There is no actor {written} at this tick.")
    return actor


def _living(state: State, written: str) -> Actor:
    actor = _actor(state, written)
    if actor.state == "dead":
        raise InputError(f"{actor.name} is dead.")
    return actor


def _number(written: str, what: str, low: float, high: float) -> float:
    try:
        value = float(written)
    except ValueError:
        value = float("nan")
    if not low <= value <= high:
        raise InputError(f'{what} must be a number from {low:g} to {high:.10g}, not "{written}".')
    return value


def _whole(written: str, what: str, low: float, high: float) -> int:
    value = _number(written, what, low, high)
    if not value.is_integer():
        raise InputError(f'{what} must be a whole number, not "{written}".')
    return int(value)


def _land_tile(state: State, x: str, y: str) -> Tile:
    land = state.land
    tile = int(_number(x, "x", 0, land.width - 0.01)), int(_number(y, "y", 0, land.height - 0.01))
    if not land.ground.region(centre(tile)):
        raise InputError(f"Nobody can stand at {tile[0]}, {tile[1]}: it is water or rock.")
    return tile


_EDITS: dict[str, _Edit] = {
    "spawn": _spawn,
    "remove": _remove,
    "set": _set,
    "teleport": _teleport,
    "drop": _drop,
    "roll": _roll,
    "rule": _rule,
    "reload": _reload,
    "brain": _brain,
    "rules": _rules,
    "baseline": _baseline,
}
