"""Each fault of a feed's actor, and its healthy twin, at several scales, rates and lengths."""

import random
from math import cos, nan, sin

import pytest

from mmos_tui.analysis.check.findings import Fault
from mmos_tui.analysis.check.scan import check
from mmos_tui.model.events import Decision
from tests.support.feeds import feed_journal, feed_recording
from tests.support.headless import finish, mmos

# The game's units in a metre, its ticks in a second, and the seconds that it runs for.
GAMES = [(1, 10, 60), (0.01, 30, 36), (100, 4, 200)]


def findings(lines, **options):
    journal = feed_journal(lines)
    return finish(check(journal, journal.episodes()[0], **options)).findings


def to_and_fro(way, span):
    return span - abs(way % (2 * span) - span)


def play(act, scale, rate, seconds):
    """`act` gives the bot's fields in metres at each second, with any other line as `also`."""
    yield {"type": "hello", "tick_seconds": 1 / rate}
    for key, x, y in [("pooled", -9999, -9999), ("a", 0, 5), ("b", 8, 5)]:
        yield {"id": key, "x": x * scale, "y": y * scale}
    for tick in range(seconds * rate):
        x = to_and_fro(2 * tick / rate, 20) * scale
        yield {"tick": tick, "id": "guard", "x": x, "y": 0, "state": "patrol"}
        sent = {"x": 3, "y": 5} | act(tick / rate)
        if also := sent.pop("also", None):
            yield {"id": "bot", **also}
        sent |= {axis: sent[axis] * scale for axis in "xyz" if axis in sent}
        sent["path"] = [[each * scale for each in at] for at in sent.get("path", ())] or None
        yield {"id": "bot", **sent}


def event(kind, **fields):
    return {"also": {"type": "event", "kind": kind, **fields}}


def node(name, status="running"):
    rows = [{"branch": "root", "status": status}, {"branch": name, "depth": 1, "status": status}]
    return {"also": {"type": "decision", "intent": name, "trace": rows}}


def circling(t, radius=3):
    return {"x": radius * cos(t * 3 / radius), "y": radius * sin(t * 3 / radius)}


def noise(t):
    return random.Random(t).gauss(0, 0.002)


def commuting(t):
    is_out = t % 8 < 4
    way = {"target": "ab"[is_out], "path": [[8 * is_out, 5]]}
    return {"state": "walk", "x": to_and_fro(2 * t, 8), **way}


