"""Hands each event of the built-in game to the detectors that need it."""

from mmos_tui.analysis.check.choices import Choices
from mmos_tui.analysis.check.cycles import MobCycles
from mmos_tui.analysis.check.failures import Failures
from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.analysis.check.flicker import FIGHT_FLICKER, PLAN_FLICKERS, Flicker
from mmos_tui.analysis.check.hints import Hints
from mmos_tui.analysis.check.mob_fights import MobFights
from mmos_tui.analysis.check.movers import BuiltInMovers
from mmos_tui.analysis.check.stillness import Stillness
from mmos_tui.model import events as e
from mmos_tui.query.fights.tracker import FightTracker
from mmos_tui.query.scanning import Handlers, Scan, combined

# An actor that causes one of these is getting somewhere, however its movement looks.
_PROGRESS = (e.Kill, e.Gold, e.Item, e.Rested, e.Profession, e.Auction, e.Logout, e.CommandEvent)


class BuiltInWatcher:
    """Every detector, for adventurers and mobs."""

    def __init__(self, scan: Scan, findings: Findings, hints: Hints, first: int) -> None:
        frame, times = scan.frame(first), scan.times
        self._hints = hints
        self._gained_at = {me.id: first for me in frame.adventurers()}  # has every adventurer
        self._movers = BuiltInMovers(frame)
        self._stillness = Stillness(scan, findings, self._movers, first)
        self._choices = Choices(scan, findings)
        self._plans = Flicker(findings, times, PLAN_FLICKERS)
        self._restarts = Flicker(findings, times, [FIGHT_FLICKER], Fault.RESTARTS)
        self._failures = Failures(findings)
        self._mob_cycles = MobCycles(scan, findings)
        self._mob_fights = MobFights(scan, findings, first)
        self._fights = FightTracker(times, first)
        own: Handlers = {
            **dict.fromkeys(_PROGRESS, self._on_progress),
            e.Login: self._on_login,
            e.Decision: self._on_decision,
            e.IntentEnd: self._failures.see_end,
            e.Sail: self._on_sail,
            e.Hit: self._on_hit,
            e.Heal: self._on_heal,
            e.Death: self._on_death,
            e.Fight: self._on_fight,
            e.Plan: self._on_plan,
            e.KitePhase: self._mob_fights.see_kite,
        }
        self.handlers = combined(self._fights.handlers, own)

    def look(self, tick: int) -> int:
        """Look at what no event shows, after that tick. Returns the next tick to look at."""
        self._mob_fights.judge_all(tick)
        return self._stillness.look(tick)

    def _on_progress(self, event: e.AnyEvent) -> None:
        if actor := event.actor:
            self._stillness.progress[actor] = event.tick
            if actor in self._gained_at:
                self._gained_at[actor] = event.tick
                self._choices.forgive(actor)
                self._failures.forgive(actor)

    def _on_login(self, event: e.Login) -> None:
        self._gained_at[event.actor] = event.tick
        self._movers.watched.add(event.actor)

    def _on_sail(self, event: e.Sail) -> None:
        self._on_progress(event)
        self._hints.see_sail(event)

    def _on_decision(self, event: e.Decision) -> None:
        self._failures.see_start(event)
        self._hints.see_decision(event)
        self._mob_fights.aims[event.actor] = event.target
        self._choices.see(event)

    def _on_hit(self, hit: e.Hit) -> None:
        actor, target, tick = hit.actor, hit.target, hit.tick
        self._stillness.progress[actor] = tick
        if actor in self._gained_at:
            self._failures.forgive(actor)
            self._choices.see_hit(hit)
        else:
            self._mob_fights.see_blow_by(actor, tick)
            self._mob_cycles.plans.pop(actor, None)
        if target not in self._gained_at:
            self._mob_fights.see_blow_on(target, tick)
            self._mob_cycles.plans.pop(target, None)

    def _on_heal(self, event: e.Heal) -> None:
        if event.amount:
            self._on_progress(event)
            self._mob_fights.see_blow_by(event.actor, event.tick)
            self._mob_cycles.plans.pop(event.actor, None)

    def _on_death(self, event: e.Death) -> None:
        if event.actor in self._gained_at:
            self._hints.see_adventurer_die(event, self._fights.attackers_at(event))
            self._choices.forgive(event.actor)
        else:
            self._mob_cycles.forget(event.actor)
            self._movers.watched.discard(event.actor)

    def _on_fight(self, event: e.Fight) -> None:
        mob = event.actor
        self._mob_fights.see_fight(event)
        if event.phase == "start":
            self._movers.watched.add(mob)
            self._mob_cycles.see_start(event, self._gained_at.get(event.target, 0))
            return
        started = self._mob_cycles.started.get(mob, event.tick)
        self._mob_cycles.see_end(event)
        self._plans.forgive(mob)
        if event.reason not in ("died", "target_gone", "removed", "switched"):
            self._restarts.see(mob, started, "starting a fight")
            self._restarts.see(mob, event.tick, "leaving it")
        else:
            self._restarts.forgive(mob)

    def _on_plan(self, event: e.Plan) -> None:
        self._mob_fights.see_plan(event)
        # Most fights have a single plan, so watching for switches begins with the second.
        if event.previous is not None or event.plan == "flee":
            self._plans.see(event.actor, event.tick, event.plan)
            self._mob_cycles.see_plan(event)
