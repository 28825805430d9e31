"""Events and values in plain words."""

from collections.abc import Mapping

from mmos_tui.history.format.schema import StoredBrain
from mmos_tui.model import events as e

_KITE_PHASES = {
    "start": "starts kiting",
    "stop": "stops kiting",
    "exhausted": "has spent its kite budget",
    "recovered": "has its kite budget back",
}
_FIGHT_ENDS = {
    "leash": "pulled past its leash",
    "target_gone": "the target is gone",
    "unreachable": "no way to the target",
    "died": "it died",
}
_OUTCOMES = {"done": "finishes", "timeout": "times out on", "failed": "fails", "dropped": "drops"}


def number(value: float) -> str:
    return f"{round(value, 2 if abs(value) < 10 else 1):.10g}"


def value_words(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 4):.10g}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {value_words(item)}" for key, item in value.items()) or "empty"
    return str(value)


def named(names: Mapping[int, str], actor: int | None) -> str:
    return f"{names.get(actor or 0, '')} #{actor}".strip()


def aim_words(decision: e.Decision) -> str:
    """`kill marsh witch #41`."""
    target = f" #{decision.target}" if decision.target else ""
    return f"{decision.intent} {decision.label}".strip() + target


def event_words(event: e.AnyEvent, names: Mapping[int, str]) -> str:
    """What follows the name of the event's actor in a sentence."""
    other = named(names, e.other_id(event))
    match event:
        case e.Login():
            return f"logs in at level {event.level}"
        case e.Logout():
            return "logs out"
        case e.Decision():
            return f"takes {event.branch} → {aim_words(event)}"
        case e.GoalDone():
            return f"finishes the goal {event.goal}"
        case e.IntentEnd():
            verb = _OUTCOMES.get(event.outcome, "is cut short in")
            cause = event.reason.removeprefix("timed out, ") or f"{event.seconds:.1f} s"
            return f"{verb} {event.intent}: {cause}"
        case e.Hit():
            return f"hits {other} for {number(event.damage)}, leaving {number(event.hp)}"
        case e.Kill():
            prize = "PvP" if event.pvp else f"+{number(event.xp)} XP{', rested' * event.rested}"
            return f"kills {other} ({prize})"
        case e.Death():
            return f"dies, killed by {other}"
        case e.Revive():
            return f"wakes at {event.place}"
        case e.LevelUp():
            return f"reaches level {event.level}"
        case e.Rested():
            return f"is rested for {event.kills} kill{'s' * (event.kills != 1)}"
        case e.Sail():
            return f"{'sails from' if event.phase == 'start' else 'lands at'} {event.place}"
        case e.Spawn():
            return f"appears at level {event.level}"
        case e.Fight() if event.phase == "start":
            return f"{'turns on' if event.reason == 'hit' else 'goes for'} {other}"
        case e.Fight():
            return f"stops fighting {other}: {_FIGHT_ENDS.get(event.reason, event.reason)}"
        case e.Plan():
            return f"plans {event.plan}: {event.reason}"
        case e.KitePhase():
            left = f", with {event.remaining:.1f} s left" * (event.phase in ("start", "stop"))
            return _KITE_PHASES[event.phase] + left
        case e.Gold():
            verb = "gets" if event.amount > 0 else "pays"
            return f"{verb} {abs(event.amount)} gold ({event.reason})"
        case e.Item():
            verb = "gets" if event.count > 0 else "parts with"
            return f"{verb} {abs(event.count)} {_item(event.item)} ({event.reason})"
        case e.Equip():
            return f"equips {_item(event.item)}"
        case e.Profession():
            return f"reaches {event.profession} level {event.level}"
        case e.Auction() if event.phase == "expired":
            return f"gets back {_item(event.item)}, unsold"
        case e.Auction():
            seller = f" from {other}" if event.target else ""
            verb = "lists" if event.phase == "listed" else "buys"
            return f"{verb} {_item(event.item)}{seller} for {event.price} gold"
        case e.CommandEvent():
            whose = names.get(event.actor or 0)
            return f":{event.text}" + f" ({whose})" * bool(whose)


def event_sentence(event: e.AnyEvent, names: Mapping[int, str]) -> str:
    subject = "" if isinstance(event, e.CommandEvent) else f"{named(names, event.actor)} "
    return subject + event_words(event, names)


def command_words(text: str, brains: Mapping[str, StoredBrain]) -> str:
    """A reload's command holds only a digest, which tells a reader nothing."""
    digest = text.removeprefix("brain ")
    if digest not in brains:
        return text
    return f"brain {brains[digest].name}, version {list(brains).index(digest) + 1}"


def _item(key: str) -> str:
    return key.replace("_", " ")
