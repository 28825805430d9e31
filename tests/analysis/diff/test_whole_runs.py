"""`mmos diff` pairs actors by the game's own ids, and totals and measures each whole run."""

import json
import random

import pytest

from tests.support.feeds import feed_recording, skirmish
from tests.support.headless import mmos, mmos_json

KEYS = ["ann", "bob", 1, 2, "1"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pair(tmp_path):
    def record(*feeds):
        return [feed_recording(tmp_path / f"{n}.mmos", list(feed)) for n, feed in enumerate(feeds)]

    return record


def brawl(order, **changed):
    """Each actor names the next in every role. `changed` is whom bob names on tick 3 instead."""
    shuffler = random.Random(order)
    for tick in range(6):
        for key in shuffler.sample(KEYS, len(KEYS)):
            usual = KEYS[KEYS.index(key) - 1]
            named = dict.fromkeys(("field", "aim", "candidate", "target", "killer"), usual)
            named |= changed if (tick, key) == (3, "bob") else {}
            line, event = {"tick": tick, "id": key}, {"tick": tick, "id": key, "type": "event"}
            yield line | {"name": "orc", "x": tick, "y": KEYS.index(key), "target": named["field"]}
            trace = [{"branch": "hunt", "candidates": [{"id": named["candidate"], "name": "orc"}]}]
            choice = {"type": "decision", "intent": "hunt", "target": named["aim"], "trace": trace}
            yield line | choice
            yield event | {"kind": "hit", "target": named["target"], "damage": 1}
            yield event | {"kind": "death", "killer": named["killer"]}
        yield {"tick": tick, "id": f"arrow {tick}", "type": "event", "kind": "whizz"}
        yield {"tick": tick, "id": f"arrow {tick}", "gone": True}


def selected_key(file, command):
    actors = json.loads(mmos("state", file, "--at", "3t").stdout)["actors"]
    return next(actor["key"] for actor in actors if command.endswith(f"'#{actor['id']}'"))


@pytest.mark.parametrize("order", range(1, 6))
def test_the_order_in_which_actors_are_reported_is_no_difference(pair, order):
    assert mmos("diff", *pair(brawl(0), brawl(order))).stdout.startswith("The runs are the same.")


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize(
    ("role", "shown_as"),
    [
        ("field", "field"),
        ("aim", "decision"),
        ("candidate", "decision"),
        ("target", "event"),
        ("killer", "event"),
    ],
)
def test_naming_another_actor_is_a_difference_in_any_role(pair, order, role, shown_as):
    files = pair(brawl(0), brawl(order, **{role: 2}))
    found = mmos_json("diff", *files)
    assert found[shown_as]["tick"] == 3
    assert list(map(selected_key, files, found["commands"])) == ["bob", "bob"]


def test_two_actors_with_one_number_are_not_taken_for_each_other(pair):
    found = mmos_json("diff", *pair([{"id": "orc", "x": 1}], [{"id": "elf", "x": 1}]))
    assert (found["field"]["name"], found["field"]["values"]) == ("elf", [False, True])
    assert found["field"]["actor"] == 1  # as the run that has it numbers it
    assert ["--select" in command for command in found["commands"]] == [False, True]


def life(ticks, damage=1):
    for tick in range(ticks + 1):
        yield {"tick": tick, "id": "orc", "x": tick, "state": "walk"}
    yield {"type": "event", "kind": "hit", "id": "orc", "damage": damage}
    yield {"type": "event", "kind": "death", "id": "orc"}


def rows(*words):
    return [" ".join(line.split()) for line in mmos("diff", *words).stdout.splitlines()]


def test_the_longer_feed_keeps_its_death(pair):
    files = pair(life(10), life(30))
    found = mmos_json("diff", *files)
    assert (found["ticks"], found["spans"], found["episode"]) == ([10, 30], [[0, 10]], None)
    assert found["outcomes"] == [{"deaths": 1, "decisions": 1, "hit": 1, "death": 1}] * 2
    assert {"ticks 10 30 +20", "deaths 1 1 0"} <= set(rows(*files))


def test_the_totals_of_our_own_game_are_those_of_each_run():
    runs = [mmos_json("run", "duel", "--for", t, "--record", f"{t}.mmos") for t in ("9s", "2m")]
    found = mmos_json("diff", "9s.mmos", "2m.mmos", "--measure", "dead=count(death where actor==1)")
    for key in ("ticks", "outcomes", "intents"):
        assert found[key] == [run[key] for run in runs]
    assert found["measures"] == [{"dead": 0}, {"dead": runs[1]["outcomes"]["deaths"]}]


@pytest.mark.parametrize(
    ("lengths", "episode"), [((5, 6, 7), None), ((4, 6, 7), 1), ((5, 9, 9, 2), 2), ((5, 6), None)]
)
def test_every_episode_is_counted_and_the_first_that_differs_is_named(pair, lengths, episode):
    files = pair(*([line for n in each for line in life(n)] for each in ((5, 6, 7), lengths)))
    found = mmos_json("diff", *files, "--measure", "hurt=sum(hit.damage)")
    assert (found["same"], found["episode"]) == (lengths == (5, 6, 7), episode)
    assert found["ticks"] == [18, sum(lengths)]
    assert [each["deaths"] for each in found["outcomes"]] == [3, len(lengths)]
    assert found["measures"] == [{"hurt": 3}, {"hurt": len(lengths)}]
    assert all(f"--timeline {episode}" in command for command in found["commands"])
    assert (f"Episode {episode} is the first that differs. In it:" in rows(*files)) == bool(episode)
    assert mmos_json("diff", *files, "--timeline", 2)["ticks"] == [6, lengths[1]]


def test_a_measure_shows_what_a_count_of_events_hides(pair):
    measures = ["a=sum(hit.damage)", "b=mean(hit.damage where damage > 9)", "c=max(hit.me.x)"]
    words = [*pair(life(3), life(3, damage=50)), *(f"--measure={each}" for each in measures)]
    assert {"a 1 50 +49", "b - 50", "c 3 3 0", "hit 1 1 0"} <= set(rows(*words))
    assert mmos("diff", *words).stderr == ""


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        ("a=sum(hit.damge)", '"damage"'),
        ("a=count(deth)", '"death"'),
        ("a=total(hit.damage)", "not a statistic"),
        ("sum(hit.damage)", "NAME=MEASURE"),
    ],
)
def test_a_mistake_in_a_measure_is_pointed_out_once(pair, measure, words):
    said = mmos("diff", *pair(life(3), life(3)), "--measure", measure).stderr
    assert words in said and said.count("\n") == 1


def test_a_feeds_fights_can_be_measured(pair):
    files = pair(skirmish(), life(3))
    found = mmos_json("diff", *files, "--measure", "n=count(fight)")["measures"]
    assert found[0]["n"] > found[1]["n"] == 0
