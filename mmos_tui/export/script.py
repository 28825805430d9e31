"""Reads a demo's script. The format is in docs/demos.md, and may only ever grow."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from mmos_tui.analysis.sweep.seeds import checked_seed
from mmos_tui.export import limits
from mmos_tui.export.band import caption_lines
from mmos_tui.model.errors import InputError, refuse_recording, suggest
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TICKS_PER_SECOND, parse_time
from mmos_tui.query.expressions import Condition
from mmos_tui.world.file.load import parse_rule

MAX_BYTES = 100_000
DEFAULT_WITHIN = 10 * 60 * TICKS_PER_SECOND
BREAKPOINT = "breakpoint"  # in place of an EXPR
KEYS = (
    *("space", "enter", "escape", "tab", "shift+tab", "backspace", "delete"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
    *("shift+up", "shift+down", "shift+left", "shift+right"),
)
# How each kind of line is written.
SETTINGS = {"world": "WORLD", "seed": "N", "size": "COLUMNSxROWS", "rule": "NAME=VALUE"}
ACTIONS = {
    "caption": "[TEXT]",
    "key": "KEY...",
    "type": "TEXT",
    "do": "COMMAND",
    "wait": "TIME, or wait for EXPR [within TIME]",
    "skip": "TIME, or skip to EXPR [within TIME]",
    "select": "me, or select other",
    "still": "alone on its line",
}
_QUOTED_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*')| #(?: .*)?$""")

Verb = Literal[
    "caption", "key", "type", ":", "do", "wait", "wait for", "skip", "skip to", "select", "still"
]


class Step(NamedTuple):
    line: int
    verb: Verb
    text: str = ""
    ticks: int = 0  # how long it takes, or at most may

    @property
    def effort_ms(self) -> int:
        """A guess at its share of the work, for showing progress."""
        return max(self.ticks, 1) * 100 if self.verb == "wait" else 5000 if self.ticks else 500


class ScriptError(InputError):
    """Its message begins with the file and the line."""


class NoMatch(ScriptError):
    """The script is well formed, but what it waits for did not happen."""


@dataclass
class Script:
    path: Path
    world: str = "archipelago"
    seed: int | None = None
    size: limits.Size = limits.DEFAULT_SIZE
    rules: list[tuple[int, str]] = field(default_factory=list)  # each with its line
    steps: list[Step] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)  # of what may be written only once

    def at(self, line: int, problem: object) -> str:
        return f"{printable(str(self.path))}:{line}: {problem}"


def read_script(path: Path) -> Script:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(printable(f"Cannot read {path}: {error.strerror}.")) from None
    refuse_recording(raw, str(path))
    if len(raw) > MAX_BYTES:
        raise InputError(printable(f"{path}: A script can have at most {MAX_BYTES:,} bytes."))
    return parse_script(raw.decode("utf-8-sig", errors="surrogateescape"), path)


def parse_script(text: str, path: Path) -> Script:
    """Raises ScriptError with every mistake that shows without playing it."""
    script, problems = Script(path), []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if re.search("[\0\ud800-\udfff]", line):
            raise ScriptError(script.at(number, "Not UTF-8 text. Save the script as UTF-8."))
        try:
            _read_line(script, number, re.sub(r"[\t\xa0]", " ", line).strip())
        except InputError as error:
            problems.append(script.at(number, error))
    if not (problems or script.steps):
        problems.append(script.at(1, "The script does nothing. Add a line such as: wait 5"))
    if problems:
        more = [f"And {len(problems) - 10} more."] * (len(problems) > 10)
        raise ScriptError("\n".join(problems[:10] + more))
    return script


