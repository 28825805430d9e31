"""Small worlds to build tests on."""

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.world.file.load import parse_rule, parse_world

# Two islands, and an adventurer on the western one. What is added to it starts on line 11.
ISLES = """\
[map]
text = '''
~~~~~~~~~~~~~~
~.....~~~....~
~..^..~~~....~
~.....~~~....~
~~~~~~~~~~~~~~
'''
[[adventurers]]
at = [1, 1]
"""
SMALL_GENERATED = "[generate]\nwidth = 90\nheight = 24\nislands = 2\nmobs = 12\nadventurers = 4\n"


def entry(section, **keys):
    """A [[section]] with one key a line."""
    return f"[[{section}]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())


def _toml(value):
    return str(value).lower() if isinstance(value, bool) else repr(value)


def load(text, *flags):
    return parse_world(text, "w.toml", dict(map(parse_rule, flags)))


def problems(text, *flags):
    """The lines of the refusal, without its heading."""
    with pytest.raises(InputError) as refusal:
        load(text, *flags)
    lines = str(refusal.value).split("\n")
    return lines[1:] or lines


def problem(text, *flags):
    [only] = problems(text, *flags)
    return only


FERRY = entry("docks", name="West", at=[5, 1]) + entry("docks", name="East", at=[9, 1])
