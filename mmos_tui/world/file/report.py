"""Puts a world's problems into messages, each with its place in the file."""

from collections.abc import Iterable, Mapping

from mmos_tui.model.text import printable
from mmos_tui.world.file.layout import Layout
from mmos_tui.world.file.overrides import parse_rule
from mmos_tui.world.file.problems import MAX_PROBLEMS, KeyPath, Problem, dotted, overlap


def report(problems: list[Problem], text: str, origin: str, flags: Mapping[KeyPath, str]) -> str:
    """One line a problem, in the file's order. `flags` names the paths that a --rule set."""
    return listed(placed(problems, text, origin, flags), origin, len(set(problems)))


def listed(messages: list[str], origin: str, count: int = 0) -> str:
    """Put a heading over several messages. `count` includes any that were left out."""
    count = max(count, len(messages))
    heading = [f"{origin} has {count:,} problems:"] if count > 1 else []
    rest = [f"… and {count - len(messages):,} more."] if count > len(messages) else []
    return "\n".join(map(printable, heading + messages + rest))


def placed(
    problems: list[Problem], text: str, origin: str, flags: Mapping[KeyPath, str]
) -> list[str]:
    layout = Layout(text)
    told = []
    for problem in list(dict.fromkeys(problems))[:MAX_PROBLEMS]:
        key = f"{dotted(problem.path)}: " if problem.path else ""
        if flag := problem.flag or _flag_behind(problem, flags):
            key = "" if key in (f"{flag}: ", f"rules.{flag}: ") else key
            told.append((0, f"{_label(flag)}{key}{problem.message}"))
        else:
            line = layout.find(problem.path, *problem.also, row=problem.row)
            place = f"{origin}:{line}" if line else origin
            told.append((line or 0, f"{place}: {key}{problem.message}"))
    return [printable(message) for _, message in sorted(told, key=lambda one: one[0])]


def relabelled(message: str, rules: Iterable[str], source: str) -> str:
    """A report in which those NAME=VALUE settings come from `source`, and not from --rule."""
    for name, _ in map(parse_rule, rules):
        message = message.replace(_label(name), _label(name, source))
    return message


def _label(name: str, source: str = "--rule") -> str:
    return printable(f"{source} {name}: ")


def _flag_behind(problem: Problem, flags: Mapping[KeyPath, str]) -> str | None:
    paths = [path for path in (problem.path, *problem.also) if path]
    return next((flags[flag] for path in paths for flag in flags if overlap(path, flag)), None)
