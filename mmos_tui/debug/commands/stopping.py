"""Commands for breakpoints and watchpoints."""

import re
from collections.abc import Iterable

from mmos_tui.debug import why
from mmos_tui.debug.commands.line import Command, CommandLine, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.game.builtin.names import BRANCHES, BRANCHES_OF_INTENT
from mmos_tui.query import syntax
from mmos_tui.query.breakpoints import Breakpoint, branch_taken
from mmos_tui.query.expressions import CONDITION_NAMES, READY, WATCH_NAMES


def check_names(session: Session, text: str) -> None:
    if not (session.has_users_brain or session.head.game.is_open_ended):
        syntax.check_built_in_names(text)


def add_breakpoint(session: Session, text: str) -> Breakpoint:
    """From an EXPR, the name of a ready breakpoint, or the name of a branch."""
    if text in why.branch_names(session) and text not in READY:
        text = branch_taken(text)
    check_names(session, text)
    return session.breakpoints.add(text, session.head.selected)


def _break(line: CommandLine, text: str) -> str:
    point = add_breakpoint(line.session, text)
    return f"Breakpoint {point.number}: {point.label}. c and C search for it."


def _watch(line: CommandLine, text: str) -> str:
    if not text:
        raise UsageError
    point = line.session.breakpoints.add(text, line.session.head.selected, is_watch=True)
    return f"Breakpoint {point.number}: {point.label}. c and C search for a change."


def _switch(line: CommandLine, text: str, enabled: bool) -> str:
    if not text:
        raise UsageError
    for point in line.session.breakpoints.named(text):
        point.enabled = enabled
    return f"Switched {'on' if enabled else 'off'}: {text}."


def _delete(line: CommandLine, text: str) -> str:
    if not text:
        raise UsageError
    for point in line.session.breakpoints.named(text):
        line.session.breakpoints.remove(point)
    return f"Deleted: {text}."


def expression_words(names: Iterable[str], before: str) -> list[str]:
    compared = re.search(r"([\w.]+) *[=!]= *$", before)
    if compared:
        field = compared[1].replace("other.", "me.")
        known = (
            BRANCHES_OF_INTENT if field.endswith("intent") else syntax.FIXED_WORDS.get(field, ())
        )
        return [f'"{word}"' for word in (BRANCHES if field == "branch" else known)]
    fields = [f"{who}.{name}" for who in ("me", "other") for name in syntax.ACTOR_FIELDS]
    return [*names, *syntax.FUNCTIONS, *fields]


def _break_words(line: CommandLine, before: str) -> list[str]:
    ready = [] if before else [*READY, *why.branch_names(line.session)]
    return ready + expression_words(CONDITION_NAMES, before)


def _numbers(line: CommandLine, before: str) -> list[str]:
    return [*(str(point.number) for point in line.session.breakpoints), "all"]


COMMANDS = (
    Command("break", "EXPR", "Stop on each event that matches", _break, _break_words),
    Command(
        "watch",
        "EXPR",
        "Stop when a value of the selected actor changes",
        _watch,
        lambda line, before: expression_words(WATCH_NAMES, before),
    ),
    Command(
        "enable", "N|all", "Switch a breakpoint on", lambda c, t: _switch(c, t, True), _numbers
    ),
    Command(
        "disable", "N|all", "Switch a breakpoint off", lambda c, t: _switch(c, t, False), _numbers
    ),
    Command("delete", "N|all", "Delete a breakpoint", _delete, _numbers),
)
