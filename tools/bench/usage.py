"""What a command costs to run."""

import subprocess
from contextlib import suppress
from time import sleep
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    cpu_seconds: float
    peak_bytes: int


def usage_of(command):
    """It polls the memory, since the peak that `wait4` reports starts at the parent's size."""
    peak, before = 0, psutil.Process().cpu_times()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            sleep(0.005)
    assert child.returncode in (0, 1), command  # 1 is how `mmos check` says that it found something
    after = psutil.Process().cpu_times()
    spent = after.children_user + after.children_system
    return Usage(spent - before.children_user - before.children_system, peak)
