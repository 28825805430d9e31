"""An ordered list of named branches. `Brain` and `MobBrain` are both built on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from mmos_tui.model.errors import suggest
from mmos_tui.model.ticks import TICK_SECONDS, to_ticks
from mmos_tui.sim.brain.calling import Branch, is_built_in
from mmos_tui.sim.brain.intents import MAX_SECONDS
from mmos_tui.sim.brain.params import as_defaults
from mmos_tui.sim.brain.values import as_name, as_number

Named = tuple[str, Branch]
Decorator = Callable[[Branch], Branch]


@dataclass(frozen=True, slots=True)
class Trigger:
    """When an interrupt or an aggro hook is tried."""

    on_hit: bool = False
    every_ticks: int = 0  # 0 is never

    @staticmethod
    def every(seconds: float, on_hit: bool = False) -> Trigger:
        return Trigger(on_hit, to_ticks(as_number("every", seconds, TICK_SECONDS, MAX_SECONDS)))


@dataclass(frozen=True, slots=True)
class Entry:
    """One place in a list of branches."""

    branch: Branch
    trigger: Trigger | None = None  # None for an ordinary branch
    species: tuple[str, ...] = ()  # the mob types that it is for; empty is all of them
    replaced: Entry | None = None  # what the other mob types still run

    def branch_for(self, species: str) -> Branch | None:
        if not self.species or species in self.species:
            return self.branch
        return self.replaced.branch_for(species) if self.replaced else None


class BranchList:
    """Branches by name, in the order in which they are tried. The first that applies wins."""

    def __init__(self, standard: Iterable[Branch], params: object) -> None:
        self._defaults = as_defaults(params)
        self._standard = {branch.__name__: Entry(branch) for branch in standard}
        self._use(self._standard)

    @property
    def names(self) -> list[str]:
        """The ordinary branches, in the order in which they are tried."""
        return [name for name, entry in self._entries.items() if entry.trigger is None]

    def __getitem__(self, name: str) -> Branch:
        """A branch's function, so that a replacement can call the original."""
        return self._require(name).branch

    def remove(self, name: str) -> None:
        self._require(name)
        self._use({key: entry for key, entry in self._entries.items() if key != name})

    def move(self, name: str, *, before: str | None = None, after: str | None = None) -> None:
        """Give a branch another place. With none given, it goes first."""
        if name not in (before, after):
            self._insert(name, self._require(name), before, after)

    def _use(self, entries: dict[str, Entry]) -> None:
        """Every change ends here, so that a subclass can refresh what it derives from the list."""
        self._entries = entries
        # The interrupts of a Brain, or the aggro hooks of a MobBrain.
        self._with_triggers = {
            name: (entry, entry.trigger) for name, entry in entries.items() if entry.trigger
        }

    def _users_names(self, are_triggered: bool) -> list[str]:
        """The user's own ordinary branches, or else its interrupts or hooks."""
        names = self._with_triggers if are_triggered else self.names
        return [name for name in names if not is_built_in(self[name])]

    def _require(self, name: str) -> Entry:
        if name not in self._entries:
            raise KeyError(f'There is no branch "{name}".{suggest(str(name), self._entries)}')
        return self._entries[name]

    def _adding(
        self,
        name: str | None,
        before: str | None,
        after: str | None,
        trigger: Trigger | None = None,
        species: tuple[str, ...] = (),
    ) -> Decorator:
        def register(branch: Branch) -> Branch:
            if not callable(branch):
                raise TypeError('Give the place by keyword, as in add(before="combat").')
            branch_name = as_name("a branch's name", name or branch.__name__)
            if branch_name in self._entries:
                raise ValueError(f'There is already a branch "{branch_name}". Use replace.')
            # Triggered branches are tried in the order in which they were written.
            last = next(reversed(self._entries), None) if trigger and not before else None
            self._insert(branch_name, Entry(branch, trigger, species), before, after or last)
            return branch

        return register

    def _replacing(self, name: str, species: tuple[str, ...] = ()) -> Decorator:
        if not isinstance(name, str):
            raise TypeError('Name the branch to replace, as in @brain.replace("combat").')
        self._require(name)

        def register(branch: Branch) -> Branch:
            old = self._require(name)
            if species:
                new = Entry(branch, old.trigger, species, replaced=old)
            else:
                new = Entry(branch, old.trigger) if old.replaced else replace(old, branch=branch)
            self._use(self._entries | {name: new})
            return branch

        return register

    def _insert(self, name: str, entry: Entry, before: str | None, after: str | None) -> None:
        if before and after:
            raise ValueError("Give either before or after, not both.")
        others = [pair for pair in self._entries.items() if pair[0] != name]
        index = 0
        if neighbour := before or after:
            index = others.index((neighbour, self._require(neighbour)))
            if after:
                index += 1
        self._use(dict([*others[:index], (name, entry), *others[index:]]))
