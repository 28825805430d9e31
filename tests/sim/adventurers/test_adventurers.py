import pytest

from mmos_tui.model.entities import DRIVES
from mmos_tui.world.rules import Rules
from tests.support.scenario import STILL, Scene

KILLER = {"brute": {"damage": 1000, "aggro": 2}}


def test_the_published_numbers_are_the_defaults():
    published = {
        "base_health": 100,
        "health_per_level": 10,
        "base_damage": 10,
        "damage_per_level": 2,
        "attack_speed": 1,
        "reach": 0.5,
        "move_speed": 2,
        "speed_factor_min": 0.7,
        "speed_factor_max": 1.3,
        "detection_range": 10,
        "max_level": 30,
        "xp_per_mob_level": 10,
        "xp_per_level": 100,
        "rested_multiplier": 1.5,
        "rested_kills_min": 1,
        "rested_kills_max": 20,
        "decision_cooldown": 0.5,
        "logout_chance": 0.15,
        "rest_threshold": 0.7,
        "explore_chance": 0.15,
        "wander_radius": 4,
        "pvp_chance": 0.25,
        "pvp_level_gap": 3,
        "pvp_kill_fun": 8,
        "pvp_death_fun": -5,
        "learn_cost": 20,
        "max_profession_level": 10,
        "kite_refund_rate": 0.5,
    }
    assert {name: getattr(Rules(), name) for name in published} == published


@pytest.mark.parametrize(("level", "health", "damage"), [(1, 100, 10), (2, 110, 12), (30, 390, 68)])
def test_the_first_event_is_a_login_with_the_stats_of_its_level(level, health, damage):
    scene = Scene("@.", marks={"@": {"level": level, "gold": 5}}).run()
    login = scene.events[0]
    assert (login.kind, login.max_hp, login.damage, login.speed) == ("login", health, damage, 2)
    assert (scene["@"].weapon, scene["@"].armour, scene["@"].fun) == (None, None, 0)


def test_speed_and_drives_are_drawn_for_each_adventurer():
    party = {"count": 200, "speed_factor": None, **dict.fromkeys(DRIVES)}
    everyone = Scene("@.", marks={"@": party}).engine.frame.adventurers()
    speeds = sorted(me.speed for me in everyone)
    assert 1.4 <= speeds[0] < 1.5 and 2.5 < speeds[-1] <= 2.6
    for drive in DRIVES:
        drawn = sorted(getattr(me.drives, drive) for me in everyone)
        assert 0 <= drawn[0] < 0.1 and 0.9 < drawn[-1] <= 1
    assert len({me.name for me in everyone}) == 200


def test_a_crowd_logs_in_over_several_ticks():
    logins = Scene("@.", marks={"@": {"count": 100}}).run(4).all("login")
    assert [login.tick for login in logins] == [1] * 40 + [2] * 40 + [3] * 20


def test_it_walks_two_tiles_a_second_and_swings_once_a_second_from_half_a_tile():
    scene = Scene("@.......m")
    assert scene.run(11).at("@") == pytest.approx((2.5, 0.5))
    scene.until("kill")
    hits = scene.all("hit", "@")
    assert [(hit.tick - hits[0].tick, hit.hp) for hit in hits] == [(0, 20), (10, 10), (20, 0)]
    assert 0.3 < scene.gap("@", "m") <= 0.5


def test_a_kill_gives_ten_xp_for_each_level_of_the_mob():
    scene = Scene("@.m", marks={"m": {"levels": [3, 3]}})
    kill = scene.until("kill")
    assert (kill.target_level, kill.xp, kill.rested, kill.pvp) == (3, 30, False, False)
    assert scene["@"].xp == 30


