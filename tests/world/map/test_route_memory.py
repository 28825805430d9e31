import subprocess
import sys

SCRIPT = """
import numpy, psutil
from mmos_tui.world.map import paths

paths._RING_TILES = 0  # so that tcod does the search
mask = numpy.ones((9, 9), bool)
mask[1:, 4] = False
surface = paths.Surface(mask)

def resident_after(numbers):
    for number in numbers:
        assert len(surface.route((1 + number / 2000, 7.5), (7.5, 7.5))) > 2
    return psutil.Process().memory_info().rss

print(-resident_after(range(200)) + resident_after(range(200, 1200)))
"""


def test_finding_routes_leaks_no_memory():
    # In a new process, which has no freed memory for a leak to hide in.
    assert int(subprocess.check_output([sys.executable, "-c", SCRIPT])) < 1_000_000
