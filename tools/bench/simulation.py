"""The rows that need no screen. Both sides of a ratio take turns, and are timed in CPU seconds."""

import random
import shutil
from pathlib import Path
from time import process_time

from mmos_tui.model.ticks import TICKS_PER_SECOND, to_ticks
from mmos_tui.sources.opening import replay_session
from mmos_tui.world.file.load import load_world
from tools.bench.figures import MB, Figure, at_least, at_most, flat_memory, percentile_95, verdict
from tools.bench.worker import crowd

TEN_TIMES = {
    "generate.width": 1012,
    "generate.height": 632,
    "generate.islands": 80,
    "generate.adventurers": 2000,
    "generate.mobs": 4000,
}
# A thousand actors on one small island.
DENSE = {
    "generate.width": 110,
    "generate.height": 40,
    "generate.islands": 1,
    "generate.adventurers": 500,
    "generate.mobs": 500,
}


def speed(folder):
    from tools.bench.walkers import ArrayWalker, Walker, Walkers

    land, turns = load_world("crowd").land, 10
    # Simulated seconds in a turn: about the same CPU time for each.
    ours, baselines = 60, {ArrayWalker: 15, Walker: 60}
    spent = dict.fromkeys(["ours", *baselines], 0.0)
    with crowd() as simulate:
        actors = simulate(60).actors  # by now everybody has logged in
        models = {kind: Walkers(kind, actors, land.width, land.height) for kind in baselines}
        for _ in range(turns):
            spent["ours"] += simulate(ours).cpu_seconds
            for kind, seconds in baselines.items():
                started = process_time()
                for _ in range(to_ticks(seconds)):
                    models[kind].step()
                spent[kind] += process_time() - started

    def rate(multiple):
        return f"{multiple * actors * TICKS_PER_SECOND / 1000:.0f}k"

    multiple = turns * ours / spent["ours"]
    result = f"{rate(multiple)} ({multiple:.0f}× real time)"
    yield Figure("Actor-ticks a second on `crowd`, journal on", result, verdict="")
    targets = (ArrayWalker, "experimental.continuous_space", 5, 15), (Walker, "space", 1.1, 2)
    for kind, space, least, aim in targets:
        theirs = turns * baselines[kind] / spent[kind]
        measure, detail = f"… against walkers in `mesa.{space}`", f"Mesa: {rate(theirs)}"
        yield at_least(measure, multiple / theirs, "×", least, aim, detail, digits=2)


def dense(folder):
    with crowd() as spread, crowd(DENSE) as packed:
        spread(40), packed(40)
        stints = zip(*[(spread(20), packed(10)) for _ in range(5)], strict=True)
    usual, crowded = (
        1e6 * sum(s.cpu_seconds for s in side) / sum(s.events for s in side) for side in stints
    )
    measure = "Time for each event with 1,000 actors on one island, against `crowd`"
    yield at_most(measure, crowded / usual, "×", 2, 1, f"{crowded:.0f} µs against {usual:.0f}")


def mob_brain(folder):
    with crowd() as built_in, crowd(brain=Path(__file__).with_name("mob_brain.py")) as users:
        built_in(40), users(40)
        stints = zip(*[(built_in(20), users(20)) for _ in range(5)], strict=True)
    without, with_it = (sum(stint.cpu_seconds for stint in side) for side in stints)
    measure = "Speed of `crowd` with a mob brain of three branches, against none"
    detail = f"{with_it:.1f} s against {without:.1f}"
    yield at_least(measure, without / with_it, "×", 0.5, detail=detail, digits=2)


def scale(folder):
    with crowd() as small, crowd(TEN_TIMES) as large:
        few, many = small(60).actors, large(60).actors
        assert many == 10 * few, (many, few)
        stints = zip(*[(small(20), large(20)) for _ in range(6)], strict=True)
    seconds, sizes = [], []
    for side in stints:
        seconds.append(sum(stint.cpu_seconds for stint in side))
        sizes.append(max(s.resident_bytes - s.bytes_before_the_world for s in side) / MB)
    measure = "for 10× the actors on 10× the land"
    detail = f"{seconds[1]:.1f} s against {seconds[0]:.2f}"
    yield at_most(f"Time {measure}", seconds[1] / seconds[0], "×", 13, 10, detail)
    detail = f"{sizes[1]:.0f} MB against {sizes[0]:.0f}"
    yield at_most(f"Memory {measure}", sizes[1] / sizes[0], "×", 13, 10, detail)


def hour(folder):
    """One simulated hour of `crowd` gives three rows."""
    short, long = folder / "short.mmos", folder / "long.mmos"
    with crowd(record=long) as simulate:
        minutes = [simulate(60) for _ in range(6)]
        shutil.copy(long, short)
        minutes += [simulate(60) for _ in range(54)]
    yield _seek(short, long)

    early, late = (max(m.resident_bytes for m in span) for span in (minutes[:6], minutes))
    yield flat_memory("Memory after 10× the simulated time", early, late)
    size = long.stat().st_size / 1000 / minutes[0].actors
    yield at_most("Recording size per actor and simulated hour", size, " kB", 200, 50, digits=0)


def _seek(*paths):
    dice = random.Random(1)
    times = {replay_session(path): [] for path in paths}
    for _ in range(300):
        for session, taken in times.items():
            tick = dice.randint(0, session.head.timeline.newest)
            started = process_time()
            session.seek(tick)
            assert session.head.frame.tick == tick
            taken.append(1000 * (process_time() - started))
    short, long = map(percentile_95, times.values())
    return Figure(
        "Seek in a recording 10× as long, 95th percentile",
        f"{long / short:.2f}× ({long:.0f} ms against {short:.0f})",
        "1.5× at most",
        "and within 33 ms",
        verdict(long <= 1.5 * short, long <= 1000 / 30),
    )