@pytest.mark.parametrize(
    ("level", "xp", "reached", "left"),
    [(1, 99, [], 99), (1, 100, [2], 0), (1, 350, [2, 3], 50), (29, 5000, [30], 0), (30, 10, [], 0)],
)
def test_a_level_costs_100_times_the_last_and_spare_xp_carries_over(level, xp, reached, left):
    scene = Scene("@.m", {"xp_per_mob_level": xp}, marks={"@": {"level": level}})
    scene.until("kill")
    me = scene["@"]
    assert ([event.level for event in scene.all("level_up")], me.xp) == (reached, left)
    assert (me.max_hp, me.damage) == (90 + 10 * me.level, 8 + 2 * me.level)


def test_the_killing_blow_earns_the_xp():
    scene = Scene(
        "@m....A", {"share_mobs": True}, marks={"A": {"level": 30}}, mobs={"dummy": {"health": 60}}
    )
    scene.until("kill", "A")
    assert scene.all("hit", "@") and scene["@"].xp == 0


@pytest.mark.parametrize(("roll", "kills"), [(0, 1), (0.049, 1), (0.05, 2), (0.95, 20), (1, 20)])
def test_a_rest_heals_empties_the_need_and_draws_the_rested_kills(roll, kills):
    scene = Scene("@..I", {"health_regen": 0}, marks={"@": {"rest_need": 0.8}})
    scene.command("set @ hp 5").command(f"roll @ rested {roll}")
    assert scene.until("rested").kills == kills
    assert (scene.hp("@"), scene["@"].rest_need.at(scene.tick)) == (100, 0)
    assert scene.at("@") == (3.5, 0.5)


def test_rested_kills_are_worth_half_as_much_again():
    scene = Scene("@mmm").command("set @ rested_kills 2")
    kills = [scene.until("kill") for _ in range(3)]
    assert [(kill.xp, kill.rested) for kill in kills] == [(15, True), (15, True), (10, False)]


def test_the_rest_need_builds_online_and_faster_in_a_fight():
    idler, fighter = (Scene(drawing).run(101)["@"] for drawing in ("@.", "@g"))
    assert (
        0 < idler.rest_need.at(101) < fighter.rest_need.at(101) < fighter.rest_need.at(10**6) == 1
    )


def test_health_returns_only_out_of_combat():
    scene = Scene("@g", STILL).run(100)
    assert scene.hp("@") == 100 - len(scene.all("hit", "g")) == 90
    assert scene.command("remove g").run(30).hp("@") == 90
    assert 90 < scene.run(20).hp("@") < 100
    assert scene.run(100).hp("@") == 100


@pytest.mark.parametrize(
    ("drawing", "wakes_at"),
    [
        ("I...........@.g.D~DI", 0.5),
        ("I...........@g......I", 20.5),
        ("ID~D......@.g.....D~~DI", 0.5),
        ("@........g", 0.5),
    ],
    ids=["its own island first", "the nearest", "else anywhere", "else where it logged in"],
)
def test_the_dead_wake_after_ten_seconds_at_an_inn(drawing, wakes_at):
    scene = Scene(drawing, mobs=KILLER)
    death = scene.until("death", "@")
    assert death.killer == scene.ids["g"]
    assert scene.until("revive").tick == death.tick + 100
    assert (scene.at("@"), scene.hp("@")) == ((wakes_at, 0.5), 100)


def test_death_ends_the_intent():
    scene = Scene("@....g", mobs=KILLER)
    end = scene.until("intent_end")
    assert (end.intent, end.outcome) == ("kill", "died")
    assert end.reason.startswith("killed by brute, 1.7 s into move_to")


@pytest.mark.parametrize(("roll", "ticks"), [(0, 600), (1, 1800)])
def test_it_is_back_one_to_three_minutes_after_logging_out_with_all_it_had(roll, ticks):
    party = {"gold": 9, "level": 4, "bag": ["ore"]}
    scene = Scene("@..I", {"logout_chance": 1}, marks={"@": party})
    logout = scene.command(f"roll @ offline {roll}").until("logout")
    need = scene["@"].rest_need.at(scene.tick)
    assert scene.until("login", within=2000).tick == logout.tick + ticks
    me = scene["@"]
    assert (me.gold, me.level, me.bag, me.rest_need.at(scene.tick)) == (9, 4, ("ore",), need)
