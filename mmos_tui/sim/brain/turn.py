"""Everything that a branch can ask and do in one decision. Part of the public API."""

from __future__ import annotations

from math import floor
from typing import get_args

from mmos_tui.model.entities import Actor, Adventurer, Scalar
from mmos_tui.model.evidence import Candidate
from mmos_tui.model.motion import TOLERANCE, Point, distance, path_length
from mmos_tui.model.ticks import to_seconds, to_ticks
from mmos_tui.sim import dice
from mmos_tui.sim.brain.errands import Errand, Errands
from mmos_tui.sim.brain.intents import Intent, attack, idle, move_to
from mmos_tui.sim.brain.trace_builder import TraceBuilder
from mmos_tui.sim.brain.views import Me, Seen, view_of, view_of_me
from mmos_tui.sim.goals.journeys import crossing, interact, way_to_inn
from mmos_tui.sim.grid import Grid
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Place, PlaceKind
from mmos_tui.world.rules import Rules
from mmos_tui.world.spec import ZoneSpec

_ANYWHERE = 100_000.0  # tiles, so that a branch may look within an infinite distance


class Turn:
    """One adventurer's decision. Nothing here changes the world: a branch returns an intent."""

    def __init__(self, state: State, adventurer: Adventurer) -> None:
        self._state, self._adventurer = state, adventurer
        self._trace = TraceBuilder()
        self._fixed_rolls = dict(adventurer.fixed_rolls)
        self._rolled: set[str] = set()
        self.me: Me = view_of_me(state, adventurer)
        self.rules: Rules = state.rules
        self.tick: int = state.tick + 1
        self.seconds: float = to_seconds(self.tick)
        self.memory: dict[str, Scalar] = dict(adventurer.memory)
        self._island = state.land.ground.region(self.me.at)
        self._errands: list[Errand] | None = None

    # Looking

    def mobs(self, within: float | None = None) -> list[Seen]:
        """The living mobs within detection range, or that many tiles, nearest first."""
        return self._look(self._state.mob_grid, within)

    def adventurers(self, within: float | None = None) -> list[Seen]:
        """The other adventurers within detection range, or that many tiles, nearest first."""
        return self._look(self._state.adventurer_grid, within)

    def attacker(self) -> Seen | None:
        """The last adventurer to land a hit, if that was recent and it is still about."""
        state, me = self._state, self._adventurer
        enemy = state.actor(me.attacker)
        if not (enemy and enemy.present):
            return None
        if self.tick - me.attacked_at > to_ticks(self.rules.retaliation_time):
            return None
        at = enemy.walk.at(state.tick)
        return view_of(state, me, enemy, at, distance(self.me.at, at), self._island)

    def places(self, kind: PlaceKind) -> list[Place]:
        """This island's inns, vendors, auctions, trainers or docks, nearest first."""
        if kind not in get_args(PlaceKind):
            raise ValueError(f"a place is one of {', '.join(get_args(PlaceKind))}, not {kind!r}")
        return sorted(self._state.land.find(kind, self._island), key=self.distance)

    def ports(self, dock: Place) -> list[Place]:
        """Where a dock's boat can sail: the nearest dock of each other island."""
        return list(self._state.lookups.ports(dock))

    def errands(self) -> list[Errand]:
        """All five errands, open or closed; none if the rule `errands` is off."""
        if self._errands is None and self.rules.errands:
            self._errands = Errands(self._state, self._adventurer).review()
        return list(self._errands or ())

    def distance(self, thing: Seen | Place | Point) -> float:
        """Tiles in a straight line."""
        return distance(self.me.at, _position(thing))

    def walking_distance(self, thing: Seen | Place | Point) -> float | None:
        """Tiles on foot, or None if there is no way."""
        route = self._state.land.ground.route(self.me.at, _position(thing))
        return None if route is None else path_length(route)

    def zone_of(self, thing: Seen | Place | Point) -> str | None:
        zone = self._zone_at(_position(thing))
        return zone.name if zone else None

    def on_pvp_ground(self, thing: Seen | Place | Point) -> bool:
        zone = self._zone_at(_position(thing))
        return zone is not None and zone.pvp

    # Dice

    def roll(self, purpose: str) -> float:
        """From 0 up to 1. Within a decision, one purpose always gives the same number."""
        rolled = self._roll(purpose)
        self._trace.inputs[f"{purpose} roll"] = rolled
        return rolled

    def chance(self, purpose: str, chance: float) -> bool:
        """Roll against a chance, and show both in the log."""
        if not 0 <= chance <= 1:
            raise ValueError(f"the chance of {purpose!r} is {chance}, and must be from 0 to 1")
        rolled = self._roll(purpose)
        self._trace.roll = str(purpose), rolled, float(chance)
        # Rounded down, so that a roll just under its threshold never reads as equal to it.
        self.because(f"rolled {floor(rolled * 100 + 1e-9) / 100:.2f}, needs < {chance:.3g}")
        return rolled < chance

    # Evidence

    def because(self, reason: str, /, **inputs: Scalar) -> None:
        """Say why the branch does or does not apply, with the values behind that."""
        self._trace.reasons.append(str(reason))
        if inputs:
            self._trace.inputs.update(inputs)

    def consider(
        self,
        thing: Seen | Place | Point | Errand,
        weight: float | None = None,
        rejected: str | None = None,
    ) -> None:
        """List a candidate in the inspector and light it on the map."""
        weight = None if weight is None else round(float(weight), 2)
        rejected = None if rejected is None else str(rejected)
        if isinstance(thing, Seen):
            found = Candidate(
                thing.name, thing.id, None, round(thing.distance, 1), weight, rejected
            )
        elif isinstance(thing, Place):
            gap = round(self.distance(thing), 1)
            found = Candidate(thing.name, None, thing.at, gap, weight, rejected)
        elif isinstance(thing, tuple):
            goal = move_to(thing)
            gap = round(self.distance(thing), 1)
            found = Candidate(goal.label, None, goal.to, gap, weight, rejected)
        else:
            found = Candidate(thing.name, None, None, None, weight, rejected)
        self._trace.candidates.append(found)

    # Ready-made intents

    def kill(self, target: Seen) -> Intent:
        return Intent("kill", (move_to(target), attack(target)), target.name)

    def rest(self) -> Intent | None:
        """Recover at the nearest inn. None, with the reason given, if none can be reached."""
        return self._visit_inn("rest", self.rules.rest_time)

    def log_out(self) -> Intent | None:
        """End the session at the nearest inn. None, with the reason, if none can be reached."""
        return self._visit_inn("logout", self.rules.interact_time)

    def sail(self, dock: Place, port: Place) -> Intent:
        return Intent("exploreDock", crossing(dock, port), port.name)

    def wander(self) -> Intent:
        here, clear = self.me.at, self._state.land.ground.clear
        spot = dice.scatter(
            self.roll("wander"),
            here,
            self.rules.wander_radius,
            lambda to: to != here and clear(here, to),
        )
        pause = dice.between(self.roll("idle"), self.rules.idle_min, self.rules.idle_max)
        return Intent("wander", (move_to(spot), idle(pause)))

    def _zone_at(self, point: Point) -> ZoneSpec | None:
        land = self._state.land
        is_on_map = 0 <= point[0] < land.width and 0 <= point[1] < land.height
        return self._state.world.zone_at(point) if is_on_map else None

    def _visit_inn(self, action: str, seconds: float) -> Intent | None:
        way = way_to_inn(self._state.land, self.me.at)
        if way is None:
            self.because("no inn can be reached")
            return None
        inn, goals = way
        self.consider(inn)
        return Intent("visitSettlement", [*goals, interact(inn, action, seconds)], inn.name)

    def _roll(self, purpose: str) -> float:
        if purpose in self._fixed_rolls:
            self._rolled.add(purpose)
            return self._fixed_rolls[purpose]
        return dice.roll(self._state.seed, self.me.id, purpose, self._adventurer.decisions)

    def _look(self, grid: Grid, within: float | None) -> list[Seen]:
        state, me, here = self._state, self._adventurer, self.me.at
        radius = (me.detection if within is None else min(within, _ANYWHERE)) + TOLERANCE
        found = []
        for actor_id in grid.around(here, radius):
            actor: Actor = state.entities[actor_id]  # type: ignore[assignment]
            at = actor.walk.at(state.tick)
            if (gap := distance(here, at)) <= radius and actor is not me:
                found.append((gap, actor_id, actor, at))
        found.sort()
        return [view_of(state, me, actor, at, gap, self._island) for gap, _, actor, at in found]


def _position(thing: Seen | Place | Point) -> Point:
    return thing.at if isinstance(thing, Seen | Place) else thing
