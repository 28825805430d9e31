"""Which events leave a mark. Marks are indexed, so the time bar can show them without a search."""

from mmos_tui.history.format.schema import Mark
from mmos_tui.model.events import AnyEvent, Death, IntentEnd, KitePhase, LevelUp
from mmos_tui.model.feed import GameEvent

MARKED_CLASSES = frozenset([IntentEnd, KitePhase, Death, LevelUp, GameEvent])


def marks_of(event: AnyEvent) -> list[tuple[int, int, int]]:
    """The marks that an event leaves, each as a tick, an actor and a `Mark`."""
    match event:
        case Death() | GameEvent(word="death"):
            mark, actors = Mark.DEATH, [event.actor]
        case LevelUp():
            mark, actors = Mark.LEVEL_UP, [event.actor]
        case IntentEnd(outcome="timeout"):
            mark, actors = Mark.TIMEOUT, [event.actor]
        case KitePhase(phase="exhausted"):
            mark, actors = Mark.EXHAUSTED, [event.actor, event.target]
        case _:
            return []
    return [(event.tick, actor, int(mark)) for actor in actors if actor]
