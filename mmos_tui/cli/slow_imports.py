"""Puts off importing the parts of libraries that are slow to import and that mmos never uses."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# Importing any of tcod imports its SDL windows and its old API, which is a sixth of the start.
_UNUSED = ("tcod.context", "tcod.event", "tcod.libtcodpy")


class _Postponed(ModuleType):
    """Stands in for a module until somebody, such as a user's brain, asks it for a name.

    importlib's LazyLoader does not serve: an `import` statement is enough to make it load.
    """

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def postpone_slow_imports() -> None:
    """Call this only in a process that mmos owns, before anything imports tcod."""
    for name in _UNUSED:
        sys.modules.setdefault(name, _Postponed(name))
