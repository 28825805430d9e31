"""Where a sweep runs: in this machine's processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from types import ModuleType
from typing import Any, TypeVar

from mmos_tui.analysis.sweep.jobs import Job, Pulse, Result, failure, sweep
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.sources.live.watchdog import own_this_process

CONNECT_SECONDS = 5

T = TypeVar("T")


def core_count() -> int:
    """The number of cores that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def sweep_here(
    jobs: Sequence[Job], workers: int, pulse: Pulse = lambda: None
) -> Generator[Result, None, None]:
    """A job that kills its process costs only its own result."""
    while jobs:
        with _pool(min(workers, len(jobs))) as pool:
            lost = yield from sweep(jobs, pool, pulse)
        # One of the jobs that were running killed the pool. Each runs alone, to find which.
        suspects, jobs = lost[:workers], lost[workers:]
        for job in suspects:
            with _pool(1) as pool:
                if (yield from sweep([job], pool, pulse)):
                    yield failure(job, "Its process died.")


class _Pool(ProcessPoolExecutor):
    """A pool whose workers do not run the user's script again as they start.

    Unless it forks, multiprocessing imports `__main__` in each worker, which breaks a script that
    has no `if __name__ == "__main__"`. A job needs nothing from there, so it is hidden.
    """

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            return super().submit(function, *args, **kwargs)  # which starts the workers
        finally:
            sys.modules["__main__"] = main


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with _Pool(workers, initializer=_become_worker) as pool:
        try:
            yield pool
        except BaseException:
            # Shutting down would otherwise wait for every job.
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            raise


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    own_this_process()
    sys.stdout = sys.stderr  # for a brain that prints
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def sweep_on_cluster(
    jobs: Sequence[Job], address: str, pulse: Pulse, warn: Callable[[str], object]
) -> Generator[Result, None, None]:
    try:
        from distributed.client import Client, ClosedClientError
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install mmos-tui with its dask extra, as in: "
            "pip install '.[dask]'"
        ) from None
    # Every failure reaches the user as a message or a result, so Dask's tracebacks add nothing.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        resolve_address(address)  # a Client that is given nonsense hangs as Python exits
        client: Any = Client(  # type: ignore[no-untyped-call]
            address, timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        message = f"Cannot reach a Dask scheduler at {address}: {error}"
        raise InputError(printable(message)) from None
    with client:  # closing it cancels the jobs that are left
        if not client.nthreads():
            warn("The scheduler has no workers yet. Waiting for one; Ctrl-C gives up.")
        executor = client.get_executor(pure=False)
        for job in (yield from sweep(jobs, executor, pulse, ClosedClientError)):
            yield failure(job, "The connection to the scheduler was lost.")
