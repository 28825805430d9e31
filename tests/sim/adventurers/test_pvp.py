import pytest

from tests.support.scenario import Scene, rejections, tried, zone

PIT = [zone("Pit", 0, 20, pvp=True)]
# Nobody hunts unless its roll is fixed.
PEACE = {"pvp_chance": 0.000001, "wander_radius": 0}


def ambush(drawing="@&" + "." * 28, zones=PIT, **settings):
    """`&` has just landed its first hit on `@`."""
    scene = Scene(drawing, PEACE, zones=zones, **settings).command("roll & pvp 0")
    scene.until("hit", "&")
    return scene


@pytest.mark.parametrize(("roll", "taken"), [(0.249, True), (0.25, False)])
def test_hunting_is_a_25_percent_roll(roll, taken):
    check = tried(Scene("@..&", zones=PIT).decision(pvp=roll), "pvp")
    assert (check.taken, check.chance) == (taken, 0.25)


@pytest.mark.parametrize(
    ("drawing", "level", "rejected"),
    [
        ("@.........&", 4, None),
        ("@.........&", 5, "level too high"),
        ("@..........&", 1, "out of sight"),
        ("@.A", 1, "same faction"),
        ("@~&", 1, "unreachable"),
        ("." * 19 + "@&", 1, "not on PvP ground"),
    ],
)
def test_who_can_be_hunted(drawing, level, rejected):
    decision = Scene(drawing, zones=PIT, marks={"&": {"level": level}}).decision(pvp=0)
    assert rejections(decision, "pvp") == [rejected]
    assert (decision.branch == "pvp") == (rejected is None)


@pytest.mark.parametrize(
    ("zones", "hunts"),
    [
        ([], False),
        ([zone("Town", 0, 9)], False),
        ([zone("Pit", 1, 9, pvp=True)], False),
        ([*PIT, zone("Town", 0, 5)], False),
        ([zone("Town", 0, 9), zone("Pit", 0, 5, pvp=True)], True),
    ],
)
def test_the_hunter_must_be_on_pvp_ground_and_the_later_zone_wins(zones, hunts):
    assert tried(Scene("@.&......", zones=zones).decision(pvp=0), "pvp").taken == hunts


def test_retaliation_comes_first_with_no_roll_and_no_level_gate():
    scene = ambush(marks={"&": {"level": 9}})
    decision = scene.command("drop @").decision()
    assert (decision.branch, decision.target) == ("pvp", scene.ids["&"])
    assert tried(decision, "pvp").roll is None


def test_there_is_no_retaliation_into_another_zone():
    scene = ambush(zones=[*PIT, zone("Arena", 5, 9, pvp=True)])
    decision = scene.command("drop &").command("teleport & 6 0").command("drop @").decision()
    assert decision.branch != "pvp"
    assert rejections(decision, "pvp")[0] == "attacker, but in another zone"


@pytest.mark.parametrize(("ticks", "retaliates"), [(299, True), (300, False)])
def test_a_hit_is_remembered_for_thirty_seconds(ticks, retaliates):
    scene = ambush().command("drop &").command("teleport & 25 0").run(ticks - 10)
    scene.command("rule idle_max 99").command("rule idle_min 99").command("drop @").run(10)
    scene.command("teleport & 3 0").command("drop @")
    assert (scene.decision().branch == "pvp") == retaliates


def test_a_dead_attacker_is_left_alone():
    scene = ambush().command("set & hp 1").command("drop @")
    scene.until("death", "&")
    assert scene.decision().branch == "wander"


def test_a_kill_fails_as_soon_as_its_victim_walks_off_pvp_ground():
    marks = {"@": {"rest_need": 1}}
    scene = ambush(
        "&@.......I", [zone("Pit", 0, 7, pvp=True)], marks=marks | {"&": {"speed_factor": 2}}
    )
    assert "off PvP ground" in scene.until("intent_end", "&").reason
    assert 7 <= scene.at("@")[0] < 7.4


def test_a_kill_gives_fun_and_no_xp():
    scene = ambush(marks={"&": {"level": 9}})
    kill = scene.until("kill", "&")
    assert (kill.pvp, kill.xp, scene["&"].xp) == (True, 0, 0)
    assert (scene["&"].fun, scene["@"].fun) == (8, -5)


@pytest.mark.parametrize(
    "command", ["teleport @ 25 0", "teleport & 25 0", "rule zones.Pit.pvp false"]
)
def test_a_kill_fails_when_either_is_off_pvp_ground(command):
    scene = ambush().command(command)
    now, end = scene.tick, scene.until("intent_end", "&")
    assert (end.outcome, end.tick) == ("failed", now + 1)
    assert "off PvP ground" in end.reason
