"""--rule, and the settings that change while a world runs."""

from functools import reduce

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.world.catalogue import ITEMS, MOBS
from mmos_tui.world.file.load import parse_rule, parse_world
from mmos_tui.world.file.write import tuned_text
from mmos_tui.world.rules import Rules
from mmos_tui.world.setting_table import inventory
from mmos_tui.world.settings import differences, read_setting, tuned
from tests.world.samples import ISLES, SMALL_GENERATED, entry, load, problem, problems

ZONED = "# my comment\n" + ISLES + entry("zones", name="St. Ann", corners=[[0, 0], [7, 0], [7, 5]])


def dig(value, path):
    def step(here, key):
        return getattr(here, key) if hasattr(here, "__struct_fields__") else here[key]

    return reduce(step, path, value)


@pytest.mark.parametrize(
    ("flag", "path", "value"),
    [
        ("logout_chance=0", ("rules", "logout_chance"), 0.0),
        (" rules.reach = .75 ", ("rules", "reach"), 0.75),
        ("errands=False", ("rules", "errands"), False),
        ("seed=9", ("seed",), 9),
        ("name=1984", ("name",), "1984"),
        ("description=a = b", ("description",), "a = b"),
        ("mobs.witch.kite_budget=0", ("mobs", "witch", "kite_budget"), 0.0),
        ("mobs.Witch.style=archer", ("mobs", "witch", "style"), "archer"),
        ("mobs.rat.glyph=1", ("mobs", "rat", "glyph"), "1"),
        ("adventurers.0.count=3", ("adventurers", 0, "count"), 3),
        ("adventurers[0].at=[2, 3]", ("adventurers", 0, "at"), (2, 3)),
        ("zones.St. Ann.pvp=true", ("zones", 0, "pvp"), True),
        ("zones.st._ann.levels=[2,4]", ("zones", 0, "levels"), (2, 4)),
        (
            "items.dagger.recipe.flax=1",
            ("items", "dagger", "recipe"),
            ITEMS["dagger"].recipe | {"flax": 1},
        ),
    ],
)
def test_a_rule_sets_its_path_and_is_written_into_the_source(flag, path, value):
    world = load(ZONED, flag)
    assert dig(world.spec, path) == value
    assert load(world.source).spec == world.spec
    assert "# my comment" in world.source


def test_a_built_in_type_keeps_what_is_not_changed():
    witch = load(ISLES + "[mobs.witch]\nhealth = 7", "mobs.witch.damage=1").spec.mobs["witch"]
    assert (witch.health, witch.damage, witch.reach) == (7, 1, MOBS["witch"].reach)


def test_every_rule_can_be_overridden():
    def other(value):
        return not value if isinstance(value, bool) else value / 2 if 0 < value <= 1 else value + 1

    defaults = {name: getattr(Rules(), name) for name in Rules.__struct_fields__}
    wanted = {n: v + 1 if type(v) is int else other(v) for n, v in defaults.items()}
    assert parse_world(ISLES, rules=wanted).rules == Rules(**wanted)


def test_every_listed_setting_is_a_name_that_a_rule_takes():
    world = load(SMALL_GENERATED)
    rows = {row["name"]: row["value"] for row in inventory(world, entries=True)}
    assert {"generate.islands", "items.dagger.recipe.ore", "spawners.0.count"} <= rows.keys()
    # One entry of each list is enough. The key that identifies a generated entry is read-only.
    chosen = {
        name: value
        for name, value in rows.items()
        if not name.endswith((".at", ".name"))
        and not any(part.isdigit() and part != "0" for part in name.split("."))
    }
    again = parse_world(SMALL_GENERATED, "w.toml", chosen)
    assert {row["name"]: row["value"] for row in inventory(again, entries=True)} == rows


def test_a_generated_entry_can_be_changed_on_the_land_that_another_rule_chose():
    plain = load(SMALL_GENERATED, "generate.seed=5")
    world = load(SMALL_GENERATED, "spawners.1.count=9", "generate.seed=5")
    assert world.spec.map == plain.spec.map != load(SMALL_GENERATED).spec.map
    assert [s.at for s in world.spec.spawners] == [s.at for s in plain.spec.spawners]
    assert world.spec.spawners[1].count == 9
    assert load(world.source).spec == world.spec


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("logot_chance=0", 'Did you mean "logout_chance"?'),
        ("logout_chance=2", "from 0 to 1"),
        ("reach=nan", "not nan"),
        ("reach=1\nx=2", "Must be a number"),
        ("mobs.wich.health=3", 'Did you mean "witch"?'),
        ("mobs.witch.helth=3", 'Did you mean "health"?'),
        ("witch.health=3", 'Did you mean "mobs.witch"?'),
        ("mobs.witch=3", "mobs.NAME.KEY"),
        ("mobs.witch.reach=0.5", "must be below its reach"),
        ("adventurers.0.at=[0,0]", "in the sea"),
        ("adventurers.1.count=2", "there is no number 1"),
        ("generate.seed=2", "not both"),
    ],
)
def test_a_rule_gets_the_checks_of_the_file_and_takes_the_blame(flag, words):
    told = problem(ISLES, flag)
    assert told.startswith(f"--rule {flag.split('=')[0]}: ") and words in told


def test_bad_rules_and_the_files_own_problems_are_told_together():
    told = problems(ISLES + "count = -1", "mobs.wich.health=3", "mobs.wlof.health=3", "reach=x")
    assert [line.split()[0] for line in told] == ["--rule"] * 3 + ["w.toml:11:"]


@pytest.mark.parametrize("flag", ["reach", "=1", "reach=", ""])
def test_a_rule_needs_a_name_and_a_value(flag):
    with pytest.raises(InputError, match="NAME=VALUE"):
        parse_rule(flag)


def test_a_live_change_makes_a_new_world_on_the_same_land():
    world = load(ZONED)
    typed = [("rules.reach", "2"), ("mobs.WITCH.health", "7"), ("zones.0.pvp", "true")]
    changes = [read_setting(world, name, text) for name, text in typed]
    assert changes == [("reach", 2.0), ("mobs.witch.health", 7.0), ("zones.St. Ann.pvp", True)]
    after = tuned(world, changes)
    assert after.land is world.land
    assert after.is_pvp((5.5, 1.5)) and not world.is_pvp((5.5, 1.5))
    assert differences(world, after) == (dict(changes), [])
    assert load(tuned_text(world, changes)).spec == after.spec


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("reech", "1", 'Did you mean "reach"'),
        ("pvp_chance", "2", "from 0 to 1"),
        ("mobs.witch.comfort", "99", "below its reach"),
        ("adventurers.0.count", "2", "cannot change during a run"),
    ],
)
def test_a_bad_live_change_is_refused(name, text, words):
    with pytest.raises(InputError, match=words):
        read_setting(load(ZONED), name, text)


def test_an_edit_is_split_into_what_is_live_and_what_needs_a_restart():
    edited = load(ZONED, "reach=2", "adventurers.0.count=5")
    assert differences(load(ZONED), edited) == ({"reach": 2.0}, ["adventurers"])


def test_every_setting_has_a_meaning_and_says_whose_it_is():
    settings = {row["name"]: row for row in inventory(load(ZONED), entries=False)}
    assert all(row["meaning"] for row in settings.values())
    assert settings["mobs.witch.kite_budget"]["fixed"]
    assert not settings["min_session"]["fixed"]
