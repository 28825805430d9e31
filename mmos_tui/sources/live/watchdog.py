"""Stops users' code that does not return, since a stuck loop reads no keys."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from traceback import walk_stack
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

# Polls are counted, not seconds, so that time spent suspended is not held against a call.
_POLL_SECONDS = 0.25


class Stuck(BaseException):
    """Not an Exception, so that a user's `except Exception` does not swallow it."""


@dataclass(slots=True)
class _Call:
    polls_left: float
    # Once the call's own thread has taken this, nothing more is raised in it.
    ending: threading.Lock = field(default_factory=threading.Lock)


_calls: dict[int, _Call] = {}  # by thread
_polling_in: set[int] = set()  # process ids, because a fork keeps no thread
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


def watched(function: Callable[[], T], seconds: float) -> T:
    """Call it. Raises TimeoutError, with the traceback of where it was, if it takes too long."""
    thread = threading.get_ident()
    if thread in _calls:
        return function()  # the outer limit holds
    call = _Call(seconds / _POLL_SECONDS)
    is_main = thread == threading.main_thread().ident
    try:
        try:
            _calls[thread] = call
            if is_main:
                _start_alarm()
            else:
                _start_polling()
            return function()
        finally:
            call.ending.acquire()
    except Stuck as stuck:
        error = TimeoutError(f"still running after {seconds:g} s, so it was stopped")
        raise error.with_traceback(stuck.__traceback__) from None
    finally:
        _calls.pop(thread, None)
        if is_main:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _start_alarm() -> None:
    """Unlike a polling thread, a signal also ends a sleep, a read or a regular expression."""
    signal.signal(signal.SIGALRM, _on_alarm)
    signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)


def _on_alarm(number: int, frame: FrameType | None) -> None:
    call = _calls.get(threading.get_ident())
    if call and not call.ending.locked() and not _is_at_a_prompt(frame):
        call.polls_left -= 1
        if call.polls_left <= 0:
            raise Stuck


def _is_at_a_prompt(frame: FrameType | None) -> bool:
    """Whether it waits in pdb, after a user's `breakpoint()`."""
    return any(caller.f_globals.get("__name__") == "bdb" for caller, _ in walk_stack(frame))


def _start_polling() -> None:
    if os.getpid() not in _polling_in:
        _polling_in.add(os.getpid())
        threading.Thread(target=_poll, name="watchdog", daemon=True).start()


def _poll() -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        for thread, call in _calls.copy().items():
            if thread == threading.main_thread().ident:
                continue
            call.polls_left -= 1
            if call.polls_left < 0 and call.ending.acquire(blocking=False):
                _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(Stuck))
                call.ending.release()
