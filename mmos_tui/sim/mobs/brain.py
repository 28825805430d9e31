"""The brain of mobs. Part of the public API."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import overload

from mmos_tui.model.entities import Goal, Mob
from mmos_tui.sim.brain.branch_list import BranchList, Entry, Named, Trigger
from mmos_tui.sim.brain.calling import is_built_in
from mmos_tui.sim.brain.views import Seen
from mmos_tui.sim.mobs import branches
from mmos_tui.sim.mobs.plan import MobPlan
from mmos_tui.sim.mobs.turn import AggroTurn, MobTurn
from mmos_tui.world.spec import MobSpec, Param

MobBranch = Callable[[MobTurn], MobPlan | Goal | None]
Hook = Callable[[AggroTurn], Seen | None]
Species = str | Iterable[str] | None


class MobBrain(BranchList):
    """What a mob does in a fight: an ordered list of branches, of which the first to apply wins.

    It starts as the built-in list: flee, emergency_retreat, back_away, attack, hold, close_in.
    Wherever `species` is taken, it is one mob type or several, and None is all of them.
    `params` holds the defaults of what its branches read as `turn.params.NAME`.
    """

    def __init__(self, params: Mapping[str, Param] | None = None) -> None:
        super().__init__(branches.STANDARD, params)

    @property
    def hooks(self) -> list[str]:
        """The aggro hooks, in the order in which they are tried."""
        return list(self._with_triggers)

    @overload
    def add(self, branch: MobBranch, /) -> MobBranch: ...
    @overload
    def add(
        self,
        /,
        *,
        before: str | None = None,
        after: str | None = None,
        name: str | None = None,
        species: Species = None,
    ) -> Callable[[MobBranch], MobBranch]: ...
    def add(
        self,
        branch: MobBranch | None = None,
        /,
        *,
        before: str | None = None,
        after: str | None = None,
        name: str | None = None,
        species: Species = None,
    ) -> MobBranch | Callable[[MobBranch], MobBranch]:
        """Decorate a new branch, named after its function. With no place given, it goes first."""
        register = self._adding(name, before, after, species=_listed(species))
        return register if branch is None else register(branch)

    def replace(self, name: str, *, species: Species = None) -> Callable[[MobBranch], MobBranch]:
        """Decorate a branch that takes over another's name and place, for those mob types."""
        return self._replacing(name, _listed(species))

    @overload
    def aggro(self, hook: Hook, /) -> Hook: ...
    @overload
    def aggro(
        self, /, *, species: Species = None, every: float = 0.5, name: str | None = None
    ) -> Callable[[Hook], Hook]: ...
    def aggro(
        self,
        hook: Hook | None = None,
        /,
        *,
        species: Species = None,
        every: float = 0.5,
        name: str | None = None,
    ) -> Hook | Callable[[Hook], Hook]:
        """Decorate a hook that returns the adventurer whom a calm mob attacks, or None for nobody.

        It runs every so many seconds, and whenever somebody is within the mob's `aggro`.
        """
        register = self._adding(name, None, None, Trigger.every(every), _listed(species))
        return register if hook is None else register(hook)

    def _use(self, entries: dict[str, Entry]) -> None:
        super()._use(entries)
        # Only the unchanged list is known to choose the same again while nothing moves.
        self._is_standard = list(entries.items()) == list(self._standard.items())
        self._lists: dict[tuple[str, bool], tuple[MobSpec, list[Named]]] = {}

    def _species_named(self) -> dict[str, tuple[str, ...]]:
        """By branch or hook, the mob types that it names, to check their spelling by."""
        named: dict[str, tuple[str, ...]] = {}
        for name, newest in self._entries.items():
            entry: Entry | None = newest
            while entry and entry.species:
                named[name] = (*named.get(name, ()), *entry.species)
                entry = entry.replaced
        return named

    def _why_off(self, name: str, mob: Mob, species: MobSpec) -> str | None:
        """Why that branch or hook is left out for this mob, or None if it is not."""
        entry = self._entries[name]
        branch = entry.branch_for(mob.species)
        if branch is None:
            return f"it is only for {', '.join(entry.species)}, and this is a {mob.species}"
        if branch is branches.hold and mob.kite is None:
            return "it has no kite budget to spend"
        switch = branches.SWITCHES.get(branch) if is_built_in(branch) else None
        return switch(species) if switch else None

    def _branches_of(self, mob: Mob, species: MobSpec) -> list[Named]:
        """The branches that this mob's plans go through."""
        key = mob.species, mob.kite is None
        known = self._lists.get(key)
        if known is None or known[0] is not species:
            named = (self._named(n, mob) for n in self.names if not self._why_off(n, mob, species))
            known = self._lists[key] = species, list(filter(None, named))
        return known[1]

    def _named(self, name: str | None, mob: Mob) -> Named | None:
        """That branch or hook as this mob runs it, if it has one of that name."""
        entry = self._entries.get(name or "")
        branch = entry.branch_for(mob.species) if entry else None
        return (name, branch) if name and branch else None


def _listed(species: Species) -> tuple[str, ...]:
    if species is None:
        return ()
    names = (species,) if isinstance(species, str) else tuple(species)
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError('species is the name of a mob type, such as "witch", or a list of them.')
    return names
