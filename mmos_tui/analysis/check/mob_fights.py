"""Notices a mob that spoils its own fight: it cannot be caught, never attacks, or only flees."""

from dataclasses import dataclass

from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.model.entities import Mob
from mmos_tui.model.events import Fight, KitePhase, Plan
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import TICKS_PER_SECOND, to_seconds, to_ticks
from mmos_tui.model.words import who
from mmos_tui.query.scanning import Scan
from mmos_tui.world.spec import MobSpec

UNCAUGHT_SECONDS = 8  # of backing away, with no blow from its pursuer and no budget running out
RETREAT_SECONDS = 5  # of backing away without attacking
IN_REACH_SECONDS = 4  # within reach without attacking
STANDING_SECONDS = 15  # out of reach without moving
FLEEING_SECONDS = 20
FLEEING_PAUSE_SECONDS = 4  # a shorter pause does not end a flight

_BUSY_PLANS = ("back_away", "flee", "act", "go_home")
_UNCAUGHT, _RETREAT = to_ticks(UNCAUGHT_SECONDS), to_ticks(RETREAT_SECONDS)
_IN_REACH, _STANDING = to_ticks(IN_REACH_SECONDS), to_ticks(STANDING_SECONDS)


@dataclass(slots=True)
class _Stopwatch:
    """Adds up the ticks spent on one thing since it was last reset."""

    ticks: int = 0
    first: int = 0
    last: int = 0

    def run(self, first: int, last: int) -> None:
        if not self.ticks:
            self.first = first
        self.ticks += last - first
        self.last = last


class _Fight:
    """What one mob has been doing in its present fight."""

    def __init__(self, tick: int, target: int, plan: str | None) -> None:
        self.target, self.plan, self.is_spent = target, plan, False
        self.branch: str | None = None
        self.counted = tick  # the stopwatches are right up to this tick
        self.idle_since = tick  # since then it has neither attacked nor been busy otherwise
        self.stood_until = tick  # the last tick up to which it is known not to have moved
        self.uncaught, self.retreated, self.fled = _Stopwatch(), _Stopwatch(), _Stopwatch()


