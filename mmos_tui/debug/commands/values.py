"""Commands that show the value of an expression."""

from mmos_tui.debug.commands.line import Command, CommandLine
from mmos_tui.debug.commands.stopping import actor_words, read_value
from mmos_tui.debug.session import MAX_PINS
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.text import printable
from mmos_tui.model.words import value_words


def _print(line: CommandLine, text: str) -> str:
    if (stepper := line.session.stepper) and (value := stepper.value_of(text)):
        return printable(f"{text} = {value}")
    head, expression = line.session.head, read_value(line.session, text)
    return printable(
        f"{expression.text} = {value_words(expression.value_in(head.game, head.frame))}"
    )


def _pin(line: CommandLine, text: str) -> str:
    pin, pins = read_value(line.session, text), line.session.pins
    if any((old.text, old.actor) == (pin.text, pin.actor) for old in pins):
        return printable(f"{pin.text} is pinned already.")
    if len(pins) >= MAX_PINS:
        raise InputError(f"There can be at most {MAX_PINS} pins. :unpin removes one.")
    pins.append(pin)
    return printable(f"Pinned {pin.text}. :unpin {len(pins)} removes it.")


def _unpin(line: CommandLine, text: str) -> str:
    pins = line.session.pins
    named = [pin for number, pin in enumerate(pins, 1) if text in ("all", str(number), pin.text)]
    if not named:
        raise no_such("pin", text, [pin.text for pin in pins])
    pins[:] = [pin for pin in pins if pin not in named]
    return printable(f"Unpinned {', '.join(pin.text for pin in named)}.")


def _pinned(line: CommandLine, before: str) -> list[str]:
    return [] if before else [*(pin.text for pin in line.session.pins), "all"]


COMMANDS = (
    Command(
        "print", "EXPR", "Show a value of the selected actor, or of a step", _print, actor_words
    ),
    Command("pin", "EXPR", "Keep a value in view, with its past", _pin, actor_words),
    Command("unpin", "N|EXPR|all", "Remove a pinned value", _unpin, _pinned),
)
