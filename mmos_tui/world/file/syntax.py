"""Parses TOML, and explains its mistakes to somebody who has not read its grammar."""

import re
import tomllib
from typing import Any

from mmos_tui.model.errors import InputError
from mmos_tui.world.file.problems import MAX_PROBLEMS, as_written
from mmos_tui.world.file.report import listed
from mmos_tui.world.file.spelling import meant_number, meant_pair, meant_switch

_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_PAIR = re.compile(r"\s*([\w.-]+)\s*=([^#]*)(?:#.*)?")
_LONG_QUOTES = re.compile("'''|\"\"\"")
# Each further mistake costs another parse, so a large file is searched less far.
_SEARCHED_CHARACTERS = 1_000_000


def parse_toml(text: str, origin: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        raise InputError(listed(_mistakes(text, origin), origin)) from None


def _mistakes(text: str, origin: str) -> list[str]:
    """The parser stops at a bad line, so blank that line and parse again."""
    lines = [*text.split("\n"), ""]
    found: list[str] = []
    for _ in range(min(MAX_PROBLEMS, 1 + _SEARCHED_CHARACTERS // len(text))):
        try:
            tomllib.loads("\n".join(lines))
            break
        except tomllib.TOMLDecodeError as error:
            number, message, stands_alone = _explain(str(error), lines)
        except RecursionError:
            return [*found, f"{origin}: Its brackets are nested too deeply."]
        except ValueError:
            return [*found, f"{origin}: A number in it has thousands of digits."]
        found.append(f"{origin}:{number}: Not valid TOML. {message}")
        if not stands_alone:
            break
        lines[number - 1] = ""
    return found


def _explain(error: str, lines: list[str]) -> tuple[int, str, bool]:
    """The line's number, what is wrong, and whether the rest can be parsed without that line."""
    place = _PLACE.search(error)
    cause = error[: place.start() if place else None]
    if not (place and place[1]):
        return *_unfinished(cause, lines), False
    number, column = int(place[1]), int(place[2])
    line = lines[number - 1]
    pair = _PAIR.fullmatch(line)
    whole = bool(pair and line.count("[") == line.count("]") and not _LONG_QUOTES.search(line))
    if (odd := line[column - 1 : column]).isspace() and not odd.isascii():
        return number, f"Column {column} has a special space. Type a plain one.", whole
    if cause.startswith("Cannot overwrite") and pair:
        return number, f"{as_written(pair[1])} is set twice.", whole
    if cause.startswith(("Cannot declare", "Cannot overwrite")) and line.lstrip()[:1] == "[":
        message = "is there twice. Entries of a list each start with two brackets: [[spawners]]."
        return number, f"{line.strip()[:64]} {message}", False
    if hint := _inline_table_hint(cause, line[: column - 1], line[column - 1 :]):
        return number, hint, whole and line.count("{") == line.count("}")
    if cause.startswith("Unclosed array") and not line[: column - 1].strip():
        above = max(n for n in range(1, number) if lines[n - 1].partition("#")[0].strip())
        return above, "A list needs a closing ], and a comma after each item.", False
    if pair and pair[1].isascii() and (hint := _value_hint(pair[1], pair[2].strip())):
        return number, hint, whole
    if line[column - 1 : column].isalpha() and (hint := _key_hint(line)):
        return number, hint, False
    if cause.startswith("Expected '='"):
        return number, f"Write key = value, or start a comment with #: {as_written(line)}", False
    return number, f"{cause}, at column {column} of: {line.strip()[:64]}", False


def _inline_table_hint(cause: str, before: str, after: str) -> str | None:
    """For an error between `before` and `after`, the two parts of its line, inside braces."""
    if before.count("{") <= before.count("}"):
        return None
    if before.rstrip().endswith(",") and after.startswith("}"):
        return "Remove the comma before the }. A table in braces cannot end with one."
    if not after.partition("#")[0].strip():
        return "A table in braces must close with } on the line where it opens."
    if cause.startswith("Expected '='"):
        return "Inside braces, write key = value, as in { ore = 2, wood = 1 }."
    if cause.startswith("Unclosed inline table"):
        return "Inside braces, put a comma between the pairs, as in { ore = 2, wood = 1 }."
    return None


def _unfinished(cause: str, lines: list[str]) -> tuple[int, str]:
    """For an error at the end of the file, the line that most likely caused it."""
    marks = {"Expected \"'''\"": "'''", 'Expected "\'"': "'", "Unterminated string": '"""'}
    mark = marks.get(cause, "[")
    number = max((n for n, line in enumerate(lines, 1) if mark in line), default=1)
    return number, f"The {mark} here is never closed." if cause in marks else f"{cause}."


def _value_hint(key: str, value: str) -> str | None:
    if not value:
        return f"{as_written(key)} has no value."
    if value.lstrip("[ ")[:1] in tuple("“”„‘’«"):
        return 'Use straight quotes: "like this".'
    if value[0] in "\"'" and value.count(value[0]) == 1:
        return f"The {value[0]} here is never closed."
    if re.fullmatch(r"\d{1,12},\d{1,12}", value):
        return f"Write {value.replace(',', '.')} for one number, or [{value}] for two."
    meant = meant_number(value) or meant_switch(value) or meant_pair(value)
    if not meant and re.fullmatch(r"[^\W\d][\w ']*", value):
        meant = as_written(value)
    return f"Write {key} = {meant}" if meant and meant != value else None


def _key_hint(line: str) -> str | None:
    header = re.match(r"\s*\[(\w+)\.([^\]\"'.]+)\]", line)
    if not header and line.partition("=")[0].isascii() and "{" not in line:
        return None
    example = f"[{header[1]}.{as_written(header[2])}]" if header else '"like this" = 1'
    return f"A key with spaces, or with letters beyond A–Z, goes in quotes: {example}"
