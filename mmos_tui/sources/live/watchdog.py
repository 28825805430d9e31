"""Stops users' code that does not return, since a stuck loop reads no keys.

Inside somebody else's program, a thread looks at each running call a few times a second, and no
signal is touched. A process of mmos's own is interrupted by `guard` instead, which also ends a
sleep, a read or a regular expression.
"""

import ctypes
import faulthandler
import mmap
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

from mmos_tui.sources.live import guard

T = TypeVar("T")

# Polls are counted, not seconds, so that time spent suspended is not held against a call.
_POLL_SECONDS = 0.25
_SILENT_SECONDS = 8.0  # then the guard ends the process
# Finding routes is our own work, and is slow on a large map, so it has a limit of its own.
_ROUTE_SECONDS = 120.0
_ROUTE_FINDER = "mmos_tui.world.map"


class Stuck(BaseException):
    """Not an Exception, so that a user's `except Exception` does not swallow it."""


@dataclass(slots=True)
class _Call:
    """A running call of a user's code, and the time that it has used."""

    seconds: float
    own_polls: int = 0
    route_polls: int = 0
    # Once the call's own thread has taken this, nothing more is raised in it.
    ending: threading.Lock = field(default_factory=threading.Lock)

    def charge(self, frame: FrameType | None) -> None:
        """Count one poll against whatever the call is doing in that frame."""
        modules = [caller.f_globals.get("__name__", "") for caller, _ in walk_stack(frame)]
        if any(module.startswith(_ROUTE_FINDER) for module in modules):
            self.route_polls += 1
        elif "bdb" not in modules:  # a wait at the prompt of a user's `breakpoint()` is free
            self.own_polls += 1

    @property
    def overrun(self) -> str | None:
        """Words for the limit that it has passed, if it has."""
        if self.own_polls * _POLL_SECONDS >= self.seconds:
            return f"still running after {self.seconds:g} s, so it was stopped"
        if self.route_polls * _POLL_SECONDS >= _ROUTE_SECONDS:
            return f"still asking for routes after {_ROUTE_SECONDS:g} s, so it was stopped"
        return None


_calls: dict[int, _Call] = {}  # by thread
_call_numbers = count(1)
_guarded_thread: int | None = None
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


def own_this_process() -> None:
    """Let the watchdog use signals, and end the process as a last resort. For the main thread."""
    global _guarded_thread
    _guarded_thread = threading.get_ident()


def advise_on_death(advice: str) -> None:
    """Set what the guard adds to its report, should it have to end the process."""
    if _guarded_thread is not None:
        room = guard.PAGE_BYTES - guard.ADVICE_OFFSET
        _guard_page(os.getpid())[guard.ADVICE_OFFSET :] = advice.encode()[:room].ljust(room, b"\0")


def watched(function: Callable[..., T], seconds: float, *arguments: Any) -> T:
    """Call it. Raises TimeoutError, with the traceback of where it was, if it takes too long."""
    thread = threading.get_ident()
    if thread in _calls:
        return function(*arguments)  # the outer limit holds
    call = _Call(seconds)
    numbers = _guard_numbers(os.getpid()) if thread == _guarded_thread else None
    try:
        try:
            _calls[thread] = call
            if numbers is None:
                _start_polling(os.getpid())
            else:
                numbers[guard.CALL] = next(_call_numbers)
            return function(*arguments)
        finally:
            call.ending.acquire()
    except Stuck as stuck:
        raise TimeoutError(call.overrun).with_traceback(stuck.__traceback__) from None
    finally:
        _calls.pop(thread, None)
        if numbers is not None:
            numbers[guard.CALL] = 0


# These three are cached by process id, because a forked process needs its own.


@cache
def _guard_page(process: int) -> mmap.mmap:
    """Start the guard, and return the memory that it shares with this process."""
    dumps, to_guard = os.pipe()
    with tempfile.TemporaryFile() as file:
        file.truncate(guard.PAGE_BYTES)
        page = mmap.mmap(file.fileno(), guard.PAGE_BYTES)
        signal.signal(signal.SIGALRM, _on_alarm)
        faulthandler.register(guard.DUMP_SIGNAL, to_guard)
        arguments = file.fileno(), dumps, _POLL_SECONDS, round(_SILENT_SECONDS / _POLL_SECONDS)
        subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__, *map(str, arguments)],
            pass_fds=(file.fileno(), dumps),
            stdout=subprocess.DEVNULL,
        )
    os.close(dumps)
    return page


@cache
def _guard_numbers(process: int) -> memoryview:
    return memoryview(_guard_page(process)).cast("q")


@cache
def _start_polling(process: int) -> None:
    threading.Thread(target=_poll, name="watchdog", daemon=True).start()


def _on_alarm(number: int, frame: FrameType | None) -> None:
    call = _calls.get(threading.get_ident())
    if call and not call.ending.locked():
        call.charge(frame)
        if call.overrun:
            raise Stuck  # with no answer, so that code which keeps catching this is ended too
        _guard_numbers(os.getpid())[guard.ANSWERS] += 1


def _poll() -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        for thread, call in _calls.copy().items():
            if thread == _guarded_thread:
                continue
            # It is judged before it is charged, since it may have begun just before its first poll.
            if call.overrun and call.ending.acquire(blocking=False):
                _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(Stuck))
                call.ending.release()
            elif frame := sys._current_frames().get(thread):
                call.charge(frame)
