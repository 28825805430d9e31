"""Finds a game's own names for our fields, and rewrites its lines with ours."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.lines import Message, after_prefix, has_tick_or_type, parse
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.seconds import Seconds, nanoseconds
from mmos_tui.sources.feed.shapes import as_name

NOT_ACTORS = ("hello", "map", "decision", "event", "tick", "wait")
CLOCKS = ("tick", "time")

# Each is matched against a name in lower case, without its punctuation.
_USUAL = {
    "id": "(agent|actor|entity|unit|npc|bot|player|person|track|unique)?id|agent|actor|entity",
    "tick": "(tick|step|timestep|frame|turn)(id|no|num|number|index|count)?",
    "time": "(sim|game)?time(s|sec|seconds)?|t|seconds",
    "kind": "kind|(agent|actor|entity|unit)?type",
    **{name: name for name in ("name", "state", "target", "episode")},
}
_PLACE = "(?:transform|world|global)?(?:pos|position|loc|location|coords?|translation)"
_AXIS = re.compile(rf"({_PLACE})([xyz012])|()([xyz])(?:pos|position|coord|cor)?")
_NUMBER = r"(?:[XYZxyz][=:] ?|np\.\w+\()?(-?\d+\.?\d*(?:e[-+]?\d+)?)\)?"
_VECTOR = re.compile(rf"[(\[<]? *{_NUMBER}[, ]+{_NUMBER}(?:[, ]+{_NUMBER})? *[)\]>]?")
_DEPTH = 3
_MOST_LISTED = 24
_ABSENT: Any = object()


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[(\[/][ms][)\]]?$|[\W_]", "", name.lower())


def is_usual(name: str, ours: str) -> bool:
    return bool(re.fullmatch(_USUAL[ours], _plain(name[: limits.NAME_CHARACTERS])))


class Naming:
    """What one feed calls things. It `see`s some lines, will then `choose`, and can `apply` that.

    `notes` has a sentence for each assumption. `question` asks for a flag that it needs.
    """

    def __init__(self, options: FeedOptions, is_table: bool = False) -> None:
        self.options, self.is_table = options, is_table
        self.paths = {ours: theirs for ours, theirs in options.fields.items() if theirs}
        self.names: dict[str, None] = {}  # of actors' fields, in the order in which they came
        self.seconds = Seconds()
        self.notes: list[str] = []
        self.question = ""
        self.drops_episode = False  # in a table it is not one of the actor's values
        self.has_clock = any(clock in options.fields for clock in CLOCKS)
        self.has_hello = self.has_wait = self.has_prefix = self._has_types = False

    def message_on(self, line: str) -> Message:
        """The object on a line, as it was sent. It is empty if there is none that can be read."""
        with suppress(BadLine):
            message = parse(line)
            return (self.behind_prefix(line) or {}) if isinstance(message, str) else message
        return {}

    def translated(self, line: str) -> Message:
        """The same, with our names."""
        return self.apply(self.message_on(line))

    def value_in(self, message: Message, ours: str) -> Any:
        """What a line that still has the game's names gives for a field of ours, or None."""
        return value_at(message, self.paths.get(ours, ours), None)

    def behind_prefix(self, line: str) -> Message | None:
        """A feed's line that a logger has put text before. Other JSON in a log is only text."""
        if not (self.options.prefix and (text := after_prefix(line))):
            return None
        try:
            message = parse(text)
        except BadLine:
            if has_tick_or_type(text):
                raise
            return None
        if isinstance(message, str):
            return None
        is_ours = "tick" in message or message.get("type") in (*NOT_ACTORS, "actor")
        if not is_ours and self._has(message, "id"):
            is_timed = any(self._has(message, clock) for clock in CLOCKS)
            is_ours = self.has_prefix or (is_timed and "tick" not in self.names)
        self.has_prefix |= is_ours
        return message if is_ours else None

    def see(self, message: Message) -> bool:
        """Returns whether the line had a name that is new."""
        kind, known = None if self.is_table else message.get("type"), len(self.names)
        self.has_hello |= kind == "hello"
        self.has_wait |= kind == "wait"
        self._has_types |= kind in NOT_ACTORS
        self.has_clock |= "tick" in message or self.has_hello or self.has_wait
        if known < limits.FIELDS and (kind == "tick" or kind not in NOT_ACTORS):
            for fields in (message, *_listed_actors(message)[:10]):
                self.names.update(dict.fromkeys(_paths_in(fields, _DEPTH)))
        return len(self.names) > known

    def choose(self, with_clock: bool) -> None:
        """Take each usual name that is the only one to fit, where ours is absent."""
        given = self.options.fields
        self.paths = {o: t for o, t in self.paths.items() if o in given or o in CLOCKS}
        self.notes, self.question = [], ""
        taken = {"id": self._only("id")}
        if with_clock and not self.has_clock:
            clock = next((clock for clock in CLOCKS if self._fitting(clock)), "tick")
            taken[clock] = self._only(clock)
            self.has_clock = bool(taken[clock])
        if any(taken.values()) or self.paths.keys() & {"id", *CLOCKS}:
            others = {ours: self._fitting(ours) for ours in list(_USUAL)[3:] if self._lacks(ours)}
            taken |= {ours: names[0] for ours, names in others.items() if len(names) == 1}
        if taken.get("kind") == "type":
            del taken["kind"]  # it is read line by line, since some types may be ours
        if self.is_table and "type" in self.names and "type" not in given.values():
            taken["kind" if self._lacks("kind") else "game_type"] = "type"
        taken = {ours: theirs for ours, theirs in (taken | self._position()).items() if theirs}
        self.paths |= taken
        if taken:
            said = ", ".join(
                f'"{as_name(theirs)}" as {"seconds" if ours == "time" else ours}'
                for ours, theirs in taken.items()
            )
            flag = f"--field {next(iter(taken))}=NAME"
            self.notes.append(f"Reading {said}. To change that, add a flag such as {flag}.")

    @property
    def may_have_a_clock(self) -> bool:
        """Whether a clock would be taken, if no tick, wait or hello were to come."""
        return not self.has_clock and any(map(self._fitting, CLOCKS))

    def ask_for(self, ours: str, cause: str) -> str:
        names = ", ".join(map(as_name, list(self.names)[:_MOST_LISTED]))
        more = " and more" if len(self.names) > _MOST_LISTED else ""
        seconds = ", or --field time=NAME for seconds" if ours == "tick" else ""
        return f"{cause}. The names are {names}{more}. Add --field {ours}=NAME{seconds}."

    def apply(self, message: Message) -> Message:
        """Rewrite a line in place, and return it."""
        kind = None if self.is_table else message.get("type")
        paths = self.paths
        if kind in NOT_ACTORS:
            paths = {ours: paths[ours] for ours in ("id", *CLOCKS) if ours in paths}
            for actor in _listed_actors(message):
                self.apply(actor)
        found = {ours: value_at(message, path) for ours, path in paths.items()}
        found = {ours: value for ours, value in found.items() if value is not _ABSENT}
        for ours in found:
            _remove(message, paths[ours])
        if self.drops_episode:
            found.pop("episode", None)
        if "time" in paths:
            if kind == "hello":
                message["tick_seconds"] = self.seconds.tick_seconds
            if (time := found.pop("time", None)) is not None:
                moment = nanoseconds(time)
                found["tick"] = time if moment is None else self.seconds.tick(moment)
        for ours in found.keys() & message.keys():
            message[f"game_{ours}"] = message[ours]
        message.update(found)
        return message

    def _has(self, message: Message, ours: str) -> bool:
        if ours in self.options.fields:
            return value_at(message, self.options.fields[ours]) is not _ABSENT
        return any(is_usual(name, ours) for name in message)

    def _lacks(self, ours: str) -> bool:
        return ours not in self.options.fields and (ours == "time" or ours not in self.names)

    def _fitting(self, ours: str) -> list[str]:
        given = self.options.fields.values()
        return [name for name in self.names if is_usual(name, ours) and name not in given]

    def _only(self, ours: str) -> str:
        if not self._lacks(ours):
            return ""
        fitting = self._fitting(ours)
        if len(fitting) > 1:
            either = " or ".join(f'"{as_name(name)}"' for name in fitting)
            self.question = self.question or self.ask_for(ours, f"The {ours} could be {either}")
        elif ours == "id" and not (fitting or self._has_types) and self.names.keys() - {"tick"}:
            self.question = self.ask_for(ours, 'Each actor needs an "id"')
        return fitting[0] if len(fitting) == 1 else ""

    def _position(self) -> dict[str, str]:
        if not (self._lacks("x") and self._lacks("y")):
            return {}
        places: dict[str, dict[str, str]] = {}
        for name in self.names:
            if match := _AXIS.fullmatch(_plain(name[: limits.NAME_CHARACTERS])):
                axis = "xyz"["xyz012".index(match[2] or match[4]) % 3]
                if axis != "z" or self._lacks("z"):
                    places.setdefault(match[1] or "", {})[axis] = name
        whole = [place for place in places.values() if "x" in place and "y" in place]
        if len(whole) > 1:
            either = " or ".join(f'"{as_name(place["x"])}"' for place in whole)
            flags = "--field x=NAME --field y=NAME"
            self.notes.append(f"There is no map, since x could be {either}. Add {flags}.")
        return whole[0] if len(whole) == 1 else {}


