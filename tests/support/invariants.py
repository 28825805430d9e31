"""What must hold after every tick of every run.

A checker looks at a `Moment` and yields what is wrong with it. It reads only frames and events,
as the journal does.
"""

from collections import Counter
from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

from mmos_tui.model.change import Change
from mmos_tui.model.entities import Adventurer, Listing
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.model.step import Step
from mmos_tui.model.ticks import TICK_SECONDS, to_ticks
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.world import World


def snapshot(frame):
    return Frame(frame.tick, {key: copy(entity) for key, entity in frame.entities.items()})


@dataclass
class Moment:
    """One tick, or one command, with the frames on either side of it."""

    world: World
    before: Frame
    after: Frame
    step: Step
    # What the events so far add up to.
    purses: Counter = field(default_factory=Counter)
    open_intents: dict = field(default_factory=dict)
    decided_at: dict = field(default_factory=dict)
    free_since: dict = field(default_factory=dict)

    def events(self, kind):
        return [event for event in self.step.events if event.kind == kind]

    def pairs(self):
        """Each actor that changed, as it was (or None) and as it is."""
        now = (self.after.actor(key) for key in sorted(self.step.changed))
        return [(self.before.actor(actor.id), actor) for actor in now if actor]


def _tiles_along(points):
    tiles = [(int(points[0][0]), int(points[0][1]))]
    for (x1, y1), (x2, y2) in pairwise(points):
        samples = 1 + int(distance((x1, y1), (x2, y2)) * 7)
        for share in (n / samples for n in range(1, samples)):
            tiles.append((int(x1 + (x2 - x1) * share), int(y1 + (y2 - y1) * share)))
        tiles.append((int(x2), int(y2)))
    return tiles


def nobody_walks_on_water(moment):
    terrain = moment.world.land.terrain
    for was, actor in moment.pairs():
        if was and was.walk == actor.walk:
            continue
        if actor.state == "sailing":
            if any(terrain[y, x] != Ground.WATER for x, y in _tiles_along(actor.walk.points[1:-1])):
                yield f"the boat of {actor.id} crosses land: {actor.walk}"
            continue
        tiles = _tiles_along(actor.walk.points)
        if any(terrain[y, x] < Ground.GRASS for x, y in tiles):
            yield f"{actor.id} walks on water or rock: {actor.walk}"
        for (x1, y1), (x2, y2) in pairwise(tiles):
            if x1 != x2 and y1 != y2 and max(terrain[y1, x2], terrain[y2, x1]) < Ground.GRASS:
                yield f"{actor.id} cuts a corner: {actor.walk}"


def nobody_outruns_their_speed(moment):
    tick, rules = moment.after.tick, moment.world.rules
    if tick == moment.before.tick:
        return  # a command may teleport
    revived = {event.actor for event in moment.events("revive")}
    for was in moment.before.actors():
        actor = moment.after.actor(was.id)
        if not actor or actor.id in revived or (was.walk is actor.walk and was.walk.end < tick):
            continue
        if "sailing" in (was.state, actor.state):
            speed = max(actor.speed, rules.boat_speed, was.walk.tiles_per_tick / TICK_SECONDS)
        elif isinstance(actor, Adventurer):
            speed = actor.speed
        else:
            kite_speed = moment.world.spec.mobs[actor.species].kite_speed
            speed = actor.speed * max(1, kite_speed, rules.stroll_speed)
        moved = distance(was.walk.at(tick - 1), actor.walk.at(tick))
        if moved > speed * TICK_SECONDS + 1e-6:
            yield f"{actor.id} moved {moved:.3f} tiles in a tick, at {speed} tiles a second"


def health_stays_in_bounds(moment):
    for _, actor in moment.pairs():
        # A ramp is monotonic, so its two ends bound it.
        for hp in (actor.hp.at(moment.after.tick), actor.hp.at(10**12)):
            if not 0 <= hp <= actor.max_hp or (hp == 0) != (actor.state == "dead"):
                yield f"{actor.id} is {actor.state} with {hp} of {actor.max_hp} health"


