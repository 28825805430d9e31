"""Events and values in plain words."""

from collections.abc import Mapping

from mmos_tui.history.format.schema import StoredBrain
from mmos_tui.model import events as e
from mmos_tui.model.event_base import Event
from mmos_tui.model.feed import GameEvent, LogLine
from mmos_tui.model.words import aim, named, number, plural, value_words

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
    "switched": "it turns to another target",
    "escaped": "it got away",
    "went_home": "it goes home",
    "broke_off": "no more blows",
}
_RETREAT_PHASES = {
    "start": "starts to flee",
    "stop": "stops fleeing",
    "turn": "turns to fight",
    "escape": "gets away",
    "exhausted": "has spent its retreat budget",
    "recovered": "may flee again",
}
_OUTCOMES = {
    "done": "finishes",
    "timeout": "times out on",
    "failed": "fails",
    "dropped": "drops",
    "interrupted": "breaks off",
}


def fight_end_words(reason: str) -> str:
    return _FIGHT_ENDS.get(reason, reason)


def event_words(event: Event, names: Mapping[int, str]) -> str:
    """Return what follows the name of the event's actor in a sentence."""
    other = named(names, event.killer if type(event) is e.Death else getattr(event, "target", None))
    match event:
        case e.Login():
            return f"logs in at level {event.level}"
        case e.Logout():
            return "logs out"
        case e.Decision():
            if event.branch in ("", event.intent):
                return f"decides on {aim(event.intent, event.label, event.target)}"
            return f"takes {event.branch} → {aim(event.intent, event.label, event.target)}"
        case e.GoalDone():
            return f"finishes the goal {event.goal}"
        case e.IntentEnd():
            verb = _OUTCOMES.get(event.outcome, "is cut short in")
            cause = event.reason.removeprefix("timed out, ") or f"{event.seconds:.1f} s"
            return f"{verb} {event.intent}: {cause}"
        case e.Hit():
            means = f" with {event.action}" if event.action else ""
            return f"hits {other}{means} for {number(event.damage)}, leaving {number(event.hp)}"
        case e.Heal():
            whom = "itself" if event.target == event.actor else other
            gain = f"by {number(event.amount)}, to {number(event.hp)}"
            return f"heals {whom} {gain} ({event.action})"
        case e.Kill():
            rested = ", rested" if event.rested else ""
            prize = "PvP" if event.pvp else f"+{number(event.xp)} XP{rested}"
            return f"kills {other} ({prize})"
        case e.Death():
            return f"dies, killed by {other}"
        case e.Revive():
            return f"wakes at {event.place}"
        case e.LevelUp():
            return f"reaches level {event.level}"
        case e.Rested():
            return f"is rested for {plural(event.kills, 'kill')}"
        case e.Sail():
            return f"{'sails from' if event.phase == 'start' else 'lands at'} {event.place}"
        case e.Spawn():
            return f"appears at level {event.level}"
        case e.Fight() if event.phase == "start":
            return f"{'turns on' if event.reason == 'hit' else 'goes for'} {other}"
        case e.Fight():
            return f"stops fighting {other}: {fight_end_words(event.reason)}"
        case e.Plan():
            return f"plans {event.plan}: {event.reason}"
        case e.KitePhase() if event.phase in ("start", "stop"):
            return f"{_KITE_PHASES[event.phase]}, with {event.remaining:.1f} s left"
        case e.KitePhase():
            return _KITE_PHASES[event.phase]
        case e.RetreatPhase():
            words = _RETREAT_PHASES[event.phase]
            return f"{words}: {event.reason}" if event.reason else words
        case e.Gold():
            verb = "gets" if event.amount > 0 else "pays"
            return f"{verb} {abs(event.amount)} gold ({event.action or event.reason})"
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
            return f":{event.text} ({whose})" if whose else f":{event.text}"
        case LogLine():
            return event.text
        case GameEvent(word="hit", fields={"damage": float() | int() as damage}) if event.target:
            return f"hits {other} for {number(damage)}"
        case GameEvent(word="death"):
            return f"dies, killed by {named(names, event.killer)}" if event.killer else "dies"
        case GameEvent():
            words = f"{event.word} → {other}" if event.target else event.word
            return f"{words}: {value_words(event.fields)}" if event.fields else words
        case _:
            return event.kind.replace("_", " ")


def event_sentence(event: e.AnyEvent, names: Mapping[int, str]) -> str:
    if event.actor is None or isinstance(event, e.CommandEvent):
        return event_words(event, names)
    return f"{named(names, event.actor)} {event_words(event, names)}"


def command_words(text: str, brains: Mapping[str, StoredBrain]) -> str:
    """A reload's command holds only a digest, which tells a reader nothing."""
    digest = text.removeprefix("brain ")
    if digest not in brains:
        return text
    return f"brain {brains[digest].name}, version {list(brains).index(digest) + 1}"


def _item(key: str) -> str:
    return key.replace("_", " ")
