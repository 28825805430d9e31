"""The rows for another game's feed: importing it, and watching a busy one."""

import json
import sys

from tests.support.pty import MMOS
from tools.bench.app import key_to_paint
from tools.bench.figures import Figure, at_least, at_most, flat_memory, verdict
from tools.bench.usage import usage_of

ACTORS, TICKS_PER_SECOND = 1000, 30
# Every actor changes on every tick. It notes the longest that any tick took to print.
BUSY_GAME = f"""
import math, sys, time
report, longest, start = open(sys.argv[1], "w", buffering=1), 0, time.monotonic()
print('{{"type": "hello", "tick_seconds": {1 / TICKS_PER_SECOND}}}')
for tick in range(10**9):
    text = "".join(
        f'{{{{"tick": {{tick}}, "id": {{n}}, "x": {{n % 40 * 3 + math.sin(tick / 9 + n):.2f}}, '
        f'"y": {{n // 40 * 3 + math.cos(tick / 9):.2f}}, "hp": {{(n + tick) % 50}}, '
        f'"state": "{{"walk" if (n + tick) // 90 % 2 else "rest"}}"}}}}\\n'
        for n in range({ACTORS})
    )
    before = time.monotonic()
    sys.stdout.write(text)
    longest = max(longest, time.monotonic() - before)
    print(tick, time.monotonic() - start, longest, file=report)
    time.sleep(max(0, start + (tick + 1) / {TICKS_PER_SECOND} - time.monotonic()))
"""


def importing(folder):
    (_, short_bytes), (seconds, long_bytes) = _import(folder, 300), _import(folder, 3000)
    rate = 3000 * ACTORS / seconds / 1000
    measure = "`mmos import`, actor lines for each second of CPU, with start-up"
    yield at_least(measure, rate, " thousand", 50, 100, digits=0)
    yield flat_memory("Memory of `mmos import` on a feed 10× as long", short_bytes, long_bytes)


def _import(folder, ticks):
    """Returns the CPU seconds and the peak memory. One actor is replaced on each tick."""
    log = folder / "feed.jsonl"
    with log.open("w") as out:
        for tick in range(ticks):
            print(json.dumps({"tick": tick, "id": tick - 1, "gone": True}), file=out)
            for n in range(tick, tick + ACTORS):
                state = "walk" if (n + tick) // 90 % 2 else "rest"
                place = f'"x": {(n * 7 + tick) % 997 / 8}, "y": {(n * 3 + tick) % 499 / 8}'
                out.write(f'{{"tick": {tick}, "id": {n}, {place}, "state": "{state}", "hp": 9}}\n')
    return usage_of([*MMOS, "import", log, folder / "feed.mmos", "--force", "--strict"])


def watching(folder):
    report = folder / "report"
    command = [*MMOS, "feed", "--", sys.executable, "-c", BUSY_GAME, report]
    load = f"{ACTORS:,} actors changing at {TICKS_PER_SECOND} ticks a second"
    latency = key_to_paint(command)
    yield at_most(f"Key to paint, 95th percentile, with {load}", latency, " ms", 50, 33, digits=0)
    ticks, seconds, longest = map(float, report.read_text().splitlines()[-2].split())
    yield Figure(
        "That game's own pace, and its longest write of one tick",
        f"{ticks / seconds:.1f} ticks a second, {longest * 1000:.0f} ms",
        f"{TICKS_PER_SECOND} ticks a second",
        verdict=verdict(ticks / seconds >= 0.99 * TICKS_PER_SECOND),
    )
