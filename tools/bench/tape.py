"""A terminal that notes when output arrives, and emulates it later so as not to slow anything."""

from time import perf_counter

from mmos_tui.ui.terminal.link import STATUS_REPORT, STATUS_REQUEST
from tests.support.pty import TIMEOUT_SECONDS, Terminal

SIZE = 160, 45


class Tape(Terminal):
    def __init__(self, command, env=None):
        self._arrivals, self._unanswered = [], b""
        super().__init__(command, SIZE, env, answers=False)
        self.started_at = perf_counter()

    def emulate(self, data):
        self._arrivals.append((perf_counter(), data))
        *requests, rest = (self._unanswered + data).split(STATUS_REQUEST.encode())
        self._unanswered = rest[-len(STATUS_REQUEST) :]
        self.send(STATUS_REPORT * len(requests))

    def listen(self, seconds):
        """Returns the number of bytes that came in that time."""
        before, end = len(self.output), perf_counter() + seconds
        while (left := end - perf_counter()) > 0:
            self.read(left)
        assert self.process.poll() is None, self.output[-2000:].decode(errors="replace")
        return len(self.output) - before

    def play(self):
        """Emulate what has come, yielding the time at which each piece came."""
        while self._arrivals:
            at, data = self._arrivals.pop(0)
            super().emulate(data)
            yield at

    def seconds_until(self, *words):
        """From the start of the process until the screen holds them all."""
        while perf_counter() < self.started_at + TIMEOUT_SECONDS:
            self.listen(0.5)
            for at in self.play():
                if all(word in self.text() for word in words):
                    return at - self.started_at
        raise AssertionError(f"Never saw {words}:\n{self.text()}")
