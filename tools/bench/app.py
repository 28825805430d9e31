"""The rows that run the real app in a pseudo-terminal of 160×45, in 256 colours."""

import random
import re
import shutil
import sys
from statistics import median
from time import perf_counter

import psutil

from tests.support.pty import MMOS, Terminal
from tests.support.ssh import NEEDS_OPENSSH, find_sshd, running_sshd
from tests.support.tmux import private_tmux
from tools.bench.figures import Figure, at_most, percentile_95, verdict
from tools.bench.tape import SIZE, Tape

AT_MAX_SPEED = [*MMOS, "watch", "--speed", "max"]
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
# Runs mmos, and notes the CPU milliseconds of each garbage collection in the file that is named.
TIMING_COLLECTIONS = """
import gc, sys, time
from mmos_tui.cli.main import main

log, started = open(sys.argv.pop(1), "w", buffering=1), [0.0]

def note(phase, info):
    if phase == "stop":
        print(1000 * (time.thread_time() - started[0]), file=log)
    started[0] = time.thread_time()

gc.callbacks.append(note)
main()
"""
_KEY_PRESSES = 60


def output(folder):
    with Tape([*MMOS, "watch", "--director"]) as terminal:
        terminal.seconds_until("RUNNING", "q quit")  # the top and the bottom of the first frame
        rate = terminal.listen(30) / 30 / 1000
        terminal.send(" ")
        terminal.listen(1)
        terminal.seconds_until("PAUSED")
        process = psutil.Process(terminal.process.pid)
        process.cpu_percent()
        sent, cpu = terminal.listen(10), process.cpu_percent()
    yield at_most("Output at 160×45 and 1×, with effects and the director", rate, " kB/s", 16, 8)
    yield Figure(
        "Output and CPU while paused",
        f"{sent} bytes, {cpu:.1f}% of a core",
        "0 bytes, 2%",
        verdict=verdict(not sent and cpu <= 2),
    )


def keys(folder):
    paused, running = map(key_to_paint, ([*MMOS, "watch", "--at", "60"], AT_MAX_SPEED))
    yield at_most(
        "Key to paint at max speed, 95th percentile, above the same key while paused",
        *(running - paused, " ms", 50, 33),
        detail=f"{running:.0f} ms against {paused:.0f}",
        digits=0,
    )


def key_to_paint(command):
    """Milliseconds from `]` until the panel's title names the next adventurer."""

    def selected():
        top = terminal.screen.buffer[1]
        return re.search(r"#\d+|$", "".join(top[x].data for x in range(SIZE[0])))[0]

    dice, pressed, painted = random.Random(1), [], []
    with Tape(command) as terminal:
        terminal.seconds_until("q quit", " #")
        seen = selected()
        terminal.listen(1)
        for _ in range(_KEY_PRESSES):
            pressed.append(perf_counter())
            terminal.send("]")
            terminal.listen(dice.uniform(0.25, 0.35))  # out of step with the frames
        terminal.listen(0.5)
    for at in terminal.play():
        if (now := selected()) not in (seen, ""):
            seen = now
            # A title that arrives in two pieces is painted when the second has come.
            if painted and not any(painted[-1] < press < at for press in pressed):
                painted.pop()
            painted.append(at)
    waits = [min(at for at in painted if at > press) - press for press in pressed]
    return 1000 * percentile_95(waits)


def garbage(folder):
    log = folder / "collections"
    command = [sys.executable, "-c", TIMING_COLLECTIONS, log, "watch", "--speed", "max"]
    with Tape(command) as terminal:
        terminal.seconds_until("RUNNING")
        before = len(log.read_text().split())
        terminal.listen(25)
    pauses = [float(line) for line in log.read_text().split()[before:]]
    measure = "Longest pause for garbage collection at max speed"
    detail = f"{len(pauses)} in 25 s"
    yield at_most(measure, max(pauses, default=0), " ms", 33, 16, detail, digits=0)


def start(folder):
    # As for an installed package, nothing is compiled after the first start.
    compiled = {"PYTHONPYCACHEPREFIX": folder / "compiled", "PYTHONDONTWRITEBYTECODE": None}

    def seconds(command, *words):
        with Tape(command, compiled) as terminal:
            return terminal.seconds_until(*words)

    empty_app = [sys.executable, "-c", EMPTY_APP]
    frame = "RUNNING", "@", "Decisions", "q quit"
    starts = [(empty_app, "ready"), (MMOS, *frame), ([*MMOS, "watch", "archipelago"], *frame)]
    rounds = [[seconds(*start) for start in starts] for _ in range(10)]
    empty, *ours = map(median, zip(*rounds[1:], strict=True))  # the first warms the caches
    measures = "Start of `mmos` to first frame, against an empty Textual app", "… with arguments"
    for measure, taken, limit in zip(measures, ours, (2.4, 2.5), strict=True):
        yield at_most(measure, taken / empty, "×", limit, 1.5, f"{taken:.2f} s against {empty:.2f}")


def link(folder):
    measure = "A pause shows, at max speed through SSH at 256 kbit/s, worst of 6"
    if not (find_sshd() and shutil.which("tmux")):
        yield Figure(measure, f"{NEEDS_OPENSSH}, and tmux")
        return
    with running_sshd(folder) as sshd, private_tmux() as tmux:
        commands = {measure: AT_MAX_SPEED, "… with tmux on the server": tmux.command(AT_MAX_SPEED)}
        for name, command in commands.items():
            yield at_most(name, _longest_pause(sshd.command(command)), " s", 1, digits=2)


def _longest_pause(command):
    waits = []
    with Terminal(command, SIZE, bytes_per_second=256_000 // 8) as terminal:
        for _ in range(6):
            terminal.until("RUNNING")
            end = perf_counter() + 3  # time for any queue to build up
            while perf_counter() < end:
                terminal.read(0.05)
            terminal.send(" ")
            pressed = perf_counter()
            terminal.until("PAUSED")
            waits.append(perf_counter() - pressed)
            terminal.send(" ")
    return max(waits)
