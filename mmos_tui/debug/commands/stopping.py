"""Commands for breakpoints and watchpoints."""

from mmos_tui.debug import why
from mmos_tui.debug.breakpoints import Breakpoint, branch_taken
from mmos_tui.debug.commands.line import Command, CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.model.errors import InputError
from mmos_tui.query.checking import check_condition
from mmos_tui.query.completion import completions
from mmos_tui.query.expressions import ActorExpression, Condition


def read_condition(session: Session, text: str) -> tuple[Condition, str | None]:
    """Read a typed condition. A warning comes with it if a part of it can never match."""
    head = session.head
    return check_condition(
        text,
        head.game,
        selected=head.selected,
        has_brain=session.has_users_brain,
        timeline=head.timeline,
    )


def read_value(session: Session, text: str) -> ActorExpression:
    """Read a typed expression over the selected actor."""
    return ActorExpression(text, session.head.game, session.head.selected)


def branch_conditions(session: Session) -> dict[str, str]:
    """For each branch, the condition that it has won. The selected actor's kind comes first."""
    rerunning, me = session.source.rerunning, session.head.view
    if rerunning is None:
        return {name: branch_taken(name) for name in why.branch_names(session)}
    mob_is_selected = me is not None and not me.is_principal
    conditions: dict[str, str] = {}
    for is_mobs in (mob_is_selected, not mob_is_selected):
        for name in rerunning.branch_names(is_mobs):
            conditions.setdefault(name, branch_taken(name, is_mobs))
    return conditions


def add_breakpoint(session: Session, text: str) -> Breakpoint:
    """Add one for an expression or a branch's name. Any warning becomes the session's notice."""
    if text not in session.head.game.named_conditions:
        text = branch_conditions(session).get(text, text)
    condition, warning = read_condition(session, text)
    point = session.breakpoints.add(condition)
    if warning:
        session.say(f"Breakpoint {point.number} is set, but check it. {warning}", "warning")
    return point


def _break(line: CommandLine, text: str) -> str | None:
    line.session.notice = None
    point = add_breakpoint(line.session, text)
    if line.session.notice:
        return None
    return f"Breakpoint {point.number}: {point.label}. c and C search for it."


def _watch(line: CommandLine, text: str) -> str:
    point = line.session.breakpoints.add(read_value(line.session, text))
    return f"Breakpoint {point.number}: {point.label}. c and C search for a change."


def _switch(line: CommandLine, text: str, enabled: bool) -> str:
    points = line.session.breakpoints.named(text)
    for point in points:
        point.enabled = enabled
    if enabled and (problem := next((p.problem for p in points if p.problem), None)):
        raise InputError(problem)
    return f"Switched {'on' if enabled else 'off'}: {text}."


def _delete(line: CommandLine, text: str) -> str:
    for point in line.session.breakpoints.named(text):
        line.session.breakpoints.remove(point)
    return f"Deleted: {text}."


def condition_words(line: CommandLine, before: str) -> list[str]:
    return completions(line.session.head.game, line.session.head.frame, before)


def actor_words(line: CommandLine, before: str) -> list[str]:
    return completions(line.session.head.game, line.session.head.frame, before, over_actor=True)


def _break_words(line: CommandLine, before: str) -> list[str]:
    return [*([] if before else branch_conditions(line.session)), *condition_words(line, before)]


def _numbers(line: CommandLine, before: str) -> list[str]:
    return [*(str(point.number) for point in line.session.breakpoints), "all"]


COMMANDS = (
    Command("break", "EXPR", "Stop on each event that matches", _break, _break_words),
    Command(
        "watch",
        "EXPR",
        "Stop when a value of the selected actor changes",
        _watch,
        actor_words,
    ),
    Command(
        "enable", "N|all", "Switch a breakpoint on", lambda c, t: _switch(c, t, True), _numbers
    ),
    Command(
        "disable", "N|all", "Switch a breakpoint off", lambda c, t: _switch(c, t, False), _numbers
    ),
    Command("delete", "N|all", "Delete a breakpoint", _delete, _numbers),
)
