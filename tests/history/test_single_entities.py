"""The readers that decode only the entities that they are asked for."""

import random

import pytest

from mmos_tui.history import frames
from mmos_tui.history.frames import LazyFrameReader


@pytest.fixture
def forked(rig):
    return rig.run(70, flush_every=7).command().run(5).fork(33).command("remove 2").run(40)


def test_a_lazy_frame_equals_the_whole_one_in_any_order(forked):
    truth, reader = forked.frames[2], LazyFrameReader()
    ticks = list(range(len(truth)))
    for tick in ticks + random.Random(1).sample(ticks, 30):
        frame = forked.timeline.frame(tick, reader)
        assert (frame.tick, dict(frame.entities)) == (tick, truth[tick].entities)
        assert frame.actor(9999) is None


def test_only_what_is_looked_up_is_decoded(forked, monkeypatch):
    decoded, decode = [], frames.decode
    monkeypatch.setattr(frames, "decode", lambda *a: decoded.append(a) or decode(*a))
    frame = forked.timeline.frame(50, LazyFrameReader())
    assert frame.actor(1) is frame.actor(1)
    assert len(decoded) == 1
