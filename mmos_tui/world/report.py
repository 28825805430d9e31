"""Words a world's problems, each with its place in the file."""

from collections.abc import Mapping

from mmos_tui.model.text import printable
from mmos_tui.world.lines import Lines
from mmos_tui.world.problems import MAX_PROBLEMS, KeyPath, Problem, dotted, overlap


def report(problems: list[Problem], text: str, origin: str, flags: Mapping[KeyPath, str]) -> str:
    """One line a problem, in the file's order. `flags` names the paths that a --rule set."""
    lines = Lines(text)
    told = []
    for problem in list(dict.fromkeys(problems))[:MAX_PROBLEMS]:
        key = f"{dotted(problem.path)}: " if problem.path else ""
        if flag := _flag_behind(problem, flags):
            key = "" if key in (f"{flag}: ", f"rules.{flag}: ") else key
            told.append((0, f"--rule {flag}: {key}{problem.message}"))
        else:
            line = lines.find(problem.path, *problem.also, row=problem.row)
            place = f"{origin}:{line}" if line else origin
            told.append((line or 0, f"{place}: {key}{problem.message}"))
    messages = [message for _, message in sorted(told, key=lambda one: one[0])]
    if (count := len(set(problems))) > MAX_PROBLEMS:
        messages.append(f"… and {count - MAX_PROBLEMS:,} more.")
    if count > 1:
        messages.insert(0, f"{origin} has {count:,} problems:")
    return "\n".join(map(printable, messages))


def _flag_behind(problem: Problem, flags: Mapping[KeyPath, str]) -> str | None:
    paths = [path for path in (problem.path, *problem.also) if path]
    return next((flags[flag] for path in paths for flag in flags if overlap(path, flag)), None)
