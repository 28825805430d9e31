"""The flags that say how to read a feed, which `mmos feed` and `mmos import` share."""

from typing import Annotated, Literal

import typer

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.sources.feed.options import FeedOptions

Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--field",
        metavar="OURS=THEIRS",
        help="Read one of the game's fields as one of ours, such as id=pedID. Repeatable.",
        show_default=False,
    ),
]
Snapshots = Annotated[
    bool | None,
    typer.Option(
        "--snapshots/--no-snapshots",
        help="An actor has left after its last line. By default, that is so in a table.",
        show_default=False,
    ),
]
Prefix = Annotated[
    bool, typer.Option("--prefix/--no-prefix", help="Read JSON that follows a logger's prefix.")
]
Decimal = Annotated[
    Literal["point", "comma"] | None,
    typer.Option("--decimal", help="The decimal mark of a table's numbers.", show_default=False),
]
Episodes = Annotated[
    bool, typer.Option("--episodes", help="Begin an episode at every lower tick, and never sort.")
]
Up = Annotated[
    Literal["y", "z", "none"] | None,
    typer.Option("--up", help="The axis that is the height. With none, z is an ordinary stat."),
]


def feed_options(
    fields: list[str] | None,
    snapshots: bool | None,
    episodes: bool,
    up: str | None,
    prefix: bool,
    decimal: str | None,
) -> FeedOptions:
    named: dict[str, str] = {}
    for pair in fields or []:
        ours, is_pair, theirs = (part.strip() for part in pair.partition("="))
        if not (ours and is_pair):
            raise InputError(printable(f'--field: "{pair}" is not OURS=THEIRS, as id=pedID is.'))
        named[ours] = theirs
    if "tick" in named and "time" in named:
        raise InputError("--field: give tick for whole ticks or time for seconds, but not both.")
    return FeedOptions(named, snapshots, episodes, up, prefix, decimal)
