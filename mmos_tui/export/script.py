"""Reads a demo's script. The format is in docs/demos.md, and may only ever grow."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mmos_tui.analysis.sweep.seeds import checked_seed
from mmos_tui.export import limits
from mmos_tui.export.caption_bar import caption_lines
from mmos_tui.export.emphasis import title_lines
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.model.errors import InputError, refuse_recording, suggest, trying_to
from mmos_tui.model.migration import ONCE_UNAMBIGUOUS, RETIRED_SETTINGS
from mmos_tui.model.text import decoded, printable
from mmos_tui.model.ticks import parse_time, to_seconds
from mmos_tui.query.expressions import Condition
from mmos_tui.ui.scene import Zoom
from mmos_tui.world.file.load import parse_rule

MAX_BYTES = 100_000
DEFAULT_WITHIN_SECONDS = 600
BREAKPOINT = "breakpoint"  # in place of an EXPR
KEYS = (
    *("space", "enter", "escape", "tab", "shift+tab", "backspace", "delete"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
    *("shift+up", "shift+down", "shift+left", "shift+right"),
)
# Any letter may follow ctrl+ or alt+, except for the keys that would leave the app's own screen.
_CHORD = re.compile(r"ctrl\+(?![pqz]$)(?:[a-z]|left|right)|alt\+(?:[a-z]|backspace)")
LANES = ("lanes", "roster", "everybody")  # three names for one panel
PANELS = (
    *("map", "log", "time", *LANES),
    *("stats", "goals", "fight", "inspector", "pinned", "code"),
)
ZOOMS: dict[str, Zoom] = {
    "in": "close",
    "close": "close",
    "closest": "closest",
    "normal": "normal",
    "out": "world",
    "world": "world",
}
# How each kind of line is written.
SETTINGS = {
    "world": "WORLD",
    "recording": "FILE",
    "seed": "N",
    "size": "COLUMNSxROWS",
    "rule": "NAME=VALUE",
}
ACTIONS = {
    "caption": "[TEXT]",
    "key": "KEY...",
    "type": "TEXT",
    "do": "COMMAND",
    "wait": "TIME, or wait for EXPR [within TIME]",
    "skip": "TIME, or skip to EXPR [within TIME]",
    "select": "me, or select other",
    "still": "alone on its line",
    "title": "TEXT, or title TEXT | SUBTITLE",
    "highlight": "PANEL, highlight ACTOR, or highlight off",
    "focus": "PANEL",
    "zoom": "in, zoom out, or zoom normal",
    "camera": "ACTOR, camera X Y, or camera follow",
    "director": "on, or director off",
    "play": "to TIME",
    "pace": "SECONDS",
    "click": "COLUMN ROW",
    "drag": "COLUMN ROW COLUMN ROW",
    "scroll": "up COLUMN ROW, or scroll down COLUMN ROW",
}
# The actions whose words are checked by a pattern alone.
_PATTERNS = {
    "zoom": "|".join(ZOOMS),
    "director": "on|off",
    "click": "[0-9]{1,3} [0-9]{1,3}",
    "drag": "[0-9]{1,3}( [0-9]{1,3}){3}",
    "scroll": "(up|down) [0-9]{1,3} [0-9]{1,3}",
}
# A line that sets a rule, as a setting or as a command, and the rule's name.
_RULE = re.compile(r"(?:do +)?:? *rule? +(?:rules\.)?(\w+)", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*')| #(?: .*)?$""")


class Step(NamedTuple):
    """One thing to do. A line of several keys is several steps."""

    line: int
    verb: str  # a word of ACTIONS, or ":", "wait for", "skip to" or "play to"
    text: str = ""
    ms: int = 0  # of the viewer's time
    game_time: str = ""  # as written, since the length of a tick depends on the game

    @property
    def effort_ms(self) -> int:
        """A guess at its share of the work, for showing progress."""
        if self.verb == "wait":
            return max(self.ms, 100)
        return 5000 if self.verb.startswith(("wait", "skip", "play")) else 500


class ScriptError(InputError):
    """Its message begins with the file and the line."""


class NoMatch(ScriptError):
    """The script is well formed, but what it waits for did not happen."""


@dataclass
class Script:
    """A script that has been read: what to open, and the steps to take there."""

    path: Path
    recording: Path | None = None  # in place of the world
    world: str = "archipelago"
    seed: int | None = None
    size: limits.Size = limits.DEFAULT_SIZE
    rules: list[tuple[int, str]] = field(default_factory=list)  # each with its line
    steps: list[Step] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)  # of what may be written only once

    def at(self, line: int, problem: object) -> str:
        return f"{printable(str(self.path))}:{line}: {problem}"


def read_script(path: Path) -> Script:
    with trying_to("read", path), path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    refuse_recording(raw, str(path))
    if len(raw) > MAX_BYTES:
        raise InputError(printable(f"{path}: A script can have at most {MAX_BYTES:,} bytes."))
    return parse_script(decoded(raw), path)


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
        more = [f"And {len(problems) - 10} more."] if len(problems) > 10 else []
        raise ScriptError("\n".join(problems[:10] + more))
    return script


