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
    bool, typer.Option("--snapshots", help="An actor has left after its last line, as in a table.")
]
Episodes = Annotated[
    bool, typer.Option("--episodes", help="Begin an episode at every lower tick, and never sort.")
]
Up = Annotated[
    Literal["y", "z", "none"] | None,
    typer.Option("--up", help="The axis that is the height. With none, z is an ordinary stat."),
]


def feed_options(
    fields: list[str] | None, snapshots: bool, episodes: bool, up: str | None
) -> FeedOptions:
    named: dict[str, str] = {}
    for pair in fields or []:
        ours, is_pair, theirs = (part.strip() for part in pair.partition("="))
        if not (ours and is_pair):
            raise InputError(printable(f'--field: "{pair}" is not OURS=THEIRS, as id=pedID is.'))
        named[ours] = theirs
    return FeedOptions(named, snapshots, episodes, up)
