"""What a session needs from whatever produces its ticks.

A source fills a journal, and the session reads it. Everything beyond producing the next tick is
an optional capability, which a source offers by setting `forking` or `rerunning`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from enum import Enum
from typing import Protocol

from mmos_tui.debug.clock import Clock
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.status import Notice
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.schema import SavedView, StoredBrain
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.code import DecisionCode
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Remade
from mmos_tui.query.ladder import Rung


class Capability(Enum):
    """Something that not every source can do. Each value says why one cannot."""

    FORK = "No game is attached to this run. To change one, start it with mmos feed -- COMMAND."
    RERUN = "This run is fed by another game, so mmos cannot run a decision again."
    CONTROL = "That needs a game of your own, started with mmos feed -- COMMAND."


class Source(ABC):
    """Produces the ticks of one journal. The defaults suit a source that only reads."""

    forking: ForkingSource | None = None
    rerunning: Rerunning | None = None
    disk_is_full = False  # then the newest ticks are only in memory

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def lack(self, capability: Capability, command: str = "") -> str | None:
        """Why it cannot carry out a command that needs that capability, if it cannot."""
        offers = {Capability.FORK: self.forking, Capability.RERUN: self.rerunning}
        return None if offers.get(capability) else capability.value

    def can(self, capability: Capability | None, command: str = "") -> bool:
        return capability is None or self.lack(capability, command) is None

    @property
    def listed_commands(self) -> Mapping[str, str]:
        """The commands that another game has offered, each with its description."""
        return {}

    def resuming(self, timeline: Timeline) -> Iterator[int] | None:
        """The long work, if there is any, that must be done before it can add to that timeline."""
        return None

    def restart(self, timeline: Timeline, tick: int) -> Generator[int, None, Timeline]:
        """Start the game afresh, and run it up to that moment. Returns the timeline it is on."""
        raise InputError(Capability.CONTROL.value)

    @abstractmethod
    def produce(self, timeline: Timeline) -> bool:
        """Add a tick after the timeline's newest. Returns False if there is none just now."""

    @property
    def end_words(self) -> str | None:
        """Once no more ticks will come, a sentence that says so."""
        return None

    @property
    def is_self_paced(self) -> bool:
        """Whether ticks arrive by themselves, whatever the session's clock does."""
        return False

    @property
    def has_work(self) -> bool:
        """Whether `work` has something to do at once."""
        return False

    @property
    def seconds_between_looks(self) -> float:
        """The longest that the app may sleep before it calls `work` and `poll` again."""
        return 0.25

    def work(self, seconds: float | None) -> None:  # noqa: B027
        """Take in what has arrived, for at most about that long. None sets no limit."""

    def poll(self, head: Playhead, clock: Clock) -> Notice | None:
        """Called a few times a second. It may move the playhead, and may have news."""
        return None

    def status(self, head: Playhead, clock: Clock) -> str:
        """A few words for the top line, such as `replay`."""
        return "" if head.is_at_newest else "past"

    @property
    def save_is_due(self) -> bool:
        return False

    @property
    def is_resumable(self) -> bool:
        """Whether `mmos resume` could bring this run back."""
        return False

    def save(self, view: SavedView) -> str | None:
        """Put every tick so far, and that view, on disk. Raises StorageError if the disk is full.

        Returns a warning if a file had been deleted or replaced, and had to be written again.
        """
        return None

    def keep(self) -> None:  # noqa: B027
        """The run holds something of the user's, so its saved copy must never be cleared away."""

    def trim(self, timeline: Timeline, tick: int) -> bool:
        """Keep the run within its cap, sparing that tick and all after it.

        Returns whether any past was dropped.
        """
        return False

    def close(self) -> None:  # noqa: B027
        """The session is over."""


class ForkingSource(Source):
    """A source that can change the world at any tick. It takes the session over once it does."""

    @abstractmethod
    def change(
        self, timeline: Timeline, tick: int, change: Change, fork: bool = False
    ) -> Generator[int, None, Timeline]:
        """Apply a change at a tick, and return the timeline that has the change.

        A change in the past always forks. If it raises InputError, nothing has changed. It yields
        ticks only if it has to wait for another game.
        """

    @abstractmethod
    def catch_up(self, timeline: Timeline, tick: int) -> Iterator[int]:
        """Produce any timeline's ticks up to that one, if it can. Yields each as it is reached."""

    @abstractmethod
    def repeats(self, timeline: Timeline, first: int, last: int) -> Generator[int, None, bool]:
        """Whether a fork at `first` that changed nothing would have its events up to `last`."""

    def roll_purposes(self, actor: ActorView) -> list[str]:
        """The names of the dice rolls that the rules make for that actor."""
        return []


class Rerun(Protocol):
    """One decision, ready to be made again. Nothing that it does changes the run."""

    kind: str  # "decision", "interrupt", "plan" or "aggro"
    names: list[str]  # the branches, in the order in which they are tried
    all_names: list[str]  # those, and the actor's branches for other moments

    def remake(self) -> Remade:
        """Make the whole decision. Raises InputError if a branch fails."""

    def trace(self) -> DecisionCode:
        """Make the whole decision, and keep each line that runs."""

    def skipped(self, branch: str) -> str | None:
        """Why the rules do not try that branch in this decision, if they do not."""

    def attempt(self, branch: str) -> Rung:
        """Try a branch, even one that comes after the winner."""

    def is_users(self, branch: str) -> bool:
        """Whether a user wrote it."""

    def debug(self, branch: str) -> str | None:
        """Run a branch under Python's debugger. Returns the exception that ended it, if any."""


class Rerunning(Protocol):
    """The capability to make a past decision again."""

    @property
    def loaded(self) -> StoredBrain | None:
        """The newest version of the user's brain, if one is loaded."""

    def branch_names(self, of_mobs: bool) -> list[str]:
        """The branches that the loaded brain has for adventurers, or for mobs."""

    def triggered_names(self, of_mobs: bool) -> set[str]:
        """The interrupts, or the aggro hooks, of every version of the brain that is loaded."""

    def branches_of(self, timeline: Timeline, actor: int, tick: int) -> list[str]:
        """The branches that the actor's decision or plan on that tick had before it.

        It runs no user's code, and is empty if the brain that decided is not loaded.
        """

    def hook_run(
        self, timeline: Timeline, mob: int, tick: int, hook: str
    ) -> tuple[int, Rerun] | None:
        """The latest run of a mob's aggro hooks, up to that tick, in which that hook was due.

        With no name, any hook will do. Raises InputError as `rerun` does.
        """

    def brain_at(self, timeline: Timeline, tick: int) -> str | None:
        """The digest of the user's brain that made the decisions of that tick, if one did."""

    def rerun(
        self,
        timeline: Timeline,
        actor: int,
        tick: int,
        loaded: bool = False,
        of_hooks: bool = False,
    ) -> Rerun:
        """Prepare a decision with the brain that made it, or else with the one that is loaded.

        Raises InputError if that brain, or the frame before the decision, is not at hand.
        """
