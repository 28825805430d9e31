"""Makes a past decision again with the right version of the brain, for `:why-not` and `:pdb`."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from mmos_tui.history.format.schema import StoredBrain
from mmos_tui.history.frames import FrameReader, LazyFrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.code import DecisionCode, SourceText
from mmos_tui.model.entities import Adventurer, Entity, Mob, Setup
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check, Remade
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import TICK_SECONDS
from mmos_tui.query.ladder import Rung
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.branch_list import Named
from mmos_tui.sim.brain.calling import BrainError, Branch, is_built_in
from mmos_tui.sim.brain.deciding import interrupts_due
from mmos_tui.sim.brain.rerun import Rerun
from mmos_tui.sim.mobs.aggro import hooks_due
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sources.live.brains import LoadedBrains, UserBrain, call_watched
from mmos_tui.sources.live.own_modules import SourceFile
from mmos_tui.sources.live.pdb import debug_branch
from mmos_tui.sources.live.runner import fault_of, needs_brain
from mmos_tui.sources.live.tracing import Tracer, error_words
from mmos_tui.world.settings import tuned

_WINDOW_TICKS = 50  # frames are read forwards, so a search backwards takes this many at a time
_SLACK_TILES = 1.0


class Reruns:
    """Prepares past decisions of one journal, each with the version of the brain that made it."""

    def __init__(self, journal: Journal, brains: LoadedBrains) -> None:
        self._journal, self._brains = journal, brains
        self._spec_under = lru_cache(4)(lambda changes: tuned(journal.world, changes).spec)

    @property
    def loaded(self) -> StoredBrain | None:
        return self._brains.newest.stored if self._brains.newest else None

    def branch_names(self, of_mobs: bool) -> list[str]:
        brain, mob_brain = _both(self._brains.newest)
        if of_mobs:
            return [*mob_brain.names, *mob_brain.hooks]
        return [*brain.names, *brain.interrupts]

    def triggered_names(self, of_mobs: bool) -> set[str]:
        users = self._brains.versions.values()
        return {n for u in users for n in (u.mob_brain.hooks if of_mobs else u.brain.interrupts)}

    def branches_of(self, timeline: Timeline, actor: int, tick: int) -> list[str]:
        setup, me = _entity_before(timeline, 0, tick), _entity_before(timeline, actor, tick)
        if type(setup) is not Setup or (setup.brain and setup.brain not in self._brains.versions):
            return []
        (brain, mob_brain), spec = _both(self._version(setup)), self._spec_under(setup.changes)
        named: list[Named] = []
        if type(me) is Mob:
            named = mob_brain._branches_of(me, spec.mobs[me.species])
        elif type(me) is Adventurer:
            named = (
                interrupts_due(brain, me, tick) if me.goals else brain._branches_under(spec.rules)
            )
        return [name for name, _ in named]

    def hook_run(
        self, timeline: Timeline, mob: int, tick: int, hook: str
    ) -> "tuple[int, LiveRerun] | None":
        for candidate in self._possible_hook_ticks(timeline, mob, tick, hook):
            with suppress(InputError):  # it was attacked before its turn came
                rerun = self.rerun(timeline, mob, candidate, of_hooks=True)
                if hook in rerun.names or (rerun.names and not hook):
                    return candidate, rerun
        return None

    def brain_at(self, timeline: Timeline, tick: int) -> str | None:
        return timeline.frame(timeline.nearest(tick - 1), FrameReader()).setup.brain

    def rerun(
        self,
        timeline: Timeline,
        actor: int,
        tick: int,
        loaded: bool = False,
        of_hooks: bool = False,
    ) -> "LiveRerun":
        if not timeline.block_at(tick - 1):
            raise InputError("The frame before that decision is not kept.")
        frame = timeline.frame(tick - 1, FrameReader())
        user = (self._brains.newest if loaded else None) or self._version(frame.setup)
        return LiveRerun(self._journal, frame, actor, user and user.afresh(), of_hooks)

    def _version(self, setup: Setup) -> UserBrain | None:
        """The user's brain that is in force. Raises InputError if it is not loaded."""
        if setup.brain and setup.brain not in self._brains.versions:
            hint = " It must be the version that made it." if self._brains.newest else ""
            raise InputError(needs_brain(self._journal, setup.brain) + hint)
        return self._brains.versions.get(setup.brain or "")

    def _possible_hook_ticks(
        self, timeline: Timeline, mob: int, last: int, hook: str
    ) -> Iterator[int]:
        """Newest first. Only running a tick again shows whether the mob noticed anybody on it."""
        reader = FrameReader()
        while last > timeline.oldest and (me := _entity_before(timeline, mob, last)):
            assert type(me) is Mob
            _, brain = _both(self._version(timeline.frame(last - 1, reader).setup))
            if not any(brain._named(name, me) for name in brain.hooks if hook in ("", name)):
                return
            kept = filter(timeline.block_at, range(max(0, last - _WINDOW_TICKS), last))
            frames = (timeline.frame(tick, reader) for tick in kept)
            yield from reversed([f.tick + 1 for f in frames if self._may_run(f, mob, hook)])
            last -= _WINDOW_TICKS

    def _may_run(self, before: Frame, mob: int, hook: str) -> bool:
        me, tick = before.actor(mob), before.tick
        if type(me) is not Mob or me.state != "calm":
            return False
        _, brain = _both(self._brains.versions.get(before.setup.brain or ""))
        if any(hook in ("", name) for name, _ in hooks_due(brain, me, tick + 1, None)):
            return True
        aggro, here = (
            self._spec_under(before.setup.changes).mobs[me.species].aggro,
            me.walk.at(tick),
        )
        return bool(aggro) and any(
            distance(here, other.walk.at(tick)) <= aggro + other.speed * TICK_SECONDS + _SLACK_TILES
            for other in before.adventurers()
        )


