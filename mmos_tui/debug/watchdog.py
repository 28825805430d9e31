"""Stops users' code that does not return, since a stuck loop reads no keys."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

_POLL_SECONDS = 0.25


class Stuck(BaseException):
    """Not an Exception, so that a user's `except Exception` does not swallow it."""


@dataclass(slots=True)
class _Call:
    # Polls are counted, not seconds, so that time spent suspended is not held against it.
    polls_left: float


_calls: dict[int, _Call] = {}  # by thread
_polling_in: set[int] = set()  # process ids, because a fork keeps no thread
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


def watched(function: Callable[[], T], seconds: float) -> T:
    """Call it. Raises TimeoutError, with the traceback of where it was, if it takes too long."""
    thread = threading.get_ident()
    _start_polling()
    try:
        try:
            _calls[thread] = _Call(seconds / _POLL_SECONDS)
            return function()
        finally:
            _calls.pop(thread, None)
    except Stuck as stuck:
        error = TimeoutError(f"still running after {seconds:g} s, so it was stopped")
        raise error.with_traceback(stuck.__traceback__) from None


def _start_polling() -> None:
    if os.getpid() not in _polling_in:
        _polling_in.add(os.getpid())
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGALRM, _on_alarm)
        threading.Thread(target=_poll, name="watchdog", daemon=True).start()


def _poll() -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        for thread, call in list(_calls.items()):
            call.polls_left -= 1
            if call.polls_left >= 0 or _calls.get(thread) is not call:
                continue
            is_main = thread == threading.main_thread().ident
            if is_main and signal.getsignal(signal.SIGALRM) is _on_alarm:
                signal.pthread_kill(thread, signal.SIGALRM)  # which also ends a sleep or a read
            else:
                _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(Stuck))


def _on_alarm(number: int, frame: FrameType | None) -> None:
    call = _calls.get(threading.get_ident())
    if call and call.polls_left < 0:
        raise Stuck
