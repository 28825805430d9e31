"""Decides how much output may be on its way to the terminal."""

from collections import deque
from typing import NamedTuple

_QUEUEING_SECONDS = 0.2
_SMALLEST_BYTES = 2048
_FIRST_BYTES = 32768  # a whole screen
# It leaves room in 256 kbit/s for what tmux and SSH add.
_RATIONED_BYTES_PER_SECOND = 20_000
_LONGEST_DEBT_SECONDS = 1.5


class _Batch(NamedTuple):
    sent_at: float
    size: int
    in_flight: int


class Window:
    """Sized from the terminal's receipts, so that output queues for about a fifth of a second."""

    def __init__(self) -> None:
        self._batches: deque[_Batch] = deque()
        self._in_flight = 0
        self._size = _FIRST_BYTES
        self._round_trip = 1.0

    @property
    def room(self) -> int:
        """The bytes that may be sent now."""
        return max(0, self._size - self._in_flight)

    @property
    def awaits_receipt(self) -> bool:
        return bool(self._batches)

    def sent(self, size: int, now: float) -> None:
        self._in_flight += size
        self._batches.append(_Batch(now, size, self._in_flight))

    def received(self, now: float) -> None:
        """Take the receipt for the oldest batch."""
        if not self._batches:
            return
        batch = self._batches.popleft()
        self._in_flight -= batch.size
        delay = max(now - batch.sent_at, 1e-6)
        self._round_trip = min(self._round_trip, delay)
        allowed = self._round_trip + _QUEUEING_SECONDS
        fitting = int(batch.in_flight * allowed / delay)
        if delay > allowed:
            self._size = max(_SMALLEST_BYTES, fitting)
        else:
            # At most double what was proven: a short burst can be faster than the link.
            self._size = max(self._size, min(fitting, 2 * batch.in_flight))

    def give_up(self) -> None:
        """Stop waiting for receipts that may have been lost, and go on carefully."""
        self._batches.clear()
        self._in_flight = 0
        self._size = _SMALLEST_BYTES


class Ration:
    """For a link that cannot be measured: takes it to be slow, and says when it would be full."""

    def __init__(self) -> None:
        self._clear_at = 0.0

    def is_spent(self, now: float) -> bool:
        return self._clear_at - now > _QUEUEING_SECONDS

    def sent(self, size: int, now: float) -> None:
        clear_at = max(self._clear_at, now) + size / _RATIONED_BYTES_PER_SECOND
        # Keys draw whatever the ration, and on a fast link must not run up a long debt.
        self._clear_at = min(clear_at, now + _LONGEST_DEBT_SECONDS)
