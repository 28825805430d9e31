"""An ordered list of branches, of which the first that applies wins. Part of the public API."""

from __future__ import annotations

from collections.abc import Callable
from typing import overload

from mmos_tui.model.errors import suggest
from mmos_tui.sim.brain.branches import STANDARD
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.turn import Turn

Branch = Callable[[Turn], Intent | None]


class Brain:
    """Starts as the built-in list: logout, pvp, combat, rest, errand, explore, wander."""

    def __init__(self) -> None:
        self._branches: dict[str, Branch] = {branch.__name__: branch for branch in STANDARD}

    @property
    def names(self) -> list[str]:
        """The branches, in the order in which they are tried."""
        return list(self._branches)

    def __getitem__(self, name: str) -> Branch:
        """A branch's function, so that a replacement can call the original."""
        if name not in self._branches:
            raise KeyError(f'There is no branch "{name}".{suggest(name, self._branches)}')
        return self._branches[name]

    @overload
    def add(self, branch: Branch, /) -> Branch: ...
    @overload
    def add(
        self, /, *, before: str | None = None, after: str | None = None, name: str | None = None
    ) -> Callable[[Branch], Branch]: ...
    def add(
        self,
        branch: Branch | None = None,
        /,
        *,
        before: str | None = None,
        after: str | None = None,
        name: str | None = None,
    ) -> Branch | Callable[[Branch], Branch]:
        """Decorate a new branch, named after its function. With no place given, it goes first."""

        def register(branch: Branch) -> Branch:
            branch_name = name or branch.__name__
            if branch_name in self._branches:
                raise ValueError(f'There is already a branch "{branch_name}". Use brain.replace.')
            self._insert(branch_name, branch, before, after)
            return branch

        return register(branch) if branch else register

    def replace(self, name: str) -> Callable[[Branch], Branch]:
        """Decorate a branch that takes over another's name and place."""
        if not isinstance(name, str):
            raise TypeError('Name the branch to replace, as in @brain.replace("combat").')
        self[name]

        def register(branch: Branch) -> Branch:
            self._branches[name] = branch
            return branch

        return register

    def remove(self, name: str) -> None:
        self[name]
        del self._branches[name]

    def move(self, name: str, *, before: str | None = None, after: str | None = None) -> None:
        """Give a branch another place. With none given, it goes first."""
        if name not in (before, after):
            self._insert(name, self[name], before, after)

    def _insert(self, name: str, branch: Branch, before: str | None, after: str | None) -> None:
        if before and after:
            raise ValueError("Give either before or after, not both.")
        others = [pair for pair in self._branches.items() if pair[0] != name]
        index = 0
        if neighbour := before or after:
            index = others.index((neighbour, self[neighbour])) + bool(after)
        self._branches = dict([*others[:index], (name, branch), *others[index:]])
