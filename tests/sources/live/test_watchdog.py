import io
import pdb
import signal
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmos_tui import load_world, open_recording, sweep
from mmos_tui.sources.live import watchdog
from mmos_tui.sources.live.watchdog import watched
from tests.support.headless import brain_file

SHORT = 0.02


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(watchdog, "_POLL_SECONDS", 0.01)
    watched(int, 30)  # the first call starts a thread, which may take longer than a short limit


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


def test_finding_routes_is_not_charged_to_the_caller(call, monkeypatch):
    finder = {"__name__": "mmos_tui.world.map.paths", "spin": spin}
    exec("def route(seconds): return spin(seconds)", finder)
    assert call(finder["route"], 10 * SHORT, 20 * SHORT) == "finished"
    monkeypatch.setattr(watchdog, "_ROUTE_SECONDS", SHORT)
    with pytest.raises(TimeoutError, match="asking for routes"):
        call(finder["route"], 30, 30)


def test_a_sweep_leaves_its_callers_alarm_alone(tmp_path):
    def mine(number, frame):
        pass

    before = signal.signal(signal.SIGALRM, mine)
    signal.alarm(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            sweep(load_world("duel"), [1], 5, brain=brain_file(tmp_path, ""), executor=pool)
        assert (signal.getsignal(signal.SIGALRM), signal.alarm(0) > 900) == (mine, True)
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)


IMPATIENT = """
from mmos_tui.cli.main import main
from mmos_tui.sources.live import brains, watchdog
brains.BRANCH_SECONDS, watchdog._POLL_SECONDS, watchdog._SILENT_SECONDS = 0.05, 0.05, {silence}
main()
"""


def run_with_branch(folder, statement, silence):
    body = f"import itertools, re, time\n@brain.add\ndef stuck(turn):\n    {statement}\n"
    words = ["run", "duel", "--brain", brain_file(folder, body), "--record", folder / "a.mmos"]
    command = [sys.executable, "-c", IMPATIENT.format(silence=silence), *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=100)


@pytest.mark.parametrize("blocked", ["time.sleep(99)", 're.match("(a+)+$", "a" * 99 + "b")'])
def test_the_command_stops_a_branch_outside_python_code_too(tmp_path, blocked):
    ended = run_with_branch(tmp_path, blocked, silence=60)
    assert (ended.returncode, "still running after 0.05 s" in ended.stderr) == (2, True)


def test_a_loop_inside_c_code_ends_the_process_with_its_place(tmp_path):
    ended = run_with_branch(tmp_path, "return 0 in itertools.repeat(1)", silence=2)
    assert ended.returncode == -signal.SIGKILL
    assert 'mine.py", line 6, in stuck\n    return 0 in itertools.repeat(1)' in ended.stderr
    assert open_recording(tmp_path / "a.mmos").warning is None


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