FAULTY = {
    "against a wall": (Fault.STUCK, 10, lambda t: {"state": "walk", "x": min(t, 10)}),
    "trembles": (Fault.STUCK, 0, lambda t: {"state": "walk", "x": noise(t), "y": noise(-t - 1)}),
    "shakes against a wall": (
        Fault.STUCK,
        10,
        lambda t: {"state": "walk", "x": min(t, 10) + random.Random(t).uniform(-0.004, 0.004)},
    ),
    "repaths": (Fault.STUCK, 0, lambda t: {"path": [[9, 9]], **event("repath", count=t)}),
    "bumps": (Fault.STUCK, 0, lambda t: {"state": "walk", **event("bump", time=t)}),
    "paces on a grid": (Fault.PACES, 0, lambda t: {"state": "flee", "x": int(2 * t) % 2}),
    "paces smoothly": (Fault.PACES, 0, lambda t: {"state": "chase", "x": to_and_fro(3 * t, 2)}),
    "orbits a waypoint": (Fault.PACES, 0, lambda t: {"path": [[0, 0]], **circling(t, 2)}),
    "orbits a target": (Fault.PACES, 0, lambda t: {"state": "go", "target": "b", **circling(t, 2)}),
    "swaps targets": (Fault.SWITCHES, 0, lambda t: {"state": "aim", "target": "ab"[int(t) % 2]}),
    "dithers on the way": (
        Fault.SWITCHES,
        0,
        lambda t: {"state": "walk", "target": "ab"[int(t) % 2], "x": 3 + to_and_fro(t, 1)},
    ),
    "tries a locked door": (Fault.FAILS, 0, lambda t: event("open", result="locked")),
    "has a failing node": (Fault.FAILS, 0, lambda t: node("Grasp", "failure")),
    "hangs in a node": (
        Fault.RUNS_FOR_EVER,
        10,
        lambda t: {"x": min(t, 10), **node("FollowPath" if t < 10 else "Recover")},
    ),
    "hangs as its battery drains": (Fault.RUNS_FOR_EVER, 0, lambda t: {"v": -t, **node("BackUp")}),
    "is flung away": (Fault.JUMPS, 10, lambda t: {"x": t + 500 * (t >= 10)}),
    "is flung and comes back": (Fault.JUMPS, 10, lambda t: {"x": t, "y": 90 * (t == 10)}),
    "is zeroed": (
        Fault.JUMPS,
        10,
        lambda t: {"x": (70 + t) * (t < 10), "y": 50 * (t < 10)},
    ),
    "falls through the floor": (Fault.JUMPS, 10, lambda t: {"x": t, "z": -99 * (t >= 10)}),
}
HEALTHY = {
    "pauses": lambda t: {"state": "walk", "x": max(t, 12)},
    "waits within a goal": lambda t: {"goals": [{"kind": "Explore", "children": ["Wait"]}]},
    "lies dead": lambda t: {"state": "chase", "x": min(t, 5), "hp": 9 * (t < 5)},
    "is not alive": lambda t: {"state": "chase", "x": min(t, 5), "alive": t < 5},
    "crawls": lambda t: {"state": "walk", "x": t / 500},
    "climbs": lambda t: {"state": "move", "z": t},
    "commutes": commuting,
    "walks a short beat": lambda t: {"state": "patrol", "x": to_and_fro(4 * t, 4)},
    "makes a long detour": lambda t: {"state": "walk", "path": [[0, 0]], **circling(t, 30)},
    "laps its route": lambda t: {"state": "walk", "path": [[-3, 0], [3, 0]], **circling(t)},
    "strafes": lambda t: {"state": "attack", "target": "a", **circling(t, 1)},
    "escorts": lambda t: {"state": "follow", "target": "guard", "x": to_and_fro(2 * t, 20)},
    "waits by its leader": lambda t: {"state": "follow", "target": "a", "x": min(t, 1)},
    "is a turret": lambda t: {"state": "search", "target": "a", "goals": ["cover the gate"]},
    "hits two in turn": lambda t: {"target": "ab"[int(t) % 2], **event("hit", target="a")},
    "changes target seldom": lambda t: {"state": "aim", "target": "ab"[int(t / 8) % 2]},
    "sometimes fails": lambda t: event("fish", success=int(t) % 9 == 8),
    "fails along its way": lambda t: {"x": t, **event("open", result="locked")},
    "polls a condition": lambda t: node("IsEnemyNear", "failure"),
    "runs a node as it walks": lambda t: {"x": t, **node("FollowPath")},
    "runs a node as it works": lambda t: {"share": t, **node("Bake")},
    "runs a node that waits": lambda t: node("WaitForOrders"),
    "wraps": lambda t: {"state": "walk", "x": (25 + 3 * t) % 30},
    "wraps at a corner": lambda t: {"state": "walk", "x": 3 * t % 30, "y": 3 * t % 30},
    "respawns at home": lambda t: {"x": 9 + t % 15, "y": 9 + t % 15},
    "respawns healed": lambda t: {"x": t + 500 * (t >= 10), "hp": 100 * (t >= 10)},
    "sails": lambda t: {"x": t + 500 * (t >= 10), "state": "sail" if 9 <= t < 10 else "walk"},
    "teleports": lambda t: {"x": t + 500 * (t >= 10), **(event("teleport") if t == 10 else {})},
    "sets off from a tremble": lambda t: {"x": max(t, 10) * 5 + noise(t)},
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_found_from_when_it_began(name, game):
    fault, began, act = FAULTY[name]
    found = findings(play(act, *game))
    assert [(each.name, each.title) for each in found] == [("bot", fault.title)]
    assert found[0].tick / game[1] == pytest.approx(began, abs=5)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_actor_is_not_blamed(name, game):
    assert findings(play(HEALTHY[name], *game)) == []


@pytest.mark.parametrize("game", GAMES)
def test_a_position_that_is_not_a_number(game):
    journal = feed_journal(play(lambda t: {"state": "walk", "x": t if t < 10 else nan}, *game))
    [found] = finish(check(journal, journal.episodes()[0])).findings
    assert (found.kind, found.tick, found.episodes) == ("position", 10 * game[1], 1)


@pytest.mark.parametrize("hello", [{}, {"tick_seconds": 0.05}, {"tick_seconds": 2}])
@pytest.mark.parametrize("is_grid", [True, False])
def test_random_walkers_on_a_torus_are_healthy(hello, is_grid):
    dice, places = random.Random(1), [(n, n) for n in range(30)]
    lines = [{"type": "hello", **hello}]
    for tick in range(500):
        step = (lambda: dice.randint(-1, 1)) if is_grid else (lambda: dice.gauss(0, 0.5))
        places = [((x + step()) % 40, (y + step()) % 40) for x, y in places]
        actors = [{"id": n, "x": x, "y": y, "state": "move"} for n, (x, y) in enumerate(places)]
        lines.append({"type": "tick", "tick": tick, "actors": actors})
    assert findings(lines) == []


def walker(ticks, stops_at):
    for tick in range(ticks):
        yield {"tick": tick, "id": "bot", "x": min(tick, stops_at), "steps": tick, "state": "go"}


def test_two_thirds_of_a_short_episode_is_too_long():
    assert [(found.kind, found.tick) for found in findings(walker(192, 64))] == [("stuck", 64)]
    assert findings(walker(192, 150)) == findings(walker(15, 0)) == []


def test_a_part_of_a_run_is_checked_a_little_at_a_time():
    assert findings(walker(3000, 2000), last=2100) == []
    [found] = findings(walker(3000, 2000), first=2300, last=2700)
    assert (found.tick, found.last_tick) == (2300, 2700)
    journal = feed_journal(walker(300, 300))
    reached = list(check(journal, journal.episodes()[0], 100, 200))
    assert reached == sorted(reached) and set(reached) == set(range(100, 201))


def test_a_change_of_target_is_a_decision():
    lines = [{"tick": t, "id": "gun", "state": "aim", "target": "aabbb"[t]} for t in range(5)]
    events = feed_journal(lines).episodes()[0].events()
    decisions = [(e.tick, e.intent, e.label, e.reason) for e in events if type(e) is Decision]
    assert decisions == [(0, "aim", "a", None), (2, "aim", "b", "target was a")]


def test_a_range_too_short_to_be_stuck_in_says_so(tmp_path):
    path = feed_recording(tmp_path / "a.mmos", walker(600, 0))
    assert "takes 200t. Lower --patience" in mmos("check", path, "--from", "500").stdout
    assert "--patience" not in mmos("check", path, "--from", "300").stdout
