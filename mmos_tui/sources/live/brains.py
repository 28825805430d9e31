"""Loads a user's brain from the file that the command line names, and reports its faults."""

from __future__ import annotations

import os
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from hashlib import blake2b
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from mmos_tui.debug.status import Fault
from mmos_tui.history.format.schema import StoredBrain
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.text import printable
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.calling import Branch, is_built_in
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sources.live.own_modules import BRAIN_MODULE, OwnModules, SourceFile
from mmos_tui.sources.live.watchdog import watched
from mmos_tui.world.params import param_faults
from mmos_tui.world.world import World

BRANCH_SECONDS = 2.0
LOAD_SECONDS = 20.0
MAX_BRAIN_BYTES = 2**20

_NOT_USERS = (f"{Path(__file__).parents[2]}{os.sep}", "<frozen importlib")
_LONGEST_LINE = 1000  # of a traceback


class BrainFault(Fault):
    """A user's brain did not load, or one of its branches failed."""


@dataclass(frozen=True)
class UserBrain:
    """One version of a user's brain file, loaded."""

    path: Path
    source: str
    brain: Brain
    mob_brain: MobBrain
    digest: str  # names this version of the file and of its own modules
    misnamed: str | None = None  # a warning about a brain in the file that nothing will use
    modules: OwnModules | None = None  # None for a brain that was handed over as an object

    @property
    def own_sources(self) -> dict[str, SourceFile]:
        return self.modules.sources if self.modules else {}

    def afresh(self) -> UserBrain:
        """The same version with its globals as they were at the start."""
        if self.modules is None:
            return self
        modules = OwnModules(self.path.parent, self.own_sources)
        return replace(run_brain_source(self.source, self.path, modules), digest=self.digest)

    def running(self) -> AbstractContextManager[None]:
        """Its code has to run inside this, in case it imports something."""
        return self.modules.importable() if self.modules else nullcontext()

    @property
    def defaults(self) -> dict[str, Scalar]:
        """Those of its parameters, by their names as settings."""
        tables = {"brain": self.brain._defaults, "mob_brain": self.mob_brain._defaults}
        return {f"{table}.{key}": own[key] for table, own in tables.items() for key in own}

    @property
    def stored(self) -> StoredBrain:
        modules = {f"{name}.py": file.text for name, file in self.own_sources.items()}
        branches = {
            "decision": self.brain._users_names(are_triggered=False),
            "interrupt": self.brain._users_names(are_triggered=True),
            "plan": self.mob_brain._users_names(are_triggered=False),
            "aggro": self.mob_brain._users_names(are_triggered=True),
        }
        name = printable(self.path.name)
        return StoredBrain(self.digest, name, self.source, modules, self.defaults, branches)

    def warning(self, world: World) -> str | None:
        """A sentence on a part of it that can never run. One file may serve several worlds."""
        for branch, named in self.mob_brain._species_named().items():
            for species in named:
                if species not in world.spec.mobs:
                    return printable(
                        f'The branch {branch} is for "{species}", but this world has no such mob '
                        f"type.{suggest(species, world.spec.mobs)}"
                    )
        if fault := next(param_faults(world, self.defaults), None):
            return printable(f"{self.path.name} ignores a setting. {fault}")
        return self.misnamed

    def pin_source(self) -> None:
        """Have tracebacks and pdb show this version, whatever the file has become."""
        for file in (SourceFile(str(self.path), self.source), *self.own_sources.values()):
            file.pin()


class LoadedBrains:
    """Every version of the user's brain that this process has loaded, by digest."""

    def __init__(self, first: UserBrain | None) -> None:
        self.newest = first
        self.versions = {first.digest: first} if first else {}
        self._copies: dict[tuple[str, int], UserBrain] = {}

    def add(self, brain: UserBrain) -> None:
        self.newest = self.versions[brain.digest] = brain

    def copy_for(self, timeline: int, brain: UserBrain) -> UserBrain:
        """Each timeline has its own copy, so that none changes another's globals."""
        if (brain.digest, timeline) not in self._copies:
            is_taken = any(copy is brain for copy in self._copies.values())
            self._copies[brain.digest, timeline] = brain.afresh() if is_taken else brain
        return self._copies[brain.digest, timeline]


def check_params(world: World, *brains: UserBrain | None) -> None:
    """Before a run: raise InputError if the world sets a parameter that suits none of them."""
    if faults := list(param_faults(world, *(brain.defaults for brain in brains if brain))):
        raise InputError("\n".join(faults))


def digest_of(*sources: str) -> str:
    return blake2b("\0".join(sources).encode(), digest_size=6).hexdigest()


def load_brain(path: Path, modules: OwnModules | None = None) -> UserBrain:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BRAIN_BYTES + 1)
        if len(raw) > MAX_BRAIN_BYTES:
            raise BrainFault(f"{path} is too large: the limit of a brain is 1 MiB.")
        source = decode_source(raw)
    except OSError as error:
        raise BrainFault(f"Cannot read {path}: {error.strerror}.") from None
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise BrainFault(f"{path} is not Python source in UTF-8: {error}.") from None
    return run_brain_source(source, path, modules)


def run_brain_source(source: str, path: Path, modules: OwnModules | None = None) -> UserBrain:
    """Run the text of a brain as a module, with a fresh copy of each of its own modules."""
    path = path.absolute()
    module, modules = ModuleType(BRAIN_MODULE), modules or OwnModules(path.parent)
    module.__file__ = str(path)
    try:
        with modules.importable():
            sys.modules[BRAIN_MODULE] = module  # dataclasses look their module up
            watched(modules.run, LOAD_SECONDS, SourceFile(str(path), source), module)
            modules.read_ahead(source)
    except (Exception, SystemExit) as error:
        raise BrainFault(f"{path.name} does not load.", users_traceback(error)) from None
    brain, mob_brain = getattr(module, "brain", None), getattr(module, "mob_brain", None)
    if brain is None and mob_brain is None:
        raise BrainFault(
            f"{path.name} must define `brain = Brain()`, `mob_brain = MobBrain()`, or both. "
            "Import them from mmos_tui."
        )
    misnamed = None
    for name, value, kind in (("brain", brain, Brain), ("mob_brain", mob_brain, MobBrain)):
        if not isinstance(value, kind | None):
            raise BrainFault(
                f"{path.name} must define `{name} = {kind.__name__}()`, "
                f"but its {name} is a {type(value).__name__}."
            )
        others = [key for key, other in vars(module).items() if isinstance(other, kind)]
        if value is None and others:
            misnamed = printable(f"{others[0]} in {path.name} is not used. Name it {name}.")
    digest = digest_of(source, *(file.text for _, file in sorted(modules.sources.items())))
    both = brain or Brain(), mob_brain or MobBrain()
    return UserBrain(path, source, *both, digest, misnamed, modules)


def call_watched(name: str, branch: Branch, turn: object) -> Any:
    return branch(turn) if is_built_in(branch) else watched(branch, BRANCH_SECONDS, turn)


def users_traceback(error: BaseException) -> str:
    """The traceback without the debugger's own frames."""
    report = traceback.TracebackException.from_exception(error)
    waiting = [report]
    while waiting:
        part = waiting.pop()
        part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(_NOT_USERS)]
        waiting += filter(None, (part.__cause__, part.__context__, *(part.exceptions or ())))
    lines = "".join(report.format()).split("\n")
    return "\n".join(
        line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in lines
    )
