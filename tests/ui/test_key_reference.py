"""The reference names every key, in the place that tells where it works."""

import inspect
import re
import string
from importlib import import_module
from pkgutil import walk_packages

import pytest
from textual.keys import format_key

from mmos_tui import ui
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.controls import Controls
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.panel import MOVES, Lines
from mmos_tui.ui.terminal.app import TerminalApp
from tests.support.manual import quoted, rows, section

PAGE = "reference/app.md"
FOCUSED = section(PAGE, "Keys of the focused panel")
ARROWS = {"h": "left", "j": "down", "k": "up", "l": "right"}
# The row of each widget that has keys of its own. The bases are covered by the text over the table.
ROWS = {
    "MapPanel": "Map",
    "LogPanel": "Log",
    "Inspector": "Inspector",
    "CodePanel": "Code",
    "WhyNotSheet": "Why-not",
    "ComparisonSheet": "Comparison",
    "TimeBar": "Time bar",
    "LanesPanel": "Lanes",
    "Table": "Lanes",
    "FightsSheet": "Fights",
    "BreakpointsSheet": "Breakpoints",
    "HelpSheet": "Help",
    "TextPanel": None,
    "Menu": None,
}


def keys_of(bindings):
    keys = {ARROWS.get(key, key) for binding in bindings for key in binding.key.split(",")}
    return {format_key(key) if format_key(key) in string.punctuation else key for key in keys}


def widgets_with_keys():
    """Every module is imported, since the app loads some sheets only when they are opened."""
    modules = [import_module(found.name) for found in walk_packages(ui.__path__, "mmos_tui.ui.")]
    kinds = [kind for module in modules for _, kind in inspect.getmembers(module, inspect.isclass)]
    return {k.__name__: k for k in kinds if issubclass(k, Lines) and "BINDINGS" in vars(k)}


WIDGETS = widgets_with_keys()


def test_the_keys_that_work_everywhere():
    keys = keys_of([*Controls.BINDINGS, *TerminalApp.BINDINGS]) | {MmosApp.COMMAND_PALETTE_BINDING}
    written = quoted(section(PAGE, "Keys that work everywhere").replace("`esc`", "`escape`"))
    assert keys - set(written) == set()


@pytest.mark.parametrize("name", sorted(WIDGETS | ROWS))
def test_the_keys_of_a_panel(name):
    kind = WIDGETS[name]
    if ROWS[name]:
        keys = keys_of(binding for binding in kind.BINDINGS if binding not in MOVES)
        text = dict(rows(FOCUSED, "In"))[ROWS[name]]
    else:
        keys, text = keys_of(kind.BINDINGS), FOCUSED.split("|")[0]
    assert keys - set(quoted(text)) == set()


def test_the_keys_for_typing():
    cases = re.findall(r"case (.*):", inspect.getsource(Editor.press))
    written = [quoted(" ".join(row)) for row in rows(section(PAGE, "Keys for typing"), "To")]
    assert {key for row in written for key in row} == set(re.findall(r'"(.*?)"', "".join(cases)))
