import pytest

from mmos_tui.model.motion import distance
from tests.support.scenario import STILL, Scene, rejections, zone


@pytest.mark.parametrize(("drawing", "fights"), [("@...g", True), ("@....g", False)])
def test_a_mob_starts_a_fight_within_its_aggro_distance(drawing, fights):
    assert bool(Scene(drawing, STILL).run(30).all("fight", reason="aggro")) == fights


def test_a_sleeping_mob_notices_on_the_very_tick_that_somebody_comes_within_range():
    scene = Scene("@" + "." * 40 + "g", {"detection_range": 50})
    scene.until("fight")
    assert distance(scene.at("@"), scene["g"].home) == pytest.approx(4)


def test_a_calm_mob_waits_to_be_hit():
    scene = Scene("@..g", mobs={"brute": {"aggro": 0}})
    fight = scene.until("fight")
    assert (fight.reason, fight.tick) == ("hit", scene.all("hit", "@")[0].tick)


@pytest.mark.parametrize(("drawing", "fights"), [("I....@...g", False), ("I.....@..g", True)])
def test_no_mob_starts_a_fight_within_five_tiles_of_an_inn(drawing, fights):
    assert bool(Scene(drawing, STILL).run(30).all("fight")) == fights


def test_it_keeps_its_first_target_until_that_is_gone():
    scene = Scene("@.g......A", STILL).run(20).command("teleport A 2 0").run(50)
    assert {hit.target for hit in scene.all("hit", "g")} == {scene.ids["@"]}
    assert scene.command("remove @").until("fight", phase="end").reason == "target_gone"
    assert scene.until("hit", "g").target == scene.ids["A"]


def test_past_its_leash_it_walks_home_out_of_reach_and_heals():
    scene = Scene("g.@" + "." * 30, STILL | {"health_regen": 0}).run(5)
    scene.command("set g hp 5").command("teleport @ 30 0")
    assert scene.until("fight", phase="end").reason == "leash"
    assert 20 < distance(scene.at("g"), scene["g"].home) <= 20.2 + 1e-6

    scene.command("teleport @ 19 0").command("set @ detection 10").command("drop @")
    assert rejections(scene.decision(), "combat") == ["walking home"]
    scene.command("set @ detection 0").run(105)
    assert (scene["g"].state, scene.at("g"), scene.hp("g")) == ("calm", scene["g"].home, 1000)


def test_it_gives_up_after_six_seconds_with_no_way_to_its_target():
    scene = Scene("@.~g&", STILL).command("remove &")
    start, end = scene.until("fight"), scene.until("fight")
    assert (end.reason, end.tick - start.tick) == ("unreachable", 60)


def test_shots_cross_water_and_not_rock():
    assert Scene("@.~~.w...A", STILL).command("remove A").run(20).all("hit", "w")
    drawing = """
        @.^^.w
        ..^^..
        ......
    """
    assert not Scene(drawing, STILL).run(20).all("fight")


def test_it_goes_round_rock_to_shoot():
    drawing = """
        .@.....w
        ....^...
        ....^...
    """
    scene = Scene(drawing, STILL).run(2).command("teleport @ 0 2").command("teleport w 6 2")
    assert "rock blocks its shot" in scene.until("plan", plan="close_in").reason
    scene.until("hit", "w")
    assert scene.world.land.sight.clear(scene.at("w"), scene.at("@"))


def test_a_kiter_with_no_line_of_fire_gives_up_without_stuttering():
    drawing = """
        .@...w
        ..^^..
        ..^^..
    """
    scene = Scene(drawing, STILL).run(2).command("teleport @ 1 2")
    assert scene.until("fight", phase="end").reason == "unreachable"
    assert [plan.plan for plan in scene.all("plan")] == ["attack", "close_in"]


def test_a_melee_mob_keeps_up_its_attack_on_a_slower_walker():
    marks, mobs = {"@": {"rest_need": 1}}, {"brute": {"speed": 3}}
    scene = Scene("g@" + "." * 18 + "I", STILL, marks=marks, mobs=mobs).run(90)
    assert [plan.plan for plan in scene.all("plan")] == ["attack", "close_in", "attack"]
    assert len(scene.all("hit", "g")) == 9


def test_once_engaged_its_reach_is_a_tenth_longer():
    caster = {"reach": 10, "aggro": 12}
    scene = Scene("w........@....", STILL, mobs={"caster": caster}).run(2)
    assert scene.command("teleport @ 11 0").run(20)["w"].plan == "attack"
    assert scene.command("teleport @ 12 0").until("plan").plan == "close_in"
    assert 9.7 <= scene.until("plan", plan="attack").distance <= 10


def test_a_plan_is_reported_only_when_it_changes_and_says_why():
    plans = Scene("@..g", STILL).run(100).all("plan")
    assert [(plan.previous, plan.plan, plan.reason) for plan in plans] == [
        (None, "close_in", "3.0 tiles away, beyond reach 1"),
        ("close_in", "attack", "1.0 tiles away, within reach 1"),
    ]


def test_a_spawner_replaces_its_dead_under_a_new_id():
    scene = Scene("@.m", marks={"m": {"respawn": 3}})
    death, spawn = scene.until("death"), scene.until("spawn")
    assert spawn.tick == death.tick + 30
    assert [mob.id for mob in scene.engine.frame.mobs()] == [spawn.actor] != [death.actor]


def test_mobs_stroll_near_their_home():
    drawing = ".........\n" * 4 + "....g....\n" + ".........\n" * 4
    scene = Scene(drawing, marks={"g": {"radius": 3}})
    spots = {scene.run(10).at("g") for _ in range(100)}
    assert len(spots) > 5
    assert max(distance(spot, scene["g"].home) for spot in spots) <= 3


def test_levels_come_from_the_overlap_with_the_zone_and_raise_the_stats():
    marks = {"g": {"count": 40, "levels": [1, 5]}}
    scene = Scene("..g..", marks=marks, zones=[zone("Moor", 0, 5, levels=[3, 9])])
    assert {(mob.level, mob.max_hp, mob.damage) for mob in scene.engine.frame.mobs()} == {
        (3, 1500, 1.5),
        (4, 1750, 1.75),
        (5, 2000, 2),
    }
