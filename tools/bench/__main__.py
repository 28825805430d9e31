"""Measures mmos, and prints each figure of docs/speed.md beside its limit."""

import argparse
import gc
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

from mmos_tui.cli.main import GC_THRESHOLDS
from tools.bench import app, debugging, feed, search, simulation
from tools.bench.figures import HEADING

ROWS = {
    "speed": simulation.speed,
    "scale": simulation.scale,
    "dense": simulation.dense,
    "mobs": simulation.mob_brain,
    "hour": simulation.hour,
    "search": search.search,
    "breakpoints": debugging.breakpoints,
    "forks": debugging.forks,
    "code": debugging.code,
    "import": feed.importing,
    "output": app.output,
    "keys": app.keys,
    "feed": feed.watching,
    "replay": feed.forking,
    "garbage": app.garbage,
    "start": app.start,
    "link": app.link,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; there are {', '.join(ROWS)}")

    gc.set_threshold(*GC_THRESHOLDS)  # as the `mmos` command does
    load = os.getloadavg()[0]
    print(HEADING, flush=True)
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_STATE_HOME"] = folder  # the user's saved runs stay as they are
            for figure in ROWS[name](Path(folder)):
                print(figure, flush=True)
    print(
        f"\nMeasured on {os.cpu_count()} cores ({platform.system()}, {platform.machine()}) with a "
        f"load average of {load:.1f} at the start: Python {platform.python_version()}, "
        f"Textual {version('textual')}, Mesa {version('mesa')}."
    )


if __name__ == "__main__":
    main()
