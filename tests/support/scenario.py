"""Turns a drawing into a running world.

Beside the terrain of a world file, a drawing may hold:

    @ &   an adventurer of the Tide faction, and one of Ember
    A     a second adventurer of Tide
    m o   a dummy, which neither moves nor hurts
    g     a melee mob that starts fights
    w     a caster
    I V   an inn, and a settlement with a vendor, an auction house and every trainer
    D     a dock
    *     an ore node

`marks` overrides the world file's entry for a mark. Every tick is checked against the invariants.
"""

import tomlkit

from mmos_tui.model.motion import distance
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import parse_world
from tests.support.invariants import CheckedEngine

_DRIVES = {"fight": 0.5, "explore": 0.5, "craft": 0.5, "trade": 0.5}
_ADVENTURER = {"speed_factor": 1, "gold": 0, **_DRIVES}
_LAIR = {"radius": 0, "respawn": 1000}
_TRADES = ["mining", "foraging", "smithing", "tailoring"]
_MARKS = {
    "@": ("adventurers", {**_ADVENTURER, "faction": "Tide"}),
    "A": ("adventurers", {**_ADVENTURER, "faction": "Tide"}),
    "&": ("adventurers", {**_ADVENTURER, "faction": "Ember"}),
    "m": ("spawners", {**_LAIR, "mob": "dummy"}),
    "o": ("spawners", {**_LAIR, "mob": "dummy"}),
    "g": ("spawners", {**_LAIR, "mob": "brute"}),
    "w": ("spawners", {**_LAIR, "mob": "caster"}),
    "I": ("settlements", {"vendor": False}),
    "V": ("settlements", {"auction": True, "trainers": _TRADES}),
    "D": ("docks", {}),
    "*": ("nodes", {"profession": "mining"}),
}
_PLAIN = {"gold": 0, "gear_chance": 0, "damage": 1, "health": 1000}
_MOBS = {
    "dummy": {**_PLAIN, "health": 30, "damage": 0, "speed": 0},
    "brute": {**_PLAIN, "speed": 2, "aggro": 4, "reach": 1},
    "caster": {**_PLAIN, "style": "caster", "speed": 3, "aggro": 6, "reach": 7, "comfort": 3},
}
_QUIET = {"logout_chance": 0, "explore_chance": 0}

# Rules under which adventurers stay where they are put, and never pick a fight.
STILL = {"detection_range": 0, "wander_radius": 0}


def zone(name, left, right, **settings):
    """The columns from `left` up to `right`."""
    return {"name": name, "corners": [[left, 0], [right, 0], [right, 99], [left, 99]], **settings}


def draw_world(drawing, rules=None, marks=None, mobs=None, **tables):
    rows, data = drawing.split(), {}
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark in _MARKS:
                section, entry = _MARKS[mark]
                named = {"name": f"{mark}{x}"} if section in ("settlements", "docks") else {}
                entry = {"at": [x, y], **named, **entry, **(marks or {}).get(mark, {})}
                given = {key: value for key, value in entry.items() if value is not None}
                data.setdefault(section, []).append(given)
    data["map"] = {"text": "\n".join(rows).translate(dict.fromkeys(map(ord, _MARKS), "."))}
    data["rules"] = _QUIET | (rules or {})
    data["mobs"] = {name: mob | (mobs or {}).get(name, {}) for name, mob in _MOBS.items()}
    return parse_world(tomlkit.dumps(data | tables))


class Scene:
    def __init__(self, drawing, rules=None, *, seed=1, **settings):
        self.world = draw_world(drawing, rules, **settings)
        self.engine = Engine.start(self.world, seed)
        self._checked = CheckedEngine(self.engine, f"seed {seed}")
        self.events = []
        rows, self.ids = drawing.split(), {}
        for actor in self.engine.frame.actors():
            self.ids.setdefault(rows[int(actor.home[1])][int(actor.home[0])], actor.id)

    def __getitem__(self, mark):
        """The live actor that was drawn with that mark."""
        return self.engine.frame.entities[self.ids[mark]]

    @property
    def tick(self):
        return self.engine.frame.tick

    def at(self, mark):
        return self[mark].walk.at(self.tick)

    def hp(self, mark):
        return self[mark].hp.at(self.tick)

    def gap(self, one, other):
        return distance(self.at(one), self.at(other))

    def run(self, ticks=1):
        for _ in range(ticks):
            self.events += self._checked.step().events
        return self

    def command(self, text):
        """Marks in the command stand for their actors' ids."""
        words = [str(self.ids.get(word, word)) for word in text.split()]
        self.events += self._checked.command(" ".join(words)).events
        return self

    def all(self, kind, actor=None, since=0, **fields):
        """The events so far of that kind, of the actor with that mark, and with those fields."""
        if actor:
            fields["actor"] = self.ids[actor]
        return [
            event
            for event in self.events[since:]
            if event.kind == kind and all(getattr(event, k) == v for k, v in fields.items())
        ]

    def until(self, kind, actor=None, within=1500, **fields):
        """Run to the next such event, and return it."""
        for _ in range(within):
            since = len(self.events)
            if found := self.run().all(kind, actor, since, **fields):
                return found[0]
        raise AssertionError(f"no {kind} {fields} of {actor} within {within} ticks")

    def decision(self, mark="@", **rolls):
        """Run to that adventurer's next decision, with those rolls fixed."""
        for purpose, value in rolls.items():
            self.command(f"roll {mark} {purpose} {value}")
        return self.until("decision", mark)


def tried(decision, branch):
    """The evidence that one branch gave."""
    return next(check for check in decision.trace if check.branch == branch)


def rejections(decision, branch):
    return [candidate.rejected for candidate in tried(decision, branch).candidates]
