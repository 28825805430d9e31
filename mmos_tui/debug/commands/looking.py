"""Commands that move through time and ask questions. None changes the world."""

import re

from mmos_tui.debug import why
from mmos_tui.debug.clock import SPEEDS, format_speed, parse_speed
from mmos_tui.debug.commands.line import Command, CommandLine, Report, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.history.format.schema import Bookmark
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError, no_such, suggest
from mmos_tui.model.text import printable

MAX_BOOKMARK_NAME = 60


def read_time(session: Session, text: str) -> int | Bookmark:
    """Read a TIME, `+TIME` or `-TIME` from now, or a bookmark."""
    parse = session.head.game.times.parse
    try:
        if text[:1] in ("+", "-"):
            ticks = parse(text[1:])
            return session.head.tick + (ticks if text[0] == "+" else -ticks)
        return parse(text)
    except InputError as error:
        marks = {mark.name: mark for mark in session.bookmarks}
        if text not in marks:
            raise InputError(printable(f"{error}{suggest(text, marks)}")) from None
        return marks[text]


def _goto(line: CommandLine, text: str) -> None:
    session = line.session
    tick = read_time(session, text)
    if isinstance(tick, Bookmark):
        session.go_to_bookmark(tick)
        return
    session.pause()
    session.seek(tick)
    if tick < session.head.timeline.oldest > 0:
        session.say(f"The oldest tick that is kept is at {session.head.time_words}.")


def _select(line: CommandLine, text: str) -> None:
    line.session.head.selected = line.session.head.find(text)


def _bookmark(line: CommandLine, name: str) -> str:
    session, head = line.session, line.session.head
    name = printable(name) or head.time_words
    if len(name) > MAX_BOOKMARK_NAME:
        raise InputError(f"A bookmark's name can have at most {MAX_BOOKMARK_NAME} characters.")
    if name[0] in "+-" or _time_or_none(session, name) not in (None, head.tick):
        raise InputError(f'"{name}" would read as a time. Choose another name.')
    mark = Bookmark(name, head.tick, head.timeline.owner(head.tick).id)
    session.bookmarks = [*(old for old in session.bookmarks if old.name != name), mark]
    return f"Bookmarked {head.time_words}. :goto {name} comes back."


def _time_or_none(session: Session, text: str) -> int | None:
    try:
        return session.head.game.times.parse(text)
    except InputError:
        return None


def _unmark(line: CommandLine, name: str) -> str:
    marks = line.session.bookmarks
    if all(mark.name != name for mark in marks):
        raise no_such("bookmark", name, [mark.name for mark in marks])
    line.session.bookmarks = [mark for mark in marks if mark.name != name]
    return f"Deleted the bookmark {name}."


def _director(line: CommandLine, switch: str) -> None:
    if switch not in ("on", "off"):
        raise UsageError
    director = line.session.director
    if switch == "on":
        director.turn_on()
    else:
        director.turn_off()


def read_timeline(session: Session, text: str) -> Timeline:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise UsageError
    return session.journal.timeline(int(text))


def _timeline(line: CommandLine, text: str) -> str:
    session = line.session
    timeline = read_timeline(session, text)
    session.switch_to(timeline)
    return f"This is timeline {timeline.id}."


def _brain(line: CommandLine, text: str) -> Report | str:
    session = line.session
    stored = session.journal.brains.get(session.head.frame.setup.brain or "")
    if stored is None:
        return f"The built-in brain decides here: {', '.join(session.head.game.branches)}."
    lines: list[str] = []
    for name, text in {"": stored.source, **stored.modules}.items():
        lines += ["", name] if name else []
        lines += [f"{n:3}  {line}" for n, line in enumerate(text.expandtabs(4).splitlines(), 1)]
    return Report(f"{stored.name} · {stored.digest}", lines)


def _bookmarks(line: CommandLine, before: str) -> list[str]:
    return [] if before else [mark.name for mark in line.session.bookmarks]


def _principal_names(line: CommandLine) -> list[str]:
    head = line.session.head
    return [view.name for view in head.game.views(head.frame) if view.is_principal]


def timeline_ids(line: CommandLine, before: str) -> list[str]:
    return [str(timeline.id) for timeline in line.session.journal.timelines]


COMMANDS = (
    Command("goto", "TIME", "Go to a time, +TIME, -TIME or a bookmark", _goto, _bookmarks),
    Command(
        "speed",
        "X",
        "Set the speed, from 0.25 to 64 or max",
        lambda line, text: line.session.clock.set(speed=parse_speed(text)),
        lambda line, before: [format_speed(speed).rstrip("×") for speed in SPEEDS],
    ),
    Command("pause", "", "Stop the clock", lambda line, text: line.session.pause()),
    Command("run", "", "Start the clock", lambda line, text: line.session.run()),
    Command(
        "select",
        "ACTOR",
        "Select by id or name",
        _select,
        lambda line, before: [] if before else _principal_names(line),
    ),
    Command(
        "director",
        "on|off",
        "Let mmos choose whom to follow",
        _director,
        lambda line, before: [] if before else ["on", "off"],
    ),
    Command("bookmark", "[NAME]", "Name this moment", _bookmark),
    Command("unmark", "NAME", "Delete a bookmark", _unmark, _bookmarks),
    Command(
        "why-not",
        "NAME",
        "Ask why a branch or intent lost the current decision",
        lambda line, name: why.ask(line.session, name),
        lambda line, before: [*why.branch_names(line.session), *why.choice_names(line.session)],
    ),
    Command("timeline", "N", "Switch to another timeline", _timeline, timeline_ids),
    Command(
        "brain",
        "",
        "Show the source of the brain that decides at this tick",
        _brain,
        needs=Capability.RERUN,
    ),
)