def value_at(value: Any, path: str, missing: Any = _ABSENT) -> Any:
    """Follow a dotted path through objects and lists. Everything under a null is null."""
    if type(value) is dict and path in value:
        return value[path]
    for part in path.split("."):
        value = _as_vector(value)
        if type(value) is dict and part in value:
            value = value[part]
        elif type(value) is list and part in ("0", "1", "2")[: len(value)]:
            value = value[int(part)]
        elif value is not None:
            return missing
    return value


def _as_vector(value: Any) -> Any:
    """Text such as NumPy's `[1. 2.]` or Unreal's `X=1 Y=2 Z=3` is a list. The rest is as it was."""
    match = type(value) is str and _VECTOR.fullmatch(value[: limits.NAME_CHARACTERS])
    return [float(number) for number in match.groups() if number] if match else value


def _remove(message: Message, path: str) -> None:
    """Remove what that path leads to, with the list that it is in, and any object left empty."""
    first, _, rest = (path, "", "") if path in message else path.partition(".")
    inner = message.get(first)
    if rest and type(inner) is dict:
        _remove(inner, rest)
    if not (rest and inner and (type(inner) is dict or len(_as_vector(inner)) > 3)):
        message.pop(first, None)


def _paths_in(fields: Message, depth: int) -> Iterator[str]:
    for name, value in fields.items():
        if type(value) is str and re.fullmatch(_PLACE, _plain(name[: limits.NAME_CHARACTERS])):
            value = _as_vector(value)
        if type(value) is dict and depth > 1:
            yield from (f"{name}.{path}" for path in _paths_in(value, depth - 1))
        elif type(value) is list and len(value) in (2, 3) and type(value[0]) in (int, float):
            yield from (f"{name}.{index}" for index in range(len(value)))
        else:
            yield name


def _listed_actors(message: Message) -> list[Message]:
    listed = message.get("actors") if message.get("type") == "tick" else None
    return [actor for actor in listed if type(actor) is dict] if type(listed) is list else []
