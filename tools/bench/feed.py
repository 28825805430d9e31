"""The rows for another game's feed: importing it, making a table, watching it and forking it."""

import compileall
import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import mmos_tui
from mmos_tui.debug.commands.all import COMMANDS
from mmos_tui.debug.commands.line import CommandLine
from tests.support.feeds import started
from tests.support.pty import MMOS
from tools.bench.app import key_to_paint
from tools.bench.figures import Figure, at_most, flat_memory, verdict
from tools.bench.usage import usage_of

ACTORS, TICKS, TICKS_PER_SECOND = 1000, 1000, 30
FORK_TICK = 10_000
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples" / "feeds"
PEER = """
import sys, duckdb
duck = duckdb.connect(config={"threads": 1})
duck.execute("create table log as from read_json(?)", sys.argv[1:])
"""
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
    """Both commands against DuckDB on the same log. Each time is the best of three, in turns."""
    log, recording = folder / "feed.jsonl", folder / "feed.mmos"
    commands = {
        "import": [*MMOS, "import", log, recording, "--force", "--strict"],
        "table": [*MMOS, "table", recording, folder / "feed.parquet", "--force"],
        "peer": [sys.executable, "-c", PEER, log],
    }
    compileall.compile_dir(Path(mmos_tui.__file__).parent, quiet=1)  # as an installer does
    _write_log(log, TICKS)
    tries = [{name: usage_of(command) for name, command in commands.items()} for _ in range(3)]
    best = {name: min(each[name] for each in tries) for name in commands}
    _write_log(log, 10 * TICKS)
    for name, words, aim in (("import", "", 1.5), ("table", " to Parquet", 1)):
        ours, peer = best[name].cpu_seconds, best["peer"].cpu_seconds
        measure = f"`mmos {name}`{words}, against DuckDB loading the same log"
        yield at_most(measure, ours / peer, "×", 2.5, aim, f"{ours:.2f} s against {peer:.2f}")
        short, long = best[name].peak_bytes, usage_of(commands[name]).peak_bytes
        yield flat_memory(f"Memory of `mmos {name}` on a feed 10× as long", short, long)


def _write_log(log, ticks):
    """Every actor moves on every tick, and one is replaced."""
    with log.open("w") as out:
        for tick in range(ticks):
            print(json.dumps({"tick": tick, "id": tick - 1, "gone": True}), file=out)
            for n in range(tick, tick + ACTORS):
                state = "walk" if (n + tick) // 90 % 2 else "rest"
                place = f'"x": {(n * 7 + tick) % 997 / 8}, "y": {(n * 3 + tick) % 499 / 8}'
                rest = f'"state": "{state}", "hp": {(n + tick // 10) % 50}'
                out.write(f'{{"tick": {tick}, "id": {n}, {place}, {rest}}}\n')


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


def forking(folder):
    """By the wall clock, since the game and mmos run side by side."""
    command = [sys.executable, EXAMPLES / "wolf_sheep.py"]
    with started(*command) as session:
        session.seek(FORK_TICK + 1)
        _work(session)
        session.seek(FORK_TICK)
        session.head.select_opening()
        began = perf_counter()
        CommandLine(session, COMMANDS).run("set energy 1")
        _work(session)
        ours = perf_counter() - began
        assert session.head.timeline.origin.fork_tick == FORK_TICK, session.notice
    began = perf_counter()
    subprocess.run(command, input=b"step\n" * FORK_TICK, stdout=subprocess.DEVNULL, check=True)
    own = perf_counter() - began
    measure = f"Fork of the Mesa example at tick {FORK_TICK:,}, against its own time to get there"
    result = f"{ours / own:.2f}× ({ours:.0f} s against {own:.0f})"
    yield Figure(measure, result, "", "1.5×", verdict(True, ours / own <= 1.5))


def _work(session):
    while session.task:
        session.advance(0, 0.002)
