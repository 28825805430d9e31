import pytest

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.fields import settable
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from tests.support.invariants import snapshot
from tests.support.scenario import STILL, Scene, tried, zone

SETTABLE = {"@": settable(ADVENTURER_FIELDS.values()), "m": settable(MOB_FIELDS.values())}
FIELD = "@.....m....~..A"
CROSSING = """
    @D~~~~~~~~~~~~D
    ~~~~~~~~~~~~~~~
"""


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "cannot be read"),
        ("drop '1", "cannot be read"),
        ("roll 1 \udcff 0", "cannot be read"),
        ("spwan brute 1 0 1", 'Did you mean "spawn"'),
        ("drop", "takes 1 more words, not 0"),
        ("drop 1 2", "takes 1 more words, not 2"),
        ("spawn brut 1 0 1", 'Did you mean "brute"'),
        ("spawn brute 11 0 1", "water or rock"),
        ("spawn brute 15 0 1", "x must be a number"),
        ("spawn brute 1 0 0", "The level must be"),
        ("spawn adventurer 1 0 31", "from 1 to 30"),
        ("remove 99", "no actor 99"),
        ("remove 0", "no actor 0"),
        ("remove \x1b[2J", "no actor \ufffd"),
        ("set 1 golf 1", 'Did you mean "gold"'),
        ("set 3 gold 1", 'no "gold"'),
        ("set 1 hp 101", "to 100,"),
        ("set 1 hp 0", "hp must be"),
        ("set 1 speed nan", "speed must be"),
        ("set 1 gold 1.5", "whole number"),
        ("set 1 level 31", "from 1 to 30"),
        ("teleport 1 11 0", "water or rock"),
        ("teleport 1 0 -1", "y must be"),
        ("drop 3", "no goal stack"),
        ("roll 1 logout 2", "from 0 to 1"),
        ("rule logout_chanc 1", "logout_chance"),
        ("rule logout_chance 2", "logout_chance"),
        ("rule mobs.caster.comfort 9", "below its reach"),
        ("reload reach", "as JSON"),
        ("reload reach one", "as JSON"),
        ("reload reach 1 raech 1", '"raech"'),
        ("reload reach 1 idle_min true", "idle_min cannot be true"),
        ("reload reach 1 attack_speed 0", "attack_speed"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(text, complaint):
    scene, twin = Scene(FIELD).run(5), Scene(FIELD).run(5)
    before = snapshot(scene.engine.frame)
    with pytest.raises(InputError, match=complaint):
        scene.engine.command(Change.read(text))
    assert scene.engine.frame == before
    assert scene.command("drop @").run(30).events == twin.command("drop @").run(30).events


def test_a_command_is_an_event_of_the_present_tick():
    scene = Scene(FIELD).run(2)
    last = scene.events[-1]
    command, end = scene.command("drop @").events[-2:]
    assert (command.tick, command.seq) == (2, last.seq + 1)
    assert (command.kind, command.text, command.actor) == ("command", "drop 1", 1)
    assert (end.outcome, scene["@"].goals) == ("dropped", ())


def test_a_spawned_mob_fights_and_is_not_replaced():
    scene = Scene("@.....").run(2).command("spawn dummy 4 0 2").command("drop @")
    assert scene.until("kill").target_level == 2
    assert scene.run(101).engine.frame.mobs() == []


def test_a_spawned_adventurer_logs_in():
    scene = Scene("@.....").run(2).command("spawn adventurer 4 0 7")
    login = scene.until("login")
    assert (login.tick, login.level, scene.engine.frame.actor(login.actor).home) == (
        3,
        7,
        (4.5, 0.5),
    )


def test_removing_a_mob_ends_its_fight_and_its_hunters_intent():
    scene = Scene("@.g").run(20).command("remove g")
    assert scene.all("fight", phase="end", reason="removed")
    assert scene.until("intent_end").reason.startswith("brute is gone")


@pytest.mark.parametrize("ticks", [0, 60])
def test_removing_an_adventurer_takes_its_listings_too(ticks):
    scene = Scene("@.V..", marks={"@": {"gold": 3, "bag": ["ore"]}}).run(ticks)
    assert bool(scene.engine.frame.listings()) == bool(ticks)
    assert list(scene.command("remove @").run(5).engine.frame.entities) == [0]


@pytest.mark.parametrize(
    ("mark", "field"), [(mark, name) for mark in "@m" for name in SETTABLE[mark]]
)
def test_set_changes_each_field(mark, field):
    value = 3 if (SETTABLE[mark][field].limits[1] > 1) else 0.25
    scene = Scene(FIELD).run(5).command(f"set {mark} {field} {value}")
    actor = scene[mark]
    found = getattr(actor if hasattr(actor, field) else actor.drives, field)
    assert (found.at(5) if field in ("hp", "rest_need") else found) == value
    scene.run(20)


def test_a_set_stat_outlasts_a_level_up():
    scene = Scene("@.").run().command("set @ damage 50").command("set @ xp 120")
    assert (scene["@"].level, scene["@"].xp, scene["@"].damage) == (2, 20, 52)


@pytest.mark.parametrize("command", ["set @ level 30", "set @ level 1", "rule max_level 2"])
def test_xp_that_a_new_level_cannot_hold_is_dropped(command):
    scene = Scene("@.", marks={"@": {"level": 2}}).run().command("set @ xp 150")
    assert scene.command(command)["@"].xp == 0


@pytest.mark.parametrize("command", ["set @ speed 4", "rule move_speed 4"])
def test_a_new_speed_applies_in_the_middle_of_a_walk(command):
    scene = Scene(FIELD).run(6).command(command)
    assert scene.run(5).at("@") == pytest.approx((0.5 + 1 + 2, 0.5))


@pytest.mark.parametrize("command", ["set m hp 1", "teleport m 1 0"])
def test_the_dead_cannot_be_changed(command):
    scene = Scene(FIELD)
    scene.until("death")
    with pytest.raises(InputError, match="dummy is dead"):
        scene.command(command)


def test_a_mob_teleported_to_another_island_settles_there():
    scene = Scene(FIELD, STILL).run(2).command("teleport m 13 0").run(300)
    assert scene.at("m") == scene["m"].home == (13.5, 0.5)


@pytest.mark.parametrize(("command", "x"), [("teleport @ 0 0", 0.5), ("drop @", 14.5)])
def test_a_sailor_is_never_left_at_sea(command, x):
    scene = Scene(CROSSING, {"explore_chance": 1})
    scene.until("sail")
    scene.run(5).command(command)
    assert (scene["@"].state, scene["@"].goals, scene.at("@")) == ("online", (), (x, 0.5))


def test_a_fixed_roll_is_used_once_and_shifts_no_other():
    def logout_rolls(scene):
        return [tried(scene.decision(), "logout").roll for _ in range(3)]

    natural = logout_rolls(Scene("@..."))
    assert logout_rolls(Scene("@...").command("roll @ logout 0.5")) == [0.5, *natural[1:]]


def test_a_rule_reaches_the_living_and_is_kept_in_the_frame():
    scene = Scene(FIELD, zones=[zone("Pit", 0, 5)]).run(2)
    scene.command("rule base_health 50").command("rule mobs.dummy.health 60")
    scene.command("rule mobs.dummy.name Doll").command("rule zones.Pit.pvp true")
    assert (scene["@"].max_hp, scene.hp("@"), scene.hp("m"), scene["m"].name) == (
        50,
        50,
        60,
        "Doll",
    )
    assert dict(scene.engine.frame.setup.changes) == {
        "base_health": 50,
        "mobs.dummy.health": 60,
        "mobs.dummy.name": "Doll",
        "zones.Pit.pvp": True,
    }


def test_reload_takes_settings_that_agree_only_together():
    scene = Scene("@w", STILL).run(2)
    scene.command(
        """reload mobs.caster.comfort 9 mobs.caster.reach 12.0 mobs.caster.name '"Häx"'"""
    )
    caster = scene.engine.state.world.spec.mobs["caster"]
    assert (caster.comfort, caster.reach, scene["w"].name) == (9, 12, "Häx")


def test_brain_records_whose_decisions_follow():
    assert Scene(FIELD).command("brain abc123").engine.frame.setup.brain == "abc123"


@pytest.mark.parametrize("name", ["St. Mary's", 'The "Pit"', "1", "沼"])
def test_reload_takes_any_zone_name(name):
    scene = Scene(FIELD, zones=[zone(name, 0, 5), zone("Other", 5, 9)])
    scene.engine.command(Change("reload", f"zones.{name}.pvp", "true"))
    assert [found.pvp for found in scene.engine.state.world.spec.zones] == [True, False]
