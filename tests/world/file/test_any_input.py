"""Whatever is written, loading gives a World or an InputError that is safe to print."""

import tomllib

import tomlkit
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mmos_tui.model.errors import InputError
from mmos_tui.world.file.load import parse_world
from mmos_tui.world.file.problems import WorldError
from mmos_tui.world.file.schema import fields
from mmos_tui.world.file.template import TEMPLATE
from mmos_tui.world.map.preview import preview
from tests.world.samples import ISLES, SMALL_GENERATED

KEYS = sorted({key for section in ("", *fields()) for key in fields(section)} - {"generate"})
WORDS = st.sampled_from(["witch", "dagger", "ore", "mining", "Tide", "Outpost", "caster", "0", "1"])
NAMES = st.sampled_from(KEYS) | WORDS | st.text(max_size=3)
NUMBERS = st.integers(-2, 80) | st.floats() | st.integers()
VALUES = st.recursive(
    NUMBERS
    | st.booleans()
    | NAMES
    | st.dates()
    | st.lists(st.integers(0, 12), min_size=2, max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
PIECES = st.sampled_from([*"[]{}=,.#\"'\\\n \x1b", "'''", '"""', "[[", "]]", "", "nan"])


@st.composite
def rule_names(draw):
    section = draw(st.sampled_from(sorted(set(fields()) - {"generate"})))
    key = draw(st.sampled_from(sorted(fields(section)) or KEYS))
    return ".".join([section, *draw(st.lists(WORDS, max_size=1)), key][: draw(st.integers(1, 4))])


def attempt(text, rules=None):
    try:
        world = parse_world(text, "w.toml", rules, warn=check_message)
    except InputError as error:
        check_message(str(error))
        if isinstance(error, WorldError) and error.sketch:
            assert all(line.cell_len <= 80 for line in preview(error.sketch, 80))
    else:
        assert parse_world(world.source, "w.toml").spec == world.spec


def check_message(message):
    assert message.startswith(("w.toml", "--rule ")) and "\x1b" not in message


def tables(value):
    """Every table in parsed TOML."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from tables(inner)


@settings(deadline=None)
@given(st.data())
def test_any_values_in_a_world(data):
    document = tomllib.loads(TEMPLATE)
    for _ in range(data.draw(st.integers(1, 3))):
        table = data.draw(st.sampled_from(list(tables(document))))
        table[data.draw(st.sampled_from([*table, "x"]) | NAMES)] = data.draw(VALUES)
    attempt(tomlkit.dumps(document), data.draw(st.dictionaries(rule_names(), VALUES, max_size=1)))


@settings(deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(TEMPLATE)), st.integers(0, 9), PIECES), max_size=3))
def test_any_typing_in_a_world(edits):
    text = TEMPLATE
    for at, removed, piece in edits:
        text = text[:at] + piece + text[at + removed :]
    attempt(text)


@settings(deadline=None)
@given(st.text() | st.lists(PIECES | NAMES).map("".join))
@example("seed = 1" + "0" * 5000)
@example("seed = 0x1" + "0" * 5000)
@example("seed = " + "[" * 5000)
def test_any_text(text):
    attempt(text)


@settings(deadline=None)
@given(
    st.sampled_from([TEMPLATE, SMALL_GENERATED]), st.dictionaries(rule_names(), VALUES, max_size=2)
)
@example(TEMPLATE, {"factions.a.b": 1})
@example("items = 3\n" + ISLES, {"items.dagger.recipe.ore": 1})
@example("mobs.witch = 3\n" + ISLES, {"mobs.witch.recipe.x": 1})
@example("zones = 3\n" + SMALL_GENERATED, {"zones.0.pvp": True})
def test_any_rules(text, rules):
    attempt(text, rules)
