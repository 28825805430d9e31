"""What the turns of adventurers and of mobs share: looking, dice, evidence and memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from math import floor, inf
from typing import Any

from numpy import ndarray

from mmos_tui.model.entities import Actor, Meter
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.motion import TOLERANCE, Point, distance, path_length
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.shape import MAX_POINTS, ShapeKind, with_shape
from mmos_tui.model.ticks import to_seconds
from mmos_tui.sim import dice
from mmos_tui.sim.brain.errands import Errand
from mmos_tui.sim.brain.intents import move_to
from mmos_tui.sim.brain.params import Params
from mmos_tui.sim.brain.trace_builder import Aim, TraceBuilder
from mmos_tui.sim.brain.values import as_name, as_number, as_point, as_text
from mmos_tui.sim.brain.views import Seen, views_of
from mmos_tui.sim.grid import Grid
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Place
from mmos_tui.world.params import in_force
from mmos_tui.world.rules import Rules
from mmos_tui.world.spec import ZoneSpec

MAX_GAUGES = 8

_ANYWHERE = 100_000.0  # tiles, so that a branch may look within an infinite distance
_HUNDREDTHS = [f"{number / 100:.2f}" for number in range(101)]
_LARGEST_GAUGE = 1e12


class BaseTurn:
    """One actor's chance to decide. Nothing here changes the world: a branch returns its choice.

    The members with an underscore are for the code that runs the branches.
    """

    _PARAM_TABLE = "brain"
    _trace: TraceBuilder  # of the branch that is running
    _gauges: tuple[Meter, ...]
    _fixed_rolls_used: frozenset[str] = frozenset()

    def __init__(self, state: State, actor: Actor, here: Point, tick: int) -> None:
        self._state, self._actor, self._here = state, actor, here
        self._gauges, self._shapes = actor.gauges, actor.shapes
        self.rules: Rules = state.rules
        self.tick = tick
        self.memory: dict[str, Scalar] = dict(actor.memory) if actor.memory else {}

    @property
    def seconds(self) -> float:
        """The time of this decision."""
        return to_seconds(self.tick)

    @cached_property
    def params(self) -> Params:
        """The brain's parameters: its defaults, with the overrides that are in force."""
        state, table = self._state, self._PARAM_TABLE
        return Params(**in_force(state.param_defaults[table], getattr(state.world.spec, table)))

    # Looking

    def actor(self, actor_id: int | None) -> Seen | None:
        """The actor with that id, however far away. None if it is dead, at sea or logged out."""
        actor = self._state.actor(actor_id)
        if actor is None or not (actor.present or actor.state == "returning"):
            return None
        return next(views_of(self._state, self._actor, self._here, [actor.id], inf), None)

    def walking_distance(self, thing: Seen | Place | Point) -> float | None:
        """Tiles on foot, or None if there is no way."""
        route = self._state.land.ground.route(self._here, as_point(thing))
        return None if route is None else path_length(route)

    def zone_of(self, thing: Seen | Place | Point) -> str | None:
        zone = self._zone_at(as_point(thing))
        return zone.name if zone else None

    def on_pvp_ground(self, thing: Seen | Place | Point) -> bool:
        zone = self._zone_at(as_point(thing))
        return zone is not None and zone.pvp

    # Dice

    def roll(self, purpose: str) -> float:
        """From 0 up to 1. Within a decision, one purpose always gives the same number."""
        rolled = self._roll(purpose)
        self._trace.inputs[f"{purpose} roll"] = rolled
        return rolled

    def chance(self, purpose: str, chance: float) -> bool:
        """Roll against a chance, and show both in the log."""
        if not (type(chance) is float and 0 <= chance <= 1):
            chance = as_number(f"the chance of {purpose!r}", chance, 0, 1)
        rolled = self._roll(purpose)
        if not (type(purpose) is str and purpose.isascii()):
            purpose = as_text(purpose)
        self._trace.roll = purpose, rolled, chance
        self.because(_roll_words(rolled, chance))
        return rolled < chance

    # Evidence

    def because(self, reason: str, /, **inputs: Scalar) -> None:
        """Say why the branch does or does not apply, with the values behind that."""
        if not (type(reason) is str and reason.isascii()):
            reason = as_text(reason)
        trace = self._trace
        trace.reason = f"{trace.reason}; {reason}" if trace.reason else reason
        trace.inputs |= inputs

    def consider(
        self,
        thing: Seen | Place | Point | Errand,
        weight: float | None = None,
        rejected: str | None = None,
    ) -> None:
        """List a candidate in the inspector and light it on the map."""
        if weight is not None:
            weight = _rounded_weight(float(weight))
        if rejected is not None and not (type(rejected) is str and rejected.isascii()):
            rejected = as_text(rejected)
        if type(thing) is Errand:
            found = Candidate(thing.name, None, None, None, weight, rejected)
        elif type(thing) is Seen:
            gap = round(thing.distance, 1)
            found = Candidate(thing.name, thing.id, None, gap, weight, rejected, False, thing.level)
        elif type(thing) is Place:
            gap = round(distance(self._here, thing.at), 1)
            found = Candidate(thing.name, None, thing.at, gap, weight, rejected)
        elif name := getattr(thing, "name", None):
            found = Candidate(as_text(name), None, None, None, weight, rejected)
        else:
            point = as_point(thing)
            gap, goal = round(distance(self._here, point), 1), move_to(point)
            found = Candidate(goal.label, None, goal.to, gap, weight, rejected)
        self._trace.candidates.append(found)

    def gauge(self, name: str, value: float | None, max: float = 1.0, phase: str = "") -> None:
        """Show a budget or a meter of your own, until it is set again. A value of None hides it."""
        name = as_name("a gauge's name", name)
        gauges = {gauge.name: gauge for gauge in self._gauges}
        if value is None:
            gauges.pop(name, None)
        else:
            gauges[name] = Meter(
                name,
                as_number(f"the gauge {name!r}", value, -_LARGEST_GAUGE, _LARGEST_GAUGE),
                as_number(f"the maximum of the gauge {name!r}", max, 0, _LARGEST_GAUGE),
                as_name("a gauge's phase", phase),
            )
        if len(gauges) > MAX_GAUGES:
            raise ValueError(f"an actor can show {MAX_GAUGES} gauges, and {name!r} is one more")
        self._gauges = tuple(gauges.values())

    def shape(
        self,
        name: str,
        kind: ShapeKind | None,
        *,
        radius: float | None = None,
        heading: float | None = None,
        angle: float | None = None,
        size: Point | None = None,
        points: Iterable[Seen | Place | Point] = (),
        at: Seen | Place | Point | None = None,
        color: str | None = None,
    ) -> None:
        """Draw an outline on the map, until it is set again. A kind of None removes it."""
        given = {
            "kind": kind,
            "radius": radius,
            "heading": heading,
            "angle": angle,
            "size": size.tolist() if isinstance(size, ndarray) else size,
            "points": [as_point(point) for point in islice(points, MAX_POINTS + 1)],
            "at": None if at is None else as_point(at),
            "color": color,
        }
        name = as_name("a shape's name", name)
        self._shapes = with_shape(self._shapes, name, None if kind is None else given)

    # What each kind of turn defines

    def _vet(self, result: object) -> Any:
        """Return what a user's branch chose in a form that is safe to carry out, or raise."""
        raise NotImplementedError

    def _aim(self, result: Any) -> Aim:
        raise NotImplementedError

    def _roll_number(self) -> str:
        """What sets this turn's rolls apart from the actor's other rolls."""
        return f"tick {self.tick}"

    # For the code that runs the branches

    def _close(self, trace: Iterable[TraceBuilder]) -> tuple[Check, ...]:
        return tuple([row.close(self._aim) for row in trace])

    def _save_to_actor(self) -> None:
        """Store in the actor what the branches left behind: memory, evidence and used-up rolls."""
        actor, used = self._actor, self._fixed_rolls_used
        shows_the_same = self._gauges == actor.gauges and self._shapes == actor.shapes
        if shows_the_same and not (self.memory or actor.memory or used):
            return
        memory = tuple(self.memory.items())
        # 1, 1.0 and True are equal, so two memories are compared as text.
        is_same = repr(memory) == repr(actor.memory)
        if used or not is_same or not shows_the_same:
            actor.memory, actor.gauges, actor.shapes = memory, self._gauges, self._shapes
            actor.fixed_rolls = tuple(fixed for fixed in actor.fixed_rolls if fixed[0] not in used)
            self._state.changed.add(actor.id)

    def _roll(self, purpose: str) -> float:
        for fixed_purpose, value in self._actor.fixed_rolls:
            if fixed_purpose == purpose:
                self._fixed_rolls_used |= {purpose}
                return value
        return dice.roll(self._state.seed, self._actor.id, purpose, self._roll_number())

    def _zone_at(self, point: Point) -> ZoneSpec | None:
        land = self._state.land
        is_on_map = 0 <= point[0] < land.width and 0 <= point[1] < land.height
        return self._state.world.zone_at(point) if is_on_map else None

    def _look(self, grid: Grid, within: float) -> Iterator[Seen]:
        if not (type(within) is float and within < _ANYWHERE):
            within = min(as_number("within", within, -inf, inf), _ANYWHERE)
        here, radius = self._here, max(within, -1.0) + TOLERANCE
        return views_of(self._state, self._actor, here, grid.around(here, radius), radius)


@lru_cache(1024)
def _rounded_weight(weight: float) -> float:
    """Cached, since `round` is slow and the weights of errands keep coming back."""
    return round(weight, 2)


def _roll_words(rolled: float, chance: float) -> str:
    """Both numbers are as short as they can be while they still compare as the real ones do."""
    if not chance:
        return "never: its chance is 0%"
    # Rounded down, so that a roll just under its threshold never reads as equal to it.
    hundredths, percent = floor(rolled * 100 + 1e-9), round(chance * 100)
    outcome = "came up" if rolled < chance else "missed"
    if 0 < percent < 100 and (hundredths < percent) == (rolled < chance):
        return f"{percent}% chance, and it {outcome} (rolled {_HUNDREDTHS[hundredths]})"
    return f"{chance * 100:.6g}% chance, and it {outcome} (rolled {rolled:.6g})"
