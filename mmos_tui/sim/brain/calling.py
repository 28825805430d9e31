"""How a branch is called, and what is raised when it fails."""

from collections.abc import Callable
from typing import Any, TypeVar

# A function from a turn to what it chooses, or to None if it does not apply.
Branch = Callable[[Any], Any]
# Calls a branch, given its name. A debugger passes its own, to time users' code or step into it.
Caller = Callable[[str, Branch, Any], Any]

F = TypeVar("F", bound=Branch)

# By id, since a user's branch may be an object that cannot be hashed.
BUILT_IN_IDS: set[int] = set()


class BrainError(Exception):
    """A branch raised, or returned nonsense. The world is as the last whole tick left it."""

    def __init__(self, branch: str, actor: int, tick: int) -> None:
        super().__init__(branch, actor, tick)
        self.branch, self.actor, self.tick = branch, actor, tick

    def __str__(self) -> str:
        return f'Branch "{self.branch}" failed for actor {self.actor} on tick {self.tick}.'


def call_directly(name: str, branch: Branch, turn: Any) -> Any:
    return branch(turn)


def built_in(branch: F) -> F:
    """Mark one of our own branches, whose results need no checking."""
    BUILT_IN_IDS.add(id(branch))
    return branch


def is_built_in(branch: Branch) -> bool:
    return id(branch) in BUILT_IN_IDS
