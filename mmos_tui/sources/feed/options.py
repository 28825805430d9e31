"""What the user has said about how to read a feed."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class FeedOptions:
    """The flags that `mmos feed` and `mmos import` share."""

    fields: Mapping[str, str] = field(default_factory=dict)  # the game's name for each of ours
    snapshots: bool | None = None  # by default, only a table's rows are
    episodes: bool = False
    up: str | None = None  # "y", "z" or "none"
    prefix: bool = True
    decimal: str | None = None
