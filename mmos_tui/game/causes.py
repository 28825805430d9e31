"""What a game is asked, and what it answers, about why a value changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mmos_tui.model.events import AnyEvent


class Cause(NamedTuple):
    """Why a value changed, in words."""

    words: str
    # The words for a run of such changes, with {n} for their count. Causes that agree in this are
    # one cause. With none, changes make a run only if they are steady.
    several: str = ""


UNEXPLAINED = Cause("unexplained")
# The values that a field took within one tick, in order, each with its cause.
Steps = Iterator[tuple[Any, Cause]]


class Transition(NamedTuple):
    """One field of one actor, from one tick to the next."""

    path: tuple[str, ...]  # such as kite, remaining
    read: Callable[[Any], Any]  # its value in a view
    old: Any  # the actor's view before the tick
    new: Any  # and after it
    events: Sequence[AnyEvent]  # those that name the actor, or nobody
    names: Mapping[int, str]
    describe: Callable[[AnyEvent], str]
