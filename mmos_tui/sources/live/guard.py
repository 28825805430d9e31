"""A small process that keeps time for the watchdog, and ends mmos if it can no longer answer.

A loop inside C code holds Python's global lock and never looks at signals, so nothing inside the
process can stop it. This file is run as a script, and imports only the standard library.
"""

import linecache
import mmap
import os
import re
import select
import signal
import sys
import termios
from contextlib import suppress
from pathlib import Path

# The page of memory that both processes share begins with two whole numbers: which call of a
# user's code is running (0 for none), and how often the watchdog has answered. Advice follows.
PAGE_BYTES, ADVICE_OFFSET = 4096, 16
CALL, ANSWERS = 0, 1
DUMP_SIGNAL = signal.SIGUSR2

_PACKAGE = f"{Path(__file__).parents[2]}{os.sep}"
_FRAME = re.compile(r'  File "(.*)", line (\d+) in (.*)')
# Leaves the alternate screen, shows the cursor, and turns off the mouse, paste and focus reports.
_RESTORE_SCREEN = b"\x18\x1b[0m\x1b[?2026l\x1b[?7h\x1b[?1049l\x1b[?25h" + b"".join(
    b"\x1b[?%dl" % mode for mode in (1000, 1002, 1003, 1006, 1015, 1004, 2004)
)


def main(page_file: int, dumps: int, poll_seconds: float, most_silent_polls: int) -> None:
    """`dumps` is a pipe. mmos writes its stack to it when asked, and closes it by ending."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTTOU):
        signal.signal(number, signal.SIG_IGN)
    parent, page = os.getppid(), mmap.mmap(page_file, PAGE_BYTES)
    numbers = memoryview(page).cast("q")
    modes = termios.tcgetattr(0) if os.isatty(0) else None
    before, silent_polls = (0, 0), 0
    while silent_polls < most_silent_polls:
        if select.select([dumps], [], [], poll_seconds)[0] and not os.read(dumps, 2**16):
            return
        if os.getppid() != parent:
            return
        now = numbers[CALL], numbers[ANSWERS]
        is_same_call = now[CALL] != 0 and now[CALL] == before[CALL]
        silent_polls = silent_polls + 1 if is_same_call and now == before else 0
        if is_same_call:
            os.kill(parent, signal.SIGALRM)
        before = now
    try:
        report = _report(parent, dumps, poll_seconds * most_silent_polls)
        with suppress(OSError, termios.error):  # the terminal may be gone
            if modes and modes != termios.tcgetattr(0):
                os.write(0, _RESTORE_SCREEN)
                termios.tcsetattr(0, termios.TCSAFLUSH, modes)
        advice = page[ADVICE_OFFSET:].rstrip(b"\0").decode()
        print(f"{report}\n{advice}".rstrip(), file=sys.stderr, flush=True)
    finally:
        os.kill(parent, signal.SIGKILL)


def _report(parent: int, dumps: int, seconds: float) -> str:
    os.kill(parent, DUMP_SIGNAL)
    dump = b""
    while select.select([dumps], [], [], 0.3)[0] and (more := os.read(dumps, 2**16)):
        dump += more
    threads = dump.decode(errors="replace").split("\n\n")
    stuck = next((thread for thread in threads if " in watched\n" in thread), "")
    lines = [
        f"Your code could not be stopped for {seconds:g} s, so mmos has to end. "
        "A loop inside C code does that. It was here:"
    ]
    for file, number, function in _FRAME.findall(stuck.partition(" in watched\n")[0])[::-1]:
        if not file.startswith(_PACKAGE):
            lines.append(f'  File "{file}", line {number}, in {function}')
            lines.append(f"    {linecache.getline(file, int(number)).strip()}")
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