def gold_is_conserved(moment):
    for event in moment.events("gold"):
        moment.purses[event.actor] += event.amount
    if sum(event.amount for event in moment.events("gold") if event.reason == "auction"):
        yield "the two sides of an auction do not cancel"
    for key in moment.step.changed:
        me = moment.after.entities.get(key)
        gold = me.gold if isinstance(me, Adventurer) and me.state != "joining" else 0
        if gold != moment.purses[key] or gold < 0:
            yield f"{key} has {gold} gold, and its events add up to {moment.purses[key]}"


def _holdings(entity):
    if isinstance(entity, Adventurer) and entity.state != "joining":
        return [item for item in (*entity.bag, entity.weapon, entity.armour) if item]
    return [entity.item] if isinstance(entity, Listing) else []


def items_are_conserved(moment):
    gained = Counter()
    for key in moment.step.changed:
        gained.update(_holdings(moment.after.entities.get(key)))
        gained.subtract(_holdings(moment.before.entities.get(key)))
    for event in moment.events("item"):
        gained[event.item] -= event.count
    for item, count in gained.items():
        if count:
            yield f"{count:+} {item} without an event"


def every_stack_ends(moment):
    tick, cooldown = moment.after.tick, to_ticks(moment.world.rules.decision_cooldown)
    for event in moment.events("decision"):
        moment.free_since.pop(event.actor, None)
    for me in moment.after.adventurers():
        if bool(me.goals) != bool(me.intent) or (me.goals and me.state in ("dead", "offline")):
            yield f"{me.id} is {me.state}, with intent {me.intent} and {len(me.goals)} goals"
        elif me.goals:
            if tick > me.goals[0].started + me.goals[0].timeout_ticks + 1:
                yield f"a goal of {me.id} has outlived its timeout: {me.goals[0]}"
        elif me.state != "online":
            moment.free_since.pop(me.id, None)
            if tick > me.until + 1 and me.state != "joining":
                yield f"{me.id} is still {me.state}"
        elif tick - moment.free_since.setdefault(me.id, tick) > cooldown:
            yield f"{me.id} is free, and does not decide"


def no_decision_falls_inside_an_intent(moment):
    cooldown = to_ticks(moment.world.rules.decision_cooldown)
    for event in moment.step.events:
        if event.kind == "decision":
            if event.actor in moment.open_intents:
                yield f"{event.actor} decided during {moment.open_intents[event.actor]}"
            since = event.tick - moment.decided_at.get(event.actor, -cooldown)
            if since < cooldown and not event.interrupted:
                yield f"{event.actor} decided twice within the cooldown"
            moment.open_intents[event.actor] = event.intent
            moment.decided_at[event.actor] = event.tick
        elif event.kind == "intent_end" and moment.open_intents.pop(event.actor, 0) != event.intent:
            yield f"{event.actor} ended {event.intent}, which it had not begun"


def every_change_is_named(moment):
    before, after = moment.before.entities, moment.after.entities
    for key in (before.keys() | after.keys()) - moment.step.changed:
        if before.get(key) != after.get(key):
            yield f"{key} changed, and the step does not say so"


CHECKERS = (
    nobody_walks_on_water,
    nobody_outruns_their_speed,
    health_stays_in_bounds,
    gold_is_conserved,
    items_are_conserved,
    every_stack_ends,
    no_decision_falls_inside_an_intent,
    every_change_is_named,
)


class CheckedEngine:
    """Steps a new engine, and fails with `label` as soon as an invariant breaks."""

    def __init__(self, engine, label):
        self.engine, self.label = engine, label
        first = snapshot(engine.frame)
        self.moment = Moment(engine.state.world, first, first, Step(0, [], set()))

    def step(self):
        return self._check(self.engine.step())

    def command(self, text):
        return self._check(self.engine.command(Change.read(text)))

    def _check(self, step):
        moment = self.moment
        moment.world, moment.step = self.engine.state.world, step
        moment.before, moment.after = moment.after, snapshot(self.engine.frame)
        problems = [problem for checker in CHECKERS for problem in checker(moment)]
        assert not problems, f"{self.label}, tick {step.tick}: {'; '.join(problems)}"
        return step