def _read_line(script: Script, number: int, line: str) -> None:
    if not line or line.startswith("#"):
        return
    if line != printable(line):
        raise InputError("This line has a control character in it.")
    if line.partition(" ")[0].lower() not in ("caption", "type"):
        line = _QUOTED_OR_COMMENT.sub(lambda found: found[1] or "", line).rstrip()
    if line.startswith(":"):
        script.steps.append(Step(number, ":", _command(line)))
        return
    written, _, rest = line.partition(" ")
    word, rest = written.lower(), rest.strip()
    if word not in SETTINGS | ACTIONS:
        hint = suggest(word, SETTINGS | ACTIONS) or f" There are {', '.join(SETTINGS | ACTIONS)}."
        raise InputError(f'No line begins with "{written[:40]}".{hint} A command needs a colon.')
    if word != "caption" and bool(rest) == (word == "still"):
        raise _usage(word)
    if word in ("world", "seed", "size", "still") and (
        (first := script.lines.setdefault(word, number)) != number
    ):
        raise InputError(f"A script has one {word}, and line {first} has given it.")
    if word in ACTIONS:
        script.steps += _steps(script, number, word, rest)
    elif script.steps:
        raise InputError(f"Put {word} above the first action, on line {script.steps[0].line}.")
    else:
        _set(script, number, word, rest)


def _usage(word: str) -> InputError:
    return InputError(f"Write {word} {(SETTINGS | ACTIONS)[word]}.")


def _set(script: Script, number: int, word: str, text: str) -> None:
    if word == "world":
        script.world = _unquoted(text)
    elif word == "seed":
        script.seed = checked_seed(int(text) if re.fullmatch("[0-9]{1,30}", text) else text)
    elif word == "size":
        script.size = limits.parse_size(text)
    else:
        parse_rule(text)
        script.rules.append((number, text))


def _steps(script: Script, number: int, word: str, text: str) -> list[Step]:
    match word:
        case "caption":
            caption_lines(text, script.size[0])
            return [Step(number, "caption", _unquoted(text))]
        case "key":
            return [Step(number, "key", _key(name)) for name in text.split()]
        case "type":
            return [Step(number, "type", _unquoted(text))]
        case "do":
            return [Step(number, "do", _command(text))]
        case "wait" | "skip":
            return [_passing_time(number, word, text)]
        case "still":
            return [Step(number, "still")]
    if text.lower() not in ("me", "other"):
        raise InputError(f"{_usage(word)} For a name or an id: do select {text}")
    if not any(step.verb in ("wait for", "skip to") for step in script.steps):
        raise InputError("This needs the event of a wait for, or a skip to, above it.")
    return [Step(number, "select", text.lower())]


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch('"[^"]*"', text) else text


def _command(text: str) -> str:
    if not (command := text.removeprefix(":").strip()):
        raise InputError("The command is missing. To open the command line, write: key :")
    return command


def _key(written: str) -> str:
    name = {"esc": "escape", "return": "enter"}.get(written.lower(), written.lower())
    if len(written) > 1 and name not in KEYS:
        hint = suggest(name, KEYS) or f" A key is one character, or {', '.join(KEYS)}."
        raise InputError(f'There is no key "{written[:40]}".{hint}')
    return name if len(written) > 1 else written


def _passing_time(number: int, word: str, text: str) -> Step:
    link, _, rest = text.partition(" ")
    if link.lower() not in ("for", "to", "until"):
        try:
            return Step(number, "wait" if word == "wait" else "skip", ticks=parse_time(text))
        except InputError as error:
            link = "for" if word == "wait" else "to"
            raise InputError(f"{error} For an event, write {word} {link} EXPR.") from None
    # No quote can follow the word, so it is never taken from inside a string.
    limited = re.fullmatch(r"(.*) within ([^\"']*)", rest, re.IGNORECASE)
    expression, ticks = (limited[1], parse_time(limited[2])) if limited else (rest, DEFAULT_WITHIN)
    if not expression:
        raise _usage(word)
    if expression != BREAKPOINT:
        Condition(expression, selected=1)
    return Step(number, "wait for" if word == "wait" else "skip to", expression, ticks)
