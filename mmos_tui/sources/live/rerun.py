"""Makes a past decision again, for `:why-not` and `:pdb`."""

from collections.abc import Iterator
from types import CodeType, FunctionType

from mmos_tui.debug.source import Attempt
from mmos_tui.game.builtin.names import BRANCHES_OF_INTENT
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check
from mmos_tui.model.frame import Frame
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.branches import STANDARD
from mmos_tui.sim.brain.deciding import BrainError, Caller, try_branch
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.engine import Engine
from mmos_tui.sources.live.brains import LoadedBrains, UserBrain, call_watched
from mmos_tui.sources.live.pdb import debug_branch
from mmos_tui.sources.live.runner import needs_brain

# The methods of `Turn` that return a built-in intent.
_MAKERS = {
    "kill": {"kill"},
    "visitSettlement": {"rest", "log_out"},
    "exploreDock": {"sail"},
    "wander": {"wander"},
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
        if of_mobs:
            return []
        newest = self._brains.newest
        return (newest.brain if newest else Brain()).names

    def is_tried_every_tick(self, actor: ActorView, branch: str) -> bool:
        return False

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
        return LiveRerun(self._journal, frame, actor, user)


class LiveRerun:
    """One decision made again, on the frame before it. It changes nothing."""

    def __init__(self, journal: Journal, frame: Frame, actor: int, user: UserBrain | None) -> None:
        self._user, self._brain = user, user.brain if user else Brain()
        self._state = Engine.restore(journal.world, journal.seed, frame).state
        me = self._state.actor(actor)
        if type(me) is not Adventurer:
            raise InputError("That decision is on another timeline.")
        self._me = me
        self.names = [
            name
            for name in self._brain.names
            if name != "errand" or self._state.rules.errands or self.is_users(name)
        ]

        self.all_names = self._brain.names

    def trace(self) -> tuple[Check, ...]:
        return ()

    def skipped(self, branch: str) -> str | None:
        return None if branch in self.names else "the rule errands is off"

    def attempt(self, branch: str) -> Attempt:
        try:
            chosen, check = self._try(branch, call_watched)
        except BrainError as error:
            return Attempt(Check(branch, False, repr(error.__cause__)), has_raised=True)
        return Attempt(check, chosen.name if chosen else None)

    def is_users(self, branch: str) -> bool:
        return self._brain[branch] not in STANDARD

    def mentions(self, branch: str, choice: str) -> bool:
        if not self.is_users(branch):
            return self._brain[branch].__name__ in BRANCHES_OF_INTENT.get(choice, ())
        return any(
            choice in code.co_consts or _MAKERS.get(choice, set()) & set(code.co_names)
            for code in _code_behind(self._brain[branch])
        )

    def debug(self, branch: str) -> str | None:
        if self._user:
            self._user.pin_source()
        return debug_branch(branch, lambda call: self._try(branch, call))

    def _try(self, name: str, call: Caller) -> tuple[Intent | None, Check]:
        turn = Turn(self._state, self._me)
        for earlier in self.names[: self.names.index(name)]:
            memory = dict(turn.memory)
            if try_branch(turn, earlier, self._brain[earlier], call_watched)[0]:
                turn.memory = memory
                break
        return try_branch(turn, name, self._brain[name], call)


def _code_behind(function: object) -> Iterator[CodeType]:
    """A function's code, with that of its inner functions and of those that it calls by name."""
    known = getattr(function, "__globals__", {})
    waiting, seen = [getattr(function, "__code__", None)], set()
    while waiting:
        code = waiting.pop()
        if isinstance(code, CodeType) and code not in seen:
            seen.add(code)
            yield code
            called = (known.get(name) for name in code.co_names)
            waiting += code.co_consts
            waiting += [
                f.__code__ for f in called if isinstance(f, FunctionType) and f.__globals__ is known
            ]
