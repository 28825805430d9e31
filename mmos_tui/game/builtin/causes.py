"""What changes each field of an adventurer or a mob."""

from collections.abc import Callable
from copy import copy

from mmos_tui.game.causes import Cause, Steps, Transition
from mmos_tui.model import events as e
from mmos_tui.model.change import Change
from mmos_tui.model.entities import Mob
from mmos_tui.model.words import named

_Explainer = Callable[[Transition], Steps]
_RETUNINGS = {":rule", ":reload"}
_TRADES = {
    ("vendor", True): Cause("a sale to a vendor", "{n} sales to a vendor"),
    ("vendor", False): Cause("a purchase from a vendor", "{n} purchases from a vendor"),
    ("auction", True): Cause("a sale at auction", "{n} sales at auction"),
    ("auction", False): Cause("a purchase at auction", "{n} purchases at auction"),
    ("trainer", False): Cause("a trainer's fee", "{n} trainers' fees"),
}


def explain(tick: Transition) -> Steps:
    explainer = _CAUSES.get(".".join(tick.path)) or _CAUSES.get(tick.path[0]) or _by("")
    return explainer(tick)


def _labels(event: e.AnyEvent, actor: int) -> set[str]:
    """What `_CAUSES` may call an event of that actor: `kite`, `kite/stop` or `:set/hp`."""
    if type(event) is e.CommandEvent:
        verb, *words = event.text.split()
        return {f":{verb}", *(f":{verb}/{word}" for word in words[1:2])}
    details = (getattr(event, name, "") for name in ("phase", "slot", "outcome"))
    return {event.kind, *(f"{event.kind}/{d}" for d in details)} if event.actor == actor else set()


def _matching(tick: Transition, labels: set[str]) -> list[str]:
    return [tick.describe(event) for event in tick.events if labels & _labels(event, tick.new.id)]


def _by(labels: str, rising: str = "", falling: str = "") -> _Explainer:
    """A field that those events change. The other words are for a change with no event."""

    def steps(tick: Transition) -> Steps:
        before, after, idle = tick.read(tick.old), tick.read(tick.new), copy(tick.old)
        idle.tick = tick.new.tick  # as it would be if only time had passed
        if tick.read(idle) != after:
            found = _matching(tick, {*labels.split(), f":set/{tick.path[-1]}"} - _RETUNINGS)
            retunings = _matching(tick, _RETUNINGS) if ":rule" in labels or not rising else []
            if words := "; ".join(found) or " or ".join(retunings):
                yield after, Cause(words, f"{{n}} times: {words}")
                return
        is_fall = falling and None not in (before, after) and after < before
        if words := (falling if is_fall else rising).replace("{activity}", tick.new.activity):
            yield after, Cause(words, words)

    return steps


def _written(tick: Transition) -> Steps:
    """Any branch that was tried may have written it, so the winner only marks the occasion."""
    me = tick.new.actor
    if type(me) is Mob:
        winner = me.mob_branch
    else:
        winner = next(
            (d.branch for d in tick.events if type(d) is e.Decision and d.actor == me.id), None
        )
    occasion = f", as {winner} won" if winner else ""
    yield tick.read(tick.new), Cause(f"set by its brain{occasion}")


def _drawn(tick: Transition) -> Steps:
    endings = [] if tick.new.actor.shapes else _matching(tick, {"death", "fight/end"})
    return iter([(tick.read(tick.new), Cause(endings[0]))]) if endings else _written(tick)


def _set_to(event: e.AnyEvent, tick: Transition) -> float | None:
    """The value that the event sets the field to, if it is such a command."""
    if type(event) is e.CommandEvent and f":set/{tick.path[0]}" in _labels(event, tick.new.id):
        return float(Change.read(event.text).words[-1])
    return None


def _left_to_commands(tick: Transition, labels: str) -> Steps:
    """Commands end a tick, and leave no figures, so whatever remains of the change is theirs."""
    if found := _matching(tick, {*labels.split(), *_RETUNINGS}):
        yield tick.read(tick.new), Cause(" or ".join(found))


def _action(tick: Transition, action: str, actor: int | None) -> Cause:
    words = f"its own {action}" if actor == tick.new.id else action
    words += f" from {named(tick.names, actor)}" if actor not in (None, tick.new.id) else ""
    return Cause(words, f"{{n}} times: {words}")


def _blow(tick: Transition, hit: e.Hit) -> Cause:
    attacker, who = tick.new.frame.actor(hit.actor), named(tick.names, hit.actor)
    branch = f" ({attacker.mob_branch})" if type(attacker) is Mob and attacker.mob_branch else ""
    blow = "a blow" if hit.hp else "a killing blow"
    return Cause(f"{blow} from {who}{branch}", f"{{n}} blows from {who}")