class MobFights:
    """Times what each fighting mob does, from its events."""

    def __init__(self, scan: Scan, findings: Findings, first: int) -> None:
        self._scan, self._findings = scan, findings
        # Whom each adventurer last decided to go after.
        self.aims = {me.id: me.target for me in scan.frame(first).adventurers()}
        self._fights = {
            mob.id: _Fight(first, mob.target, mob.plan)
            for mob in scan.frame(first).mobs()
            if mob.target
        }

    def see_fight(self, event: Fight) -> None:
        if event.phase == "start":
            self._fights[event.actor] = _Fight(event.tick, event.target, None)
        elif fight := self._fights.pop(event.actor, None):
            self._judge(event.actor, fight, event.tick - 1)

    def see_plan(self, event: Plan) -> None:
        if fight := self._fights.get(event.actor):
            self._judge(event.actor, fight, event.tick)
            fight.plan, fight.branch = event.plan, event.mob_branch

    def see_kite(self, event: KitePhase) -> None:
        fight = self._fights.get(event.actor)
        if fight and event.phase in ("exhausted", "recovered"):
            self._judge(event.actor, fight, event.tick)
            fight.is_spent, fight.uncaught.ticks = event.phase == "exhausted", 0

    def see_blow_by(self, mob: int, tick: int) -> None:
        if fight := self._fights.get(mob):
            if fight.plan != "attack":
                self._judge(mob, fight, tick)
            fight.idle_since, fight.retreated.ticks = tick, 0

    def see_blow_on(self, mob: int, tick: int) -> None:
        if fight := self._fights.get(mob):
            if fight.plan != "attack":
                self._judge(mob, fight, tick)
            fight.uncaught.ticks = 0

    def judge_all(self, tick: int) -> None:
        """A mob that does nothing makes no events, so call this every few seconds."""
        for mob, fight in self._fights.items():
            self._judge(mob, fight, tick)

    def _judge(self, mob: int, fight: _Fight, tick: int) -> None:
        since = fight.counted
        if tick <= since:
            return
        fight.counted = tick
        if fight.plan == "back_away":
            if self.aims.get(fight.target) == mob:
                fight.uncaught.run(since, tick)
            else:  # nobody is trying to catch it
                fight.uncaught.ticks = 0
            fight.retreated.run(since, tick)
            if fight.retreated.ticks >= _RETREAT:
                self._judge_retreat(mob, fight, tick)
            if fight.uncaught.ticks >= _UNCAUGHT:
                self._judge_kiting(mob, fight, tick)
        elif fight.plan == "flee":
            self._judge_flight(mob, fight, since, tick)
        if fight.plan in _BUSY_PLANS:
            fight.idle_since = tick
        elif tick - fight.idle_since >= _IN_REACH:
            self._judge_idleness(mob, fight, tick)

    def _judge_kiting(self, mob: int, fight: _Fight, tick: int) -> None:
        pursuer = self._scan.frame(tick).actor(fight.target)
        if pursuer is None or not (found := self._look_up(mob, tick)):
            return
        me, species = found
        budget = f"{species.kite_budget:g} s" if species.kite_budget else "unlimited"
        detail = (
            f"backed away for {to_seconds(fight.uncaught.ticks):g} s, and "
            f"{who(pursuer.name, pursuer.id)} landed no blow. Its kite budget is {budget}, and it "
            f"backs away at {me.speed * species.kite_speed:g} tiles a second against "
            f"{pursuer.speed:g}"
        )
        self._findings.note(Fault.UNCATCHABLE, mob, fight.uncaught.first, tick, detail)

    def _judge_retreat(self, mob: int, fight: _Fight, tick: int) -> None:
        found = self._look_up(mob, tick)
        # A slow attack needs time to come round, so allow for two of them.
        if found and to_seconds(fight.retreated.ticks) * found[1].attack_speed >= 2:
            gap = self._gap(mob, tick)
            detail = (
                f"backed away for {to_seconds(fight.retreated.ticks):g} s without attacking. "
                f"It was last {gap:.1f} tiles from its target, and its reach is {found[1].reach:g}"
            )
            self._findings.note(Fault.ONLY_RETREATS, mob, fight.retreated.first, tick, detail)

    def _judge_flight(self, mob: int, fight: _Fight, since: int, tick: int) -> None:
        fled = fight.fled
        if since - fled.last >= to_ticks(FLEEING_PAUSE_SECONDS):
            fled.ticks = 0
        fled.run(since, tick)
        if fled.ticks >= to_ticks(FLEEING_SECONDS) and (found := self._look_up(mob, tick)):
            allowed = found[1].retreat_budget
            detail = (
                f"fled for {to_seconds(fled.ticks):g} s without stopping to fight. "
                f"Its retreat budget is {f'{allowed:g} s' if allowed else 'unlimited'}"
            )
            self._findings.note(Fault.FLEES_FOR_EVER, mob, fled.first, tick, detail)

    def _judge_idleness(self, mob: int, fight: _Fight, tick: int) -> None:
        idle_ticks = tick - fight.idle_since
        seconds = range(tick, tick - _IN_REACH - 1, -TICKS_PER_SECOND)
        if self._is_in_reach(mob, fight, tick):
            if fight.plan == "attack" or not all(self._is_in_reach(mob, fight, t) for t in seconds):
                return
            where = "within reach of"
        elif idle_ticks >= _STANDING and not fight.is_spent and self._has_stood(mob, fight, tick):
            where = f"{self._gap(mob, tick):.1f} tiles from"
        else:
            return
        detail = (
            f"made no attack for {to_seconds(idle_ticks):g} s, and ended up {where} its target. "
            f"Its plan is {fight.plan}, chosen by the branch {fight.branch or fight.plan}"
        )
        self._findings.note(Fault.STANDS, mob, fight.idle_since, tick, detail)

    def _look_up(self, mob: int, tick: int) -> tuple[Mob, MobSpec] | None:
        """The mob and its settings, if it is fighting at that tick."""
        frame = self._scan.frame(tick)
        me, world = frame.actor(mob), self._scan.game.world(frame)
        if type(me) is Mob and me.target and world:
            return me, world.spec.mobs[me.species]
        return None

    def _gap(self, mob: int, tick: int) -> float:
        view = self._scan.view(tick, mob)
        return (view.gap_to_target if view else None) or 0.0

    def _is_in_reach(self, mob: int, fight: _Fight, tick: int) -> bool:
        found, frame = self._look_up(mob, tick), self._scan.frame(tick)
        target = frame.actor(fight.target)
        if found is None or target is None:
            return False
        # A mob chooses before it moves, and after its target has moved.
        here, there = found[0].walk.at(tick - 1), target.walk.at(tick)
        world = self._scan.game.world(frame) if distance(here, there) <= found[1].reach else None
        return world is not None and world.land.sight.clear(here, there)

    def _has_stood(self, mob: int, fight: _Fight, tick: int) -> bool:
        """Whether it could have moved lately, and has not."""
        found = self._look_up(mob, tick)
        if found is None or not found[0].speed:
            return False
        here = found[0].walk.at(tick)
        unchecked = range(tick, max(tick - _STANDING, fight.stood_until), -7)
        views = (self._scan.view(past, mob) for past in [*unchecked, unchecked.stop])
        if not all(view is not None and view.at == here for view in views):
            return False
        fight.stood_until = tick
        return True
