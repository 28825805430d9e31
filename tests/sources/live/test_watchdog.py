import io
import pdb
import re
import signal
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmos_tui.sources.live import watchdog
from mmos_tui.sources.live.watchdog import watched

SHORT = 0.02


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(watchdog, "_POLL_SECONDS", 0.01)


@pytest.fixture(params=["main thread", "another thread"])
def call(request):
    if request.param == "main thread":
        yield watched
    else:
        with ThreadPoolExecutor(1) as pool:
            yield lambda *arguments: pool.submit(watched, *arguments).result()


def spin(seconds=30):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
    return "finished"


def test_a_result_or_an_error_passes_through(call):
    assert call(lambda: 7, 30) == 7
    with pytest.raises(ZeroDivisionError):
        call(lambda: 1 / 0, 30)


def test_a_loop_is_stopped_with_the_place_where_it_was(call):
    with pytest.raises(TimeoutError, match=r"still running after 0\.02 s") as stopped:
        call(spin, SHORT)
    assert "spin" in [frame.name for frame in traceback.extract_tb(stopped.value.__traceback__)]
    assert call(lambda: spin(3 * SHORT), 30) == "finished"


@pytest.mark.parametrize("caught", [Exception, BaseException])
def test_catching_it_does_not_save_a_loop(call, caught):
    def stubborn():
        try:
            spin()
        except caught:
            spin()

    with pytest.raises(TimeoutError):
        call(stubborn, SHORT)


def test_a_call_within_a_call_leaves_the_limit_in_force(call):
    with pytest.raises(TimeoutError):
        call(lambda: (watched(int, 30), spin()), SHORT)


def test_nothing_is_raised_after_a_call_that_ends_as_its_time_runs_out(call):
    for thousandths in range(0, 40, 4):
        try:
            assert call(lambda t=thousandths: spin(t / 1000), 0.01) == "finished"
        except TimeoutError:
            assert call(lambda: spin(0.015), 30) == "finished"
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


@pytest.mark.parametrize(
    "blocked",
    [lambda: threading.Event().wait(30), lambda: re.match(r"(a+)+$", "a" * 29 + "b")],
    ids=["waiting", "a regular expression"],
)
def test_the_main_thread_is_stopped_outside_python_code_too(blocked):
    with pytest.raises(TimeoutError):
        watched(blocked, SHORT)


def test_only_the_thread_that_is_stuck_is_stopped():
    with ThreadPoolExecutor(2) as pool:
        stuck = pool.submit(watched, spin, SHORT)
        patient = pool.submit(watched, stuck.exception, 30)
        assert isinstance(watched(patient.result, 30), TimeoutError)


def test_time_at_a_pdb_prompt_does_not_count():
    class SlowTypist(io.StringIO):
        def readline(self):
            spin(5 * SHORT)
            return "continue\n"

    debugger = pdb.Pdb(stdin=SlowTypist(), stdout=io.StringIO(), nosigint=True, readrc=False)

    def branch():
        debugger.set_trace()
        return "carried on"

    assert watched(branch, 3 * SHORT) == "carried on"