def _health(tick: Transition) -> Steps:
    me, world = tick.old.actor, tick.old.world
    hp, full, worn = me.hp.at(tick.new.tick), me.max_hp, getattr(me, "armour", None)
    yield hp, Cause("regeneration", "regeneration")
    if me.state == "returning" != tick.new.actor.state:
        yield (hp := full), Cause("healed on reaching home")
    for event in tick.events:
        gain, cause = 0.0, None
        match event:
            case e.Hit(target=me.id) | e.Heal(target=me.id) if event.action:
                hp, cause = event.hp, _action(tick, event.action, event.actor)
            case e.Hit(target=me.id):
                hp, cause = event.hp, _blow(tick, event)
            case e.Revive(actor=me.id):
                hp = full
            case e.Rested(actor=me.id):
                hp, cause = full, Cause("a rest at an inn")
            case e.LevelUp(actor=me.id):
                gain = world.rules.health_per_level
            case e.Equip(actor=me.id, slot="armour"):
                gain = world.spec.items[event.item].bonus
                gain, worn = gain - (world.spec.items[worn].bonus if worn else 0), event.item
            case e.CommandEvent():
                world, hp = tick.new.world, _set_to(event, tick) or hp
            case _:
                continue
        full, hp = full + gain, hp and hp + gain
        yield hp, cause or Cause(tick.describe(event))
    yield from _left_to_commands(tick, ":set/max_hp :set/level")


def _gold(tick: Transition) -> Steps:
    me, gold, slain = tick.old.id, tick.old.actor.gold, None
    for event in tick.events:
        if (value := _set_to(event, tick)) is not None:
            yield (gold := int(value)), Cause(tick.describe(event))
        elif type(event) is e.Kill:
            slain = event.target
        # A newcomer's purse is declared, but was full already.
        elif (
            type(event) is e.Gold and event.actor == me and event.reason not in ("start", "command")
        ):
            gold += event.amount
            if event.reason == "loot":
                yield gold, Cause(f"loot from {named(tick.names, slain)}", "loot from {n} kills")
            else:
                trade = _TRADES.get((event.reason, event.amount > 0))
                yield gold, trade or _action(tick, event.action or event.reason, None)


def _experience(tick: Transition) -> Steps:
    me, world = tick.old.actor, tick.old.world
    xp, level = me.xp, me.level
    for event in tick.events:
        match event:
            case e.Kill(actor=me.id) if world.xp_needed(level):  # the top level gains none
                xp, rested = xp + event.xp, ", rested" if event.rested else ""
                yield xp, Cause(f"killing {named(tick.names, event.target)}{rested}", "{n} kills")
            case e.LevelUp(actor=me.id):
                level = event.level
                xp = xp - world.xp_needed(level - 1) if world.xp_needed(level) else 0.0
                yield xp, Cause(f"spent on reaching level {level}")
            case e.CommandEvent():
                world, value = tick.new.world, _set_to(event, tick)
                if value is not None:
                    yield (
                        (xp := value if world.xp_needed(level) else 0.0),
                        Cause(tick.describe(event)),
                    )
    yield from _left_to_commands(tick, ":set/level")


_AIMS = "decision intent_end fight"
_PLACE = _by("revive sail/end :teleport", "moving ({activity})")
_GOALS = "decision goal_done intent_end"
# By a field's name, or that of its table. `:set` on the field itself always counts, and so does a
# change of settings where nothing else does.
_CAUSES: dict[str, _Explainer] = {
    "hp": _health,
    "gold": _gold,
    "xp": _experience,
    "memory": _written,
    "gauges": _written,
    "shapes": _drawn,
    **dict.fromkeys(("x", "y", "island", "zone", "from_home"), _PLACE),
    "state": _by("login logout death revive sail fight", "it reached home"),
    "max_hp": _by("level_up equip/armour :set/level"),
    "damage": _by("level_up equip/weapon :set/level"),
    "level": _by("level_up"),
    "target": _by(_AIMS),
    "distance": _by(f"{_AIMS} :teleport", "drawing apart", "drawing closer"),
    "intent": _by("decision intent_end"),
    "goals": _by(_GOALS),
    "stack": _by(_GOALS, "its goal runs on"),
    "rest_need": _by("rested", "growing tired"),
    "cooldown": _by("decision intent_end", "counting down"),
    "drives": _by(":set/fight :set/explore :set/craft :set/trade"),
    "rested_kills": _by("rested kill"),
    "weapon": _by("equip/weapon"),
    "armour": _by("equip/armour"),
    "bag": _by("item auction equip"),
    "professions": _by("profession"),
    "fun": _by("kill death"),
    "kills": _by("kill"),
    "deaths": _by("death"),
    "timeouts": _by("intent_end/timeout"),
    "decisions": _by("decision"),
    "plan": _by("plan fight/end"),
    "mob_branch": _by("plan fight/end"),
    "reason": _by("plan fight/end", "the same branch gives a new reason"),
    "action": _by("plan fight/end", "an action of its plan begins or ends"),
    "kite": _by("kite fight/start death :rule", "the budget runs on"),
    "kite.remaining": _by("kite/recovered fight/start death :rule", "refilling", "kiting"),
    "kite.recovery_timer": _by("kite/exhausted fight/start death :rule", "counting down"),
    "retreat": _by("retreat fight death :rule", "the budget runs on"),
    "retreat.remaining": _by("retreat/recovered fight death :rule", "refilling", "fleeing"),
    "retreat.hold": _by("retreat/turn retreat/exhausted fight death :rule", "counting down"),
}
