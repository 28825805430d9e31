"""What the API gives and takes: records equal to the JSON, and times."""

import json
import warnings
from typing import Any

import msgspec

from mmos_tui.game.description import Game
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import json_lines
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.ticks import TENTHS, TimeScale
from mmos_tui.query.checking import check_condition
from mmos_tui.query.expressions import Condition
from mmos_tui.world.world import World


class Record(dict[str, Any]):
    """An event, a frame, or a part of one. `event.kind` is `event["kind"]`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f'It has no "{name}". It has {", ".join(self)}.') from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


_decode = json.JSONDecoder(object_hook=Record).decode


def event_records(events: list[AnyEvent]) -> list[Record]:
    return [_decode(line.decode()) for line in json_lines(events).splitlines()]


def record_of(values: dict[str, Any]) -> Record:
    record: Record = _decode(msgspec.json.encode(values).decode())
    return record


def check_world(world: object) -> None:
    if not isinstance(world, World):
        raise TypeError(f"world must come from load_world(), not be a {type(world).__name__}")


def ticks_of(time: int | str, times: TimeScale = TENTHS) -> int:
    if isinstance(time, str):
        return times.parse(time)
    # numpy's integers count too: they are what a data frame holds.
    if not hasattr(time, "__index__") or time < 0:
        raise InputError(f'A time is a whole number of ticks, or text such as "90s", not {time!r}.')
    return int(time)


def checked_condition(text: str, game: Game, timeline: Timeline | None = None) -> Condition:
    """Read a condition. If a part of it can never match, the caller's caller gets a warning."""
    condition, warning = check_condition(text, game, has_brain=True, timeline=timeline)
    if warning:
        warnings.warn(warning, stacklevel=3)
    return condition
