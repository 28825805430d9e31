"""Writes to the terminal without ever blocking, and knows when it is falling behind.

SSH takes megabytes without pushing back, so each batch of output ends with a status request,
whose answer is a receipt for the batch. A terminal that never answers is asked only once.
tmux answers for itself, at once, so its receipts say nothing of the link beyond it.
"""

import asyncio
import os
import select
from collections.abc import Callable

from mmos_tui.ui.terminal.environment import is_multiplexed, is_remote
from mmos_tui.ui.terminal.window import Ration, Window

INPUT, OUTPUT = 0, 1
STATUS_REQUEST = "\x1b[5n"
STATUS_REPORT = "\x1b[0n"

_BYTES_WITHOUT_RECEIPTS = 4096
_RECEIPT_SECONDS = 5.0
_FIRST_RECEIPT_SECONDS = 0.5
_CLOSING_SECONDS = 2.0
_DRAINING_SECONDS = 0.003


class Link:
    """The way to the terminal: it holds unwritten output, and counts what is still in flight."""

    def __init__(self, on_room: Callable[[], None], on_lost: Callable[[], None]) -> None:
        self._on_room = on_room
        self._on_lost = on_lost
        self._loop = asyncio.get_running_loop()
        self._unwritten = bytearray()
        self._window = Window()
        self._ration = Ration()
        self._is_remote, self._is_multiplexed = is_remote(), is_multiplexed()
        self._answers = False
        # An answer that went anywhere but our input would be left for the shell.
        self._may_ask = os.isatty(INPUT) and os.isatty(OUTPUT)
        self._first_answer_due = 0.0
        self._overdue: asyncio.TimerHandle | None = None

    @property
    def room(self) -> int:
        """The bytes that can be sent now without delaying what comes after them."""
        if self._unwritten:
            return 0
        return self._window.room if self._answers else _BYTES_WITHOUT_RECEIPTS

    @property
    def is_unmeasured(self) -> bool:
        """Whether it may be slow without our knowing."""
        return self._is_remote and (self._is_multiplexed or not self._answers)

    @property
    def is_busy(self) -> bool:
        """Whether a frame that no key asked for should be left out."""
        return not self.room or (self.is_unmeasured and self._ration.is_spent(self._loop.time()))

    def write(self, text: str) -> None:
        data = text.encode(errors="replace")
        self._ration.sent(len(data), self._loop.time())
        self._unwritten += data
        self._write_some()
        # A terminal takes a few kB at a time, and the loop's next turn may be a whole frame away.
        self._write_until(self._loop.time() + _DRAINING_SECONDS)
        if self._unwritten:
            self._loop.add_writer(OUTPUT, self._on_writable)

    def write_with_receipt(self, text: str) -> None:
        if self._may_ask:
            self._may_ask = False
            self._first_answer_due = self._loop.time() + _FIRST_RECEIPT_SECONDS
        elif not self._answers:
            self.write(text)
            return
        self._window.sent(len(text.encode()), self._loop.time())
        self.write(text + STATUS_REQUEST)
        if self._answers and self._overdue is None:
            self._restart_overdue_timer()

    def take_receipt(self) -> None:
        self._answers = True
        self._window.received(self._loop.time())
        self._restart_overdue_timer()
        self._loop.call_soon(self._on_room)

    def finish(self) -> None:
        """Block, briefly, until all is written and no receipt is left for the shell to read."""
        deadline = self._loop.time() + _CLOSING_SECONDS
        self._loop.remove_writer(OUTPUT)
        self._write_until(deadline)
        self._unwritten.clear()
        self._collect_receipts(deadline if self._answers else self._first_answer_due)
        self._window = Window()
        self._restart_overdue_timer()

    def _collect_receipts(self, deadline: float) -> None:
        unread = b""
        while self._window.awaits_receipt and (seconds := self._until(deadline)):
            if not select.select([INPUT], [], [], seconds)[0]:
                return
            if not (data := read_input()):
                return
            *receipts, unread = (unread + data).split(STATUS_REPORT.encode())
            for _ in receipts:
                self.take_receipt()

    def _until(self, deadline: float) -> float:
        return max(0.0, deadline - self._loop.time())

    def _write_until(self, deadline: float) -> None:
        while self._unwritten and (seconds := self._until(deadline)):
            if select.select([], [OUTPUT], [], seconds)[1]:
                self._write_some()

    def _write_some(self) -> None:
        try:
            # The shell shares this flag, so it is set for no longer than the write.
            os.set_blocking(OUTPUT, False)
            try:
                del self._unwritten[: os.write(OUTPUT, self._unwritten)]
            finally:
                os.set_blocking(OUTPUT, True)
        except BlockingIOError:
            pass
        except OSError:
            self._unwritten.clear()
            self._loop.call_soon(self._on_lost)

    def _on_writable(self) -> None:
        self._write_some()
        if not self._unwritten:
            self._loop.remove_writer(OUTPUT)
            self._on_room()

    def _restart_overdue_timer(self) -> None:
        if self._overdue is not None:
            self._overdue.cancel()
            self._overdue = None
        if self._window.awaits_receipt:
            self._overdue = self._loop.call_later(_RECEIPT_SECONDS, self._give_up)

    def _give_up(self) -> None:
        self._overdue = None
        self._window.give_up()
        self._on_room()


def read_input() -> bytes:
    """Read what is waiting. A terminal that hung up gives an error where a pipe gives its end."""
    try:
        return os.read(INPUT, 4096)
    except OSError:
        return b""
