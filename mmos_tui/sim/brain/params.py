"""The parameters of a user's brain: how it declares them, and how a branch reads them."""

from collections.abc import Mapping
from keyword import iskeyword
from types import SimpleNamespace
from typing import Any, NoReturn

from mmos_tui.model.errors import no_such
from mmos_tui.model.scalar import Scalar
from mmos_tui.sim.brain.values import as_scalars

_LONGEST_NAME = 60  # of any key in a world file


class Params(SimpleNamespace):
    """The values that are in force, each as a read-only attribute."""

    def __getattr__(self, name: str) -> Any:
        advice = " Declare it with params={...}, where the brain is made."
        raise AttributeError(str(no_such("parameter", name, vars(self), advice)))

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("turn.params is read-only. Keep what changes in turn.memory.")

    __delattr__ = __setattr__


def as_defaults(params: object) -> dict[str, Scalar]:
    if not isinstance(params, Mapping | None):
        raise TypeError('params maps names to defaults, as in params={"flee_below": 0.4}.')
    for name, value in (params or {}).items():
        is_word = isinstance(name, str) and name.isascii() and name.isidentifier()
        if not is_word or iskeyword(name) or name.startswith("_") or len(name) > _LONGEST_NAME:
            raise ValueError(
                f"{name!r:.80} cannot name a parameter. Use up to {_LONGEST_NAME} ASCII letters, "
                "digits and underscores that begin with a letter and are no keyword of Python's."
            )
        if value is None:
            raise TypeError(f"params[{name!r}] is None, but a default has to show its type.")
    return as_scalars("params", dict(params or {}))
