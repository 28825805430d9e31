"""The brain of adventurers. Part of the public API."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal, overload

from mmos_tui.sim.brain import branches
from mmos_tui.sim.brain.branch_list import BranchList, Entry, Named, Trigger
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.world.rules import Rules
from mmos_tui.world.spec import Param

AdventurerBranch = Callable[[Turn], Intent | None]


class Brain(BranchList):
    """What an adventurer does next: an ordered list of branches, of which the first to apply wins.

    It starts as the built-in list: logout, pvp, combat, rest, errand, explore, wander.
    `params` holds the defaults of what its branches read as `turn.params.NAME`.
    """

    def __init__(self, params: Mapping[str, Param] | None = None) -> None:
        super().__init__(branches.STANDARD, params)

    @property
    def interrupts(self) -> list[str]:
        """The interrupts, in the order in which they are tried."""
        return list(self._with_triggers)

    @overload
    def add(self, branch: AdventurerBranch, /) -> AdventurerBranch: ...
    @overload
    def add(
        self, /, *, before: str | None = None, after: str | None = None, name: str | None = None
    ) -> Callable[[AdventurerBranch], AdventurerBranch]: ...
    def add(
        self,
        branch: AdventurerBranch | None = None,
        /,
        *,
        before: str | None = None,
        after: str | None = None,
        name: str | None = None,
    ) -> AdventurerBranch | Callable[[AdventurerBranch], AdventurerBranch]:
        """Decorate a new branch, named after its function. With no place given, it goes first."""
        register = self._adding(name, before, after)
        return register if branch is None else register(branch)

    def replace(self, name: str) -> Callable[[AdventurerBranch], AdventurerBranch]:
        """Decorate a branch that takes over another's name and place."""
        return self._replacing(name)

    def interrupt(
        self,
        on: Literal["hit"] | None = None,
        *,
        every: float | None = None,
        name: str | None = None,
    ) -> Callable[[AdventurerBranch], AdventurerBranch]:
        """Decorate a branch that is tried while an intent runs, and may replace that intent.

        It is tried on the tick after the adventurer is hit, every so many seconds, or both.
        """
        if on not in ("hit", None) or (on is None and every is None):
            raise ValueError(
                'Say when to try the interrupt: @brain.interrupt(on="hit"), or '
                "@brain.interrupt(every=1.0) for once a second."
            )
        on_hit = on == "hit"
        trigger = Trigger(on_hit) if every is None else Trigger.every(every, on_hit)
        return self._adding(name, None, None, trigger)

    def _use(self, entries: dict[str, Entry]) -> None:
        super()._use(entries)
        self._ordinary = [(name, entries[name].branch) for name in self.names]

    def _branches_under(self, rules: Rules) -> list[Named]:
        """The branches that an ordinary decision goes through."""
        if rules.errands:
            return self._ordinary
        return [pair for pair in self._ordinary if pair != ("errand", branches.errand)]