class LiveRerun:
    """The simulation's `Rerun`, with a user's branches under the watchdog."""

    def __init__(
        self, journal: Journal, frame: Frame, actor: int, user: UserBrain | None, of_hooks: bool
    ) -> None:
        self._frame, self._user = frame, user
        brain, mob_brain = _both(user)
        self._brain = mob_brain if type(frame.actor(actor)) is Mob else brain
        world, seed = journal.world, journal.seed
        try:
            self._rerun = Rerun(world, seed, frame, actor, brain, mob_brain, self._call, of_hooks)
        except BrainError as error:  # on the way to a mob's turn
            raise fault_of(error, frame, user) from error
        self.kind: str = self._rerun.kind
        self.names, self.all_names = self._rerun.names, self._rerun.all_names

    def _call(self, name: str, branch: Branch, turn: object) -> Any:
        with self._user.running() if self._user else nullcontext():
            return call_watched(name, branch, turn)

    def remake(self) -> Remade:
        try:
            return self._rerun.remake()
        except BrainError as error:
            raise fault_of(error, self._frame, self._user) from error

    def trace(self) -> DecisionCode:
        user = self._user
        files = (
            [SourceFile(str(user.path), user.source), *user.own_sources.values()] if user else []
        )
        tracer = Tracer(
            {f.path: SourceText(Path(f.path).name, f.text, f.path) for f in files}, self._call
        )
        try:
            self._rerun.call = tracer.call
            made = self._rerun.remake()
        except BrainError as error:
            made = None
            if tracer.steps:  # what a branch returns is checked after its last line
                last = tracer.steps[-1]
                last.error = last.error or error_words(error.__cause__ or error)
        finally:
            self._rerun.call = self._call
        return DecisionCode(tracer.steps, made, tuple(tracer.cut_short))

    def skipped(self, branch: str) -> str | None:
        return self._rerun.skipped(branch)

    def attempt(self, branch: str) -> Rung:
        try:
            chosen, check = self._rerun.attempt(branch)
        except BrainError as error:
            return Rung(Check(branch, False, repr(error.__cause__)), "would_raise")
        if branch not in self.names:
            return Rung(check, "skipped")
        return Rung(check, "would_apply" if chosen else "would_decline", chosen)

    def is_users(self, branch: str) -> bool:
        return not is_built_in(self._brain[branch])

    def debug(self, branch: str) -> str | None:
        if self._user:
            self._user.pin_source()
        with self._user.running() if self._user else nullcontext():
            return debug_branch(branch, lambda call: self._rerun.attempt(branch, call))


def _both(user: UserBrain | None) -> tuple[Brain, MobBrain]:
    return (user.brain, user.mob_brain) if user else (Brain(), MobBrain())


@lru_cache(maxsize=8)
def _entity_before(timeline: Timeline, entity: int, tick: int) -> Entity | None:
    """A panel asks on every frame, so no other entity is decoded."""
    block = timeline.block_at(tick - 1)
    return LazyFrameReader().read(block, tick - 1).entities.get(entity) if block else None
