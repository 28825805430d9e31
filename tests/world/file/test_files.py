"""Files as people save them, names as people write them, and the limits."""

import re
import unicodedata

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.world.file import resolve, syntax
from mmos_tui.world.file.load import load_world
from mmos_tui.world.file.template import TEMPLATE
from mmos_tui.world.spec import MAX_ACTORS, MAX_ENTRIES, MAX_FILE_BYTES, MAX_MAP_SIDE
from tests.world.samples import ISLES, entry, load, problem

SAMPLE = 'name = "Île aux Hérons"\n' + TEMPLATE
MAP_ROW = re.compile("^~.*~$", re.MULTILINE)
VARIANTS = {
    "byte-order mark": "\ufeff" + SAMPLE,
    "CRLF": SAMPLE.replace("\n", "\r\n"),
    "CR": SAMPLE.replace("\n", "\r"),
    "indented map": MAP_ROW.sub(r"    \g<0>", SAMPLE),
    "all indented with tabs": SAMPLE.replace("\n", "\n\t"),
    "trailing spaces": SAMPLE.replace("\n", "  \n"),
    "blank lines around the map": SAMPLE.replace("'''\n", "\n'''\n\n").replace("= \n", "= "),
    "double quotes": SAMPLE.replace("'''", '"""'),
    "no last line break": SAMPLE.rstrip(),
    "2.0 for 2": re.sub(r"(?m)^(\w+ = \d+)(?![.\d])", r"\1.0", SAMPLE),
    "accents apart from their letters": unicodedata.normalize("NFD", SAMPLE),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_world(variant, tmp_path):
    assert VARIANTS[variant] != SAMPLE
    (tmp_path / "w.toml").write_bytes(VARIANTS[variant].encode())
    assert repr(load_world(tmp_path / "w.toml").spec) == repr(load(SAMPLE).spec)


def test_lines_are_counted_the_same_with_a_mark_and_crlf():
    text = ISLES + "count = -1\n"
    assert problem("\ufeff" + text.replace("\n", "\r\n")) == problem(text)


@pytest.mark.parametrize("name", ["ведьма", "魔女", "ساحرة", "[bold]x[/]", "a.b", "{0} %s", "🧙"])
def test_a_name_in_any_script_stays_as_it_is(name):
    text = ISLES + f"name = '{name}'\n[mobs.'{name}']\n" + entry("spawners", mob=name, at=[2, 1])
    world = load(text, f"mobs.{name}.health=7")
    assert world.spec.adventurers[0].name == world.mob_name(name) == name
    assert world.spec.mobs[name].health == 7


@pytest.mark.parametrize(
    "added",
    [
        'name = "\\u001b[2J"',
        '"\\u001b[2J" = 1',
        '[mobs."\\u009b2J"]',
        'faction = "\\u202eediT"',
        "# \x1b[2J",
    ],
)
def test_a_control_character_is_refused_and_never_echoed(added):
    assert problem(ISLES + added).isprintable()


def test_a_world_is_named_after_its_file(tmp_path):
    (tmp_path / "my isle.toml").write_text(ISLES)
    assert load_world(str(tmp_path / "my isle.toml")).name == "my isle"


def test_a_file_that_cannot_be_read_names_the_cause(tmp_path):
    (tmp_path / "old.toml").write_bytes("\nname = 'Île'".encode("cp1252"))
    for source, words in (
        (tmp_path / "old.toml", "old.toml:2: Not UTF-8"),
        (tmp_path, "Cannot read"),
        ("archipelgo", 'Did you mean "archipelago"'),
        ("DUEL", 'Did you mean "duel"'),
        ("x\0", "The shipped worlds are archipelago, "),
    ):
        with pytest.raises(InputError, match=words):
            load_world(source)


def grass(width, height):
    return "[map]\ntext = '''\n" + ("." * width + "\n") * height + "'''\n"


def test_a_large_world_is_within_the_limits():
    world = load(grass(1024, 1024) + entry("adventurers", at=[512, 512], count=20_000))
    assert (world.land.width, world.land.height) == (1024, 1024)


@pytest.mark.parametrize("size", [(MAX_MAP_SIDE, 1), (1, MAX_MAP_SIDE)])
def test_the_limit_of_a_map_is_exact(size):
    width, height = size
    assert load(grass(width, height)).land.terrain.shape == (height, width)
    assert "limit is 2048×2048" in problem(grass(width + (width > 1), height + (height > 1)))


def test_the_limit_of_actors_is_exact():
    def crowd(mobs):
        return ISLES + entry("spawners", mob="rat", at=[2, 1], count=mobs)

    assert load(crowd(MAX_ACTORS - 1)).spec.spawners[0].count == MAX_ACTORS - 1
    assert "50,001 adventurers and mobs" in problem(crowd(MAX_ACTORS))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: "#" * (MAX_FILE_BYTES + 1), "limit of a world is 16 MiB"),
        (lambda: grass(MAX_MAP_SIDE + 1, 300), "2049×300 tiles"),
        (lambda: entry("adventurers", at=[1, 1]) * (MAX_ENTRIES + 1), "50,001 entries"),
    ],
)
def test_a_huge_file_is_refused_without_being_parsed(make, words, monkeypatch):
    monkeypatch.delattr(syntax, "tomllib")
    assert words in problem(make())


@pytest.mark.parametrize(
    "keys",
    [
        "width = 2049",
        "mobs = 30000\nadventurers = 30000",
        "mobs = 30000\n" + entry("adventurers", at=[1, 1], count=30_000),
        entry("adventurers", at=[1, 1], count=30_000) * 2,
    ],
)
def test_too_much_is_refused_before_any_land_is_made(keys, monkeypatch):
    monkeypatch.delattr(resolve, "generate")
    assert re.search("to 2,048, not|limit is 50,000", problem(f"[generate]\n{keys}"))
