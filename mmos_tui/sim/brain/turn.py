"""Everything that an adventurer's branch can ask and do. Part of the public API."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import get_args

from mmos_tui.model.entities import Adventurer
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.errands import Errand, Errands
from mmos_tui.sim.brain.escape import escape_spot
from mmos_tui.sim.brain.intents import Intent, attack, idle, move_to
from mmos_tui.sim.brain.trace_builder import Aim
from mmos_tui.sim.brain.values import as_number, as_point
from mmos_tui.sim.brain.vetting import vet_intent
from mmos_tui.sim.brain.views import Me, Seen, view_of_me
from mmos_tui.sim.goals.journeys import crossing, interact, way_to_inn
from mmos_tui.sim.goals.kind import is_attacking
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Place, PlaceKind

Threat = Seen | Place | Point


class Turn(BaseTurn):
    """One adventurer's decision, which sees the world as the last tick left it.

    Nothing here changes the world: a branch returns an intent.
    """

    _actor: Adventurer
    _errands: list[Errand] | None = None

    def __init__(self, state: State, adventurer: Adventurer) -> None:
        self.me: Me = view_of_me(state, adventurer)
        BaseTurn.__init__(self, state, adventurer, self.me.at, state.tick + 1)

    # Looking

    @property
    def intent(self) -> Intent | None:
        """The intent that is running, with the goals that it has left. Only interrupts see one."""
        me = self._actor
        return None if me.intent is None else Intent(me.intent, me.goals, me.goals[-1].label)

    def mobs(self, within: float | None = None) -> list[Seen]:
        """The living mobs within detection range, or that many tiles, nearest first."""
        return list(
            self._look(self._state.mob_grid, self.me.detection if within is None else within)
        )

    def adventurers(self, within: float | None = None) -> list[Seen]:
        """The other adventurers within detection range, or that many tiles, nearest first."""
        return list(self.each_adventurer(within))

    def each_adventurer(self, within: float | None = None) -> Iterator[Seen]:
        """The same, one at a time. In a crowd, a loop that stops early is much quicker."""
        return self._look(
            self._state.adventurer_grid, self.me.detection if within is None else within
        )

    def attacker(self) -> Seen | None:
        """The last adventurer to land a hit, if that was recent and it is still about."""
        me = self._actor
        if me.attacker is None or self.tick - me.attacked_at > to_ticks(
            self.rules.retaliation_time
        ):
            return None
        return self.actor(me.attacker)

    def attackers(self) -> list[Seen]:
        """Every mob and adventurer that is attacking this one, nearest first."""
        state, me = self._state, self._actor
        attacking = {me.attacker} if me.attacker and me.attacked_at == state.tick else set()
        for watcher_id in state.watchers.get(me.id, ()):
            watcher = state.entities[watcher_id]
            if type(watcher) is not Adventurer or is_attacking(watcher.goals):
                attacking.add(watcher_id)
        seen = filter(None, map(self.actor, attacking))
        return sorted(seen, key=lambda attacker: (attacker.distance, attacker.id))

    def places(self, kind: PlaceKind) -> list[Place]:
        """This island's inns, vendors, auctions, trainers or docks, nearest first."""
        if kind not in _PLACE_KINDS:
            raise ValueError(f"a place is one of {', '.join(_PLACE_KINDS)}, not {kind!r}")
        land, here = self._state.land, self._here
        places = land.find(kind, land.ground.region(here))
        return sorted(places, key=lambda place: distance(here, place.at))

    def ports(self, dock: Place) -> list[Place]:
        """Where a dock's boat can sail: the nearest dock of each other island."""
        farthest_first = reversed(self._state.land.ports.get(dock.at, []))
        nearest = {port.island: port for port in farthest_first}
        return [nearest[island] for island in sorted(nearest)]

    def errands(self) -> list[Errand]:
        """All five errands, open or closed; none if the rule `errands` is off."""
        if self._errands is None and self.rules.errands:
            self._errands = Errands(self._state, self._actor).review()
        return list(self._errands or ())

    def distance(self, thing: Seen | Place | Point) -> float:
        """Tiles in a straight line."""
        return distance(self._here, as_point(thing))

    # Ready-made intents

    def kill(self, target: Seen) -> Intent:
        return Intent("kill", (move_to(target), attack(target)), target.name)

    def flee(self, threat: Threat | Sequence[Threat], tiles: float = 24.0) -> Intent | None:
        """Run up to that many tiles from a threat, or from a list of them.

        Returns None, with the reason given, if there is no threat or no way to run.
        """
        threats = _as_list(threat)
        if not threats:
            self.because("nothing to flee from")
            return None
        tiles = as_number("the tiles to flee", tiles, 1, 200)
        spot = escape_spot(self._state.land.ground, self._here, list(map(as_point, threats)), tiles)
        if spot is None:
            self.because("cornered: no way leads further from the threat")
            return None
        name = getattr(threats[0], "name", "danger")
        return Intent("flee", [move_to(spot)], f"from {name}")

    def rest(self) -> Intent | None:
        """Recover at the nearest inn. None, with the reason given, if none can be reached."""
        return self._visit_inn("rest", self.rules.rest_time)

    def log_out(self) -> Intent | None:
        """End the session at the nearest inn. None, with the reason, if none can be reached."""
        return self._visit_inn("logout", self.rules.interact_time)

    def sail(self, dock: Place, port: Place) -> Intent:
        return Intent("exploreDock", crossing(dock, port), port.name)

    def wander(self) -> Intent:
        here, clear = self._here, self._state.land.ground.clear
        spot = dice.scatter(
            self.roll("wander"),
            here,
            self.rules.wander_radius,
            lambda to: to != here and clear(here, to),
        )
        pause = dice.between(self.roll("idle"), self.rules.idle_min, self.rules.idle_max)
        return Intent("wander", (move_to(spot), idle(pause)))

    def _visit_inn(self, action: str, seconds: float) -> Intent | None:
        way = way_to_inn(self._state.land, self._here)
        if way is None:
            self.because("no inn can be reached")
            return None
        inn, goals = way
        self.consider(inn)
        return Intent("visitSettlement", [*goals, interact(inn, action, seconds)], inn.name)

    def _vet(self, result: object) -> Intent:
        return vet_intent(self._state, self._actor, result)

    def _aim(self, result: Intent) -> Aim:
        return Aim(result.name, result.target, [g.to for g in result.goals if g.to])

    def _roll_number(self) -> str:
        me = self._actor
        if me.goals:
            return super()._roll_number()  # an interrupt is tried many times in one intent
        # A bare number is the key of the drives (0) and of the engine's rolls (the tick).
        return f"decision {me.decisions}"


_PLACE_KINDS = get_args(PlaceKind)


def _as_list(threat: object) -> list[object]:
    """One threat or several as a list. A pair of numbers is one position."""
    if threat is None:
        return []
    try:
        return [threat] if as_point(threat) else []
    except TypeError:
        if isinstance(threat, str) or not hasattr(threat, "__iter__"):
            raise
        return list(threat)