def _read_line(script: Script, number: int, line: str) -> None:
    if not line or line.startswith("#"):
        return
    if line != printable(line):
        raise InputError("This line has a control character in it.")
    first_word = line.partition(" ")[0].lower()
    if first_word not in ("world", "recording"):
        # An accent may be saved as part of its letter or after it. Only a path can tell.
        line = unicodedata.normalize("NFC", line)
    if first_word not in ("caption", "title", "type"):
        line = _QUOTED_OR_COMMENT.sub(lambda found: found[1] or "", line).rstrip()
    if (rule := _RULE.match(line)) and rule[1] in RETIRED_SETTINGS:
        return
    if line.startswith(":"):
        script.steps.append(Step(number, ":", _command(line)))
        return
    written, _, rest = line.partition(" ")
    word, rest = written.lower(), rest.strip()
    if word not in SETTINGS | ACTIONS:
        hint = suggest(word, SETTINGS | ACTIONS) or f" There are {', '.join(SETTINGS | ACTIONS)}."
        raise InputError(f'No line begins with "{written[:40]}".{hint} A command needs a colon.')
    if word not in ("caption", "highlight") and bool(rest) == (word == "still"):
        raise _usage(word)
    if word in ("world", "recording", "seed", "size", "still") and (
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
    elif word == "recording":
        script.recording = script.path.parent / _unquoted(text)
    elif word == "seed":
        script.seed = checked_seed(int(text) if re.fullmatch("[0-9]{1,30}", text) else text)
    elif word == "size":
        script.size = limits.parse_size(text)
    else:
        parse_rule(text)
        script.rules.append((number, text))
    if script.recording and (script.rules or script.lines.keys() & {"world", "seed"}):
        raise InputError("A recording has its own world, seed and rules. Give it, or give those.")


def _steps(script: Script, number: int, word: str, text: str) -> list[Step]:
    match word:
        case "key":
            return [Step(number, "key", _key(name)) for name in text.split()]
        case "wait" | "skip":
            return [_passing_time(script, number, word, text)]
        case "pace":
            return [Step(number, "pace", ms=_milliseconds(text))]
        case "play":
            link, _, time = text.partition(" ")
            if link.lower() not in ("to", "until"):
                raise _usage(word)
            return [Step(number, "play to", game_time=_game_time(time))]
    return [Step(number, word, _checked_text(script, word, text))]


def _checked_text(script: Script, word: str, text: str) -> str:
    """The rest of the line, for an action that takes nothing but text."""
    lower = " ".join(text.lower().split())
    is_of_event = lower in ("me", "other")
    match word:
        case "caption":
            caption_lines(text, script.size[0])
        case "title":
            title_lines(text, script.size)
        case "do":
            return _command(text)
        case "focus" if lower not in PANELS:
            hint = suggest(lower, PANELS) or f" There are {', '.join(PANELS)}."
            raise InputError(f'There is no panel "{text[:40]}".{hint}')
        case "select" if not is_of_event:
            raise InputError(f"{_usage(word)} For a name or an id: do select {text}")
        case "select" | "highlight" | "camera" if is_of_event:
            if not any(step.verb in ("wait for", "skip to") for step in script.steps):
                raise InputError("This needs the event of a wait for, or a skip to, above it.")
        case "highlight" | "camera":
            return text  # with its quotes, which tell an actor's name from a word of ours
        case _ if word in _PATTERNS and not re.fullmatch(_PATTERNS[word], lower):
            raise _usage(word)
    return _unquoted(text) if word in ("caption", "title", "type") else lower


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch('"[^"]*"', text) else text


def _command(text: str) -> str:
    if not (command := text.removeprefix(":").strip()):
        raise InputError("The command is missing. To open the command line, write: key :")
    name, space, rest = command.partition(" ")
    return ONCE_UNAMBIGUOUS.get(name.casefold(), name) + space + rest


def is_key_name(name: str) -> bool:
    return name in KEYS or bool(_CHORD.fullmatch(name))


def _key(written: str) -> str:
    name = {"esc": "escape", "return": "enter"}.get(written.lower(), written.lower())
    if len(written) > 1 and not is_key_name(name):
        hint = suggest(name, KEYS) or f" A key is one character, or {', '.join(KEYS)}."
        raise InputError(f'There is no key "{written[:40]}".{hint}')
    return name if len(written) > 1 else written


def _milliseconds(text: str) -> int:
    return round(to_seconds(parse_time(text)) * 1000)


def _game_time(text: str) -> str:
    parse_time(text)  # every game takes these forms, or some of them
    return text


def _passing_time(script: Script, number: int, word: str, text: str) -> Step:
    link, _, rest = text.partition(" ")
    if link.lower() not in ("for", "to", "until"):
        try:
            if word == "wait":
                return Step(number, "wait", ms=_milliseconds(text))
            return Step(number, "skip", game_time=_game_time(text))
        except InputError as error:
            link = "for" if word == "wait" else "to"
            raise InputError(f"{error} For an event, write {word} {link} EXPR.") from None
    # No quote can follow the word, so it is never taken from inside a string.
    limited = re.fullmatch(r"(.*) within ([^\"']*)", rest, re.IGNORECASE)
    expression, within = (limited[1], _game_time(limited[2])) if limited else (rest, "")
    if not expression:
        raise _usage(word)
    # A recording may be of another game, whose names are known only once it is open.
    if expression != BREAKPOINT and not script.recording:
        Condition(expression, BUILT_IN, selected=1)
    return Step(number, "wait for" if word == "wait" else "skip to", expression, game_time=within)
