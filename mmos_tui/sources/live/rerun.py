"""Makes a past decision again with the right version of the brain, for `:why-not` and `:pdb`."""

from collections.abc import Iterator
from contextlib import nullcontext
from types import CodeType, FunctionType
from typing import Any

from mmos_tui.debug.source import Attempt
from mmos_tui.game.builtin.names import BRANCHES_OF_INTENT
from mmos_tui.game.builtin.views import MobView
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Mob
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check, Remade
from mmos_tui.model.frame import Frame
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.calling import BrainError, Branch, is_built_in
from mmos_tui.sim.brain.rerun import Rerun
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sources.live.brains import LoadedBrains, UserBrain, call_watched
from mmos_tui.sources.live.pdb import debug_branch
from mmos_tui.sources.live.runner import fault_of, needs_brain

# For each built-in intent, the methods of `Turn` that give it.
_MAKERS = {
    "kill": {"kill"},
    "visitSettlement": {"rest", "log_out"},
    "exploreDock": {"sail"},
    "wander": {"wander"},
    "flee": {"flee"},
    **{name: {"errands"} for name, by in BRANCHES_OF_INTENT.items() if by == ("errand",)},
}


class Reruns:
    """Prepares past decisions of one journal, each with the version of the brain that made it."""

    def __init__(self, journal: Journal, brains: LoadedBrains) -> None:
        self._journal, self._brains = journal, brains

    @property
    def brain_name(self) -> str | None:
        newest = self._brains.newest
        return newest.stored.name if newest else None

    def branch_names(self, of_mobs: bool) -> list[str]:
        brain, mob_brain = _both(self._brains.newest)
        if of_mobs:
            return [*mob_brain.names, *mob_brain.hooks]
        return [*brain.names, *brain.interrupts]

    def is_tried_every_tick(self, actor: ActorView, branch: str) -> bool:
        brain, _ = _both(self._brains.newest)
        return isinstance(actor, MobView) or (
            branch not in brain.names
            and any(name == branch or _can_choose(brain[name], branch) for name in brain.interrupts)
        )

    def is_in_force(self, timeline: Timeline, tick: int) -> bool:
        newest, before = self._brains.newest, timeline.nearest(tick - 1)
        digest = timeline.frame(before, FrameReader()).setup.brain
        return digest == (newest.digest if newest else None)

    def rerun(self, timeline: Timeline, actor: int, tick: int, loaded: bool = False) -> "LiveRerun":
        if not timeline.block_at(tick - 1):
            raise InputError("The frame before that decision is not kept.")
        frame = timeline.frame(tick - 1, FrameReader())
        digest = frame.setup.brain
        user = self._brains.newest if loaded else self._brains.versions.get(digest or "")
        if digest and not user:
            hint = " It must be the version that made it." if self._brains.newest else ""
            raise InputError(needs_brain(self._journal, digest) + hint)
        return LiveRerun(self._journal, frame, actor, user and user.afresh())


class LiveRerun:
    """The simulation's `Rerun`, with a user's branches under the watchdog."""

    def __init__(self, journal: Journal, frame: Frame, actor: int, user: UserBrain | None) -> None:
        self._frame, self._user = frame, user
        brain, mob_brain = _both(user)
        self._is_mob = type(frame.actor(actor)) is Mob
        self._brain = mob_brain if self._is_mob else brain
        world, seed = journal.world, journal.seed
        try:
            self._rerun = Rerun(world, seed, frame, actor, brain, mob_brain, self._call)
        except BrainError as error:  # on the way to a mob's turn
            raise fault_of(error, frame, user) from error
        self.names, self.all_names = self._rerun.names, self._rerun.all_names

    def _call(self, name: str, branch: Branch, turn: object) -> Any:
        with self._user.running() if self._user else nullcontext():
            return call_watched(name, branch, turn)

    def remake(self) -> Remade:
        try:
            return self._rerun.remake()
        except BrainError as error:
            raise fault_of(error, self._frame, self._user) from error

    def skipped(self, branch: str) -> str | None:
        return self._rerun.skipped(branch)

    def attempt(self, branch: str) -> Attempt:
        try:
            chosen, check = self._rerun.attempt(branch)
        except BrainError as error:
            return Attempt(Check(branch, False, repr(error.__cause__)), has_raised=True)
        return Attempt(check, chosen)

    def is_users(self, branch: str) -> bool:
        return not is_built_in(self._brain[branch])

    def mentions(self, branch: str, choice: str) -> bool:
        if self._is_mob:  # each plan comes from the method of that name
            return any(choice in code.co_names for code in _code_behind(self._brain[branch]))
        return _can_choose(self._brain[branch], choice)

    def debug(self, branch: str) -> str | None:
        if self._user:
            self._user.pin_source()
        with self._user.running() if self._user else nullcontext():
            return debug_branch(branch, lambda call: self._rerun.attempt(branch, call))


def _both(user: UserBrain | None) -> tuple[Brain, MobBrain]:
    return (user.brain, user.mob_brain) if user else (Brain(), MobBrain())


def _can_choose(branch: Branch, intent: str) -> bool:
    """Whether an adventurer's branch names that intent, or calls a method that gives it."""
    if is_built_in(branch):
        return branch.__name__ in BRANCHES_OF_INTENT.get(intent, ())
    makers = _MAKERS.get(intent, set())
    return any(
        intent in code.co_consts or not makers.isdisjoint(code.co_names)
        for code in _code_behind(branch)
    )


def _code_behind(function: object) -> Iterator[CodeType]:
    """A function's code, with that of its inner functions and of those that it calls by name."""
    known = getattr(function, "__globals__", {})
    waiting, seen = [getattr(function, "__code__", None)], set()
    while waiting:
        code = waiting.pop()
        if isinstance(code, CodeType) and code not in seen:
            seen.add(code)
            yield code
            waiting += code.co_consts
            for called in map(known.get, code.co_names):
                if isinstance(called, FunctionType) and called.__globals__ is known:
                    waiting.append(called.__code__)
