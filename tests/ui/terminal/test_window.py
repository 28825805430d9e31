from collections import deque

import pytest

from mmos_tui.ui.terminal.window import Ration, Window


def saturate(window, bytes_per_second, round_trip, start=0.0):
    """Keep the window full for 5 simulated seconds. Return the last one's rate and worst queue."""
    now = free_at = start
    receipts, delivered, worst = deque(), 0, 0.0
    while now < start + 5 or receipts:
        while now < start + 5 and (size := min(window.room, 4096)):
            window.sent(size, now)
            free_at = max(free_at, now) + size / bytes_per_second
            receipts.append((free_at + round_trip, size))
            if now > start + 4:
                worst = max(worst, free_at - now)
        now, size = receipts.popleft()
        window.received(now)
        delivered += size * (start + 4 < now <= start + 5)
    return delivered, worst


@pytest.mark.parametrize("round_trip", [0.001, 0.05, 0.3])
@pytest.mark.parametrize("bytes_per_second", [32_000, 1_000_000])
def test_the_link_is_kept_full_with_a_short_queue(bytes_per_second, round_trip):
    rate, queue_seconds = saturate(Window(), bytes_per_second, round_trip)
    assert rate > 0.8 * bytes_per_second
    assert queue_seconds < 0.5


def test_the_queue_shortens_again_after_the_link_slows():
    window = Window()
    saturate(window, 200_000, 0.02)
    assert saturate(window, 32_000, 0.02, start=10)[1] < 0.5


def test_lost_and_late_receipts_do_not_stop_the_output():
    window = Window()
    window.sent(100_000, 0)
    assert window.room == 0
    window.give_up()
    window.received(6)
    assert window.room > 0


@pytest.mark.parametrize(("frame_bytes", "frames"), [(400, range(200, 201)), (9000, range(20, 30))])
def test_a_ration_drops_only_frames_that_a_slow_link_could_not_carry(frame_bytes, frames):
    ration, drawn = Ration(), 0
    for frame in range(200):
        if not ration.is_spent(frame / 20):
            ration.sent(frame_bytes, frame / 20)
            drawn += 1
    assert drawn in frames


def test_a_burst_of_keys_does_not_hold_the_frames_back_for_long():
    ration = Ration()
    ration.sent(1_000_000, 0)
    assert ration.is_spent(1) and not ration.is_spent(1.5)
